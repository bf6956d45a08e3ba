//! Numbers as they are written.

use rust_decimal::Decimal;

/// A plain decimal number, such as `-1234.50`.
pub(crate) fn read_number(text: &str) -> Option<Decimal> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte));
    text.parse().ok().filter(|_| is_plain)
}
