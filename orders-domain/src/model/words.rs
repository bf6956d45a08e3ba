//! Closed vocabularies: each word is spelt once, for parsing, printing and schemas alike.

/// A member of a closed vocabulary.
pub(crate) trait Word: Copy + PartialEq + 'static {
    const WORDS: &'static [Self];

    fn word(self) -> &'static str;

    /// Any letter case is the same word.
    fn read(text: &str) -> Option<Self> {
        Self::WORDS.iter().copied().find(|word| word.word().eq_ignore_ascii_case(text))
    }
}

/// A text that is not in the vocabulary it was read for.
#[derive(Debug, thiserror::Error)]
#[error("expected one of {}", .expected.join(", "))]
pub struct UnknownWord {
    pub(crate) expected: &'static [&'static str],
}

macro_rules! vocabulary {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, schemars::JsonSchema)]
        #[schemars(inline, description = "")]
        #[non_exhaustive]
        #[allow(missing_docs, unreachable_pub, reason = "each variant is its word; some vocabularies are private")]
        pub enum $name {
            $(#[serde(rename = $word)] $variant),+
        }

        #[allow(unreachable_pub, reason = "some vocabularies are private")]
        impl $name {
            /// Every word, as it is written.
            pub const NAMES: &'static [&'static str] = &[$($word),+];

            /// The word as it is written in results and configuration.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),+
                }
            }
        }

        impl $crate::model::Word for $name {
            const WORDS: &'static [Self] = &[$(Self::$variant),+];

            fn word(self) -> &'static str {
                self.as_str()
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::model::UnknownWord;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $crate::model::Word::read(text).ok_or($crate::model::UnknownWord { expected: Self::NAMES })
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = String::deserialize(deserializer)?;
                text.parse().map_err(|_| serde::de::Error::unknown_variant(&text, Self::NAMES))
            }
        }
    };
}
pub(crate) use vocabulary;

/// Declares that a type is a plain string in JSON Schema.
macro_rules! string_schema {
    ($($name:ty),+) => {$(
        impl schemars::JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string" })
            }
        }
    )+};
}
pub(crate) use string_schema;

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
