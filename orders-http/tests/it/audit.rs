//! The audit log of the running binary.

use std::fs;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::client::{Client, Server};
use crate::either_transport::Era;

const TOKEN: &str = "a-token-that-only-this-test-knows";
const TRACE: &str = "4bf92f3577b34da6a3ce929d0e0e4736";

#[test]
fn answers_and_refusals_have_their_lines_after_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let config = format!(
        "currency = 'CNY'\nsources.files.path = 'orders.csv'\naudit.path = 'audit.jsonl'\n[http]\ncalls_per_minute = 2\n\
         [[http.tokens]]\nname = 'support'\nsha256 = '{}'\nscopes = ['orders:read']\n",
        hex::encode(Sha256::digest(TOKEN))
    );
    fs::write(folder.path().join("orders.toml"), config).unwrap();
    fs::write(folder.path().join("orders.csv"), "order_id,status,amount\nA1001,paid,5\n").unwrap();
    let server = Server::start(&["--config", folder.path().join("orders.toml").to_str().unwrap()]);

    let call = |token: &str, tool: &str| {
        let (bearer, traceparent) = (format!("Bearer {token}"), format!("00-{TRACE}-00f067aa0ba902b7-01"));
        let params = json!({ "name": tool, "arguments": { "order_id": "A1001" } });
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        server.send("POST /mcp", &[("Authorization", &bearer), ("traceparent", &traceparent)], body.to_string()).status
    };
    let calls = [("a-wrong-token", "get_order"), (TOKEN, "get_order"), (TOKEN, "list_issues"), (TOKEN, "13800138000")];
    assert_eq!(calls.map(|(token, tool)| call(token, tool)), [401, 200, 403, 429]);
    drop(server);

    let log = fs::read_to_string(folder.path().join("audit.jsonl")).unwrap();
    let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let rows = lines.map(|line| json!(["subject", "tool", "outcome", "order_ids", "trace_id"].map(|key| &line[key])));
    let expected = json!([
        [null, null, "unauthenticated", [], TRACE],
        ["support", "get_order", "ok", ["A1001"], TRACE],
        ["support", "list_issues", "denied", [], TRACE],
        ["support", "unknown", "rate_limited", [], TRACE],
    ]);
    assert_eq!(rows.collect::<Value>(), expected);
    assert!(!log.contains("token"), "{log}");
}

#[test]
fn without_a_file_it_goes_to_stderr() {
    let mut client = Client::connect(Era::Discover, &[]);
    client.request("tools/call", json!({ "name": "get_order", "arguments": { "order_id": "ORD2026090142" } }));
    let stderr = client.finish();
    assert!(stderr.contains(r#""subject":"local","tool":"get_order","order_ids":["ORD2026090142"]"#), "{stderr}");
}
