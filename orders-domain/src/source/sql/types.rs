//! The types of columns: how a key is bound in each, and how bytes are shown.

use std::fmt;

use super::Dialect;
use super::session::Parameter;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct ResultColumn {
    pub(super) name: String,
    pub(super) sql_type: SqlType,
}

/// A column's type, as far as searching it goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum SqlType {
    Integer,
    /// A decimal or a float.
    Number,
    Text,
    /// A kind of text that PostgreSQL compares in its own way, by its name in a cast: `bpchar` or `citext`.
    NamedText(String),
    /// One of PostgreSQL's enums, by its name in a cast.
    Enum(String),
    Uuid,
    Boolean,
    /// A date or a timestamp.
    Time,
    Bytes,
    /// MySQL's `BINARY(n)`, which fills its values up with zero bytes.
    PaddedBytes,
    /// SQLite, where each cell has a type of its own.
    Dynamic,
}

impl SqlType {
    /// Every value of this type that reads as `key`; none if the key can't be of this type.
    pub(super) fn values_for(&self, key: &str, dialect: Dialect) -> Vec<Parameter> {
        let text = || Parameter::Text(key.to_owned());
        let signed = || key.parse().ok().map(Parameter::Signed);
        let bytes = || [key.as_bytes().to_vec()].into_iter().chain(Uuid::parse(key).map(|uuid| uuid.0.to_vec()));
        match self {
            _ if key.contains('\0') => Vec::new(),
            Self::Integer if dialect == Dialect::MySql => {
                Vec::from_iter(signed().or_else(|| key.parse().ok().map(Parameter::Unsigned)))
            }
            Self::Integer => Vec::from_iter(signed()),
            Self::Number => Vec::from_iter(is_plain_number(key).then(text)),
            Self::Uuid => Vec::from_iter(Uuid::parse(key).map(|_| text())),
            Self::Text | Self::NamedText(_) | Self::Enum(_) | Self::Boolean | Self::Time => vec![text()],
            Self::Bytes | Self::PaddedBytes => bytes().map(Parameter::Bytes).collect(),
            Self::Dynamic => {
                let float = || key.parse().ok().filter(|_| is_plain_number(key)).map(Parameter::Float);
                [text()].into_iter().chain(signed().or_else(float)).chain(bytes().map(Parameter::Bytes)).collect()
            }
        }
    }
}

/// Not so long that a server would call it out of range.
fn is_plain_number(text: &str) -> bool {
    let mut parts = text.strip_prefix('-').unwrap_or(text).splitn(2, '.');
    text.len() <= 256 && parts.all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
}

pub(super) struct Uuid(pub(super) [u8; 16]);

impl Uuid {
    /// Only the form that is displayed, since no cell would equal any other.
    fn parse(text: &str) -> Option<Self> {
        let uuid = Self(u128::from_str_radix(&text.replace('-', ""), 16).ok()?.to_be_bytes());
        (uuid.to_string() == text).then_some(uuid)
    }
}

impl fmt::Display for Uuid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bits = u128::from_be_bytes(self.0);
        let [a, b, c, d] = [96, 80, 64, 48].map(|shift| (bits >> shift) as u32);
        write!(out, "{a:08x}-{:04x}-{:04x}-{:04x}-{:012x}", b as u16, c as u16, d as u16, bits & 0xffff_ffff_ffff)
    }
}

/// Binary data as its users see it.
pub(super) enum Binary<'a> {
    Text(&'a str),
    Uuid(Uuid),
}

impl<'a> Binary<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> Option<Self> {
        let is_printable = |text: &&str| !text.contains(|c: char| c.is_control() && !c.is_ascii_whitespace());
        let text = str::from_utf8(bytes).ok().map(|text| text.trim_end_matches('\0')).filter(is_printable);
        text.map(|text| Self::Text(text.trim())).or_else(|| Some(Self::Uuid(Uuid(bytes.try_into().ok()?))))
    }
}

impl fmt::Display for Binary<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(out),
            Self::Uuid(uuid) => uuid.fmt(out),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const UUID: &str = "0a1b2c3d-00e5-4f60-8172-00000000a5b6";

    #[test]
    fn a_key_that_cannot_be_of_the_type_binds_nothing() {
        let cases = [
            (SqlType::Integer, "12abc"),
            (SqlType::Integer, "9223372036854775808"),
            (SqlType::Number, "1e5"),
            (SqlType::Number, "1."),
            (SqlType::Number, "NaN"),
            (SqlType::Uuid, &UUID[1..]),
            (SqlType::Text, "a\0b"),
        ];
        for (sql_type, key) in cases {
            assert_eq!(sql_type.values_for(key, Dialect::Postgres), [], "{sql_type:?} {key}");
        }
        let largest = SqlType::Integer.values_for("18446744073709551615", Dialect::MySql);
        assert_eq!(largest, [Parameter::Unsigned(u64::MAX)]);
    }

    #[test]
    fn bytes_are_text_or_a_uuid() {
        let shown = |bytes: &[u8]| Binary::read(bytes).map(|binary| binary.to_string());
        assert_eq!(shown(b"A1\0\0").as_deref(), Some("A1"));
        assert_eq!(Uuid::parse(UUID).and_then(|uuid| shown(&uuid.0)).as_deref(), Some(UUID));
        assert_eq!(shown(b"\x89PNG"), None);
    }
}
