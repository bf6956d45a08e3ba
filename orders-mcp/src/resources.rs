//! The resources: documents that a host can attach to a conversation.

use orders_domain::LookupError;
use percent_encoding::percent_decode_str;
use rmcp::model::{Resource, ResourceTemplate};

use crate::{Call, ErrorKind, ToolError, card, guard::Answer, report, tools::order_error};

/// The type of every resource but the order card.
pub(crate) const MARKDOWN: &str = "text/markdown";

pub(crate) const HANDBOOK: &str = "orders://sop/aftersale-codes";

/// What comes before the number in an order's address.
pub(crate) const ORDERS: &str = "orders://orders/";

/// A resource's text, and the order that it is about.
pub(crate) struct Document {
    pub(crate) text: String,
    order_id: Option<String>,
}

impl Answer for Document {
    fn bytes(&self) -> usize {
        crate::budget::json_len(&self.text)
    }

    fn order_ids(&self) -> Vec<&str> {
        self.order_id.as_deref().into_iter().collect()
    }
}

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

pub(crate) async fn read(call: &Call, uri: &str) -> Result<Document, ToolError> {
    call.staff_only()?;
    if uri == HANDBOOK {
        Ok(Document { text: call.shop().handbook(), order_id: None })
    } else if uri == card::URI {
        Ok(Document { text: card::page(call.shop().lang()).to_owned(), order_id: None })
    } else if let Some(encoded_id) = uri.strip_prefix(ORDERS) {
        order(call, encoded_id).await.map_err(|error| order_error(call, error))
    } else {
        Err(call.error(ErrorKind::NotFound, "resource-unknown", &[("known", HANDBOOK)]))
    }
}

async fn order(call: &Call, encoded_id: &str) -> Result<Document, LookupError> {
    let order_id = percent_decode_str(encoded_id).decode_utf8().map_err(|_| LookupError::InvalidId)?;
    let diagnosis = call.shop().diagnose(call.access(), &order_id).await?;
    Ok(Document { text: report::write(&diagnosis, call.shop().lang()), order_id: Some(diagnosis.order_id.to_string()) })
}
