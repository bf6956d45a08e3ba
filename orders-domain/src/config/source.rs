//! `[sources.NAME]`

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Moment, Zone};
use crate::model::Currency;

/// One system that holds records.
#[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SourceConfig {
    /// A folder of files, or one file.
    pub(crate) path: Option<PathBuf>,
    /// Files that form one table, as a name and a pattern such as `wx_*.csv`.
    pub(crate) tables: BTreeMap<String, String>,
    /// The zone of this source's times that carry no offset.
    pub(crate) timezone: Option<Zone>,
    /// The currency of this source's rows that name none.
    pub(crate) currency: Option<Currency>,
    /// When this source's snapshot was taken. For files, the default is the newest modification time.
    pub(crate) as_of: Option<Moment>,
    /// What its paths are relative to.
    #[serde(skip)]
    pub(crate) folder: PathBuf,
}
