//! Static tokens, scopes and limits.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{Reply, Server, binary_without_an_address};
use crate::either_transport::{Era, folder};

const ORDERS: &str = "order_id,status,amount,shop\nA1,paid,5,cn\nB1,paid,5,us\n";

/// A token as the command makes it: the header's value, and the configuration's entry.
fn token(name: &str) -> (String, String) {
    let output = binary_without_an_address().args(["token", name]).output().unwrap();
    let (entry, said) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    let secret = said.split_whitespace().last().unwrap();
    assert!(!entry.contains(secret));
    (format!("Bearer {secret}"), entry)
}

fn start(http: &str) -> (Server, TempDir) {
    let config =
        format!("currency = 'CNY'\nsources.files.path = 'orders.csv'\naudit.path = 'audit.jsonl'\n[http]\n{http}");
    let files = folder(&[("orders.toml", &config), ("orders.csv", ORDERS)]);
    (Server::start(&["--config", files.path().join("orders.toml").to_str().unwrap()]), files)
}

fn call(server: &Server, headers: &[(&str, &str)], tool: &str, arguments: Value) -> Reply {
    let body = Era::Initialize.request(1, "tools/call", json!({ "name": tool, "arguments": arguments }));
    server.send("POST /mcp", headers, body.to_string())
}

fn order(server: &Server, authorization: &str, id: &str) -> Reply {
    call(server, &[("Authorization", authorization)], "get_order", json!({ "order_id": id }))
}

#[test]
fn only_a_configured_token_gets_in_and_sees_its_own_shops() {
    let (ana, entry) = token("ana \"cn\"");
    let (server, _files) = start(&format!("{entry}shops = ['cn']"));
    assert!(order(&server, &ana, "A1").body.contains("5.00"));
    assert!(order(&server, &ana.replace("Bearer", "bearer"), "B1").body.contains("was not found"));

    let digest = format!("Bearer {}", entry.split('"').find(|part| part.len() == 64).unwrap());
    for (wrong, is_token) in [("", false), ("Basic YTpi", false), (&token("bo").0, true), (&digest, true)] {
        let reply = order(&server, wrong, "A1");
        let challenge = &reply.headers["www-authenticate"];
        assert_eq!((reply.status, challenge.contains("invalid_token")), (401, is_token), "{reply:?}");
        assert!(challenge.starts_with("Bearer "));
    }
}

#[test]
fn a_missing_scope_is_judged_by_the_body_and_not_the_header() {
    let (ana, entry) = token("ana");
    let (server, _files) = start(&entry);
    let reply = call(&server, &[("Authorization", &ana), ("Mcp-Name", "get_order")], "list_issues", json!({}));
    assert_eq!(reply.status, 403);
    let expected = r#"Bearer error="insufficient_scope", scope="orders:read orders:backlog""#;
    assert!(reply.headers["www-authenticate"].starts_with(expected), "{reply:?}");
}

#[test]
fn one_identity_over_its_rate_leaves_the_others_alone() {
    let [(ana, first), (bo, second)] = [token("ana"), token("bo")];
    let (server, _files) = start(&format!("calls_per_minute = 1\n{first}{second}"));
    assert_eq!(order(&server, &ana, "A1").status, 200);
    let refused = order(&server, &ana, "A1");
    assert_eq!(refused.status, 429);
    assert!((1..=61).contains(&refused.headers["retry-after"].parse::<u32>().unwrap()));
    assert_eq!(order(&server, &bo, "A1").status, 200);
}

#[test]
fn a_call_past_the_cap_is_told_to_retry() {
    // A source that accepts and never answers keeps the first call in flight.
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let source = format!("[sources.api]\nurl = 'http://{}'\ntimeout = '25s'", silent.local_addr().unwrap());
    let feed = "[[tickets]]\nsource = 'api'\nget = { order_id = '/{value}' }";
    let (server, _files) = start(&format!("max_in_flight = 1\n{source}\n{feed}"));
    std::thread::scope(|threads| {
        threads.spawn(|| call(&server, &[], "diagnose_order", json!({ "order_id": "A1" })));
        let held = silent.accept().unwrap();
        let refused = order(&server, "", "A1");
        assert_eq!((refused.status, refused.headers["retry-after"].as_str()), (503, "1"));
        drop((held, silent));
    });
    assert_eq!(order(&server, "", "A1").status, 200);
}

#[test]
fn host_and_origin_are_checked_with_and_without_a_token() {
    let (ana, entry) = token("ana");
    let (server, _files) = start(&format!(
        "public_url = 'https://shop.example/a/mcp'\nallowed_origins = ['https://app.example']\n{entry}"
    ));
    let reply = |header, authorization| {
        call(&server, &[header, ("Authorization", authorization)], "get_order", json!({ "order_id": "A1" }))
    };
    for (header, with_token, without) in [
        (("Host", "shop.example"), 200, 401),
        (("Host", "other.example"), 403, 403),
        (("Origin", "https://app.example"), 200, 401),
        (("Origin", "https://app.example:8443"), 403, 403),
        (("Origin", "null"), 403, 403),
    ] {
        assert_eq!((reply(header, &ana).status, reply(header, "").status), (with_token, without), "{header:?}");
    }
    let preflight = server.send("OPTIONS /a/mcp", &[("Origin", "https://app.example")], "");
    assert_eq!(preflight.headers["access-control-allow-origin"], "https://app.example");
}
