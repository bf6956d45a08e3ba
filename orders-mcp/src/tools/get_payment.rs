//! `get_payment`: where an order's money stands, and every payment and refund behind that.

use orders_domain::internal::ShopInternals;
use orders_domain::model::{
    Case, Currency, Dispute, Id, Kind, Label, Money, Payment, PaymentStatus, Refund, RefundStatus, Status, Time,
};
use schemars::JsonSchema;
use serde::Serialize;

use super::{OrderArguments, case, cny, foreign, incomplete};
use crate::{Call, Tool, ToolError};

const KINDS: &[Kind] = &[Kind::Payments, Kind::Refunds];

pub(super) fn tool() -> Tool {
    Tool::new("get_payment", run).cutting(&["payments", "refunds"])
}

#[derive(Serialize, JsonSchema)]
struct Output {
    order_id: Id,
    #[serde(skip_serializing_if = "Option::is_none")]
    payment_id: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    method: Option<Label>,
    currency: Currency,
    #[serde(skip_serializing_if = "Option::is_none")]
    paid_amount: Option<Money>,
    #[serde(skip_serializing_if = "Option::is_none")]
    paid_amount_cny: Option<f64>,
    paid_at: Option<Time>,
    refund_status: RefundState,
    #[serde(skip_serializing_if = "Option::is_none")]
    refund_amount: Option<Money>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refund_amount_cny: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refund_currency: Option<Currency>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refund_fail_reason: Option<Label>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_refund_try_at: Option<Time>,
    /// Newest first, so that a cut loses the oldest. Left out when unknown, as `refunds` is.
    #[serde(skip_serializing_if = "Option::is_none")]
    payments: Option<Vec<PaymentRow>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refunds: Option<Vec<RefundRow>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    incomplete: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum RefundState {
    None,
    Processing,
    Succeeded,
    Failed,
    Unknown,
}

#[derive(Serialize, JsonSchema)]
struct PaymentRow {
    #[serde(skip_serializing_if = "Option::is_none")]
    payment_id: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    channel_no: Option<Id>,
    status: Status<PaymentStatus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    raw_status: Option<Label>,
    amount: Money,
    #[serde(skip_serializing_if = "Option::is_none")]
    currency: Option<Currency>,
    #[serde(skip_serializing_if = "Option::is_none")]
    buyer_fee: Option<Money>,
    #[serde(skip_serializing_if = "Option::is_none")]
    method: Option<Label>,
    paid_at: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dispute: Option<Dispute>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dispute_due_at: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
struct RefundRow {
    #[serde(skip_serializing_if = "Option::is_none")]
    refund_id: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    payment_id: Option<Id>,
    status: Status<RefundStatus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    raw_status: Option<Label>,
    amount: Money,
    #[serde(skip_serializing_if = "Option::is_none")]
    currency: Option<Currency>,
    #[serde(skip_serializing_if = "Option::is_none")]
    method: Option<Label>,
    /// The gateway's own code, where `refund_fail_reason` is the handbook's.
    #[serde(skip_serializing_if = "Option::is_none")]
    fail_reason: Option<Label>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace_no: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    requested_at: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    updated_at: Option<Time>,
}

async fn run(call: Call, arguments: OrderArguments) -> Result<Output, ToolError> {
    let case = case(&call, &arguments.order_id, KINDS).await?;
    let currency = case.order.amount.currency();
    let (payment, refund) = (case.main_payment(), case.latest_refund());
    let paid_amount = paid_amount(&case);
    let refund_status = RefundState::of(&case);
    let failed = refund.filter(|_| refund_status == RefundState::Failed);
    let output = Output {
        order_id: case.order.order_id.clone(),
        payment_id: payment.and_then(|payment| payment.payment_id.clone()),
        method: payment.and_then(|payment| payment.method.clone()),
        currency,
        paid_amount,
        paid_amount_cny: paid_amount.and_then(|paid| cny(paid, currency)),
        paid_at: paid_at(&case),
        refund_status,
        refund_amount: refund.map(|refund| refund.amount),
        refund_amount_cny: refund.and_then(|refund| cny(refund.amount, currency)),
        refund_currency: refund.and_then(|refund| foreign(refund.amount, currency)),
        refund_fail_reason: failed.and_then(|refund| Some(call.shop().failure_code(refund.fail_reason.as_ref()?))),
        last_refund_try_at: refund.and_then(|refund| refund.changed_at().value().copied()),
        payments: case.payments.known().map(|all| all.iter().rev().map(|row| PaymentRow::new(row, currency)).collect()),
        refunds: case.refunds.known().map(|all| all.iter().rev().map(|row| RefundRow::new(row, currency)).collect()),
        incomplete: incomplete(&call, &case, KINDS),
    };
    Ok(if call.access().is_customer() { output.without_reasons() } else { output })
}

impl Output {
    /// A status that we don't know often is a reason, such as `declined_fraud`, so its text goes too.
    fn without_reasons(mut self) -> Self {
        self.refund_fail_reason = None;
        self.payments.iter_mut().flatten().for_each(|payment| payment.raw_status = None);
        self.refunds.iter_mut().flatten().for_each(|refund| (refund.fail_reason, refund.raw_status) = (None, None));
        self
    }
}

/// The ledger's figure. A partial feed can show that something was paid, but never that nothing was.
fn paid_amount(case: &Case) -> Option<Money> {
    case.ledger().paid.filter(|paid| paid.minor() != 0 || case.payments.gap(Kind::Payments).is_none())
}

/// When the main payment succeeded. The order's own time fills in, unless the payments say that none did.
fn paid_at(case: &Case) -> Option<Time> {
    let of_order = case.order.paid_at.value();
    match case.main_payment().filter(|payment| payment.status == Status::Known(PaymentStatus::Succeeded)) {
        Some(payment) => payment.paid_at.value().or(of_order).copied(),
        None => case.payments.gap(Kind::Payments).and(of_order).copied(),
    }
}

impl RefundState {
    fn of(case: &Case) -> Self {
        match case.latest_refund().map(|refund| refund.status.known()) {
            None if case.refunds.gap(Kind::Refunds).is_none() => Self::None,
            Some(Some(RefundStatus::Requested | RefundStatus::Processing)) => Self::Processing,
            Some(Some(RefundStatus::Succeeded)) => Self::Succeeded,
            Some(Some(RefundStatus::Failed)) => Self::Failed,
            _ => Self::Unknown,
        }
    }
}

impl PaymentRow {
    fn new(payment: &Payment, order_currency: Currency) -> Self {
        Self {
            payment_id: payment.payment_id.clone(),
            channel_no: payment.channel_no.clone(),
            status: payment.status.clone(),
            raw_status: payment.status.raw().cloned(),
            amount: payment.amount,
            currency: foreign(payment.amount, order_currency),
            buyer_fee: payment.buyer_fee,
            method: payment.method.clone(),
            paid_at: payment.paid_at.value().copied(),
            dispute: payment.dispute.value().copied(),
            dispute_due_at: payment.dispute_due_at,
        }
    }
}

impl RefundRow {
    fn new(refund: &Refund, order_currency: Currency) -> Self {
        Self {
            refund_id: refund.refund_id.clone(),
            payment_id: refund.payment_id.clone(),
            status: refund.status.clone(),
            raw_status: refund.status.raw().cloned(),
            amount: refund.amount,
            currency: foreign(refund.amount, order_currency),
            method: refund.method.clone(),
            fail_reason: refund.fail_reason.clone(),
            trace_no: refund.trace_no.clone(),
            requested_at: refund.requested_at.value().copied(),
            updated_at: refund.updated_at.value().copied(),
        }
    }
}
