//! The `init` and `schema` commands.

use std::fs;
use std::net::TcpListener;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::check::{check, database, run};
use crate::either_transport::folder;
use crate::issues::assert_reads;

/// Saves the output as the shop's configuration.
fn init(shop: &TempDir, args: &[&str]) -> String {
    let (code, config) = run(shop.path(), &[&["init"], args].concat());
    assert_eq!(code, 0, "{config}");
    fs::write(shop.path().join("orders.toml"), &config).unwrap();
    config
}

#[test]
fn a_guess_joins_on_the_order_number_and_leaves_statuses_alone() {
    let shop = database(
        "CREATE TABLE t_order (id INTEGER PRIMARY KEY, orderNo TEXT, state INT, refund_amount INT, total_cents INT);
         CREATE TABLE archived_orders (id, status, total);
         CREATE TABLE refund_order (id, order_id INT, status TEXT, amount NUMERIC);
         CREATE TABLE payments (id, order_id, memo);
         INSERT INTO t_order VALUES (7, 'A1', 2, 0, 48600);
         INSERT INTO refund_order VALUES (1, 7, 'failed', 12.5);",
        "",
    );
    let config = init(&shop, &["sqlite:shop.db"]);
    assert_reads(&config, &["GUESS", "No column looks like status or amount", "total_cents INT"]);
    let (code, report) = check(&shop, &["--currency=USD", "--order=A1"]);
    assert_reads(
        &report,
        &["status 2 → unknown amount 48600 → 486.00 USD", "order_id A1 status failed amount 12.5 → 12.50 USD"],
    );
    assert_eq!(code, 0);
}

#[test]
fn any_names_make_a_configuration_that_loads() {
    let names = ["订单", "a\n[http]\nx = 1", "\u{1b}[2J\u{7f}\u{202e}_orders", "'''\"\"\"\\ # order", "select"];
    for name in names {
        let quoted = format!("\"{}\"", name.replace('"', "\"\""));
        let shop = database(&format!("CREATE TABLE {quoted} (id, status, total, {quoted})"), "");
        let config = init(&shop, &["sqlite:shop.db"]);
        assert!(!config.contains(['\u{1b}', '\u{7f}', '\u{202e}']) && !config.contains("\n[http]"), "{config}");
        let answer = if name.ends_with(" order") { "rows sampled: 0" } else { "no such table: your_orders_table" };
        assert_reads(&check(&shop, &[]).1, &["Source shop", answer]);
    }
}

#[test]
fn the_starters_load() {
    let shop = database("CREATE TABLE your_orders_table (id, status, total, created_at)", "");
    init(&shop, &[]);
    assert_reads(&check(&shop, &[]).1, &["rows sampled: 0", "No faults."]);

    let shop = folder(&[("orders.csv", "order_id,status,amount,currency\nA1,paid,1,USD\n")]);
    init(&shop, &["."]);
    assert_reads(&check(&shop, &[]).1, &["rows: 1", "No faults."]);
}

#[test]
#[cfg(feature = "rest")]
fn an_api_gets_a_starter_without_a_request_or_its_keys() {
    let (shop, api) = (folder(&[]), TcpListener::bind("127.0.0.1:0").unwrap());
    let config = init(&shop, &[&format!("https://me:hunter2@{}/v1?key=hunter2", api.local_addr().unwrap())]);
    assert!(!config.contains("hunter2"), "{config}");
    assert_reads(&check(&shop, &[]).1, &["[[orders]] not tried", "check --order ID"]);
    api.set_nonblocking(true).unwrap();
    assert!(api.accept().is_err());
}

#[test]
fn no_error_repeats_a_password() {
    let (shop, silent) = (folder(&[]), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = silent.local_addr().unwrap();
    for start in ["postgres://me:hunter2", "mysql://me:hunter2/x", "oracle://me:hunter2"] {
        let (code, said) = run(shop.path(), &["init", &format!("{start}@{address}/shop")]);
        assert!(code == 1 && said.contains("error: ") && !said.contains("hunter2"), "{said}");
    }
}

#[test]
fn the_schema_fits_toml() {
    let (_, text) = run(folder(&[]).path(), &["schema"]);
    let schema: Value = serde_json::from_str(&text).unwrap();
    assert!(!text.contains("null"), "{text}");
    assert_eq!(schema["additionalProperties"], false);
    assert_eq!(schema["properties"]["http"]["type"], "object");
    assert_eq!(schema["properties"]["as_of"].get("type"), None);
    assert_eq!(schema["definitions"]["FeedConfig"]["required"], json!(["source"]));
}
