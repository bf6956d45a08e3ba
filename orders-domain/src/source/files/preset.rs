//! Presets: the feeds of a platform's export, as data files. `docs/presets.md` gives their format.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use globset::GlobBuilder;

use super::table::position;
use crate::config::{ConfigError, FeedConfig, Zone, read_section};
use crate::model::{Currency, Kind, Word};

/// Each preset's name and text.
pub(super) const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/presets.rs"));

/// The column that a preset's table gets beside its files' own: each file's rank, from the oldest.
pub(super) const FILE_RANK: &str = "_file";

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Preset {
    /// The name of its table.
    #[serde(skip)]
    pub(crate) name: &'static str,
    pub(crate) title: String,
    /// A file that has all of these is such an export.
    headers: Vec<String>,
    pub(super) currency: Option<Currency>,
    pub(super) timezone: Option<Zone>,
    /// Other spellings of a header.
    #[serde(default)]
    renames: BTreeMap<String, Vec<String>>,
    /// Columns that it can't do without, each with what to do about it.
    #[serde(default)]
    needs: BTreeMap<String, String>,
    #[serde(skip)]
    feeds: Vec<PresetFeed>,
}

struct PresetFeed {
    kind: Kind,
    when: Vec<String>,
    unless: Vec<String>,
    feed: FeedConfig,
}

impl Preset {
    fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Preset>> = LazyLock::new(|| {
            let parsed = FILES.iter().map(|(name, text)| Preset::parse(name, text));
            parsed
                .filter_map(|preset| preset.inspect_err(|error| tracing::error!(%error, "a preset is broken")).ok())
                .collect()
        });
        &ALL
    }

    fn parse(name: &'static str, text: &str) -> Result<Self, ConfigError> {
        let wrong = |error: toml::de::Error| ConfigError::new(name, error);
        let mut table: toml::Table = text.parse().map_err(wrong)?;
        let mut feeds = Vec::new();
        for &kind in Kind::WORDS {
            let list: Vec<toml::Table> =
                table.remove(kind.as_str()).map_or(Ok(Vec::new()), |list| list.try_into()).map_err(wrong)?;
            for mut feed in list {
                let mut columns = |key| feed.remove(key).map_or(Ok(Vec::new()), |list| list.try_into()).map_err(wrong);
                let (when, unless) = (columns("when")?, columns("unless")?);
                feeds.push(PresetFeed { kind, when, unless, feed: read_section(name, feed)? });
            }
        }
        Ok(Self { name, feeds, ..read_section(name, table)? })
    }

    /// The preset that these headers belong to, and the headers as it spells them. The most exacting one wins.
    pub(super) fn recognise(headers: &[String]) -> Option<(&'static Self, Vec<String>)> {
        let renamed = Self::all().iter().map(|preset| (preset, preset.rename(headers)));
        let fitting = renamed.filter(|(preset, headers)| has_all(headers, &preset.headers));
        fitting.max_by_key(|(preset, _)| preset.headers.len())
    }

    fn rename(&self, headers: &[String]) -> Vec<String> {
        let mut headers = headers.to_vec();
        for (ours, spellings) in &self.renames {
            let patterns =
                spellings.iter().filter_map(|text| GlobBuilder::new(text).case_insensitive(true).build().ok());
            let mut found = patterns.filter_map(|pattern| {
                let pattern = pattern.compile_matcher();
                headers.iter().position(|header| pattern.is_match(header))
            });
            if position(&headers, ours).is_none()
                && let Some(index) = found.next()
            {
                headers[index].clone_from(ours);
            }
        }
        headers
    }

    /// What to do about a file that lacks a column which every feed needs.
    pub(super) fn unmet_need(&self, headers: &[String]) -> Option<String> {
        let (column, fix) = self.needs.iter().find(|(column, _)| position(headers, column).is_none())?;
        Some(format!("this {} has no `{column}` column; {fix}", self.title))
    }

    /// The feeds that files with these headers support.
    pub(super) fn feeds_for(&self, files: &[&[String]]) -> Vec<(Kind, FeedConfig)> {
        let is_present =
            |column: &str| column == FILE_RANK || files.iter().any(|headers| position(headers, column).is_some());
        let supported = self.feeds.iter().filter(|feed| {
            feed.when.iter().all(|column| is_present(column)) && !feed.unless.iter().any(|column| is_present(column))
        });
        let fit = |PresetFeed { kind, when, feed, .. }: &PresetFeed| {
            let select = feed.select.as_deref().map(|select| without_absent_columns(select, is_present));
            // A file that lacks the columns says nothing of its orders' records of this kind.
            let partial = feed.partial || !files.iter().all(|headers| has_all(headers, when));
            (*kind, FeedConfig { select, partial, ..feed.clone() })
        };
        supported.map(fit).collect()
    }
}

fn has_all(headers: &[String], columns: &[String]) -> bool {
    columns.iter().all(|column| position(headers, column).is_some())
}

/// Drops each line that is marked `-- optional` and names a "column" that isn't there.
fn without_absent_columns(select: &str, is_present: impl Fn(&str) -> bool) -> String {
    let kept = select.lines().filter_map(|line| match line.trim_end().strip_suffix("-- optional") {
        Some(code) => code.split('"').skip(1).step_by(2).all(&is_present).then_some(code.trim_end()),
        None => Some(line),
    });
    kept.flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preset_parses_and_is_recognised_by_its_own_headers() {
        for (name, text) in FILES {
            let preset = Preset::parse(name, text).unwrap();
            assert_eq!(Preset::recognise(&preset.headers).unwrap().0.name, *name);
            assert!(!preset.feeds.is_empty(), "{name}");
        }
    }
}
