//! The tables and demo rows of macrozheng/mall, a shop system in wide use, read as they are.

use std::path::PathBuf;
use std::{env, fs};

use serde_json::json;

use super::backends::{Database, MariaDb, PASSWORD, Server};
use super::host::{Host, texts};

#[test]
#[ignore = "needs MariaDB, and the folder that ORDERS_SAMPLE_DATA names"]
fn mall_has_sixteen_orders_overdue_for_shipping() {
    let folder = PathBuf::from(env::var_os("ORDERS_SAMPLE_DATA").expect("ORDERS_SAMPLE_DATA")).join("mall");
    let read = |name| fs::read_to_string(folder.join(name)).unwrap();
    let server = MariaDb::start();
    server.execute(&read("mall_orders.sql"));
    let url = server.url().replace('@', &format!(":{PASSWORD}@"));
    let mut host = Host::with_env(&read("orders.toml"), &[("MALL_URL", &url)]);

    let all = host.call("list_issues", json!({ "code": "SHIP_OVERDUE", "since": "2000-01-01" })).unwrap();
    assert_eq!((&all["scanned"], &all["complete"]), (&json!(48), &json!(true)), "{all}");
    let overdue = texts(&all["issues"], "order_id");
    assert_eq!(overdue.len(), 16);
    assert!(overdue.iter().any(|id| id == "202301100100000003"), "{overdue:?}");

    // However old, they are still `paid`, so the default scope has them too.
    let open = host.call("list_issues", json!({ "code": "SHIP_OVERDUE" })).unwrap();
    assert_eq!(open["issues"], all["issues"]);
    for id in &overdue {
        let findings = texts(&host.about("diagnose_order", id).unwrap()["findings"], "code");
        assert!(findings.iter().any(|code| code == "SHIP_OVERDUE"), "{id}: {findings:?}");
    }
    host.finish();
}
