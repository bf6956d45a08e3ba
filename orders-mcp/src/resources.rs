//! The resources: documents that a host can attach to a conversation.

use rmcp::model::Resource;

use crate::{Call, ErrorKind, ToolError};

/// The type of every resource.
pub(crate) const MARKDOWN: &str = "text/markdown";

pub(crate) const HANDBOOK: &str = "orders://sop/aftersale-codes";

pub(crate) fn list(call: &Call) -> Vec<Resource> {
    let handbook = Resource::new(HANDBOOK, "aftersale-codes")
        .with_title(call.texts().get("handbook.title"))
        .with_description(call.texts().get("handbook.description"))
        .with_mime_type(MARKDOWN);
    vec![handbook]
}

pub(crate) fn read(call: &Call, uri: &str) -> Result<String, ToolError> {
    match uri {
        HANDBOOK => Ok(call.shop().handbook()),
        _ => Err(call.error(ErrorKind::NotFound, "resource-unknown", &[("known", HANDBOOK)])),
    }
}
