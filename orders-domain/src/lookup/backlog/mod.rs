//! The backlog: the rules of a diagnosis, applied to many orders and grouped by cause.

mod listing;
mod scope;
mod tally;
mod unmatched;

use std::time::Instant;

use futures_util::{StreamExt, stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::gather::{BATCH, EVERYTHING, Gathered, Unknown};
use super::{Access, LookupError, Shop, SnapshotAge};
use crate::model::{Column, Currency, Gap, Id, Kind, Label, Money, Time};
use crate::rules::{Owner, Severity};
use crate::source::View;
use crate::source::cell::WrittenTime;
use tally::Tally;

/// Batches that are being fetched while one is judged.
const BATCHES_AHEAD: usize = 3;
/// The most orders in a batch for which a feed is asked order by order.
const SMALL_BATCH: usize = 25;
/// About a millisecond of judging.
const ORDERS_A_TURN: usize = 250;

/// Which part of the backlog to list.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct BacklogQuery {
    /// Only this rule, in any letter case.
    pub code: Option<String>,
    /// Only this team's rules.
    pub owner: Option<Owner>,
    /// Only orders created from this date or time on.
    pub since: Option<String>,
    /// List issues from just after this one.
    pub after: Option<IssueKey>,
    /// The most issues to list. Groups always count them all.
    pub limit: usize,
}

/// What a scan found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Backlog {
    /// How many orders were judged.
    pub scanned: usize,
    /// Why some orders weren't, as sentences.
    pub incomplete: Vec<String>,
    /// Where the scan starts, unless it covers every order.
    pub since: Option<Time>,
    /// Gravest, then oldest, first.
    pub groups: Vec<IssueGroup>,
    /// Rules that the data doesn't settle for some orders.
    pub not_checked: Vec<UncheckedGroup>,
    /// Money that belongs to no order.
    pub unmatched: Option<Unmatched>,
    /// In the order of their keys.
    pub issues: Vec<Issue>,
    /// The sources that are snapshots rather than live.
    pub snapshots: Vec<SnapshotAge>,
}

/// The orders that have one finding for one reason.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct IssueGroup {
    /// The rule's code.
    pub code: &'static str,
    /// Why the refunds failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Label>,
    /// How grave it is.
    pub severity: Severity,
    /// The team that acts on it.
    pub owner: Owner,
    /// The cause in a few words.
    pub title: String,
    /// How many orders have it.
    pub orders: usize,
    /// The money at stake, in each currency.
    pub amounts: Vec<Amount>,
    /// When the oldest began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub oldest: Option<Time>,
}

/// A sum with its currency.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Amount {
    pub currency: Currency,
    pub amount: Money,
}

/// Rules that couldn't be checked, each on this many orders, for one reason.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct UncheckedGroup {
    /// The rules' codes.
    pub codes: Vec<&'static str>,
    /// On how many orders.
    pub orders: usize,
    /// What is missing.
    pub why: String,
}

/// Counts of the rows in files that name no known order.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each field is named as its feed")]
pub struct Unmatched {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payments: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refunds: Option<usize>,
}

/// One finding on one order.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Issue {
    /// Its place in the backlog.
    #[serde(skip)]
    pub key: IssueKey,
    /// The order's number.
    pub order_id: Id,
    /// The rule's code.
    pub code: &'static str,
    /// How grave it is.
    pub severity: Severity,
    /// When it began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Time>,
    /// What happened.
    pub summary: String,
}

/// Orders issues: gravest first, then oldest, then undated.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct IssueKey(Severity, i64, SmolStr, SmolStr);

impl Shop {
    /// The codes of the rules that are enabled.
    pub fn rule_codes(&self) -> impl Iterator<Item = &'static str> {
        self.0.rulebook.rules().map(|rule| rule.code)
    }

    /// Judges every order in the query's scope. At `deadline` it stops, and says that it is incomplete.
    pub async fn backlog(
        &self,
        access: &Access,
        query: &BacklogQuery,
        deadline: Instant,
    ) -> Result<Backlog, LookupError> {
        let rulebook = &self.0.rulebook;
        let mut tally = Tally::new(rulebook, query).ok_or(LookupError::UnknownCode)?;
        let view = self.0.sources.view().await;
        let since = query.since.as_deref().map(|text| {
            let written = Id::typed(text).and_then(|text| WrittenTime::read(&text));
            written.and_then(|time| time.resolve(view.zone(), view.zone())).ok_or(LookupError::InvalidTime)
        });
        let since = since.transpose()?;

        let scope = tokio::time::timeout_at(deadline.into(), view.scope(access, since)).await;
        let scope = scope.unwrap_or(Err(Unknown(Gap::Failed(Kind::Orders), None)));
        let mut scope = scope.map_err(|unknown| match unknown.0 {
            Gap::NoField(kind, Column::CreatedAt) => LookupError::Unavailable(rulebook.scan_note("no-list", kind)),
            _ => self.unavailable_in(&view, access, unknown),
        })?;
        let mut incomplete: Vec<String> =
            scope.blind_spots.iter().map(|kind| rulebook.scan_note("blind", *kind)).collect();
        tally.add_unreadable(Gap::EmptyField(Kind::Orders, Column::OrderId), scope.nameless);

        view.list_records(&mut scope, deadline.into()).await;
        // One scan at a time, since its rows stay in memory until it ends.
        let turn = scope.is_worth_reading_whole().then(|| self.0.reading_whole.try_lock().ok()).flatten();
        if turn.is_some() {
            view.read_whole(&mut scope, deadline.into()).await;
        }
        let scan = async {
            for (cohort, ids) in &scope.ids {
                self.scan(&view.for_cohort(*cohort, &scope.listings), access, ids, &mut tally).await?;
            }
            Ok(())
        };
        match tokio::time::timeout_at(deadline.into(), scan).await {
            Ok(Ok(())) => {}
            Ok(Err(unknown)) => incomplete.push(self.why(access, unknown)),
            Err(_) => incomplete.push(rulebook.scan_note("out-of-time", Kind::Orders)),
        }
        let unmatched = tokio::time::timeout_at(deadline.into(), view.unmatched(access)).await.ok().flatten();
        Ok(Backlog {
            scanned: tally.scanned,
            incomplete,
            since: scope.since,
            groups: tally.groups(),
            not_checked: tally.not_checked(),
            unmatched,
            issues: tally.issues(),
            snapshots: SnapshotAge::all(&view, rulebook, access),
        })
    }

    async fn scan(
        &self,
        view: &View<'_>,
        access: &Access,
        ids: &[SmolStr],
        tally: &mut Tally<'_>,
    ) -> Result<(), Unknown> {
        // Where each order costs a request, small batches leave partial counts and let other calls have a turn.
        let at_once = view.feeds().filter_map(|feed| feed.reader.orders_at_once()).min();
        let (size, ahead) = at_once.map_or((BATCH, BATCHES_AHEAD), |orders| (orders.min(SMALL_BATCH), 1));
        let fetches: Vec<_> = ids.chunks(size).map(|ids| view.gather(ids, EVERYTHING)).collect();
        let mut batches = stream::iter(fetches).buffered(ahead);
        let now = view.clock();
        while let Some(batch) = batches.next().await {
            for (count, order) in batch?.orders(access).enumerate() {
                // Rows in memory never make a scan wait, so it must give way to other calls itself.
                if count % ORDERS_A_TURN == 0 {
                    tokio::task::yield_now().await;
                }
                match order {
                    Gathered::Case(case) => tally.add(&case, self.0.rulebook.judge(&case, now, view.zone())),
                    Gathered::Unreadable(Unknown(gap, _)) => tally.add_unreadable(gap, 1),
                    Gathered::Missing => {}
                }
            }
        }
        Ok(())
    }
}
