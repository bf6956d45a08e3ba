//! Closed vocabularies: each word is spelt once, for parsing, printing and schemas alike.

/// A member of a closed vocabulary.
pub(crate) trait Word: Copy + PartialEq + 'static {
    const WORDS: &'static [Self];

    fn word(self) -> &'static str;

    /// Any letter case is the same word.
    fn read(text: &str) -> Option<Self> {
        Self::WORDS.iter().copied().find(|word| word.word().eq_ignore_ascii_case(text))
    }
}

/// A text that is not in the vocabulary it was read for.
#[derive(Debug, thiserror::Error)]
#[error("expected one of {}", .expected.join(", "))]
pub struct UnknownWord {
    pub(crate) expected: &'static [&'static str],
}

macro_rules! vocabulary {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, schemars::JsonSchema)]
        #[schemars(inline, description = "")]
        #[non_exhaustive]
        #[allow(missing_docs, unreachable_pub, reason = "each variant is its word; some vocabularies are private")]
        pub enum $name {
            $(#[serde(rename = $word)] $variant),+
        }

        #[allow(unreachable_pub, reason = "some vocabularies are private")]
        impl $name {
            pub(crate) const NAMES: &'static [&'static str] = &[$($word),+];

            /// The word as it is written in results and configuration.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),+
                }
            }
        }

        impl $crate::model::Word for $name {
            const WORDS: &'static [Self] = &[$(Self::$variant),+];

            fn word(self) -> &'static str {
                self.as_str()
            }
        }

        impl From<$name> for &'static str {
            fn from(word: $name) -> Self {
                word.as_str()
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::model::UnknownWord;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $crate::model::Word::read(text).ok_or($crate::model::UnknownWord { expected: Self::NAMES })
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = String::deserialize(deserializer)?;
                text.parse().map_err(|_| serde::de::Error::unknown_variant(&text, Self::NAMES))
            }
        }
    };
}
pub(crate) use vocabulary;

/// Declares that a type is a plain string in JSON Schema.
macro_rules! string_schema {
    ($($name:ty),+) => {$(
        impl schemars::JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string" })
            }
        }
    )+};
}
pub(crate) use string_schema;
