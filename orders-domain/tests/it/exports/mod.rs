//! Files as platforms and spreadsheets save them.

mod json;
mod xlsx;
