//! The statuses, and the other closed vocabularies of the records.

use super::vocabulary;

vocabulary! {
    /// Where an order stands in the shop's own system.
    OrderStatus {
        PendingPayment = "pending_payment",
        Paid = "paid",
        OnHold = "on_hold",
        Shipped = "shipped",
        Delivered = "delivered",
        Cancelled = "cancelled",
        Refunding = "refunding",
        Refunded = "refunded",
    }
}

vocabulary! {
    /// When the customer pays: first, on delivery, or on an invoice.
    PayMode { Prepaid = "prepaid", Cod = "cod", Terms = "terms" }
}

vocabulary! {
    /// Whether an item travels in a parcel.
    ItemKind { Physical = "physical", Virtual = "virtual" }
}

vocabulary! {
    /// A payment's state, in the order in which one state replaces another.
    PaymentStatus {
        Pending = "pending",
        Authorized = "authorized",
        Failed = "failed",
        Cancelled = "cancelled",
        Succeeded = "succeeded",
    }
}

vocabulary! {
    /// The state of a chargeback.
    Dispute { Open = "open", Won = "won", Lost = "lost" }
}

vocabulary! {
    /// A refund's state, in the order in which one state replaces another.
    RefundStatus {
        Requested = "requested",
        Processing = "processing",
        Failed = "failed",
        Cancelled = "cancelled",
        Succeeded = "succeeded",
    }
}

vocabulary! {
    /// A parcel's state. `shipped` means that it left and is not tracked further.
    ShipmentStatus {
        LabelCreated = "label_created",
        Shipped = "shipped",
        InTransit = "in_transit",
        AwaitingPickup = "awaiting_pickup",
        Delivered = "delivered",
        Exception = "exception",
    }
}

vocabulary! {
    /// Whether a parcel goes to the customer or comes back.
    Direction { Outbound = "outbound", Return = "return" }
}

vocabulary! {
    /// The state of a return or an exchange.
    ReturnStatus {
        Requested = "requested",
        Approved = "approved",
        Received = "received",
        Completed = "completed",
        Rejected = "rejected",
        Cancelled = "cancelled",
    }
}

vocabulary! {
    /// Whether the customer wants money or other goods.
    ReturnType { Return = "return", Exchange = "exchange" }
}

vocabulary! {
    /// A ticket's state. `waiting` means waiting on the customer.
    TicketStatus { Open = "open", Waiting = "waiting", Closed = "closed" }
}
