//! Everything that is known about one order.

use super::{
    Exempt, Feed, FreeText, Id, Item, Kind, Order, Payment, Refund, RefundStatus, Return, Shipment, ShipmentEvent,
    Status, Ticket, Time,
};

/// An order with its other records. A kind that the lookup didn't ask for is unknown.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each field is named as its feed")]
pub struct Case {
    pub order: Order,
    pub items: Feed<Item>,
    pub payments: Feed<Payment>,
    pub refunds: Feed<Refund>,
    pub shipments: Feed<Shipment>,
    pub shipment_events: Feed<ShipmentEvent>,
    pub returns: Feed<Return>,
    pub tickets: Feed<Ticket>,
    /// The snapshot that the order's own row came from, if it is one.
    pub(crate) order_as_of: Option<Time>,
}

/// Evaluates `$body` with `$feed` bound to the case's feed of a kind, whatever its record type.
macro_rules! with_feed {
    ($case:expr, $kind:expr, $feed:ident => $body:expr, orders => $orders:expr) => {
        with_feed!(@ $case, $kind, $feed, $body, $orders, Items items, Payments payments, Refunds refunds,
            Shipments shipments, ShipmentEvents shipment_events, Returns returns, Tickets tickets)
    };
    (@ $case:expr, $kind:expr, $feed:ident, $body:expr, $orders:expr, $($variant:ident $field:ident),+) => {
        match $kind {
            Kind::Orders => $orders,
            $(Kind::$variant => {
                let $feed = &$case.$field;
                $body
            })+
        }
    };
}

impl Case {
    /// The largest payment that succeeded, or else the latest attempt.
    pub fn main_payment(&self) -> Option<&Payment> {
        let payments = self.payments.seen();
        payments.iter().filter(|payment| payment.succeeded()).max_by_key(|payment| payment.amount).or(payments.last())
    }

    /// The latest refund that isn't cancelled.
    pub fn latest_refund(&self) -> Option<&Refund> {
        let standing = self.refunds.seen().iter().filter(|r| r.status != Status::Known(RefundStatus::Cancelled));
        standing.max_by_key(|refund| (refund.started_at(), refund.changed_at(), &refund.status))
    }

    pub(crate) fn snapshot_of(&self, kind: Kind) -> Option<Time> {
        with_feed!(self, kind, feed => feed.records().ok()?.as_of, orders => self.order_as_of)
    }

    pub(crate) fn gap(&self, kind: Kind) -> Option<super::Gap> {
        with_feed!(self, kind, feed => feed.gap(kind), orders => None)
    }

    pub(crate) fn cause_of_failure(&self, kind: Kind) -> Option<&str> {
        with_feed!(self, kind, feed => feed.cause(), orders => None)
    }

    /// The time of the latest thing that the records of a kind say has happened.
    pub(crate) fn newest(&self, kind: Kind) -> Option<Time> {
        fn latest<T, const N: usize>(feed: &Feed<T>, times: impl Fn(&T) -> [Option<&Time>; N]) -> Option<Time> {
            feed.seen().iter().flat_map(times).flatten().max().copied()
        }
        let order = &self.order;
        match kind {
            Kind::Orders => order.created_at.max(order.paid_at).into_value().max(order.cancelled_at),
            Kind::Items => None,
            Kind::Payments => latest(&self.payments, |p| [p.paid_at.value()]),
            Kind::Refunds => latest(&self.refunds, |r| [r.requested_at.value(), r.updated_at.value()]),
            Kind::Shipments => {
                latest(&self.shipments, |s| [s.shipped_at.value(), s.delivered_at.value(), s.updated_at.value()])
            }
            Kind::ShipmentEvents => latest(&self.shipment_events, |e| [Some(&e.at)]),
            Kind::Returns => latest(&self.returns, |r| [r.requested_at.value(), r.received_at.value()]),
            Kind::Tickets => latest(&self.tickets, |t| [t.created_at.value()]),
        }
    }

    /// The numbers that masking must leave whole.
    pub(crate) fn own_ids(&self) -> Vec<Id> {
        let payments = self.payments.seen().iter().flat_map(|p| [&p.payment_id, &p.channel_no]);
        let refunds = self.refunds.seen().iter().flat_map(|r| [&r.refund_id, &r.trace_no]);
        let parcels = self.shipments.seen().iter().map(|s| &s.tracking_no);
        payments.chain(refunds).chain(parcels).flatten().chain([&self.order.order_id]).cloned().collect()
    }

    /// Decides, once, what the free text of these kinds shows to this caller. The rest stays masked.
    pub(crate) fn clear_texts(&mut self, shown: &[Kind], show_contacts: bool) {
        let ids = self.own_ids();
        let exempt = Exempt { contacts: show_contacts, ids: &ids };
        let clear = |text: &mut Option<FreeText>| text.iter_mut().for_each(|text| text.clear(&exempt));
        for kind in shown {
            match kind {
                Kind::Items => self.items.seen_mut().iter_mut().map(|item| &mut item.name).for_each(clear),
                Kind::ShipmentEvents => {
                    let scans = self.shipment_events.seen_mut().iter_mut();
                    scans.flat_map(|scan| [&mut scan.location, &mut scan.note]).for_each(clear);
                }
                Kind::Returns => self.returns.seen_mut().iter_mut().map(|it| &mut it.reason).for_each(clear),
                Kind::Tickets => self.tickets.seen_mut().iter_mut().map(|it| &mut it.summary).for_each(clear),
                Kind::Orders | Kind::Payments | Kind::Refunds | Kind::Shipments => {}
            }
        }
    }
}
