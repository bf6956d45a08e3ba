//! One load of a file source: from its files to a snapshot. A failure stays with the feeds that it touches.

use std::collections::BTreeMap;
use std::sync::Arc;

use globset::{Glob, GlobMatcher};
use jiff::Timestamp;

use super::Snapshot;
use super::discover::{DataFile, Location};
use super::formats::Format;
use super::staging::Staging;
use super::table::Table;
use crate::config::{ConfigError, FeedConfig, Feeds, SourceConfig};
use crate::model::{Kind, Word};
use crate::source::decode::Reading;
use crate::source::rows::Layout;
use crate::source::{Failure, IndexedRows, OpenFeed, Reader, Rows};

/// Each table's files, by the table's name in lower case.
type Tables<'a> = BTreeMap<String, Vec<&'a DataFile>>;

/// A feed's rows, or the problem in our words.
type Loaded = Result<Rows, String>;

/// What to load, checked at start.
pub(super) struct Plan {
    name: String,
    config: SourceConfig,
    location: Location,
    groups: Vec<(String, GlobMatcher)>,
    feeds: Feeds,
    as_of: Option<Timestamp>,
}

impl Plan {
    pub(super) fn new(
        name: &str,
        config: &SourceConfig,
        feeds: Feeds,
        as_of: Option<Timestamp>,
        is_demo: bool,
    ) -> Result<Self, ConfigError> {
        let wrong = |key: &str, problem: String| ConfigError::new(format!("sources.{name}.{key}"), problem);
        let location = match config.path.as_ref().map(|path| config.folder.join(path)) {
            _ if is_demo => Location::Demo,
            Some(path) if path.exists() => Location::Disk(path),
            Some(path) => return Err(wrong("path", format!("{path:?} doesn't exist; name a folder or a file"))),
            None => {
                return Err(wrong(
                    "path",
                    "add the folder or file to read, or the `url` of a database or an API".to_owned(),
                ));
            }
        };
        let groups = config.tables.iter().map(|(table, pattern)| match Glob::new(pattern) {
            Ok(glob) => Ok((table.to_ascii_lowercase(), glob.compile_matcher())),
            Err(error) => Err(wrong(&format!("tables.{table}"), error.to_string())),
        });
        let groups = groups.collect::<Result<_, _>>()?;
        feeds.iter().try_for_each(|(kind, feed)| Reading::new(*kind, feed, config).map(drop))?;
        Ok(Self { name: name.to_owned(), config: config.clone(), location, groups, feeds, as_of })
    }

    pub(super) fn load(&self) -> Snapshot {
        let (files, unlisted) = match self.location.files() {
            Ok(files) => (files, None),
            Err(error) => (Vec::new(), Some(format!("the folder can't be listed ({})", error.kind()))),
        };
        let files: Vec<_> = files.iter().filter(|file| Format::of(file).is_some()).collect();
        let as_of = self.as_of.or_else(|| files.iter().filter_map(|file| file.modified).max());
        let tables = self.group(&files);
        let feeds = if self.feeds.is_empty() { &recognise(&tables) } else { &self.feeds };

        let mut snapshot =
            Snapshot { source: self.name.clone(), as_of, feeds: Vec::new(), problems: unlisted.into_iter().collect() };
        for ((kind, feed), loaded) in feeds.iter().zip(run(feeds, &tables)) {
            let reader: Arc<dyn Reader> = match loaded {
                Ok(rows) => Arc::new(IndexedRows::new(rows)),
                Err(problem) => {
                    snapshot.problems.push(problem.clone());
                    Arc::new(Failure::Unavailable(problem.into()))
                }
            };
            snapshot.feeds.extend(OpenFeed::new(*kind, feed, &self.config, as_of, reader));
        }
        snapshot.problems.dedup();
        snapshot.problems.iter().for_each(|problem| tracing::error!(source = self.name, problem, "not loaded"));
        snapshot
    }

    fn group<'a>(&self, files: &[&'a DataFile]) -> Tables<'a> {
        let mut tables = Tables::new();
        for file in files {
            let group = self.groups.iter().find(|(_, pattern)| pattern.is_match(&file.name));
            let name = group.map_or_else(|| file.stem_and_extension().0.to_ascii_lowercase(), |(name, _)| name.clone());
            tables.entry(name).or_default().push(file);
        }
        tables
    }
}

/// A table that is named after a feed needs no configuration.
fn recognise(tables: &Tables) -> Feeds {
    let present = Kind::WORDS.iter().filter(|kind| tables.contains_key(kind.as_str()));
    present.map(|kind| (*kind, FeedConfig::default())).collect()
}

fn run(feeds: &Feeds, tables: &Tables) -> Vec<Loaded> {
    let selects: Vec<&str> = feeds.iter().filter_map(|(_, feed)| feed.select.as_deref()).collect();
    let (mut readable, mut broken) = (Vec::new(), Vec::new());
    for (name, files) in tables.iter().filter(|(name, _)| selects.iter().any(|select| mentions(select, name))) {
        match read(files) {
            Ok(table) => readable.push((name.clone(), table)),
            Err(problem) => broken.push((name, problem)),
        }
    }
    let names: Vec<&str> = tables.keys().map(String::as_str).collect();
    let staging = std::cell::LazyCell::new(|| Staging::new(readable, &selects));
    let run_one = |(kind, feed): &(Kind, FeedConfig)| {
        let Some(select) = &feed.select else { return own_layout(*kind, tables) };
        let staging = staging.as_ref().map_err(|error| format!("the files can't be stored for querying: {error}"))?;
        staging.run(*kind, select, &names).map_err(|error| {
            match broken.iter().find(|(name, _)| mentions(select, name)) {
                Some((_, problem)) => problem.clone(),
                None => format!("{kind}.select: {error}"),
            }
        })
    };
    feeds.iter().map(run_one).collect()
}

fn mentions(select: &str, table: &str) -> bool {
    select.to_ascii_lowercase().contains(table)
}

fn own_layout(kind: Kind, tables: &Tables) -> Loaded {
    let files = tables.get(kind.as_str()).ok_or_else(|| format!("there is no {kind}.csv; add it, or a `select`"))?;
    let table = read(files)?;
    let layout = Layout::among(kind, &table.headers).map_err(|error| format!("{}: {error}", files[0].name))?;
    Ok(Rows::new(layout, table.grid))
}

fn read(files: &[&DataFile]) -> Result<Table, String> {
    let mut tables = Vec::new();
    for (file, format) in files.iter().filter_map(|file| Some((file, Format::of(file)?))) {
        tables.extend(format.read(file).map_err(|error| format!("{}: {error}", file.name))?);
    }
    Table::stack(tables).map_err(|error| format!("{}: {error}", files[0].name))
}
