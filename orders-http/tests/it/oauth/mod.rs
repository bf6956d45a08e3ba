//! The server as an OAuth resource server, behind a proxy.

mod claims;
mod discovery;
mod keys;
mod provider;
mod signer;
mod tokens;

use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use self::provider::Provider;
use crate::client::{Reply, Server};

const PUBLIC_URL: &str = "https://shop.example/a/mcp";
const ORDERS: &str = "order_id,customer_id,shop,status,amount,created_at
A1,7,cn,paid,10.00,2026-09-01 10:00:00
A2,8,cn,paid,10.00,2026-09-01 10:00:00
B1,7,cn outlet,paid,10.00,2026-09-01 10:00:00
C1,C-9,42,paid,10.00,2026-09-01 10:00:00
D1,,,paid,10.00,2026-09-01 10:00:00
";
const EVERY_ORDER: [&str; 5] = ["A1", "A2", "B1", "C1", "D1"];

/// A shop whose `[http.oauth]` holds `settings`.
fn shop(settings: &str) -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let config = format!(
        r#"currency = "CNY"
timezone = "Asia/Shanghai"
sources.files.path = "orders.csv"
orders = [{{ source = "files", select = "SELECT * FROM orders" }}]
audit.path = "audit.jsonl"
[http]
public_url = "{PUBLIC_URL}"
calls_per_minute = 0
[http.oauth]
{settings}"#
    );
    let path = folder.path().join("orders.toml");
    fs::write(&path, config).unwrap();
    fs::write(folder.path().join("orders.csv"), ORDERS).unwrap();
    (folder, path.to_str().unwrap().to_owned())
}

struct Resource {
    server: Server,
    folder: TempDir,
}

impl Resource {
    fn start(provider: &Provider, settings: &str) -> Self {
        let (folder, config) = shop(&format!("issuer = '{}'\n{settings}", provider.issuer));
        Self { server: Server::start(&["--config", &config]), folder }
    }

    fn request(&self, token: &str, method: &str, params: Value) -> Reply {
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let headers = [("Host", "shop.example"), ("Authorization", &format!("Bearer {token}"))];
        self.server.send("POST /a/mcp", &headers, body.to_string())
    }

    fn get_order(&self, token: &str, id: &str) -> Reply {
        self.request(token, "tools/call", json!({ "name": "get_order", "arguments": { "order_id": id } }))
    }

    /// The status of a call for an order, which must come with a 200 and with nothing else.
    #[track_caller]
    fn status(&self, token: &str) -> u16 {
        let reply = self.get_order(token, "A1");
        assert_eq!(reply.status == 200, reply.body.contains("10.00"), "{reply:?}");
        reply.status
    }

    #[track_caller]
    fn visible_orders(&self, token: &str) -> Vec<&'static str> {
        let is_visible = |id: &&str| result(&self.get_order(token, id))["structuredContent"]["order_id"] == *id;
        EVERY_ORDER.into_iter().filter(is_visible).collect()
    }

    #[track_caller]
    fn lists_tool(&self, token: &str, name: &str) -> bool {
        let listed = result(&self.request(token, "tools/list", json!({})));
        listed["tools"].as_array().unwrap().iter().any(|tool| tool["name"] == name)
    }
}

#[track_caller]
fn result(reply: &Reply) -> Value {
    assert_eq!(reply.status, 200, "{reply:?}");
    serde_json::from_str::<Value>(&reply.body).unwrap()["result"].take()
}

/// An object with `changes` made. A null removes a member.
fn with(mut object: Value, changes: Value) -> Value {
    let members = object.as_object_mut().unwrap();
    members.extend(changes.as_object().unwrap().clone());
    members.retain(|_, value| !value.is_null());
    object
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs()
}

/// The deadline turns a hang into a failure, and measures nothing.
#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never came to hold");
        thread::sleep(Duration::from_millis(200));
    }
}
