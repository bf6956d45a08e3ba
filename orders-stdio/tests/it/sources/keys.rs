//! Whatever a caller gives as an id is a value, and matches only itself.

use std::sync::mpsc;

use percent_encoding::percent_decode_str;
use serde_json::json;

use super::backends::{Api, Database, MariaDb, Postgres, Sqlite};
use super::host::{Host, SETTINGS, assert_not_found, config, texts};

const HOSTILE: [&str; 13] = [
    "1' OR '1'='1",
    "12; DELETE FROM orders; --",
    "12) OR (1=1",
    r"\' OR 1=1 #",
    r#"12","13"#,
    "{12,13}",
    "../admin",
    "12?all=1&x=/",
    "%",
    "$1",
    "12abc",
    "🎧",
    "99999999999999999999999999999999999999999",
];

fn assert_keys_are_values(database: &impl Database, text_type: &str) {
    database.execute(&format!(
        "CREATE TABLE orders (id BIGINT, name {text_type}, customer INTEGER, payment {text_type});
         INSERT INTO orders VALUES (12, 'A-12', 7, '13'), (13, '1'' OR ''1''=''1', 8, 'P-13'), (0, 'A-0', 0, 'P-0')"
    ));
    let host = |key: &str| {
        let orders =
            format!("SELECT {key} AS order_id, customer AS customer_id, 'paid' AS status, 1 AS amount FROM orders");
        let payments =
            format!("SELECT {key} AS order_id, payment AS payment_id, 'succeeded' AS status, 1 AS amount FROM orders");
        let tickets = "SELECT id AS ticket_id, customer AS customer_id, 'open' AS status FROM orders WHERE id = 13";
        Host::start(&config(&database.source(), &[("orders", &orders), ("payments", &payments), ("tickets", tickets)]))
    };

    let mut by_number = host("id");
    for id in HOSTILE.into_iter().chain(["012", "12.0", "1.2e1", "+12"]) {
        assert_not_found(by_number.order(id));
        assert_not_found(by_number.call("search_tickets", json!({ "customer_id": id })));
        assert_eq!(by_number.find(id), [""; 0], "{id}");
    }
    assert_eq!(by_number.order("12").unwrap()["customer_id"], "7");
    assert_eq!(by_number.call("search_tickets", json!({ "customer_id": 7 })).unwrap()["tickets"], json!([]));
    let mut matched_by =
        texts(&by_number.call("find_orders", json!({ "query": "13" })).unwrap()["orders"], "matched_by");
    matched_by.sort();
    assert_eq!(matched_by, ["order_id", "payment_id"]);

    let mut by_name = host("name");
    assert_eq!(by_name.order(HOSTILE[0]).unwrap()["customer_id"], "8");
    for id in HOSTILE[1..].iter().chain(&["A-1_", "0"]) {
        assert_not_found(by_name.order(id));
    }
}

#[test]
fn sqlite_takes_keys_as_values() {
    assert_keys_are_values(&Sqlite::create(), "TEXT");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgres_takes_keys_as_values() {
    assert_keys_are_values(&Postgres::start(), "VARCHAR(40)");
}

/// Older shops have three-byte columns, which MariaDB refuses to compare with an emoji.
#[test]
#[ignore = "needs MariaDB"]
fn mariadb_takes_keys_as_values() {
    assert_keys_are_values(&MariaDb::start(), "VARCHAR(40) CHARACTER SET utf8mb3");
}

#[test]
fn a_key_is_one_segment_of_a_url() {
    let (sender, targets) = mpsc::channel();
    let api = Api::start(move |target| {
        sender.send(target.to_owned()).unwrap();
        (200, json!({ "order_id": "someone else's", "status": "paid", "amount": 1 }).to_string())
    });
    let feed = "[[orders]]\nsource = 'shop'\nget.order_id = '/orders/{value}'";
    let mut host = Host::start(&format!("{SETTINGS}[sources.shop]\n{}{feed}", api.source()));
    for id in [".", ".."] {
        host.order(id).unwrap_err();
        assert_eq!(targets.try_recv().ok(), None);
    }
    for id in HOSTILE {
        assert_not_found(host.order(id));
        let target = targets.try_iter().next().unwrap();
        let segment = target.strip_prefix("/orders/").unwrap();
        assert!(!segment.contains(['/', '\\', '?', '#', '&']), "{target}");
        assert_eq!(percent_decode_str(segment).decode_utf8().unwrap(), id);
        targets.try_iter().for_each(drop);
    }
}
