//! Spares a scan from asking about each order: a feed is listed once, and looked up in memory.

use std::sync::Arc;

use futures_util::future::join_all;
use jiff::{SignedDuration, Timestamp};
use tokio::time::Instant;

use super::scope::{Cohort, Scope};
use crate::model::Kind;
use crate::source::{Failure, IndexedRows, OpenFeed, Query, Reader, Selection, View};

/// A payment may be recorded just before its order, and an API may misread a time's zone.
const MARGIN: SignedDuration = SignedDuration::from_hours(24);

/// A table with more rows than this for each order is left to its index.
const MOST_ROWS_AN_ORDER: usize = 4;

/// What stands in for one feed during a scan.
pub(super) struct Listing {
    replaces: Arc<dyn Reader>,
    reader: Arc<dyn Reader>,
    /// The last cohort for which it has every row.
    covers: Cohort,
}

impl Listing {
    pub(super) fn new(feed: &OpenFeed, rows: Selection, covers: Cohort) -> Self {
        Self { replaces: Arc::clone(&feed.reader), reader: Arc::new(IndexedRows::new(rows.into_whole())), covers }
    }

    /// Asking a failed feed again for each order would use up the time of the rules that don't need it.
    fn failed(feed: &OpenFeed, failure: Failure) -> Self {
        Self { replaces: Arc::clone(&feed.reader), reader: Arc::new(failure), covers: Cohort::Older }
    }
}

impl<'a> View<'a> {
    /// Lists the records of the scope's dated orders, in at most half of the time that is left.
    pub(super) async fn list_records(&self, scope: &mut Scope, deadline: Instant) {
        let Some(first) = scope.first_created else { return };
        let since = first.checked_sub(MARGIN).unwrap_or(Timestamp::UNIX_EPOCH);
        let time = deadline.saturating_duration_since(Instant::now()) / 2;
        let feeds = self.feeds().filter(|feed| feed.kind != Kind::Orders && feed.reader.orders_at_once().is_some());
        let listings = feeds.map(async |feed| {
            let rows = tokio::time::timeout(time, feed.reader.read(Query::Since(since))).await;
            match rows.unwrap_or_else(|_| Err(Failure::Unavailable("listing it took too long".into()))) {
                Ok(rows) => Some(Listing::new(feed, rows, Cohort::Dated)),
                Err(Failure::NoKey(_)) => None,
                Err(failure) => Some(Listing::failed(feed, failure)),
            }
        });
        scope.listings.extend(join_all(listings.collect::<Vec<_>>()).await.into_iter().flatten());
    }

    /// Reads databases' feeds in one pass each, which costs them a third of finding every order by its key.
    /// A feed that is too long or too slow for that is asked by key after all.
    pub(super) async fn read_whole(&self, scope: &mut Scope, deadline: Instant) {
        let most = scope.len() * MOST_ROWS_AN_ORDER;
        let time = deadline.saturating_duration_since(Instant::now()) / 4;
        let feeds = self.feeds().filter(|feed| feed.reader.is_database());
        let listings = feeds.map(async |feed| {
            let rows = tokio::time::timeout(time, feed.reader.read(Query::Sample(most))).await.ok()?.ok()?;
            (rows.len() < most).then(|| Listing::new(feed, rows, Cohort::Older))
        });
        let listings = join_all(listings.collect::<Vec<_>>()).await;
        scope.listings.extend(listings.into_iter().flatten());
    }

    /// The sources, with each listing that covers the cohort in place of its feed.
    pub(super) fn for_cohort(&self, cohort: Cohort, listings: &[Listing]) -> View<'a> {
        self.with_readers(|feed| {
            let listing = listings.iter().find(|listing| Arc::ptr_eq(&listing.replaces, &feed.reader));
            listing.filter(|listing| cohort <= listing.covers).map(|listing| Arc::clone(&listing.reader))
        })
    }
}
