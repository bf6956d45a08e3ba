//! Which orders a scan covers.

use foldhash::HashSet;
use smol_str::SmolStr;

use crate::lookup::Access;
use crate::lookup::gather::{BATCH, Unknown};
use crate::model::{Column, Field, Gap, Kind, Time};
use crate::source::{OpenFeed, Query, View};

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
    pub(super) async fn scope(&self, access: &Access, since: Option<Time>) -> Result<Scope, Unknown> {
        let mut scope = Scope { since, ..Scope::default() };
        self.feeds_of(Kind::Orders).next().ok_or(Unknown(Gap::NoFeed(Kind::Orders), None))?;
        for feed in self.feeds_of(Kind::Orders) {
            self.add_orders(feed, access, since, &mut scope).await?;
        }
        scope.seen = HashSet::default();
        Ok(scope)
    }

    /// An order whose creation time isn't known can't be ruled out, so it is in.
    async fn add_orders(
        &self,
        feed: &OpenFeed,
        access: &Access,
        since: Option<Time>,
        scope: &mut Scope,
    ) -> Result<(), Unknown> {
        let rows = feed.reader.read(Query::All).await.map_err(|failure| Unknown::failed(Kind::Orders, &failure))?;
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
