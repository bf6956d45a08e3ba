//! Which orders a scan covers.

use foldhash::HashSet;
use futures_util::future::join_all;
use jiff::SignedDuration;
use smol_str::SmolStr;

use crate::lookup::Access;
use crate::lookup::gather::{BATCH, Unknown};
use crate::model::{Column, Field, Gap, Kind, Time};
use crate::source::{OpenFeed, Query, View};

const RECENT: SignedDuration = SignedDuration::from_hours(90 * 24);

/// The statuses that keep an older order in scope.
const OPEN: &[(Kind, &[&str])] = &[
    (Kind::Orders, &["paid", "shipped", "refunding"]),
    (Kind::Refunds, &["requested", "processing", "failed"]),
    (Kind::Returns, &["requested", "approved", "received"]),
    (Kind::Tickets, &["open", "waiting"]),
];

#[derive(Default)]
pub(super) struct Scope {
    pub(super) ids: Vec<SmolStr>,
    pub(super) since: Option<Time>,
    /// Rows of orders that have no id.
    pub(super) nameless: usize,
    /// Feeds that couldn't say which older orders are still open.
    pub(super) blind_spots: Vec<Kind>,
    seen: HashSet<SmolStr>,
}

impl Scope {
    fn add(&mut self, id: &str) {
        let id = SmolStr::new(id);
        if self.seen.insert(id.clone()) {
            self.ids.push(id);
        }
    }
}

impl View<'_> {
    /// Without `since`: every order in files, and a live source's recent orders and older open ones.
    pub(super) async fn scope(&self, access: &Access, since: Option<Time>) -> Result<Scope, Unknown> {
        self.feeds_of(Kind::Orders).next().ok_or(Unknown(Gap::NoFeed(Kind::Orders), None))?;
        let recent = Time::at(self.now, self.zone()).plus(-RECENT, self.zone());
        let mut scope = Scope::default();
        for feed in self.feeds_of(Kind::Orders) {
            let start = since.or(feed.is_live.then_some(recent));
            scope.since = scope.since.or(start);
            self.add_orders(feed, access, start, &mut scope).await?;
        }
        if since.is_none() && scope.since.is_some() {
            self.add_open_orders(&mut scope).await;
        }
        scope.seen = HashSet::default();
        Ok(scope)
    }

    /// Access is applied when they are fetched, since most of these rows aren't orders.
    async fn add_open_orders(&self, scope: &mut Scope) {
        let feeds = OPEN.iter().flat_map(|(kind, words)| self.feeds_of(*kind).map(move |feed| (feed, *words)));
        let asked = feeds.map(async |(feed, words): (&OpenFeed, &[&str])| {
            let values = feed.reading.values_for(words);
            (feed.kind, feed.reader.read(Query::InStatus(&values)).await, values)
        });
        for (kind, rows, values) in join_all(asked.collect::<Vec<_>>()).await {
            let Ok(rows) = rows else {
                scope.blind_spots.push(kind);
                continue;
            };
            let is_open = |status: &str| values.iter().any(|value| value.eq_ignore_ascii_case(status));
            let open = rows.iter().filter(|row| row.text(Column::Status).is_some_and(is_open));
            open.filter_map(|row| row.text(Column::OrderId)).for_each(|id| scope.add(id));
        }
        scope.blind_spots.dedup();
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
        for (count, row) in rows.iter().enumerate() {
            let is_older = since.is_some_and(|since| {
                matches!(self.cells(feed, row, None).time(Column::CreatedAt), Ok(Field::Is(at)) if since.is_after(at))
            });
            match row.text(Column::OrderId) {
                _ if is_older || !access.allows(row) => {}
                Some(id) => scope.add(id),
                None => scope.nameless += 1,
            }
            if count % (16 * BATCH) == 0 {
                tokio::task::yield_now().await;
            }
        }
        Ok(())
    }
}
