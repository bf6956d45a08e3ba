//! `get_doc`: a document or one of its sections, in pages.

use orders_domain::Doc;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::budget::{ANSWER_BYTES, fitting, json_len};
use crate::error::excerpt;
use crate::lookup_errors::docs_error;
use crate::{Call, ErrorKind, Tool, ToolError, paging};

const NAME: &str = "get_doc";

/// Room for `next_cursor` and its name.
const CURSOR_BYTES: usize = 128;

pub(super) fn tool() -> Tool {
    Tool::new(NAME, run)
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    id: String,
    section: Option<String>,
    cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Output {
    id: String,
    title: String,
    tags: Vec<String>,
    content: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<String>,
}

/// Where the next page starts, and in which revision of the text.
#[derive(Serialize, Deserialize)]
struct Position(u64, usize);

async fn run(call: Call, Arguments { id, section, cursor }: Arguments) -> Result<Output, ToolError> {
    let doc = call.shop().doc(call.access(), &id).await.map_err(|error| docs_error(&call, error))?;
    let invalid = |message| call.error(ErrorKind::InvalidArgument, message, &[]);
    let query = serde_json::json!([NAME, doc.id, section]).to_string().into_bytes();
    let start = match cursor.map(|cursor| paging::decode(&query, &cursor)) {
        None => 0,
        Some(Some(Position(read, start))) if read == doc.revision => start,
        Some(Some(_)) => return Err(invalid("get_doc.edited")),
        Some(None) => return Err(invalid("cursor-invalid")),
    };
    let text = match &section {
        Some(name) => doc.section(name).ok_or_else(|| no_section(&call, &doc))?,
        None => &doc.content,
    };
    let rest = text.get(start..).ok_or_else(|| invalid("cursor-invalid"))?;

    let (id, title, tags) = (doc.id.clone(), doc.title.clone(), doc.tags.clone());
    let head = Output { id, title, tags, content: String::new(), next_cursor: None };
    let content = fitting(rest, ANSWER_BYTES - CURSOR_BYTES - json_len(&head));
    let next = (content.len() < rest.len()).then(|| Position(doc.revision, start + content.len()));
    Ok(Output { content: content.to_owned(), next_cursor: next.map(|next| paging::encode(&query, &next)), ..head })
}

fn no_section(call: &Call, doc: &Doc) -> ToolError {
    let names = doc.section_names().take(100).collect::<Vec<_>>().join("; ");
    let message = if names.is_empty() { "get_doc.no-sections" } else { "get_doc.section-unknown" };
    call.error(ErrorKind::NotFound, message, &[("known", &excerpt(&names, 150))])
}
