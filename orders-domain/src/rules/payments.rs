//! Money coming in.

use super::facts::{Facts, HasStatus};
use super::hit::{Hit, Outcome};
use super::refunds;
use super::truth::Truth;
use crate::model::{Column as C, OrderStatus, PayMode, PaymentStatus};

fn is_payable_first(facts: &Facts) -> bool {
    facts.order().pay_mode == PayMode::Prepaid && facts.due() > 0
}

fn has_good_payment(facts: &Facts) -> Truth {
    facts.payments().any(|payment| payment.is(&[PaymentStatus::Succeeded, PaymentStatus::Authorized]))
}

pub(super) fn pending(facts: &Facts) -> Outcome {
    let order = facts.order();
    order
        .is(&[OrderStatus::PendingPayment])
        .and(|| is_payable_first(facts))
        .and(|| Truth::from(facts.payments().is_absent()).or(|| !has_good_payment(facts)))
        .holds()?;
    let hit = Hit::new(order.created_at.into_value(), Some(order.amount)).says("due", order.amount).cites_status(order);
    Ok(facts.payments().seen().last().into_iter().fold(hit, Hit::cites_status))
}

pub(super) fn paid_but_cancelled(facts: &Facts) -> Outcome {
    let order = facts.order();
    let is_cancelled = order.is(&[OrderStatus::Cancelled]).may_hold()?;
    let sums = facts.sums()?;
    // What a failed refund left unpaid is that rule's finding, and must not be refunded twice.
    let owed = sums.refundable() - refunds::failed_amount(facts);
    is_cancelled
        .and(|| owed.exceeds(0))
        .and(|| order.cancelled_at.map_or(Truth::Yes, |at| facts.has_waited(Ok(at))))
        .holds()?;
    Ok(Hit::new(order.cancelled_at, Some(facts.money(owed.low)))
        .says("owed", facts.money(owed.low))
        .cites_status(order)
        .cites(order, C::CancelledAt, order.cancelled_at)
        .cites_ledger("paid", facts.money(sums.paid().low))
        .cites_ledger("refundable", facts.money(sums.refundable().low)))
}
