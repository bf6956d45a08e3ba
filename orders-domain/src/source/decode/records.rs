//! Which cell goes into which field.

use rust_decimal::Decimal;

use super::{Cells, Read};
use crate::model::{
    Column as C, Direction, Field, Item, ItemKind, Kind, Label, Order, PayMode, Payment, Quantity, Refund, Return,
    ReturnType, Shipment, ShipmentEvent, Ticket,
};

/// A record that a row can become.
pub(crate) trait Record: Ord + Sized {
    const KIND: Kind;

    fn decode(cells: &Cells) -> Read<Self>;
}

impl Record for Order {
    const KIND: Kind = Kind::Orders;

    fn decode(cells: &Cells) -> Read<Self> {
        Ok(Self {
            order_id: cells.required(C::OrderId, Cells::id)?,
            status: cells.status(),
            amount: cells.required(C::Amount, Cells::money)?,
            customer_id: cells.customer()?,
            shop: cells.optional_id(C::Shop)?,
            pay_mode: cells.word_or(C::PayMode, PayMode::Prepaid)?,
            created_at: cells.time(C::CreatedAt)?,
            paid_at: cells.time(C::PaidAt)?,
            cancelled_at: cells.optional_time(C::CancelledAt)?,
            ship_by: cells.optional_time(C::ShipBy)?,
            deliver_by: cells.time(C::DeliverBy)?,
            aftersale_code: cells.label(C::AftersaleCode),
            aftersale_since: cells.optional_time(C::AftersaleSince)?,
        })
    }
}

impl Record for Item {
    const KIND: Kind = Kind::Items;

    fn decode(cells: &Cells) -> Read<Self> {
        Ok(Self {
            sku: cells.optional_id(C::Sku)?,
            name: cells.free_text(C::Name),
            qty: Quantity(cells.number(C::Qty)?.into_value().unwrap_or(Decimal::ONE)),
            price: cells.money(C::Price)?.into_value(),
            kind: cells.word_or(C::Kind, ItemKind::Physical)?,
        })
    }
}

impl Record for Payment {
    const KIND: Kind = Kind::Payments;

    fn decode(cells: &Cells) -> Read<Self> {
        Ok(Self {
            status: cells.status(),
            amount: cells.required(C::Amount, Cells::money)?,
            payment_id: cells.optional_id(C::PaymentId)?,
            channel_no: cells.optional_id(C::ChannelNo)?,
            method: cells.label(C::Method),
            buyer_fee: cells.money(C::BuyerFee)?.into_value(),
            paid_at: cells.time(C::PaidAt)?,
            dispute: cells.word(C::Dispute)?,
            dispute_due_at: cells.optional_time(C::DisputeDueAt)?,
        })
    }
}

impl Record for Refund {
    const KIND: Kind = Kind::Refunds;

    fn decode(cells: &Cells) -> Read<Self> {
        let signed = cells.required(C::Amount, Cells::money)?;
        Ok(Self {
            status: cells.status(),
            amount: signed.with_minor(signed.minor().abs()),
            refund_id: cells.optional_id(C::RefundId)?,
            payment_id: cells.optional_id(C::PaymentId)?,
            method: cells.label(C::Method),
            fail_reason: cells.label(C::FailReason),
            trace_no: cells.optional_id(C::TraceNo)?,
            requested_at: cells.time(C::RequestedAt)?,
            updated_at: cells.time(C::UpdatedAt)?,
        })
    }
}

impl Record for Shipment {
    const KIND: Kind = Kind::Shipments;

    fn decode(cells: &Cells) -> Read<Self> {
        Ok(Self {
            status: cells.status(),
            direction: cells.word_or(C::Direction, Direction::Outbound)?,
            carrier: cells.label(C::Carrier),
            tracking_no: cells.optional_id(C::TrackingNo)?,
            shipped_at: cells.time(C::ShippedAt)?,
            delivered_at: cells.time(C::DeliveredAt)?,
            updated_at: cells.time(C::UpdatedAt)?,
        })
    }
}

impl Record for ShipmentEvent {
    const KIND: Kind = Kind::ShipmentEvents;

    fn decode(cells: &Cells) -> Read<Self> {
        Ok(Self {
            at: cells.required(C::At, Cells::time)?,
            tracking_no: cells.optional_id(C::TrackingNo)?,
            status: cells.row.text(C::Status).map(|_| cells.status()),
            location: cells.free_text(C::Location),
            note: cells.free_text(C::Note),
        })
    }
}

impl Record for Return {
    const KIND: Kind = Kind::Returns;

    fn decode(cells: &Cells) -> Read<Self> {
        Ok(Self {
            status: cells.status(),
            return_id: cells.optional_id(C::ReturnId)?,
            r#type: cells.word_or(C::Type, ReturnType::Return)?,
            amount: cells.money(C::Amount)?,
            reason: cells.free_text(C::Reason),
            requested_at: cells.time(C::RequestedAt)?,
            received_at: cells.time(C::ReceivedAt)?,
        })
    }
}

impl Record for Ticket {
    const KIND: Kind = Kind::Tickets;

    fn decode(cells: &Cells) -> Read<Self> {
        let r#type: Field<Label> = cells.parse(C::Type, "", |text| Some(Label::new(text)))?;
        Ok(Self {
            ticket_id: cells.required(C::TicketId, Cells::id)?,
            status: cells.status(),
            order_id: cells.optional_id(C::OrderId)?,
            customer_id: cells.customer()?,
            r#type,
            created_at: cells.time(C::CreatedAt)?,
            due_at: cells.optional_time(C::DueAt)?,
            summary: cells.free_text(C::Summary),
        })
    }
}
