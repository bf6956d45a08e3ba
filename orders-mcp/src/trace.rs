//! The id that ties a call's log lines to its caller's own.

use std::fmt;

use serde::{Serialize, Serializer};

/// A W3C trace id. Being a number, it can't carry a caller's text into a log.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TraceId(u128);

impl TraceId {
    pub(crate) fn random() -> Self {
        Self(fastrand::u128(1..))
    }

    /// Accepts 32 hex digits that aren't all zero.
    pub(crate) fn parse(digits: &str) -> Option<Self> {
        let well_formed = digits.len() == 32 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        u128::from_str_radix(digits, 16).ok().filter(|id| well_formed && *id != 0).map(Self)
    }
}

impl fmt::Display for TraceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl Serialize for TraceId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
