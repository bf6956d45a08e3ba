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
