//! Turns a shop's systems into rows, and rows into records.
//!
//! Every source is a [`Reader`] of text [`Rows`], and [`decode`] alone gives those rows meaning.

pub(crate) mod cell;
pub(crate) mod decode;
pub(crate) mod encoding;
mod feed;
mod files;
mod grid;
mod index;
mod json;
pub(crate) mod key;
pub(crate) mod live;
#[cfg(feature = "rest")]
mod rest;
mod rows;
pub(crate) mod sql;

use std::borrow::Cow;
use std::sync::Arc;

pub(crate) use feed::{Failure, OpenFeed, Query, Reader};
pub(crate) use files::{FileReport, Snapshot, TakenFor};
pub(crate) use index::IndexedRows;
use jiff::Timestamp;
use jiff::tz::TimeZone;
pub(crate) use rows::{Row, Rows, Selection};

use crate::config::{Config, ConfigError, Feeds, nearest};
use crate::model::{Currency, Kind, Time};
use files::FileSource;

/// All of a shop's sources. Opening them checks the configuration and reads nothing.
pub(crate) struct Sources {
    files: Vec<FileSource>,
    live: Vec<OpenFeed>,
    zone: Option<TimeZone>,
    currency: Option<Currency>,
    as_of: Option<Timestamp>,
}

impl Sources {
    pub(crate) fn open(config: &mut Config) -> Result<Self, ConfigError> {
        let feeds = config.take_feeds();
        check_names(config, &feeds)?;
        let zone = config.timezone.clone().map_or(TimeZone::UTC, |zone| zone.0);
        let as_of = config.as_of.and_then(|moment| moment.in_zone(&zone));
        config.sources.values_mut().for_each(|source| source.shop_has_currency = config.currency.is_some());
        let (mut files, mut live) = (Vec::new(), Vec::new());
        for (name, source) in &config.sources {
            let own: Feeds = feeds.iter().filter(|(_, feed)| feed.source == *name).cloned().collect();
            let source_zone = source.timezone.as_ref().map_or(&zone, |zone| &zone.0);
            let as_of = source.as_of.and_then(|moment| moment.in_zone(source_zone)).or(as_of);
            match live::Endpoint::of(source)? {
                Some(endpoint) => live.extend(endpoint.open(&own, as_of)?),
                None => {
                    live::refuse_api_keys(&own)?;
                    files.push(FileSource::open(name, source, own, as_of, config.is_demo)?);
                }
            }
        }
        Ok(Self { files, live, zone: config.timezone.is_some().then_some(zone), currency: config.currency, as_of })
    }

    pub(crate) fn has_live(&self) -> bool {
        !self.live.is_empty()
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.files.iter().any(FileSource::is_loading)
    }

    /// The sources as they are now. Waits for files that are still loading.
    pub(crate) async fn view(&self) -> View<'_> {
        self.files.iter().for_each(FileSource::start_loading);
        let mut snapshots = Vec::with_capacity(self.files.len());
        for source in &self.files {
            snapshots.push(source.snapshot().await);
        }
        View {
            sources: self,
            live: Cow::Borrowed(&self.live),
            snapshots,
            now: self.as_of.unwrap_or_else(Timestamp::now),
        }
    }
}

fn check_names(config: &Config, feeds: &Feeds) -> Result<(), ConfigError> {
    let names = || config.sources.keys().map(String::as_str);
    if config.sources.is_empty() {
        return Err(ConfigError::new("sources", "add a source, such as [sources.shop] with path = \"exports\""));
    }
    if let Some((kind, feed)) = feeds.iter().find(|(_, feed)| !config.sources.contains_key(&feed.source)) {
        let nearest = nearest(&feed.source, names()).unwrap_or_default();
        let problem = format!("no source is named `{}`; the nearest is `{nearest}`", feed.source);
        return Err(ConfigError::new(format!("{kind}.source"), problem));
    }
    // A source without feeds brings its own, from its files.
    let all_spelt_out = names().all(|name| feeds.iter().any(|(_, feed)| feed.source == name));
    if all_spelt_out && !feeds.iter().any(|(kind, _)| *kind == Kind::Orders) {
        return Err(ConfigError::new("orders", "add an [[orders]] feed; it is the only one that is required"));
    }
    Ok(())
}

/// What one lookup sees from start to end, even if files are reloaded meanwhile.
pub(crate) struct View<'a> {
    sources: &'a Sources,
    live: Cow<'a, [OpenFeed]>,
    pub(crate) snapshots: Vec<Arc<Snapshot>>,
    pub(crate) now: Timestamp,
}

impl View<'_> {
    pub(crate) fn feeds(&self) -> impl Iterator<Item = &OpenFeed> {
        self.snapshots.iter().flat_map(|snapshot| &snapshot.feeds).chain(self.live.iter())
    }

    /// The same view, in which some live feeds are read from elsewhere.
    pub(crate) fn with_readers(&self, instead: impl Fn(&OpenFeed) -> Option<Arc<dyn Reader>>) -> Self {
        let mut live = self.live.to_vec();
        for feed in &mut live {
            if let Some(reader) = instead(feed) {
                feed.reader = reader;
            }
        }
        Self { live: live.into(), snapshots: self.snapshots.clone(), ..*self }
    }

    pub(crate) fn feeds_of(&self, kind: Kind) -> impl Iterator<Item = &OpenFeed> {
        self.feeds().filter(move |feed| feed.kind == kind)
    }

    /// The configuration's, else that of the orders' source or platform, else UTC.
    pub(crate) fn zone(&self) -> &TimeZone {
        static UTC: TimeZone = TimeZone::UTC;
        let of_orders = || self.feeds_of(Kind::Orders).find_map(|feed| feed.reading.zone.as_ref());
        self.sources.zone.as_ref().or_else(of_orders).unwrap_or(&UTC)
    }

    /// The moment at which orders are judged.
    pub(crate) fn clock(&self) -> Time {
        Time::at(self.now, self.zone())
    }

    /// The currency of last resort.
    pub(crate) fn currency(&self) -> Option<Currency> {
        self.sources.currency
    }
}
