//! A tool call, and how to tell its right answer. An error is fast too.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

const DEMO_ORDER: &str = "ORD2026090142";

#[derive(Clone)]
pub(super) struct Question {
    pub(super) tool: &'static str,
    pub(super) arguments: Value,
    /// Texts that the answer must hold. Any server's spelling of the right answer has them, and a search for them is
    /// cheap enough to do on every answer under load.
    pub(super) marks: Vec<String>,
}

impl Question {
    pub(super) fn about(tool: &'static str, order_id: &str, marks: impl IntoIterator<Item: Into<String>>) -> Self {
        let marks = marks.into_iter().map(Into::into).chain([order_id.to_owned()]).collect();
        Self { tool, arguments: json!({ "order_id": order_id }), marks }
    }

    pub(super) fn demo_order() -> Self {
        Self::about("get_order", DEMO_ORDER, ["C-10233", "486.00", "SKU-7781"])
    }

    pub(super) fn demo_diagnosis() -> Self {
        Self::about("diagnose_order", DEMO_ORDER, [r#""verdict":"problem""#, "REFUND_REJECTED", "CARD_EXPIRED"])
    }

    pub(super) fn params(&self) -> Value {
        json!({ "name": self.tool, "arguments": self.arguments })
    }

    pub(super) fn check(&self, answer: &str) -> Result<()> {
        let is_right = !is_tool_error(answer) && self.marks.iter().all(|mark| answer.contains(mark));
        ensure!(is_right, "{} {} should hold {:?}, but is: {answer}", self.tool, self.arguments, self.marks);
        Ok(())
    }
}

pub(super) fn is_tool_error(answer: &str) -> bool {
    answer.contains(r#""isError":true"#)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_right_answer_passes() {
        let question = Question::about("get_order", "A1", ["9.50"]);
        assert!(question.check(r#"{"order_id":"A1","amount":"9.50","isError":false}"#).is_ok());
        for wrong in [r#"{"order_id":"A2","amount":"9.50"}"#, r#"{"order_id":"A1"}"#, r#"A1 9.50 "isError":true"#] {
            assert!(question.check(wrong).is_err(), "{wrong}");
        }
    }
}
