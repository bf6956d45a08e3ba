//! Files as platforms and spreadsheets save them.

mod json;
mod text;
mod xlsx;
