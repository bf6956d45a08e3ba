//! Payments and refunds that name no known order.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::Unmatched;
use crate::lookup::Access;
use crate::lookup::gather::{Answer, BATCH};
use crate::model::{Column, Kind};
use crate::source::{Query, Row, View};

impl View<'_> {
    /// Money without an order is in no shop, so only a caller who sees every order hears of it.
    pub(crate) async fn unmatched(&self, access: &Access) -> Option<Unmatched> {
        if access.is_restricted() {
            return None;
        }
        let payments = self.count_unmatched(Kind::Payments, Column::ChannelNo).await;
        let refunds = self.count_unmatched(Kind::Refunds, Column::RefundId).await;
        payments.or(refunds).map(|_| Unmatched { payments, refunds })
    }

    /// Rows that share their `identity` count once, since bills overlap. A live feed is too large to count.
    async fn count_unmatched(&self, kind: Kind, identity: Column) -> Option<usize> {
        self.feeds_of(kind).next().filter(|_| self.feeds_of(kind).all(|feed| !feed.is_live))?;
        let (mut identified, mut anonymous) = (HashSet::<SmolStr>::default(), 0);
        for feed in self.feeds_of(kind) {
            let rows = feed.reader.read(Query::All).await.ok()?;
            let rows: Vec<Row> = rows.iter().collect();
            for rows in rows.chunks(BATCH) {
                let ids: Vec<SmolStr> =
                    rows.iter().filter_map(|row| row.text(Column::OrderId)).map(SmolStr::new).collect();
                let answers = self.ask(&[Kind::Orders], Column::OrderId, &ids).await;
                self.all_answered(Kind::Orders, &answers).ok()?;
                let known: HashSet<_> =
                    answers.iter().flat_map(Answer::iter).map(|row| row.text(Column::OrderId)).collect();
                for row in rows.iter().filter(|row| !known.contains(&row.text(Column::OrderId))) {
                    match row.text(identity) {
                        Some(id) => drop(identified.insert(id.into())),
                        None => anonymous += 1,
                    }
                }
                tokio::task::yield_now().await;
            }
        }
        Some(identified.len() + anonymous)
    }
}
