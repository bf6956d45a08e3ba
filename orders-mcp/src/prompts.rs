//! The prompts: tasks that a person picks from the host's menu.

use rmcp::model::{JsonObject, Prompt, PromptArgument};
use serde_json::Value;

use crate::{
    Call, ErrorKind, ToolError,
    resources::HANDBOOK,
    tool::Parameters,
    tools::{OrderArguments, order_error},
};

const DIAGNOSE_ORDER: &str = "diagnose-order";

pub(crate) fn list(call: &Call) -> Vec<Prompt> {
    let texts = call.texts();
    let order_id = PromptArgument::new("order_id").with_description(texts.get("argument.order_id")).with_required(true);
    let diagnose = Prompt::new(DIAGNOSE_ORDER, Some(texts.get("diagnose-order.description")), Some(vec![order_id]));
    vec![diagnose.with_title(texts.get("diagnose-order.title"))]
}

/// The text of the prompt `name`.
pub(crate) fn write(call: &Call, name: &str, arguments: JsonObject) -> Result<String, ToolError> {
    call.staff_only()?;
    match name {
        DIAGNOSE_ORDER => diagnose_order(call, arguments),
        _ => Err(call.error(ErrorKind::NotFound, "prompt-unknown", &[("known", DIAGNOSE_ORDER)])),
    }
}

fn diagnose_order(call: &Call, mut arguments: JsonObject) -> Result<String, ToolError> {
    Parameters::of::<OrderArguments>().check(&mut arguments, call.texts())?;
    let typed = arguments.get("order_id").and_then(Value::as_str).unwrap_or_default();
    let order_id = call.shop().order_id(typed).map_err(|error| order_error(call, error))?;
    // Quoted as JSON, so that whatever was pasted as an id can't read as part of the instructions.
    let quoted = Value::from(&*order_id).to_string();
    Ok(call.texts().format("diagnose-order", &[("order_id", &quoted), ("handbook", HANDBOOK)]))
}
