//! The kinds of record, and the fields that a feed of each kind may supply.

use super::{OrderStatus, PaymentStatus, RefundStatus, ReturnStatus, ShipmentStatus, TicketStatus, vocabulary};

vocabulary! {
    /// A kind of record, named as its feed is.
    Kind {
        Orders = "orders",
        Items = "items",
        Payments = "payments",
        Refunds = "refunds",
        Shipments = "shipments",
        ShipmentEvents = "shipment_events",
        Returns = "returns",
        Tickets = "tickets",
    }
}

vocabulary! {
    /// The name of a field, in any kind of record.
    Column {
        OrderId = "order_id", Status = "status", Amount = "amount", Currency = "currency",
        CustomerId = "customer_id", Shop = "shop", PayMode = "pay_mode", CreatedAt = "created_at",
        PaidAt = "paid_at", CancelledAt = "cancelled_at", ShipBy = "ship_by", DeliverBy = "deliver_by",
        Phone = "phone", Email = "email", AftersaleCode = "aftersale_code", AftersaleSince = "aftersale_since",
        Sku = "sku", Name = "name", Qty = "qty", Price = "price", Kind = "kind",
        PaymentId = "payment_id", ChannelNo = "channel_no", Method = "method", BuyerFee = "buyer_fee",
        Dispute = "dispute", DisputeDueAt = "dispute_due_at",
        RefundId = "refund_id", FailReason = "fail_reason", TraceNo = "trace_no", RequestedAt = "requested_at",
        UpdatedAt = "updated_at",
        Direction = "direction", Carrier = "carrier", TrackingNo = "tracking_no", ShippedAt = "shipped_at",
        DeliveredAt = "delivered_at", At = "at", Location = "location", Note = "note",
        ReturnId = "return_id", Type = "type", Reason = "reason", ReceivedAt = "received_at",
        TicketId = "ticket_id", DueAt = "due_at", Summary = "summary",
    }
}

/// What a column's cells hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    /// Kept exactly as typed.
    Id,
    Number,
    Time,
    Text,
}

impl Column {
    pub(crate) fn content(self) -> Content {
        use Column::*;
        match self {
            OrderId | CustomerId | Shop | Phone | Sku | PaymentId | ChannelNo | RefundId | TraceNo | TrackingNo
            | ReturnId | TicketId => Content::Id,
            Amount | Qty | Price | BuyerFee => Content::Number,
            CreatedAt | PaidAt | CancelledAt | ShipBy | DeliverBy | AftersaleSince | DisputeDueAt | RequestedAt
            | UpdatedAt | ShippedAt | DeliveredAt | At | ReceivedAt | DueAt => Content::Time,
            Status | Currency | PayMode | Email | AftersaleCode | Name | Kind | Method | Dispute | FailReason
            | Direction | Carrier | Location | Note | Type | Reason | Summary => Content::Text,
        }
    }
}

impl Kind {
    /// Every field of this kind, the required ones first.
    #[rustfmt::skip]
    pub(crate) fn columns(self) -> &'static [Column] {
        use Column::*;
        match self {
            Self::Orders => &[
                OrderId, Status, Amount, Currency, CustomerId, Shop, PayMode, CreatedAt, PaidAt, CancelledAt, ShipBy,
                DeliverBy, Phone, Email, AftersaleCode, AftersaleSince,
            ],
            Self::Items => &[OrderId, Sku, Name, Qty, Price, Currency, Kind],
            Self::Payments => &[
                OrderId, Status, Amount, Currency, PaymentId, ChannelNo, Method, BuyerFee, PaidAt, Dispute,
                DisputeDueAt,
            ],
            Self::Refunds => &[
                OrderId, Status, Amount, Currency, RefundId, PaymentId, Method, FailReason, TraceNo, RequestedAt,
                UpdatedAt,
            ],
            Self::Shipments => &[OrderId, Status, Direction, Carrier, TrackingNo, ShippedAt, DeliveredAt, UpdatedAt],
            Self::ShipmentEvents => &[OrderId, At, TrackingNo, Status, Location, Note],
            Self::Returns => &[OrderId, Status, ReturnId, Type, Amount, Currency, Reason, RequestedAt, ReceivedAt],
            Self::Tickets => &[TicketId, Status, OrderId, CustomerId, Type, CreatedAt, DueAt, Summary],
        }
    }

    /// A ticket also needs one of `order_id` and `customer_id`.
    pub(crate) fn required(self) -> &'static [Column] {
        let count = match self {
            Self::Items => 1,
            Self::Shipments | Self::ShipmentEvents | Self::Returns | Self::Tickets => 2,
            Self::Orders | Self::Payments | Self::Refunds => 3,
        };
        &self.columns()[..count]
    }

    pub(crate) fn statuses(self) -> &'static [&'static str] {
        match self {
            Self::Orders => OrderStatus::NAMES,
            Self::Items => &[],
            Self::Payments => PaymentStatus::NAMES,
            Self::Refunds => RefundStatus::NAMES,
            Self::Shipments | Self::ShipmentEvents => ShipmentStatus::NAMES,
            Self::Returns => ReturnStatus::NAMES,
            Self::Tickets => TicketStatus::NAMES,
        }
    }

    /// The name of one record of this kind.
    pub(crate) fn singular(self) -> &'static str {
        self.as_str().trim_end_matches('s')
    }
}
