//! The audit log: what its lines hold, and that no answer goes out without one.

use std::fs;
use std::future::pending;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use futures_util::FutureExt;
use orders_domain::internal::ShopInternals;
use orders_mcp::internal::ServerInternals;
use orders_mcp::{Access, Caller, Scope, Server, Tool, build_server};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::host::{Host, folder, load, text};

const PHONE: &str = "13800138000";
const TRACE: &str = "4bf92f3577b34da6a3ce929d0e0e4736";
const SHOP: &str = "currency = 'CNY'\n[sources.files]\npath = 'orders.csv'\n";
const ORDERS: &str = "order_id,status,amount,phone\nA1001,paid,5,13800138000\nA1002,paid,6,13800138000\n";

#[derive(Deserialize, Serialize, JsonSchema)]
struct Nothing {}

/// A shop that logs to a file beside its configuration, with a tool that never answers and one that panics.
struct Audited {
    server: Server,
    path: PathBuf,
    _files: TempDir,
}

impl Audited {
    async fn within(deadline: Duration) -> Self {
        let files = folder(&[("orders.toml", &format!("{SHOP}[audit]\npath = 'audit.jsonl'")), ("orders.csv", ORDERS)]);
        let mut setup = load(&["--config", text(&files.path().join("orders.toml"))]).unwrap();
        setup.shop.warm_up().await;
        setup.settings.deadline = deadline;
        setup.settings.audit_to_stderr_by_default();
        let stuck = Tool::new("stuck", async |_, _: Nothing| Ok(pending::<Nothing>().await));
        let broken = Tool::new("broken", async |_, _: Nothing| -> Result<Nothing, _> { panic!("on purpose") });
        let server = build_server(setup.shop, setup.settings).with_tools([stuck, broken]);
        Self { server, path: files.path().join("audit.jsonl"), _files: files }
    }

    async fn new() -> Self {
        Self::within(Duration::from_secs(30)).await
    }

    fn host(&self) -> Host {
        Host::local(self.server.clone())
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }

    fn lines(&self) -> Vec<Value> {
        self.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// These fields of each line.
    fn table(&self, fields: &[&str]) -> Value {
        self.lines().iter().map(|line| fields.iter().map(|field| line[field].clone()).collect::<Value>()).collect()
    }
}

fn reader(subject: &str) -> Caller {
    Caller::new(subject, [Scope::Read], Access::all_orders())
}

#[tokio::test]
async fn a_line_names_the_orders_returned_and_no_argument() {
    let log = Audited::new().await;
    let mut host = log.host();
    host.about("diagnose_order", " A1001 ").await;
    host.call("find_orders", json!({ "query": PHONE })).await.unwrap();
    host.result("resources/read", json!({ "uri": "orders://orders/A1002" })).await;
    host.result("prompts/get", json!({ "name": "diagnose-order", "arguments": { "order_id": PHONE } })).await;
    host.call("get_order", json!({ "order_id": PHONE })).await.unwrap_err();
    host.call("get_order", json!({ PHONE: 1 })).await.unwrap_err();
    host.request("resources/read", json!({ "uri": format!("orders://orders/{PHONE}") })).await;
    host.request("tools/call", json!({ "name": PHONE })).await;

    let expected = json!([
        ["diagnose_order", "ok", ["A1001"]],
        ["find_orders", "ok", ["A1001", "A1002"]],
        ["resources/read", "ok", ["A1002"]],
        ["prompts/get", "ok", []],
        ["get_order", "not_found", []],
        ["get_order", "invalid_argument", []],
        ["resources/read", "not_found", []],
        ["unknown", "unknown_tool", []],
    ]);
    assert_eq!(log.table(&["tool", "outcome", "order_ids"]), expected);
    assert!(!log.text().contains(PHONE));
    for line in log.lines() {
        let fields: Vec<_> = line.as_object().unwrap().keys().collect();
        assert_eq!(fields, ["time", "subject", "tool", "order_ids", "outcome", "duration_ms", "trace_id"]);
        line["time"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
    }
}

#[tokio::test]
async fn refusals_and_faults_have_their_lines() {
    let log = Audited::within(Duration::from_millis(20)).await;
    let ann = reader("ann");
    for tool in ["list_issues", "stuck", "broken"] {
        log.server.call(&ann, tool, Value::Null).await.unwrap_err();
    }
    assert_eq!(log.server.call(&ann, "stuck", Value::Null).now_or_never(), None);
    Host::connect(log.server.clone()).request("tools/call", json!({ "name": "get_order" })).await;
    log.server.record_refusal(Some(&ann), Some(PHONE), "rate_limited", None);

    let expected = json!([
        ["ann", "list_issues", "denied"],
        ["ann", "stuck", "timed_out"],
        ["ann", "broken", "internal"],
        ["ann", "stuck", "cancelled"],
        [null, "get_order", "unauthenticated"],
        ["ann", "unknown", "rate_limited"],
    ]);
    assert_eq!(log.table(&["subject", "tool", "outcome"]), expected);
    assert!(log.lines()[1]["duration_ms"].as_f64().unwrap() >= 20.0);
}

#[tokio::test]
async fn a_subject_that_is_a_contact_is_logged_as_its_digest() {
    let log = Audited::new().await;
    let contacts = ["ann@shop.example", PHONE, "+1 (415) 555-0100", "sms|+8613800138000"];
    let names = ["support-cn", "abc123@clients", "108234567890123456789", "two\n\"lines\""];
    for subject in contacts.iter().chain(&names) {
        log.server.call(&reader(subject), "get_order", json!({ "order_id": "A1001" })).await.unwrap();
    }
    let logged: Vec<_> = log.lines().iter().map(|line| line["subject"].as_str().unwrap().to_owned()).collect();
    // printf %s ann@shop.example | sha256sum | cut -c-16
    assert_eq!(logged[0], "sha256:6a0bf011a1fc1e9a");
    assert!(logged[..4].iter().all(|subject| subject.starts_with("sha256:")), "{logged:?}");
    assert_eq!(logged[4..], names);
}

#[tokio::test]
async fn the_trace_id_is_the_transports_then_the_requests_then_random() {
    const IN_META: &str = "0af7651916cd43dd8448eb211c80319c";
    let log = Audited::new().await;
    let (zeros, signed) = ("0".repeat(32), format!("+{}", &TRACE[1..]));
    for (of_transport, in_meta) in [(TRACE, IN_META), (PHONE, IN_META), ("", &zeros), ("", &signed), ("", PHONE)] {
        let mut host = Host::connect(log.server.clone().for_caller(reader("ann").traced(of_transport)));
        let meta = json!({ "traceparent": format!("00-{in_meta}-00f067aa0ba902b7-01") });
        host.request("tools/call", json!({ "name": "get_order", "_meta": meta })).await;
    }
    let ids: Vec<_> = log.lines().iter().map(|line| line["trace_id"].as_str().unwrap().to_owned()).collect();
    assert_eq!(ids[..2], [TRACE, IN_META]);
    assert!(ids[2..].iter().all(|id| id.len() == 32 && *id != zeros && !id.ends_with(&TRACE[1..])), "{ids:?}");
    assert!(ids[2] != ids[3] && ids[3] != ids[4]);
}

#[tokio::test]
async fn no_data_goes_out_while_the_file_is_unwritable() {
    let log = Audited::new().await;
    let (observe, observed) = mpsc::channel();
    let server =
        log.server.clone().observed_by(move |tool, outcome, _| observe.send(format!("{tool} {outcome}")).unwrap());
    let mut host = Host::local(server);

    // Permissions wouldn't stop root.
    fs::create_dir(&log.path).unwrap();
    let present = host.call("get_order", json!({ "order_id": "A1001" })).await.unwrap_err();
    assert!(present.contains("can't write its audit log"), "{present}");
    assert_eq!(host.call("get_order", json!({ "order_id": "A9999" })).await, Err(present.clone()));
    let read = host.request("resources/read", json!({ "uri": "orders://orders/A1001" })).await;
    assert_eq!((read.get("result"), &read["error"]["message"]), (None, &json!(present)));

    fs::remove_dir(&log.path).unwrap();
    host.about("get_order", "A1001").await;
    assert_eq!(log.table(&["outcome"]), json!([["ok"]]));
    let expected = ["get_order audit_failed", "get_order audit_failed", "resources/read audit_failed", "get_order ok"];
    assert_eq!(Vec::from_iter(observed.try_iter()), expected);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn half_a_line_from_a_full_disk_does_not_spoil_the_next() {
    let log = Audited::new().await;
    let mut host = log.host();
    host.about("get_order", "A1001").await;
    fs::remove_file(&log.path).unwrap();
    std::os::unix::fs::symlink("/dev/full", &log.path).unwrap();
    host.call("get_order", json!({ "order_id": "A1001" })).await.unwrap_err();

    fs::remove_file(&log.path).unwrap();
    fs::write(&log.path, "{\"time\":\"20").unwrap();
    host.about("get_order", "A1002").await;
    let text = log.text();
    let next = text.strip_prefix("{\"time\":\"20\n").unwrap();
    assert_eq!(serde_json::from_str::<Value>(next).unwrap()["order_ids"], json!(["A1002"]));
}

#[tokio::test]
async fn it_follows_rotation_by_rename_and_by_truncation() {
    let log = Audited::new().await;
    let mut host = log.host();
    host.about("get_order", "A1001").await;

    fs::rename(&log.path, log.path.with_extension("1")).unwrap();
    host.about("get_order", "A1002").await;
    assert_eq!(log.table(&["order_ids"]), json!([[["A1002"]]]));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&log.path.metadata().unwrap()) & 0o777, 0o600);

    fs::write(&log.path, "").unwrap();
    host.about("get_order", "A1001").await;
    assert_eq!(log.table(&["order_ids"]), json!([[["A1001"]]]));
}

#[test]
fn a_wrong_audit_section_is_refused() {
    for (section, expected) in [
        ("[audit]\npth = 'audit.jsonl'", "`path`"),
        ("[audit]\npath = ''", "audit.path: expected a file"),
        ("audit = 'audit.jsonl'", "audit: expected a section"),
    ] {
        let files = folder(&[("orders.toml", section)]);
        let error = load(&["--config", text(&files.path().join("orders.toml"))]).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
