//! The resources: documents that a host can attach to a conversation.

use orders_domain::LookupError;
use percent_encoding::percent_decode_str;
use rmcp::model::{Resource, ResourceTemplate};

use crate::{Call, ErrorKind, ToolError, report, tools::order_error};

/// The type of every resource.
pub(crate) const MARKDOWN: &str = "text/markdown";

pub(crate) const HANDBOOK: &str = "orders://sop/aftersale-codes";

/// What comes before the number in an order's address.
pub(crate) const ORDERS: &str = "orders://orders/";

pub(crate) fn list(call: &Call) -> Vec<Resource> {
    let handbook = Resource::new(HANDBOOK, "aftersale-codes")
        .with_title(call.texts().get("handbook.title"))
        .with_description(call.texts().get("handbook.description"))
        .with_mime_type(MARKDOWN);
    vec![handbook]
}

pub(crate) fn templates(call: &Call) -> Vec<ResourceTemplate> {
    let order = ResourceTemplate::new(format!("{ORDERS}{{order_id}}"), "order")
        .with_title(call.texts().get("order-report.title"))
        .with_description(call.texts().get("order-report.description"))
        .with_mime_type(MARKDOWN);
    vec![order]
}

pub(crate) async fn read(call: &Call, uri: &str) -> Result<String, ToolError> {
    if uri == HANDBOOK {
        Ok(call.shop().handbook())
    } else if let Some(encoded_id) = uri.strip_prefix(ORDERS) {
        order(call, encoded_id).await.map_err(|error| order_error(call, error))
    } else {
        Err(call.error(ErrorKind::NotFound, "resource-unknown", &[("known", HANDBOOK)]))
    }
}

async fn order(call: &Call, encoded_id: &str) -> Result<String, LookupError> {
    let order_id = percent_decode_str(encoded_id).decode_utf8().map_err(|_| LookupError::InvalidId)?;
    let diagnosis = call.shop().diagnose(call.access(), &order_id).await?;
    Ok(report::write(&diagnosis, call.shop().lang()))
}
