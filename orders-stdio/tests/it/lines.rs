//! What becomes of each line on stdin.

use serde_json::{Value, json};

use crate::client::{messages, pipe};
use crate::either_transport::Era;

const LIMIT: usize = 64 * 1024;
const PARSE_ERROR: i64 = -32700;
const INVALID_REQUEST: i64 = -32600;

/// Sends `line` before and after the opening in both eras, and checks that it gets the error, if any, and that
/// the server carries on.
#[track_caller]
fn check(line: &[u8], expected: Option<(Value, i64, &str)>) {
    for era in Era::BOTH {
        let (method, params) = era.opening();
        let list = |id| era.request(id, "tools/list", json!({})).to_string();
        let opening = format!("{}\n{}", era.request(1, method, params), list(2));
        let output = pipe(&[line, opening.as_bytes(), line, list(3).as_bytes(), b""].join(&b'\n'));
        assert_eq!(output.status.code(), Some(0));

        let (results, errors): (Vec<_>, Vec<_>) =
            messages(&output.stdout).into_iter().partition(|message| message.get("result").is_some());
        assert_eq!(results.len(), 3, "{errors:?}");
        assert_eq!(errors.len(), if expected.is_some() { 2 } else { 0 }, "{errors:?}");
        for (answer, (id, code, advice)) in errors.iter().zip(expected.iter().cycle()) {
            assert_eq!((&answer["id"], &answer["error"]["code"]), (id, &json!(code)), "{answer}");
            assert!(answer["error"]["message"].as_str().unwrap().contains(advice), "{answer}");
            assert!(answer.to_string().len() < 250, "{answer}");
        }
    }
}

/// A ping of exactly `length` bytes.
fn ping(length: usize, before: &str, after: &str) -> Vec<u8> {
    let around = |padding: &str| format!(r#"{{{before}"jsonrpc":"2.0","method":"ping","pad":"{padding}"{after}}}"#);
    around(&"x".repeat(length - around("").len())).into_bytes()
}

#[test]
fn a_malformed_line_is_answered() {
    check(b"hello", Some((Value::Null, PARSE_ERROR, "one JSON object per line")));
    check(br#"{"jsonrpc":"2.0","id":9,"method":"#, Some((Value::Null, PARSE_ERROR, "isn't JSON")));
    check(b"{\"jsonrpc\":\"2.0\",\"id\":9,\"method\":\"\xce\xde\xcf\xdf\"}", Some((Value::Null, PARSE_ERROR, "UTF-8")));
    check(&b"[".repeat(LIMIT), Some((Value::Null, PARSE_ERROR, "isn't JSON")));
}

#[test]
fn json_that_is_no_message_is_answered_under_its_id() {
    check(br#"{"id":"a","method":"ping"}"#, Some((json!("a"), INVALID_REQUEST, r#""jsonrpc": "2.0""#)));
    check(br#"[{"jsonrpc":"2.0","id":9,"method":"ping"}]"#, Some((Value::Null, INVALID_REQUEST, "one object")));
}

#[test]
fn an_oversized_line_is_answered_under_its_id() {
    check(&ping(LIMIT + 1, r#""id":9,"#, ""), Some((json!(9), INVALID_REQUEST, "64 KiB")));
    check(&ping(500_000, "", r#","id":9"#), Some((json!(9), INVALID_REQUEST, "64 KiB")));
    check(&ping(15_000_000, r#""id":9,"#, ""), Some((json!(9), INVALID_REQUEST, "64 KiB")));
}

#[test]
fn a_line_that_asks_nothing_gets_no_answer() {
    check(b" \r", None);
    check(br#"{"jsonrpc":"2.0","method":"notifications/unheard-of"}"#, None);
    check(br#"{"jsonrpc":"2.0","id":9,"result":{}}"#, None);
}

#[test]
fn a_line_at_the_limit_is_served_however_it_ends() {
    for ending in ["\n", "\r\n", ""] {
        let output = pipe(&[&ping(LIMIT, r#""id":9,"#, ""), ending.as_bytes()].concat());
        assert_eq!(messages(&output.stdout), [json!({ "jsonrpc": "2.0", "id": 9, "result": {} })], "{ending:?}");
    }
}
