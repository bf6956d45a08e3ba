//! `get_order`: an order's own record, and its items.

use orders_domain::model::{Currency, FreeText, Id, Item, Kind, Label, Money, OrderStatus, Quantity, Status, Time};
use schemars::JsonSchema;
use serde::Serialize;

use super::{OrderArguments, case, cny, foreign, incomplete};
use crate::{Call, Tool, ToolError};

const KINDS: &[Kind] = &[Kind::Items];

pub(super) fn tool() -> Tool {
    Tool::new("get_order", run).cutting(&["items"])
}

#[derive(Serialize, JsonSchema)]
struct Output {
    order_id: Id,
    #[serde(skip_serializing_if = "Option::is_none")]
    customer_id: Option<Id>,
    status: Status<OrderStatus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    raw_status: Option<Label>,
    amount: Money,
    #[serde(skip_serializing_if = "Option::is_none")]
    amount_cny: Option<f64>,
    currency: Currency,
    #[serde(skip_serializing_if = "Option::is_none")]
    created_at: Option<Time>,
    paid_at: Option<Time>,
    /// Left out when the items are unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    items: Option<Vec<ItemRow>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    aftersale: Option<Aftersale>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    incomplete: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct ItemRow {
    #[serde(skip_serializing_if = "Option::is_none")]
    sku: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<FreeText>,
    qty: Quantity,
    #[serde(skip_serializing_if = "Option::is_none")]
    price: Option<Money>,
    #[serde(skip_serializing_if = "Option::is_none")]
    price_cny: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    currency: Option<Currency>,
}

/// What the shop's own system has noted. No rule reads it.
#[derive(Serialize, JsonSchema)]
struct Aftersale {
    code: Label,
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<Time>,
}

async fn run(call: Call, arguments: OrderArguments) -> Result<Output, ToolError> {
    let case = case(&call, &arguments.order_id, KINDS).await?;
    let currency = case.order.amount.currency();
    let items = case.items.known().map(|items| items.iter().map(|item| ItemRow::new(item, currency)).collect());
    let incomplete = incomplete(&call, &case, KINDS);
    let order = case.order;
    let aftersale_code = order.aftersale_code.filter(|_| !call.access().is_customer());
    Ok(Output {
        order_id: order.order_id,
        customer_id: order.customer_id,
        raw_status: order.status.raw().cloned(),
        status: order.status,
        amount: order.amount,
        amount_cny: cny(order.amount, currency),
        currency,
        created_at: order.created_at.value().copied(),
        paid_at: order.paid_at.value().copied(),
        items,
        aftersale: aftersale_code.map(|code| Aftersale { code, since: order.aftersale_since }),
        incomplete,
    })
}

impl ItemRow {
    fn new(item: &Item, order_currency: Currency) -> Self {
        Self {
            sku: item.sku.clone(),
            name: item.name.clone(),
            qty: item.qty,
            price: item.price,
            price_cny: item.price.and_then(|price| cny(price, order_currency)),
            currency: item.price.and_then(|price| foreign(price, order_currency)),
        }
    }
}
