//! Reads the feeds of some orders at once, and makes a case of each.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use smol_str::SmolStr;

use super::Access;
use super::merge::{Merge, Sourced};
use crate::model::{Case, Column, Currency, Feed, Gap, Kind, Order, Records, Time, Word};
use crate::source::decode::{Cells, Record, Unreadable};
use crate::source::key::Wanted;
use crate::source::{Failure, OpenFeed, Row, Selection, View};

/// One feed's answer.
pub(crate) struct Answer<'a> {
    pub(crate) feed: &'a OpenFeed,
    pub(crate) rows: Result<Selection, Failure>,
}

/// Why a kind of record is unknown, with the cause in our words where we know it.
#[derive(Clone, Debug)]
pub(crate) struct Unknown(pub(crate) Gap, pub(crate) Option<std::sync::Arc<str>>);

impl Unknown {
    pub(crate) fn failed(kind: Kind, failure: &Failure) -> Self {
        match failure {
            Failure::NoKey(column) => Self(Gap::NoField(kind, *column), None),
            Failure::Unavailable(cause) => Self(Gap::Failed(kind), Some(cause.clone())),
        }
    }

    pub(crate) fn unreadable(kind: Kind, cell: &Unreadable) -> Self {
        Self(Gap::Unreadable(kind, cell.column), Some(cell.to_string().into()))
    }

    /// A feed's failure may quote any order's cell. An unreadable cell is the order's own, but is for staff to see.
    pub(crate) fn told_to(self, access: &Access) -> Self {
        let is_own_cell = matches!(self.0, Gap::Unreadable(..)) && !access.is_customer();
        Self(self.0, self.1.filter(|_| is_own_cell || !access.is_restricted()))
    }
}

/// What the orders feeds say of one id.
#[allow(clippy::large_enum_variant, reason = "nearly always the large one, and soon consumed")]
pub(crate) enum Gathered {
    Case(Case),
    /// There is such an order, but its own row can't be trusted.
    Unreadable(Unknown),
    /// There is none, or none that the caller may see.
    Missing,
}

impl View<'_> {
    /// Asks every feed of these kinds, concurrently.
    pub(crate) async fn ask(&self, kinds: &[Kind], column: Column, values: &[SmolStr]) -> Vec<Answer<'_>> {
        let (feeds, wanted) = (self.feeds().filter(|feed| kinds.contains(&feed.kind)), &Wanted::new(column, values));
        let asked: Vec<_> =
            feeds.map(|feed| async move { Answer { feed, rows: feed.rows_among(wanted).await } }).collect();
        join_all(asked).await
    }

    /// Fetches the orders with these distinct ids, and their records of these kinds.
    pub(crate) async fn gather<'a>(&'a self, ids: &'a [SmolStr], kinds: &'a [Kind]) -> Result<Batch<'a>, Unknown> {
        let with_orders: Vec<Kind> = kinds.iter().copied().chain([Kind::Orders]).collect();
        let answers = self.ask(&with_orders, Column::OrderId, ids).await;
        self.all_answered(Kind::Orders, &answers)?;
        Ok(Batch { view: self, ids, kinds, answers })
    }

    /// When one feed fails, its whole kind is unknown.
    pub(crate) fn all_answered(&self, kind: Kind, answers: &[Answer]) -> Result<(), Unknown> {
        let mut answers = answers.iter().filter(|answer| answer.feed.kind == kind).peekable();
        answers.peek().ok_or(Unknown(Gap::NoFeed(kind), None))?;
        answers.try_for_each(|answer| answer.rows.as_ref().map(drop).map_err(|failure| Unknown::failed(kind, failure)))
    }

    pub(crate) fn cells<'a>(&'a self, feed: &'a OpenFeed, row: Row<'a>, of_order: Option<Currency>) -> Cells<'a> {
        Cells { row, reading: &feed.reading, shop_zone: self.zone(), currency: of_order.or(self.currency()) }
    }
}

impl Answer<'_> {
    pub(crate) fn iter(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows.iter().flat_map(Selection::iter)
    }
}

/// The rows of some orders, not yet decoded.
pub(crate) struct Batch<'a> {
    view: &'a View<'a>,
    ids: &'a [SmolStr],
    kinds: &'a [Kind],
    pub(crate) answers: Vec<Answer<'a>>,
}

/// One order's rows, each with the index of the answer that it came in.
type OrderRows<'a> = Vec<(usize, Row<'a>)>;

impl Batch<'_> {
    /// One for each id, in their order.
    pub(crate) fn orders<'a>(&'a self, access: &'a Access) -> impl Iterator<Item = Gathered> + 'a {
        self.rows_by_order().into_iter().map(move |rows| self.assemble(&rows, access))
    }

    /// The ids that the caller's orders have, and nobody else's. Other feeds name an order by its id alone, so
    /// their rows for an id that two shops use may be either shop's.
    pub(crate) fn exclusive_ids(&self, access: &Access) -> BTreeSet<SmolStr> {
        let is_exclusive = |rows: &OrderRows| {
            let mut own = self.rows_of(Kind::Orders, rows).peekable();
            own.peek().is_some() && own.all(|(_, row)| access.allows(row))
        };
        let orders = self.ids.iter().zip(self.rows_by_order());
        orders.filter(|(_, rows)| is_exclusive(rows)).map(|(id, _)| id.clone()).collect()
    }

    fn rows_by_order(&self) -> Vec<OrderRows<'_>> {
        let wanted = Wanted::new(Column::OrderId, self.ids);
        let mut orders: Vec<_> = self.ids.iter().map(|_| OrderRows::with_capacity(2 * self.answers.len())).collect();
        for (index, answer) in self.answers.iter().enumerate() {
            for row in answer.iter() {
                if let Some(position) = wanted.position(row) {
                    orders[position].push((index, row));
                }
            }
        }
        orders
    }

    fn assemble(&self, rows: &OrderRows, access: &Access) -> Gathered {
        let mut own = self.rows_of(Kind::Orders, rows);
        let Some((index, row)) = own.clone().find(|(_, row)| access.allows(*row)) else { return Gathered::Missing };
        if own.nth(1).is_some() {
            return Gathered::Unreadable(Unknown(Gap::RepeatedOrder, None));
        }
        let feed = self.answers[index].feed;
        let order = match Order::decode(&self.view.cells(feed, row, None)) {
            Ok(order) => order,
            Err(cell) => return Gathered::Unreadable(Unknown::unreadable(Kind::Orders, &cell).told_to(access)),
        };
        let currency = order.amount.currency();
        Gathered::Case(Case {
            order,
            items: self.feed(rows, currency, access),
            payments: self.feed(rows, currency, access),
            refunds: self.feed(rows, currency, access),
            shipments: self.feed(rows, currency, access),
            shipment_events: self.feed(rows, currency, access),
            returns: self.feed(rows, currency, access),
            tickets: self.feed(rows, currency, access),
            order_as_of: feed.as_of.map(|moment| Time::at(moment, self.view.zone())),
        })
    }

    /// Fallback feeds count only for an order that no other feed of the kind has.
    fn uses_fallback(&self, kind: Kind, rows: &OrderRows) -> bool {
        let mut feeds = rows.iter().map(|(index, _)| self.answers[*index].feed);
        !feeds.any(|feed| feed.kind == kind && !feed.fallback)
    }

    fn rows_of<'a>(&'a self, kind: Kind, rows: &'a OrderRows) -> impl Iterator<Item = (usize, Row<'a>)> + Clone {
        let uses_fallback = self.uses_fallback(kind, rows);
        rows.iter().copied().filter(move |(index, _)| {
            let feed = self.answers[*index].feed;
            feed.kind == kind && (uses_fallback || !feed.fallback)
        })
    }

    fn feed<T: Merge>(&self, rows: &OrderRows, currency: Currency, access: &Access) -> Feed<T> {
        let records = self.records(rows, currency).map_err(|unknown| unknown.told_to(access));
        records.map_or_else(|Unknown(gap, cause)| Feed::Unknown(gap, cause), Feed::Known)
    }

    fn records<T: Merge>(&self, rows: &OrderRows, currency: Currency) -> Result<Records<T>, Unknown> {
        if !self.kinds.contains(&T::KIND) {
            return Err(Unknown(Gap::Failed(T::KIND), None));
        }
        self.view.all_answered(T::KIND, &self.answers)?;
        let mut decoded = Vec::new();
        for (index, row) in self.rows_of(T::KIND, rows) {
            let record = T::decode(&self.view.cells(self.answers[index].feed, row, Some(currency)));
            decoded.push(Sourced::new(record.map_err(|cell| Unknown::unreadable(T::KIND, &cell))?, index));
        }
        let (records, indistinct) = if decoded.is_empty() { (Vec::new(), false) } else { T::merge(decoded) };
        let uses_fallback = self.uses_fallback(T::KIND, rows);
        let feeds = self.answers.iter().map(|answer| answer.feed);
        let feeds = feeds.filter(|feed| feed.kind == T::KIND && (uses_fallback || !feed.fallback));
        Ok(Records {
            rows: records,
            indistinct,
            partial: feeds.clone().any(|feed| feed.partial),
            as_of: feeds.filter_map(|feed| feed.as_of).min().map(|moment| Time::at(moment, self.view.zone())),
        })
    }
}

/// How many orders are fetched at once.
pub(crate) const BATCH: usize = 1000;

/// Every kind of record.
pub(crate) const EVERYTHING: &[Kind] = Kind::WORDS;
