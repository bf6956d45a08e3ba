//! Tries a configuration against the data, for the engineer who is writing it.

mod docs;
mod inspection;
mod lookups;
mod order_book;
mod records;
mod report;
mod trial;
mod wording;

use futures_util::future::join_all;

pub use records::check_order;
pub use report::{Checkup, FeedReport, Remark, RuleCount, SourceReport};

use crate::Shop;
use crate::model::{Column, Kind, Time};
use crate::source::{Failure, FileReport, OpenFeed, Query, Selection, Snapshot, TakenFor, View};
use inspection::Inspection;
use order_book::OrderBook;
use wording::Wording;

/// How many rows of a live feed are read.
const SAMPLE_ROWS: usize = 1000;
/// An API costs a request for each order, and may not be the shop's own.
const API_ORDERS: usize = 20;

/// What every step of a check needs.
struct Checker<'a> {
    shop: &'a Shop,
    view: &'a View<'a>,
    wording: Wording,
}

/// Reads files whole and live feeds by sample, and reports what is wrong, what is missing and what the rules find.
///
/// It covers every order, so it is for whoever runs the server and not for its callers.
pub async fn check(shop: &Shop) -> Checkup {
    let view = shop.0.sources.view().await;
    Checker::new(shop, &view).run().await
}

impl<'a> Checker<'a> {
    fn new(shop: &'a Shop, view: &'a View<'a>) -> Self {
        Self { shop, view, wording: Wording::new(shop.lang()) }
    }

    async fn run(&self) -> Checkup {
        let feeds: Vec<&OpenFeed> = self.view.feeds().collect();
        let samples = join_all(feeds.iter().map(|feed| sample(feed))).await;
        let mut book = OrderBook::default();
        for (feed, rows) in feeds.iter().zip(&samples).filter(|(feed, _)| feed.kind == Kind::Orders) {
            book.add_sample(self.view, feed, rows.iter().flat_map(Selection::iter));
        }

        // One at a time, so that no lookup's time includes another's.
        let (mut reports, mut failed) = (Vec::new(), Vec::new());
        for (feed, rows) in feeds.into_iter().zip(samples) {
            let rows = match rows {
                Err(Failure::NoKey(_)) if feed.kind != Kind::Orders && !book.ids.is_empty() => {
                    feed.rows_by(Column::OrderId, &book.ids[..book.ids.len().min(API_ORDERS)]).await
                }
                rows => rows,
            };
            if matches!(rows, Err(Failure::Unavailable(_))) {
                failed.push(feed.kind);
            }
            reports.push((feed, self.check_feed(feed, rows, &mut book).await));
        }

        let mut checkup = Checkup { sources: self.by_source(reports), ..Checkup::default() };
        if self.view.feeds_of(Kind::Orders).next().is_none() {
            checkup.remarks.push(self.wording.fault("no-orders", &[]));
        } else if !failed.contains(&Kind::Orders) {
            self.try_rules(book, &failed, &mut checkup).await;
        }
        checkup.remarks.extend(self.check_docs().await);
        checkup
    }

    async fn check_feed(&self, feed: &OpenFeed, rows: Result<Selection, Failure>, book: &mut OrderBook) -> FeedReport {
        let rows = match rows {
            Ok(rows) => rows,
            Err(failure) => return self.unanswered(feed, &failure),
        };
        book.look_up(self.view, &rows).await;
        let mut inspection = Inspection::new(self, feed, book);
        rows.iter().for_each(|row| inspection.add(row));
        let extent = if feed.is_live { "rows.sampled" } else { "rows.read" };
        let mut report = FeedReport::new(feed.kind, self.wording.counted(extent, rows.iter().count()));
        report.remarks = inspection.remarks();
        if feed.is_live {
            self.try_lookups(feed, &rows, book, &mut report).await;
        }
        report
    }

    fn unanswered(&self, feed: &OpenFeed, failure: &Failure) -> FeedReport {
        let (summary, remark) = match failure {
            Failure::NoKey(_) => ("rows.not-tried", self.wording.note("no-sample", &[])),
            Failure::Unavailable(cause) => ("rows.none", self.wording.fault("failed", &[("cause", cause)])),
        };
        FeedReport { remarks: vec![remark], ..FeedReport::new(feed.kind, self.wording.text(summary, &[])) }
    }

    fn by_source(&self, reports: Vec<(&OpenFeed, FeedReport)>) -> Vec<SourceReport> {
        let mut sources: Vec<_> = self.view.snapshots.iter().map(|files| SourceReport::new(&files.source)).collect();
        for (feed, report) in reports {
            match sources.iter_mut().find(|source| source.name == feed.source) {
                Some(source) => source.feeds.push(report),
                None => sources.push(SourceReport { feeds: vec![report], ..SourceReport::new(&feed.source) }),
            }
        }
        for (source, files) in sources.iter_mut().zip(&self.view.snapshots) {
            self.describe_files(source, files);
        }
        sources
    }

    /// All that is said of a source's files, as opposed to its feeds.
    fn describe_files(&self, source: &mut SourceReport, files: &Snapshot) {
        source.as_of = files.as_of.map(|moment| Time::at(moment, self.view.zone()));
        let of_feeds = || source.feeds.iter().flat_map(|feed| &feed.remarks);
        let unsaid = files.problems.iter().filter(|problem| !of_feeds().any(|said| said.text.contains(*problem)));
        let faults: Vec<_> = unsaid.map(|problem| self.wording.fault("not-loaded", &[("cause", problem)])).collect();
        source.remarks = files.files.iter().map(|file| self.describe_file(file)).chain(faults).collect();
        if source.feeds.is_empty() {
            source.remarks.push(self.wording.note("no-feeds", &[]));
        }
    }

    fn describe_file(&self, report: &FileReport) -> Remark {
        let (id, what) = match &report.taken_for {
            TakenFor::Export(preset) => ("file.export", preset.title.as_str()),
            TakenFor::OwnLayout(kind) => ("file.own-layout", kind.as_str()),
            TakenFor::Table(name) => ("file.table", name.as_str()),
            TakenFor::Unrecognised(name, _) => ("file.unrecognised", name.as_str()),
            TakenFor::Unused => ("file.unused", ""),
            TakenFor::NotData => ("file.not-data", ""),
            TakenFor::Broken => ("file.broken", ""),
        };
        let values = [("file", report.file.as_str()), ("what", what), ("rows", &report.rows.to_string())];
        Remark { details: report.skipped.clone(), ..self.wording.note(id, &values) }
    }
}

async fn sample(feed: &OpenFeed) -> Result<Selection, Failure> {
    feed.reader.read(if feed.is_live { Query::Sample(SAMPLE_ROWS) } else { Query::All }).await
}
