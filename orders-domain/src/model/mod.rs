//! Plain types: the eight kinds of record, and the values that they hold.

mod case;
mod column;
mod knowledge;
mod macros;
mod mask;
mod money;
mod records;
mod text;
mod time;
mod words;

pub use case::Case;
pub(crate) use column::Content;
pub use column::{Column, Kind};
pub(crate) use knowledge::Records;
pub use knowledge::{Feed, Field, Gap, Status};
pub use macros::UnknownWord;
pub(crate) use macros::{Word, string_schema, vocabulary};
pub(crate) use mask::Exempt;
pub use money::{Currency, Money, UnknownCurrency};
pub use records::{Item, Order, Payment, Quantity, Refund, Return, Shipment, ShipmentEvent, Ticket};
pub use text::{FreeText, Id, Label};
pub use time::Time;
pub use words::{
    Direction, Dispute, ItemKind, OrderStatus, PayMode, PaymentStatus, RefundStatus, ReturnStatus, ReturnType,
    ShipmentStatus, TicketStatus,
};

/// Like `to_string`, with room for a time or an amount from the start: a diagnosis prints dozens.
fn printed(value: &impl std::fmt::Display) -> String {
    let mut text = String::with_capacity(32);
    // Neither a `String` nor one of our values fails.
    let _ = std::fmt::Write::write_fmt(&mut text, format_args!("{value}"));
    text
}
