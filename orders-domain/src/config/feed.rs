//! `[[orders]]`, `[[payments]]` and the other feeds.

use std::collections::BTreeMap;

use crate::model::{Kind, vocabulary};

pub(crate) type Feeds = Vec<(Kind, FeedConfig)>;

/// How to get one kind of record from one source.
#[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct FeedConfig {
    /// The name of a `[sources.NAME]`.
    pub(crate) source: String,
    /// A SELECT whose columns are named as our fields.
    pub(crate) select: Option<String>,
    /// The shop's status values, each with the one of ours that it means.
    pub(crate) status: BTreeMap<String, String>,
    /// Whether amounts are in major units (486.00, the default) or minor ones (48600).
    pub(crate) money: Option<MoneyUnit>,
    /// Times are seconds or milliseconds since 1970.
    pub(crate) time: Option<TimeUnit>,
    /// Use these rows only for orders that no other feed of this kind has.
    pub(crate) fallback: bool,
    /// The rows prove what happened, but their absence proves nothing.
    pub(crate) partial: bool,
}

vocabulary! {
    MoneyUnit { Major = "major", Minor = "minor" }
}

vocabulary! {
    TimeUnit { Unix = "unix", UnixMs = "unix_ms" }
}
