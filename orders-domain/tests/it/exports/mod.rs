//! Files as platforms and spreadsheets save them.

mod json;
mod presets;
mod spelling;
mod text;
mod xlsx;
