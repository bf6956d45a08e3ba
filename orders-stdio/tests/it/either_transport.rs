//! What a host sees on any transport, in either era of the protocol.
//!
//! `orders-http` compiles this file too, against a `client` module of its own.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{Client, binary};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Era {
    /// A handshake, then bare requests.
    Initialize,
    /// Every request says who sends it.
    Discover,
}

impl Era {
    pub(crate) const BOTH: [Self; 2] = [Self::Initialize, Self::Discover];

    pub(crate) fn version(self) -> &'static str {
        match self {
            Self::Initialize => "2025-11-25",
            Self::Discover => "2026-07-28",
        }
    }

    pub(crate) fn opening(self) -> (&'static str, Value) {
        let hello = json!({ "protocolVersion": self.version(), "capabilities": {}, "clientInfo": client_info() });
        match self {
            Self::Initialize => ("initialize", hello),
            Self::Discover => ("server/discover", json!({})),
        }
    }

    pub(crate) fn request(self, id: u64, method: &str, mut params: Value) -> Value {
        if self == Self::Discover {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": self.version(),
                "io.modelcontextprotocol/clientInfo": client_info(),
                "io.modelcontextprotocol/clientCapabilities": {},
            });
        }
        json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })
    }
}

fn client_info() -> Value {
    json!({ "name": "test", "version": "0" })
}

impl Client {
    /// A tool's result, or the text of its error.
    pub(crate) fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let response = self.request("tools/call", json!({ "name": tool, "arguments": arguments }));
        let result = &response["result"];
        let text = result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text: {response}"));
        if result["isError"] == true {
            assert!(text.len() < 500, "a long error: {text}");
            return Err(text.to_owned());
        }
        assert_eq!(serde_json::from_str::<Value>(text).unwrap(), result["structuredContent"]);
        Ok(result["structuredContent"].clone())
    }

    fn about(&mut self, tool: &str, order_id: &str) -> Result<Value, String> {
        self.call(tool, json!({ "order_id": order_id }))
    }
}

pub(crate) fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        fs::write(folder.path().join(name), content).unwrap();
    }
    folder
}

/// Asserts that `actual` has all that `expected` has. Lists must match in length and order.
#[track_caller]
fn assert_has(actual: &Value, expected: &Value) {
    fn has(actual: &Value, expected: &Value) -> bool {
        match (actual, expected) {
            (Value::Object(all), Value::Object(some)) => {
                some.iter().all(|(k, e)| all.get(k).is_some_and(|a| has(a, e)))
            }
            (Value::Array(all), Value::Array(same)) => {
                all.len() == same.len() && all.iter().zip(same).all(|(a, e)| has(a, e))
            }
            _ => actual == expected,
        }
    }
    assert!(has(actual, expected), "expected {expected:#}\nwithin {actual:#}");
}

#[track_caller]
pub(crate) fn assert_says(text: &str, words: &[&str]) {
    assert!(words.iter().all(|word| text.contains(word)), "expected {words:?} in: {text}");
}

#[test]
fn the_demo_has_its_fixed_orders_and_payments() {
    let refused_order = json!({
        "customer_id": "C-10233", "status": "refunding", "amount": "486.00", "currency": "CNY", "amount_cny": 486.0,
        "created_at": "2026-09-08T10:12:00+08:00", "paid_at": "2026-09-08T10:13:20+08:00",
        "items": [{ "sku": "SKU-7781", "name": "无线降噪耳机", "qty": 1, "price": "486.00" }],
        "aftersale": { "code": "REFUND_REJECTED", "since": "2026-09-15" },
    });
    let refused_payment = json!({
        "payment_id": "PAY-88321", "method": "credit_card", "paid_amount": "486.00",
        "refund_status": "failed", "refund_amount": "486.00", "refund_fail_reason": "CARD_EXPIRED",
        "last_refund_try_at": "2026-09-15T09:30:00+08:00",
    });
    let unpaid_order = json!({
        "customer_id": "C-20641", "status": "pending_payment", "amount": "129.90",
        "created_at": "2026-09-16T17:50:00+08:00", "paid_at": null,
        "items": [{ "sku": "SKU-3320", "name": "键盘手托", "qty": 2, "price": "64.95" }],
        "aftersale": { "code": "PAYMENT_PENDING", "since": "2026-09-16" },
    });
    let unpaid_payment = json!({
        "payment_id": "PAY-88410", "method": "wallet", "paid_amount": "0.00", "refund_status": "none",
        "payments": [{ "status": "pending" }],
    });
    for era in Era::BOTH {
        let mut client = Client::connect(era, &[]);
        assert_has(&client.about("get_order", "ORD2026090142").unwrap(), &refused_order);
        assert_has(&client.about("get_payment", "ORD2026090142").unwrap(), &refused_payment);
        assert_has(&client.about("get_order", "ORD2026090277").unwrap(), &unpaid_order);
        assert_has(&client.about("get_payment", "ORD2026090277").unwrap(), &unpaid_payment);
    }
}

#[test]
fn one_demo_customer_has_two_tickets_and_the_other_none() {
    let tickets = json!([
        { "ticket_id": "TK-5521", "order_id": "ORD2026090142", "type": "refund", "status": "open",
          "created_at": "2026-09-14T11:02:00+08:00" },
        { "ticket_id": "TK-5102", "order_id": "ORD2026070033", "type": "late_delivery", "status": "closed",
          "created_at": "2026-07-03T14:20:00+08:00" },
    ]);
    for era in Era::BOTH {
        let mut client = Client::connect(era, &[]);
        let mut search = |customer| client.call("search_tickets", json!({ "customer_id": customer })).unwrap();
        assert_has(&search("C-10233")["tickets"], &tickets);
        assert_eq!(search("C-20641")["tickets"], json!([]));
    }
}

#[track_caller]
fn assert_leads_with_the_expired_card(diagnosis: &Value) {
    let finding = &diagnosis["findings"][0];
    assert_eq!(diagnosis["verdict"], "problem");
    assert_has(finding, &json!({ "code": "REFUND_REJECTED", "reason": "CARD_EXPIRED", "severity": "critical" }));
    assert!(finding["evidence"].as_array().unwrap().iter().any(|cited| cited["record"] == "refund"), "{finding}");
    assert_says(finding["action"].as_str().unwrap(), &["another"]);
    assert_says(&diagnosis["open_tickets"].to_string(), &["TK-5521"]);
}

#[test]
fn a_refused_refund_is_diagnosed_from_the_records_and_not_from_the_aftersale_code() {
    let blanked = folder(&[
        (
            "orders.csv",
            "order_id,customer_id,status,amount,created_at,paid_at,aftersale_code\n\
             ORD2026090142,C-10233,refunding,486.00,2026-09-08 10:12:00,2026-09-08 10:13:20,\n",
        ),
        (
            "payments.csv",
            "order_id,payment_id,method,status,amount\nORD2026090142,PAY-88321,credit_card,succeeded,486\n",
        ),
        (
            "refunds.csv",
            "order_id,refund_id,status,amount,fail_reason,updated_at\n\
             ORD2026090142,RF-1,failed,486.00,CARD_EXPIRED,2026-09-15 09:30:00\n",
        ),
        ("tickets.csv", "ticket_id,order_id,customer_id,type,status\nTK-5521,ORD2026090142,C-10233,refund,open\n"),
    ]);
    let flags = ["--data", blanked.path().to_str().unwrap(), "--currency", "CNY", "--as-of", "2026-09-17T10:00:00Z"];
    for era in Era::BOTH {
        let mut demo = Client::connect(era, &[]);
        assert_leads_with_the_expired_card(&demo.about("diagnose_order", "ORD2026090142").unwrap());

        let mut client = Client::connect(era, &flags);
        assert_eq!(client.about("get_order", "ORD2026090142").unwrap().get("aftersale"), None);
        assert_leads_with_the_expired_card(&client.about("diagnose_order", "ORD2026090142").unwrap());
    }
}

#[test]
fn a_wrong_call_gets_advice_and_the_server_carries_on() {
    for era in Era::BOTH {
        let mut client = Client::connect(era, &[]);
        assert_says(&client.about("get_order", "ord123").unwrap_err(), &["order_id", r"^ORD\d{10}$"]);
        assert_says(&client.about("get_order", "ORD9999999999").unwrap_err(), &["ORD9999999999", "not found"]);
        assert_says(&client.call("get_order", json!({})).unwrap_err(), &["order_id"]);
        assert_says(&client.call("get_order", json!({ "order": "x".repeat(9000) })).unwrap_err(), &["order_id"]);
        assert_eq!(client.about("get_order", "ord 2026090142").unwrap()["order_id"], "ORD2026090142");

        let stderr = client.finish();
        assert_eq!(stderr.lines().filter(|line| !line.contains("\"order_ids\"")).count(), 1, "{stderr}");
        assert_says(&stderr, &["demo"]);
    }
}

#[test]
fn a_malformed_id_reaches_no_lookup() {
    let shop = folder(&[
        ("orders.csv", "order_id,status,amount\nord123,paid,1\nORD123,paid,1\n"),
        (
            "orders.toml",
            "currency = 'CNY'\nids.order = '^ORD\\d{10}$'\nsources.files.path = 'orders.csv'\n\
             [[orders]]\nsource = 'files'\nselect = 'SELECT * FROM orders'\n",
        ),
    ]);
    for era in Era::BOTH {
        let mut client = Client::connect(era, &["--config", shop.path().join("orders.toml").to_str().unwrap()]);
        // The source works, and a lookup would have found the order.
        assert_says(&client.about("get_order", "ORD9999999999").unwrap_err(), &["not found"]);
        assert_says(&client.about("get_order", "ord123").unwrap_err(), &[r"^ORD\d{10}$"]);
    }
}

#[test]
fn a_wrong_configuration_stops_the_start_with_the_key_and_the_fix() {
    let shop = folder(&[("orders.toml", "curency = 'CNY'\n")]);
    let output = binary(&["--config", shop.path().join("orders.toml").to_str().unwrap()]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(output.stdout, b"");
    assert_says(&String::from_utf8_lossy(&output.stderr), &["curency", "currency"]);
}

#[test]
fn a_file_that_cannot_be_loaded_shows_in_the_answer_and_on_stderr() {
    let shop = folder(&[
        ("orders.csv", "order_id,status,amount\nA1,cancelled,10\n"),
        ("payments.csv", "order_id,status,amount\nA1,succeeded,10\n"),
        ("refunds.csv", "order_id,status\nA1,succeeded\n"),
    ]);
    for era in Era::BOTH {
        let mut client = Client::connect(era, &["--data", shop.path().to_str().unwrap(), "--currency", "CNY"]);
        let diagnosis = client.about("diagnose_order", "A1").unwrap();
        assert_has(&diagnosis, &json!({ "verdict": "incomplete", "findings": [] }));
        assert_says(&diagnosis["not_checked"].to_string(), &["PAID_BUT_CANCELLED", "refunds", "amount"]);

        let stderr = client.finish();
        assert_says(&stderr, &["refunds", "amount"]);
        assert!(!stderr.contains("demo"), "{stderr}");
    }
}
