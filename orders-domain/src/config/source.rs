//! `[sources.NAME]`

use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::path::PathBuf;

use secrecy::SecretString;
use serde::{Deserialize, Deserializer};
use smol_str::SmolStr;

use super::{Duration, Moment, Zone};
use crate::model::Currency;

/// One system that holds records.
#[derive(Clone, Debug, Default, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SourceConfig {
    /// A folder of files, or one file.
    pub(crate) path: Option<PathBuf>,
    /// Files that form one table, as a name and a pattern such as `wx_*.csv`.
    pub(crate) tables: BTreeMap<String, String>,
    /// A database (`postgres://`, `mysql://`, `sqlite:`) or the base of an API (`https://`).
    #[schemars(with = "Option<String>")]
    #[serde(deserialize_with = "secret")]
    pub(crate) url: Option<SecretString>,
    /// The environment variable that holds the URL.
    pub(crate) url_env: Option<String>,
    /// The environment variable that holds the database's password.
    pub(crate) password_env: Option<String>,
    /// Headers for an API, each with the environment variable that holds its value.
    pub(crate) headers_env: BTreeMap<String, String>,
    /// How long one lookup may take. The default is `3s`.
    pub(crate) timeout: Option<Duration>,
    /// The most connections, or requests at once, to this source. The default is 10.
    pub(crate) max_connections: Option<NonZeroU16>,
    /// The zone of this source's times that carry no offset.
    pub(crate) timezone: Option<Zone>,
    /// The currency of this source's rows that name none.
    pub(crate) currency: Option<Currency>,
    /// For files: whether 03/04/2026 has the day or the month first, where its column doesn't show it.
    pub(crate) date_order: Option<DateOrder>,
    /// For files: the decimal mark, where a column of numbers such as 1,234 doesn't show it.
    pub(crate) decimal: Option<DecimalMark>,
    /// When this source's snapshot was taken. For files, the default is the newest modification time.
    pub(crate) as_of: Option<Moment>,
    #[serde(skip)]
    pub(crate) name: SmolStr,
    /// Whether the configuration has a currency of last resort.
    #[serde(skip)]
    pub(crate) shop_has_currency: bool,
    /// What its paths are relative to.
    #[serde(skip)]
    pub(crate) folder: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub(crate) enum DateOrder {
    Dmy,
    Mdy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub(crate) enum DecimalMark {
    #[serde(alias = ".")]
    Point,
    #[serde(alias = ",")]
    Comma,
}

/// A URL may hold a password.
fn secret<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<SecretString>, D::Error> {
    String::deserialize(deserializer).map(|text| Some(text.into()))
}
