//! The eight kinds of record.
//!
//! A field is an `Option` where "not supplied" may count as "none", and a [`Field`] where a rule must tell them apart.
//! Each record's fields start with its time, so that the derived order is the order of events.

#![allow(missing_docs, reason = "fields are named and described as in docs/sources.md")]

use super::{
    Direction, Dispute, Field, FreeText, Id, ItemKind, Label, Money, OrderStatus, PayMode, PaymentStatus, RefundStatus,
    ReturnStatus, ReturnType, ShipmentStatus, Status, TicketStatus, Time,
};

/// What the customer ordered. Phones and e-mail addresses are searched, but never leave their rows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Order {
    pub created_at: Field<Time>,
    pub order_id: Id,
    pub status: Status<OrderStatus>,
    /// What the customer owes, after discounts, with freight.
    pub amount: Money,
    pub customer_id: Option<Id>,
    pub shop: Option<Id>,
    pub pay_mode: PayMode,
    pub paid_at: Field<Time>,
    pub cancelled_at: Option<Time>,
    pub ship_by: Option<Time>,
    pub deliver_by: Field<Time>,
    pub aftersale_code: Option<Label>,
    pub aftersale_since: Option<Time>,
}

/// One line of an order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Item {
    pub sku: Option<Id>,
    pub name: Option<FreeText>,
    pub qty: Quantity,
    pub price: Option<Money>,
    pub kind: ItemKind,
}

/// How many, or how much of goods that are sold by weight. It serialises as a JSON number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, schemars::JsonSchema)]
#[schemars(inline, with = "f64", description = "")]
pub struct Quantity(pub(crate) rust_decimal::Decimal);

impl serde::Serialize for Quantity {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use rust_decimal::prelude::ToPrimitive;
        match self.0.to_i64().filter(|_| self.0.is_integer()) {
            Some(whole) => serializer.serialize_i64(whole),
            None => self.0.to_f64().serialize(serializer),
        }
    }
}

/// One attempt to pay.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Payment {
    pub paid_at: Field<Time>,
    pub payment_id: Option<Id>,
    pub channel_no: Option<Id>,
    pub status: Status<PaymentStatus>,
    pub amount: Money,
    pub method: Option<Label>,
    /// Interest that the buyer pays on top, included in `amount`.
    pub buyer_fee: Option<Money>,
    pub dispute: Field<Dispute>,
    pub dispute_due_at: Option<Time>,
}

impl Payment {
    /// What it pays towards the order, in minor units.
    pub(crate) fn net(&self) -> i128 {
        self.amount.minor() - self.buyer_fee.map_or(0, Money::minor)
    }

    pub(crate) fn succeeded(&self) -> bool {
        self.status == Status::Known(PaymentStatus::Succeeded)
    }

    pub(crate) fn id(&self) -> Option<&Id> {
        self.payment_id.as_ref().or(self.channel_no.as_ref())
    }
}

/// One attempt to give money back.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Refund {
    pub requested_at: Field<Time>,
    /// When it reached its status.
    pub updated_at: Field<Time>,
    pub refund_id: Option<Id>,
    pub status: Status<RefundStatus>,
    pub amount: Money,
    pub payment_id: Option<Id>,
    pub method: Option<Label>,
    pub fail_reason: Option<Label>,
    pub trace_no: Option<Id>,
}

impl Refund {
    /// When it began, as nearly as is known.
    pub(crate) fn started_at(&self) -> Field<Time> {
        if self.requested_at.value().is_some() { self.requested_at } else { self.updated_at.max(self.requested_at) }
    }

    /// When it last changed, as nearly as is known.
    pub fn changed_at(&self) -> Field<Time> {
        if self.updated_at.value().is_some() { self.updated_at } else { self.requested_at.max(self.updated_at) }
    }
}

/// A parcel, to the customer or back.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Shipment {
    pub shipped_at: Field<Time>,
    pub tracking_no: Option<Id>,
    pub status: Status<ShipmentStatus>,
    pub direction: Direction,
    pub carrier: Option<Label>,
    pub delivered_at: Field<Time>,
    /// The last scan.
    pub updated_at: Field<Time>,
}

/// A carrier's scan.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct ShipmentEvent {
    pub at: Time,
    pub tracking_no: Option<Id>,
    pub status: Option<Status<ShipmentStatus>>,
    pub location: Option<FreeText>,
    pub note: Option<FreeText>,
}

/// A request to send goods back, for money or for other goods.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Return {
    pub requested_at: Field<Time>,
    pub return_id: Option<Id>,
    pub status: Status<ReturnStatus>,
    pub r#type: ReturnType,
    /// The refund that was agreed.
    pub amount: Field<Money>,
    pub reason: Option<FreeText>,
    pub received_at: Field<Time>,
}

/// A conversation with support.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Ticket {
    pub created_at: Field<Time>,
    pub ticket_id: Id,
    pub status: Status<TicketStatus>,
    pub order_id: Option<Id>,
    pub customer_id: Option<Id>,
    pub r#type: Field<Label>,
    pub due_at: Option<Time>,
    pub summary: Option<FreeText>,
}
