//! Reads one cell as a number or a time.

mod number;
mod time;

pub(crate) use number::read_number;
pub(crate) use time::{WrittenTime, is_zero_date};
