//! Requests with their expected answers, and the judging of what a client got.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::clients::{Era, Transcript};
use super::pattern;
use crate::workspace;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Case {
    pub(super) name: String,
    pub(super) request: Request,
    /// A [`pattern`] for the whole result.
    expect: Value,
}

/// What the relays can send, spelt as on the wire.
#[derive(Deserialize, Serialize)]
#[serde(tag = "method", content = "params")]
pub(super) enum Request {
    #[serde(rename = "tools/call")]
    CallTool { name: String, arguments: Value },
    #[serde(rename = "resources/list")]
    ListResources,
    #[serde(rename = "resources/read")]
    ReadResource { uri: String },
    #[serde(rename = "prompts/list")]
    ListPrompts,
    #[serde(rename = "prompts/get")]
    GetPrompt { name: String, arguments: Value },
}

impl Case {
    /// Returns at least one case.
    pub(super) fn load(path: &Path) -> Result<Vec<Self>> {
        let cases: Vec<Self> =
            serde_json::from_str(&workspace::read(path)?).with_context(|| format!("in {}", path.display()))?;
        ensure!(!cases.is_empty(), "{} has no cases", path.display());
        Ok(cases)
    }

    fn judge(&self, result: &Value, tools: &[Value]) -> Result<()> {
        if let Some(message) = result["thrown"].as_str() {
            bail!("the client threw: {message}");
        }
        if let Request::CallTool { name, .. } = &self.request {
            // Each SDK checks a result against the schema and throws on a misfit, but only if there is a schema.
            let has_schema = tools.iter().any(|tool| tool["name"] == **name && tool["outputSchema"].is_object());
            ensure!(has_schema, "{name} is not listed with an outputSchema");
            judge_envelope(result)?;
        }
        pattern::check(&self.expect, result)
    }
}

/// Says what held, or fails with every case that did not.
pub(super) fn judge(cases: &[Case], era: Era, transcript: &Transcript) -> Result<String> {
    let Transcript { protocol_version, server_name, tools, results } = transcript;
    ensure!(server_name == "orders", "the server calls itself {server_name}");
    // Clients fall back to the handshake without a word.
    ensure!(Era::of(protocol_version) == era, "the client settled on protocol {protocol_version}");
    ensure!(results.len() == cases.len(), "{} results for {} cases", results.len(), cases.len());
    let faults: Vec<_> = std::iter::zip(cases, results)
        .filter_map(|(case, result)| case.judge(result, tools).err().map(|fault| format!("{}: {fault:#}", case.name)))
        .collect();
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(format!("{} right on {protocol_version}", cases.len()))
}

/// Hosts show the model either the text or the structured content, so the two must agree.
fn judge_envelope(result: &Value) -> Result<()> {
    let Some([block]) = result["content"].as_array().map(Vec::as_slice) else { bail!("not one block in {result}") };
    let text = block["text"].as_str().with_context(|| format!("no text in {block}"))?;
    let structured = &result["structuredContent"];
    if result["isError"] == true {
        ensure!(structured.is_null(), "an error carries structuredContent");
        return Ok(());
    }
    let parsed = serde_json::from_str(text).with_context(|| format!("the text is not JSON: {text}"))?;
    pattern::check(structured, &parsed)
        .and_then(|()| pattern::check(&parsed, structured))
        .context("the text and structuredContent differ")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn fault(era: Era, tool: Value, result: Value) -> Option<String> {
        let request = Request::CallTool { name: "get_order".to_owned(), arguments: json!({}) };
        let case = Case { name: "case".to_owned(), request, expect: json!({}) };
        let transcript = Transcript {
            protocol_version: "2025-11-25".to_owned(),
            server_name: "orders".to_owned(),
            tools: vec![tool],
            results: vec![result],
        };
        judge(&[case], era, &transcript).err().map(|fault| fault.to_string())
    }

    #[test]
    fn a_result_that_fits_its_pattern_can_still_be_wrong() {
        let tool = || json!({ "name": "get_order", "outputSchema": {} });
        let result = |text: &str| json!({ "content": [{ "text": text }], "structuredContent": { "a": 1 } });
        let good = || result(r#"{"a":1.0}"#);
        assert_eq!(fault(Era::Legacy, tool(), good()), None);

        for (fault, cause) in [
            (fault(Era::Modern, tool(), good()), "settled on protocol 2025-11-25"),
            (fault(Era::Legacy, json!({ "name": "get_order" }), good()), "outputSchema"),
            (fault(Era::Legacy, tool(), result("{}")), "differ"),
            (fault(Era::Legacy, tool(), result(r#"{"a":1,"b":2}"#)), "differ"),
            (fault(Era::Legacy, tool(), json!({ "thrown": "bad shape" })), "bad shape"),
        ] {
            assert!(fault.as_ref().is_some_and(|fault| fault.contains(cause)), "{cause}: {fault:?}");
        }
    }
}
