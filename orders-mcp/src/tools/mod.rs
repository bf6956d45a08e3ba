//! Our tools, one file each, and what they share. To add one, write its file, its texts, and a line in [`all`].

mod diagnose_order;
mod find_orders;
mod get_doc;
mod get_order;
mod get_payment;
mod get_shipment;
mod list_issues;
mod search_docs;
mod search_tickets;

use orders_domain::Shop;
use orders_domain::internal::{ShopInternals, Texts};
use orders_domain::model::{Case, Currency, Kind, Money};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::lookup_errors::order_error;
use crate::paging::Pager;
use crate::{Call, ErrorKind, Tool, ToolError};

/// Every tool, in the order in which a host lists them.
pub(crate) fn all(shop: &Shop, texts: &Texts) -> Vec<Tool> {
    let for_customers = |tool: Tool| {
        let description = texts.get(&format!("{}.for-customers", tool.name()));
        tool.for_customers(description)
    };
    let tools = [
        diagnose_order::tool(),
        for_customers(find_orders::tool()),
        list_issues::tool(),
        for_customers(get_order::tool()),
        for_customers(get_payment::tool()),
        for_customers(get_shipment::tool()),
        search_tickets::tool(),
        search_docs::tool(),
        get_doc::tool(),
    ];
    tools.map(|tool| described(tool, shop, texts)).into()
}

/// Gives a tool its texts. An argument other than `query` means the same in every tool, so they share its description.
fn described(tool: Tool, shop: &Shop, texts: &Texts) -> Tool {
    let name = tool.name();
    let tool = tool
        .title(texts.get(&format!("{name}.title")))
        .description(texts.get(&format!("{name}.description")))
        .argument_pattern("order_id", shop.order_id_pattern())
        .argument_pattern("customer_id", shop.customer_id_pattern());
    let tool = ["order_id", "customer_id", "status", "code", "owner", "since", "id", "section", "limit", "cursor"]
        .into_iter()
        .fold(tool, |tool, argument| tool.argument(argument, texts.get(&format!("argument.{argument}"))));
    tool.argument("query", texts.get(&format!("{name}.query")))
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct OrderArguments {
    order_id: String,
}

fn default_limit() -> usize {
    20
}

/// The order that a caller named, with its records of these kinds.
async fn case(call: &Call, order_id: &str, kinds: &[Kind]) -> Result<Case, ToolError> {
    call.shop().order(call.access(), order_id, kinds).await.map_err(|error| order_error(call, error))
}

/// Why the case may have more records of these kinds than it shows.
fn incomplete(call: &Call, case: &Case, kinds: &[Kind]) -> Vec<String> {
    kinds.iter().filter_map(|kind| call.shop().explain(case, *kind)).collect()
}

pub(crate) fn pager<K>(
    call: &Call,
    query: &impl Serialize,
    limit: usize,
    cursor: Option<&str>,
) -> Result<Pager<K>, ToolError>
where
    K: Ord + Serialize + DeserializeOwned,
{
    Pager::new(query, limit, cursor).map_err(|_| call.error(ErrorKind::InvalidArgument, "cursor-invalid", &[]))
}

/// An amount's currency where it isn't the order's, which the result names once.
fn foreign(amount: Money, order_currency: Currency) -> Option<Currency> {
    Some(amount.currency()).filter(|currency| *currency != order_currency)
}

/// Yuan as a JSON number, for the `_cny` fields that existing clients read.
fn cny(amount: Money, order_currency: Currency) -> Option<f64> {
    (order_currency.code() == "CNY" && amount.currency() == order_currency).then(|| amount.to_f64())
}
