//! Every rule, once. The handbook and the docs are made from this table and the texts in `data/texts`.

use jiff::SignedDuration;

use super::facts::Facts;
use super::hit::Outcome;
use super::{parcels, payments, refunds, tickets};
use crate::model::Kind::{self, Items, Orders, Payments, Refunds, Shipments};
use crate::model::vocabulary;

vocabulary! {
    /// How grave a finding is, gravest first.
    Severity { Critical = "critical", Warning = "warning", Info = "info" }
}

vocabulary! {
    /// The team that acts on a finding.
    Owner {
        Support = "support",
        Finance = "finance",
        Warehouse = "warehouse",
        Logistics = "logistics",
        Engineering = "engineering",
    }
}

pub(crate) struct Rule {
    pub(crate) code: &'static str,
    pub(crate) severity: Severity,
    pub(crate) owner: Owner,
    pub(super) check: fn(&Facts) -> Outcome,
    /// The feeds whose oldest snapshot is its clock. A rule that never asks the time has none.
    pub(super) clock: &'static [Kind],
    /// Its default threshold, if it has one.
    pub(super) after: Option<SignedDuration>,
    /// Following its advice may send money, so the advice is guarded.
    pub(super) may_refund: bool,
}

const fn rule(code: &'static str, severity: Severity, owner: Owner, check: fn(&Facts) -> Outcome) -> Rule {
    Rule { code, severity, owner, check, clock: &[], after: None, may_refund: false }
}

impl Rule {
    const fn clock(self, clock: &'static [Kind]) -> Self {
        Self { clock, ..self }
    }

    const fn after(self, minutes: i64) -> Self {
        Self { after: Some(SignedDuration::from_mins(minutes)), ..self }
    }

    const fn may_refund(self) -> Self {
        Self { may_refund: true, ..self }
    }
}

const HOURS: i64 = 60;

/// Findings of one severity come in this order.
pub(super) const RULES: &[Rule] = {
    use Owner::{Finance, Logistics, Support, Warehouse};
    use Severity::{Critical, Info, Warning};
    &[
        rule("PAYMENT_PENDING", Info, Support, payments::pending),
        rule("PAID_BUT_CANCELLED", Critical, Finance, payments::paid_but_cancelled)
            .clock(&[Orders, Payments, Refunds])
            .after(2 * HOURS)
            .may_refund(),
        rule("REFUND_REJECTED", Critical, Finance, refunds::rejected).may_refund(),
        rule("SHIP_OVERDUE", Warning, Warehouse, parcels::ship_overdue)
            .clock(&[Orders, Items, Shipments, Refunds])
            .after(48 * HOURS),
        rule("DELIVERY_OVERDUE", Warning, Logistics, parcels::delivery_overdue).clock(&[Orders, Shipments]),
        rule("DELIVERED_LATE", Info, Support, parcels::delivered_late).clock(&[Orders, Shipments]),
        rule("SIGN_DISPUTE", Warning, Support, tickets::sign_dispute),
    ]
};
