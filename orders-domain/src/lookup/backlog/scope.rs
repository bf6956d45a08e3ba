//! Which orders a scan covers.

use std::collections::BTreeMap;

use foldhash::HashSet;
use futures_util::future::{join_all, try_join};
use jiff::{SignedDuration, Timestamp};
use smol_str::SmolStr;

use super::listing::Listing;
use crate::lookup::Access;
use crate::lookup::gather::{BATCH, Unknown};
use crate::model::{Column, Gap, Kind, Time};
use crate::source::{OpenFeed, Query, View};

const RECENT: SignedDuration = SignedDuration::from_hours(90 * 24);

/// The statuses that keep an older order in scope.
const OPEN: &[(Kind, &[&str])] = &[
    (Kind::Orders, &["paid", "shipped", "refunding"]),
    (Kind::Refunds, &["requested", "processing", "failed"]),
    (Kind::Returns, &["requested", "approved", "received"]),
    (Kind::Tickets, &["open", "waiting"]),
];

/// How an order came into scope, which decides whether a listing of recent records has all of its rows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cohort {
    /// Created within the scan's period.
    Dated,
    /// Its time of creation is unknown, or wasn't needed.
    Undated,
    /// Created earlier, and still open.
    Older,
}

#[derive(Default)]
pub(super) struct Scope {
    pub(super) ids: BTreeMap<Cohort, Vec<SmolStr>>,
    /// When the first of the dated orders was created.
    pub(super) first_created: Option<Timestamp>,
    pub(super) listings: Vec<Listing>,
    pub(super) since: Option<Time>,
    /// Rows of orders that have no id.
    pub(super) nameless: usize,
    /// Feeds that couldn't say which older orders are still open.
    pub(super) blind_spots: Vec<Kind>,
    /// Whether some order was made just before the period, which suggests many more.
    has_history: bool,
    seen: HashSet<SmolStr>,
}

impl Scope {
    pub(super) fn len(&self) -> usize {
        self.ids.values().map(Vec::len).sum()
    }

    /// Whether it seems to be the whole shop, with enough orders to gain by that and few enough to fit in memory.
    pub(super) fn is_worth_reading_whole(&self) -> bool {
        !self.has_history && (5_000..=200_000).contains(&self.len())
    }

    fn add(&mut self, id: &str, cohort: Cohort) {
        let id = SmolStr::new(id);
        if self.seen.insert(id.clone()) {
            self.ids.entry(cohort).or_default().push(id);
        }
    }

    fn add_dated(&mut self, id: &str, created: Timestamp) {
        self.first_created = Some(self.first_created.map_or(created, |first| first.min(created)));
        self.add(id, Cohort::Dated);
    }
}

impl View<'_> {
    /// Without `since`: every order in files, and a live source's recent orders and older open ones.
    pub(super) async fn scope(&self, access: &Access, since: Option<Time>) -> Result<Scope, Unknown> {
        self.feeds_of(Kind::Orders).next().ok_or(Unknown(Gap::NoFeed(Kind::Orders), None))?;
        let recent = self.clock().plus(-RECENT, self.zone());
        let mut scope = Scope::default();
        let in_period = async {
            for feed in self.feeds_of(Kind::Orders) {
                let start = since.or(feed.is_live.then_some(recent));
                scope.since = scope.since.or(start);
                self.add_orders(feed, access, start, &mut scope).await?;
            }
            Ok(())
        };
        let adds_older = since.is_none() && self.feeds_of(Kind::Orders).any(|feed| feed.is_live);
        let still_open = async { Ok(if adds_older { self.open_orders().await } else { Default::default() }) };
        let ((), (open, blind_spots)) = try_join(in_period, still_open).await?;
        open.iter().for_each(|id| scope.add(id, Cohort::Older));
        Ok(Scope { blind_spots, seen: HashSet::default(), ..scope })
    }

    /// Their ids, and the feeds that couldn't say. Access is applied when they are fetched, since most of these rows
    /// aren't orders.
    async fn open_orders(&self) -> (Vec<SmolStr>, Vec<Kind>) {
        let feeds = OPEN.iter().flat_map(|(kind, words)| self.feeds_of(*kind).map(move |feed| (feed, *words)));
        let asked = feeds.map(async |(feed, words): (&OpenFeed, &[&str])| {
            let values = feed.reading.values_for(words);
            (feed.kind, feed.reader.read(Query::InStatus(&values)).await, values)
        });
        let (mut ids, mut blind_spots) = (Vec::new(), Vec::new());
        for (kind, rows, values) in join_all(asked.collect::<Vec<_>>()).await {
            let Ok(rows) = rows else {
                blind_spots.push(kind);
                continue;
            };
            let is_open = |status: &str| values.iter().any(|value| value.eq_ignore_ascii_case(status));
            let open = rows.iter().filter(|row| row.text(Column::Status).is_some_and(is_open));
            ids.extend(open.filter_map(|row| row.text(Column::OrderId)).map(SmolStr::new));
        }
        blind_spots.dedup();
        (ids, blind_spots)
    }

    /// An order whose creation time isn't known can't be ruled out, so it is in.
    async fn add_orders(
        &self,
        feed: &OpenFeed,
        access: &Access,
        since: Option<Time>,
        scope: &mut Scope,
    ) -> Result<(), Unknown> {
        let rows = feed
            .reader
            .read(since.map_or(Query::All, |since| Query::Since(since.start())))
            .await
            .map_err(|failure| Unknown::failed(Kind::Orders, &failure))?;
        let needs_times = since.is_some() || self.feeds().any(|feed| feed.reader.orders_at_once().is_some());
        for (count, row) in rows.iter().enumerate() {
            let created = needs_times.then(|| self.cells(feed, row, None).time(Column::CreatedAt));
            let created = created.and_then(|cell| cell.ok()?.into_value());
            let is_older = since.zip(created).is_some_and(|(since, created)| since.is_after(created));
            scope.has_history |= is_older;
            match (row.text(Column::OrderId), created) {
                _ if is_older || !access.allows(row) => {}
                (Some(id), Some(created)) => scope.add_dated(id, created.start()),
                (Some(id), None) => scope.add(id, Cohort::Undated),
                (None, _) => scope.nameless += 1,
            }
            if count % (4 * BATCH) == 0 {
                tokio::task::yield_now().await;
            }
        }
        if feed.reader.orders_at_once().is_some() {
            scope.listings.push(Listing::new(feed, rows, Cohort::Undated));
        }
        Ok(())
    }
}
