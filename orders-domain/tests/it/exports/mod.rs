//! Files as platforms and spreadsheets save them.

mod json;
mod spelling;
mod text;
mod xlsx;
