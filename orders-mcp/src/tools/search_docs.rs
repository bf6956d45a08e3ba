//! `search_docs`: the shop's policies that answer a question.

use orders_domain::DocHit;
use orders_domain::internal::ShopInternals;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::lookup_errors::docs_error;
use crate::{Call, Tool, ToolError};

pub(super) fn tool() -> Tool {
    Tool::new("search_docs", run).cutting(&["docs"])
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    query: String,
    #[serde(default = "default_limit")]
    #[schemars(range(min = 1, max = 100))]
    limit: usize,
}

fn default_limit() -> usize {
    5
}

#[derive(Serialize, JsonSchema)]
struct Output {
    docs: Vec<DocHit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

async fn run(call: Call, Arguments { query, limit }: Arguments) -> Result<Output, ToolError> {
    let (shop, failed) = (call.shop(), |error| docs_error(&call, error));
    let docs = shop.search_docs(call.access(), &query, limit).await.map_err(failed)?;
    let note = if !shop.has_docs() {
        Some(call.texts().get("search_docs.handbook-only"))
    } else {
        docs.is_empty().then(|| call.texts().get("search_docs.no-match"))
    };
    Ok(Output { docs, note })
}
