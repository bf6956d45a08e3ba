//! Finds orders by whatever number or contact a customer gives.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use smol_str::{SmolStr, format_smolstr};

use super::gather::{BATCH, Gathered, Unknown};
use super::{Access, LookupError, Shop};
use crate::model::{Case, Column, Gap, Id, Kind};
use crate::source::key::{national_digits, tidied};

/// Where to look. An order that matches twice is reported by the first.
pub(crate) const KEYS: &[(Kind, Column)] = &[
    (Kind::Orders, Column::OrderId),
    (Kind::Orders, Column::CustomerId),
    (Kind::Orders, Column::Phone),
    (Kind::Orders, Column::Email),
    (Kind::Payments, Column::PaymentId),
    (Kind::Payments, Column::ChannelNo),
    (Kind::Refunds, Column::RefundId),
    (Kind::Shipments, Column::TrackingNo),
    (Kind::Tickets, Column::TicketId),
];

/// The orders that match a query, and how far the search went.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Search {
    /// In no particular order.
    pub matches: Vec<Match>,
    /// The keys that were searched in every feed.
    pub searched: Vec<Column>,
    /// The keys that some feed can't be searched by.
    pub not_searched: Vec<Column>,
    /// The failures behind `not_searched`, as sentences.
    pub failures: Vec<String>,
}

/// An order that matches.
#[derive(Debug)]
#[non_exhaustive]
pub struct Match {
    /// The order's number.
    pub order_id: Id,
    /// The key that matched.
    pub matched_by: Column,
    /// The order with its items, unless its own row can't be read.
    pub case: Option<Case>,
}

impl Shop {
    /// Every order that has `query` as one of its keys, exactly, after normalising.
    pub async fn find(&self, access: &Access, query: &str) -> Result<Search, LookupError> {
        let query = Id::typed(query).ok_or(LookupError::InvalidId)?;
        let view = self.0.sources.view().await;
        let keys = KEYS.iter().filter(|(kind, _)| *kind != Kind::Tickets || !access.is_customer());
        let asked = keys.map(async |&(kind, column)| {
            let mut values = spellings(column, &query);
            // An API may refuse an id of the wrong form outright, which would look like an outage.
            values.retain(|value| self.0.ids.pattern(column).is_none_or(|pattern| pattern.0.is_match(value)));
            (kind, column, view.ask(&[kind], column, &values).await)
        });

        let mut search = Search::default();
        let (mut by_any_row, mut by_own_row) = (BTreeMap::new(), BTreeMap::new());
        for (kind, column, answers) in join_all(asked.collect::<Vec<_>>()).await {
            match view.all_answered(kind, &answers) {
                Ok(()) => search.searched.push(column),
                Err(unknown @ Unknown(Gap::Failed(Kind::Orders) | Gap::NoFeed(Kind::Orders), _)) => {
                    return Err(self.unavailable_in(&view, access, unknown));
                }
                Err(unknown) => {
                    search.not_searched.push(column);
                    search.failures.extend(unknown.0.failed_kind().map(|_| self.why(access, unknown)));
                }
            }
            for row in answers.iter().flat_map(|answer| answer.iter()) {
                let Some(id) = row.text(Column::OrderId) else { continue };
                by_any_row.entry(SmolStr::new(id)).or_insert(column);
                if kind == Kind::Orders && access.allows(row) {
                    by_own_row.entry(SmolStr::new(id)).or_insert(column);
                }
            }
        }
        search.failures.dedup();

        let ids: Vec<SmolStr> = by_any_row.keys().cloned().collect();
        for ids in ids.chunks(BATCH) {
            let batch = view.gather(ids, &[Kind::Items]).await.map_err(|unknown| self.unavailable(access, unknown))?;
            let exclusive = batch.exclusive_ids(access);
            for (id, order) in ids.iter().zip(batch.orders(access)) {
                // A hidden order's phone or parcel must not find the caller's order of the same number.
                let keys = if exclusive.contains(id) { &by_any_row } else { &by_own_row };
                let Some(&matched_by) = keys.get(id) else { continue };
                let mut case = match order {
                    Gathered::Case(case) => Some(case),
                    Gathered::Unreadable(_) => None,
                    Gathered::Missing => continue,
                };
                case.iter_mut().for_each(|case| case.clear_texts(&[Kind::Items], access.shows_contacts()));
                let found = Id::stored(id).map(|order_id| Match { order_id, matched_by, case });
                search.matches.extend(found);
            }
        }
        Ok(search)
    }
}

/// How the query may be stored in this column. There are none when it can't be such a key.
pub(crate) fn spellings(column: Column, query: &str) -> Vec<SmolStr> {
    let mut spellings: Vec<SmolStr> = match column {
        Column::Phone => national_digits(query).iter().flat_map(|n| [n.into(), format_smolstr!("0{n}")]).collect(),
        Column::Email => Vec::from_iter(query.contains('@').then(|| query.to_lowercase().into())),
        Column::CustomerId if query == Id::GUEST => Vec::new(),
        Column::OrderId | Column::TicketId => {
            let bare = query.trim_start_matches('#').trim_start();
            vec![
                query.into(),
                bare.into(),
                tidied(bare).into(),
                format_smolstr!("#{bare}"),
                format_smolstr!("#{}", tidied(bare)),
            ]
        }
        _ => vec![query.into(), tidied(query).into()],
    };
    spellings.retain(|spelling| !spelling.is_empty());
    spellings.sort();
    spellings.dedup();
    spellings
}
