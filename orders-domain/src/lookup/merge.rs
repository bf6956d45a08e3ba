//! Makes one list of an order's rows from several feeds, counting each event once.

use crate::model::{
    Field, Item, Payment, PaymentStatus, Refund, RefundStatus, Return, Shipment, ShipmentEvent, ShipmentStatus, Status,
    Ticket,
};
use crate::source::decode::Record;

/// A record, with the set of feeds that gave it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sourced<T> {
    record: T,
    feeds: u128,
}

impl<T> Sourced<T> {
    pub(crate) fn new(record: T, feed: usize) -> Self {
        Self { record, feeds: 1 << (feed % u128::BITS as usize) }
    }
}

pub(crate) trait Merge: Record {
    /// The records in their own order, and whether two of them may be one event.
    fn merge(rows: Vec<Sourced<Self>>) -> (Vec<Self>, bool) {
        let mut records = sorted(rows);
        records.dedup();
        (records, false)
    }
}

fn sorted<T: Ord>(rows: Vec<Sourced<T>>) -> Vec<T> {
    let mut records: Vec<T> = rows.into_iter().map(|row| row.record).collect();
    records.sort();
    records
}

impl Merge for ShipmentEvent {}
impl Merge for Ticket {}

impl Merge for Shipment {
    /// One tracking number is one parcel. Delivery is final; before it, the last scan wins.
    fn merge(mut rows: Vec<Sourced<Self>>) -> (Vec<Self>, bool) {
        let lateness = |parcel: &Self| {
            (parcel.status == Status::Known(ShipmentStatus::Delivered), parcel.updated_at, parcel.status.known())
        };
        rows.sort_by(|a, b| lateness(&b.record).cmp(&lateness(&a.record)).then(b.cmp(a)));
        let is_same = |a: &Self, b: &Self| {
            a == b || (a.tracking_no.is_some() && a.tracking_no == b.tracking_no && a.direction == b.direction)
        };
        let rows = fold(rows, is_same, |kept, other| {
            kept.shipped_at = known_or(kept.shipped_at, other.shipped_at);
            kept.delivered_at = known_or(kept.delivered_at, other.delivered_at);
            kept.carrier = kept.carrier.take().or(other.carrier);
        });
        (sorted(rows), false)
    }
}

impl Merge for Item {
    /// Two equal lines are two lines.
    fn merge(rows: Vec<Sourced<Self>>) -> (Vec<Self>, bool) {
        (sorted(rows), false)
    }
}

impl Merge for Return {
    /// Two equal returns are two returns, unless they have an id.
    fn merge(rows: Vec<Sourced<Self>>) -> (Vec<Self>, bool) {
        let mut returns = sorted(rows);
        returns.dedup_by(|a, b| a == b && a.return_id.is_some());
        (returns, false)
    }
}

impl Merge for Payment {
    fn merge(mut rows: Vec<Sourced<Self>>) -> (Vec<Self>, bool) {
        rows.sort_by(|a, b| precedence(&b.record).cmp(&precedence(&a.record)).then(b.cmp(a)));
        let is_same = |a: &Self, b: &Self| match (&a.channel_no, &b.channel_no) {
            (Some(a), Some(b)) => a == b,
            _ => a.payment_id.is_some() && a.payment_id == b.payment_id && a.amount == b.amount,
        };
        let rows = fold(rows, is_same, |kept, other| {
            kept.paid_at = known_or(kept.paid_at, other.paid_at);
            kept.payment_id = kept.payment_id.take().or(other.payment_id);
            kept.channel_no = kept.channel_no.take().or(other.channel_no);
            kept.method = kept.method.take().or(other.method);
            kept.buyer_fee = kept.buyer_fee.or(other.buyer_fee);
            kept.dispute = kept.dispute.max(other.dispute);
            kept.dispute_due_at = kept.dispute_due_at.or(other.dispute_due_at);
        });
        // Two different gateway numbers are two charges.
        let indistinct = across_feeds(&rows, |a, b| {
            let is_equal = a.amount == b.amount || a.net() == b.net();
            a.succeeded() && b.succeeded() && is_equal && (a.channel_no.is_none() || b.channel_no.is_none())
        });
        (sorted(rows), indistinct)
    }
}

/// A status that we can't read may well be later than an early one, but doesn't undo a final one.
fn precedence(payment: &Payment) -> (u8, Option<PaymentStatus>) {
    let status = payment.status.known();
    let stage = match status {
        Some(PaymentStatus::Pending | PaymentStatus::Authorized) => 0,
        None => 1,
        Some(_) => 2,
    };
    (stage, status)
}

impl Merge for Refund {
    fn merge(mut rows: Vec<Sourced<Self>>) -> (Vec<Self>, bool) {
        rows.retain(|row| row.record.amount.minor() != 0);
        // Time says which state is later only if every row of that refund has one.
        let undated = rows.iter().filter(|row| row.record.updated_at.value().is_none());
        let undated: Vec<_> = undated.map(|row| row.record.refund_id.clone()).collect();
        let lateness = |refund: &Self| {
            let time = refund.updated_at.into_value().filter(|_| !undated.contains(&refund.refund_id));
            (time, refund.status.known().is_none_or(|status| status > RefundStatus::Processing), refund.status.known())
        };
        rows.sort_by(|a, b| lateness(&b.record).cmp(&lateness(&a.record)).then(b.cmp(a)));
        let is_same = |a: &Self, b: &Self| a.refund_id.is_some() && a.refund_id == b.refund_id;
        let rows = fold(rows, is_same, |kept, other| {
            kept.requested_at = known_or(kept.requested_at, other.requested_at);
            if kept.status == other.status {
                kept.updated_at = known_or(kept.updated_at, other.updated_at);
                kept.fail_reason = kept.fail_reason.take().or(other.fail_reason);
            }
            kept.payment_id = kept.payment_id.take().or(other.payment_id);
            kept.method = kept.method.take().or(other.method);
            kept.trace_no = kept.trace_no.take().or(other.trace_no);
        });
        // A shop and its gateway may number one refund differently, so only different methods tell two apart.
        let indistinct = across_feeds(&rows, |a, b| {
            let is_void = |r: &Self| matches!(r.status, Status::Known(RefundStatus::Failed | RefundStatus::Cancelled));
            let is_identified = |r: &Self| r.refund_id.is_some() && r.method.is_some();
            let differs = is_identified(a) && is_identified(b) && a.method != b.method;
            a.amount == b.amount && !is_void(a) && !is_void(b) && !differs
        });
        (sorted(rows), indistinct)
    }
}

fn known_or<T: Ord>(field: Field<T>, other: Field<T>) -> Field<T> {
    if field.value().is_some() { field } else { field.max(other) }
}

/// Keeps the first row of each event, and lets it `absorb` what only the others know.
fn fold<T>(rows: Vec<Sourced<T>>, is_same: impl Fn(&T, &T) -> bool, absorb: impl Fn(&mut T, T)) -> Vec<Sourced<T>> {
    let mut events: Vec<Sourced<T>> = Vec::with_capacity(rows.len());
    for row in rows {
        match events.iter_mut().find(|event| is_same(&event.record, &row.record)) {
            Some(event) => {
                event.feeds |= row.feeds;
                absorb(&mut event.record, row.record);
            }
            None => events.push(row),
        }
    }
    events
}

/// Whether two records that no one feed lists side by side look `alike`.
fn across_feeds<T>(rows: &[Sourced<T>], alike: impl Fn(&T, &T) -> bool) -> bool {
    let mut pairs = rows.iter().enumerate().flat_map(|(index, a)| rows[..index].iter().map(move |b| (a, b)));
    pairs.any(|(a, b)| a.feeds & b.feeds == 0 && alike(&a.record, &b.record))
}
