//! One order's rows, each cell beside what it was read as.

use smol_str::SmolStr;

use super::inspection::{Inspection, shown_id};
use super::order_book::OrderBook;
use super::{Checker, Checkup, FeedReport};
use crate::lookup::ShopInternals;
use crate::lookup::gather::{Answer, EVERYTHING, Gathered, Unknown};
use crate::model::{Column, Content, Exempt, Field, FreeText, Gap, Id, Kind};
use crate::source::Failure;
use crate::source::decode::Cells;
use crate::{Access, LookupError, Shop};

/// Like [`check`](super::check) for one order, with its records as each feed gives them.
pub async fn check_order(shop: &Shop, access: &Access, order_id: &str) -> Result<Checkup, LookupError> {
    let id = shop.order_id(order_id)?;
    let view = shop.0.sources.view().await;
    let ids = [SmolStr::new(&*id)];
    let batch = view.gather(&ids, EVERYTHING).await.map_err(|unknown| shop.unavailable_in(&view, access, unknown))?;
    let (is_repeated, own_ids) = match batch.orders(access).next() {
        Some(Gathered::Case(case)) => (false, case.own_ids()),
        Some(Gathered::Unreadable(Unknown(gap, _))) => (gap == Gap::RepeatedOrder, vec![id]),
        Some(Gathered::Missing) | None => return Err(LookupError::NotFound(id)),
    };

    let mut book = OrderBook::default();
    for answer in batch.answers.iter().filter(|answer| answer.feed.kind == Kind::Orders) {
        book.add_sample(&view, answer.feed, answer.iter());
    }
    let checker = Checker::new(shop, &view);
    let exempt = Exempt { contacts: access.shows_contacts(), ids: &own_ids };
    let reports = batch.answers.iter().map(|answer| (answer.feed, checker.records(answer, access, &book, &exempt)));
    let repeated = is_repeated.then(|| checker.wording.fault("repeated", &[("count", "1")]));
    let sources = checker.by_source(reports.collect());
    Ok(Checkup { sources, remarks: repeated.into_iter().collect(), ..Checkup::default() })
}

impl Checker<'_> {
    fn records(&self, answer: &Answer, access: &Access, book: &OrderBook, exempt: &Exempt) -> FeedReport {
        let feed = answer.feed;
        match &answer.rows {
            Ok(_) => {}
            Err(Failure::NoKey(column)) => {
                let mut report = FeedReport::new(feed.kind, self.wording.text("rows.not-tried", &[]));
                report.remarks.push(self.wording.note("no-key", &[("field", column.as_str())]));
                return report;
            }
            Err(failure) => return self.unanswered(feed, failure),
        }
        let mut inspection = Inspection::new(self, feed, book);
        let mut records = Vec::new();
        for row in answer.iter().filter(|row| feed.kind != Kind::Orders || access.allows(*row)) {
            inspection.add(row);
            let currency = book.currency_of(row.text(Column::OrderId)).filter(|_| feed.kind != Kind::Orders);
            let cells = self.view.cells(feed, row, currency);
            let shown = |column: &Column| Some((*column, self.cell(feed.kind, &cells, *column, exempt)?));
            records.push(feed.kind.columns().iter().filter_map(shown).collect());
        }
        let summary = self.wording.counted("rows.read", records.len());
        FeedReport { kind: feed.kind, summary, remarks: inspection.remarks(), records }
    }

    /// `None` for a field that the feed doesn't supply.
    fn cell(&self, kind: Kind, cells: &Cells, column: Column, exempt: &Exempt) -> Option<String> {
        let text = match cells.row.get(column) {
            Field::NotSupplied => return None,
            Field::Empty => return Some(self.wording.quoted(None)),
            Field::Is(text) => text,
        };
        let written = match (column, column.content()) {
            (Column::Phone | Column::Email, _) if !exempt.contacts => hidden_contact(text),
            (_, Content::Id) => shown_id(text),
            // A Unix time or an amount in minor units would be masked as a phone number.
            (_, Content::Number | Content::Time) if meaning(kind, cells, column).is_some() => shown_id(text),
            _ => {
                let mut text = FreeText::new(text);
                text.clear(exempt);
                text.to_string()
            }
        };
        Some(match meaning(kind, cells, column) {
            Some(meaning) if meaning != written => format!("{written} → {meaning}"),
            _ => written,
        })
    }
}

/// What the feed's settings make of the cell, where they have a say.
fn meaning(kind: Kind, cells: &Cells, column: Column) -> Option<String> {
    match (column, column.content()) {
        (Column::Status, _) => Some(cells.reading.status_of(kind, cells.row.text(column)?).unwrap_or("unknown").into()),
        (Column::Qty, _) => None,
        (_, Content::Number) => cells.money(column).ok()?.value().map(|sum| format!("{sum} {}", sum.currency())),
        (_, Content::Time) => cells.time(column).ok()?.value().map(ToString::to_string),
        _ => None,
    }
}

/// The whole cell is known to be personal, so this doesn't wait to recognise a number or an address in it.
fn hidden_contact(text: &str) -> String {
    const SHOWN: usize = 4;
    let length = text.chars().count();
    let end: String = text.chars().skip(if length > 2 * SHOWN { length - SHOWN } else { length }).collect();
    format!("****{}", Id::stored(&end).as_deref().unwrap_or_default())
}
