//! Every type of column that shops have comes out as the value that was put in.

use serde_json::{Value, json};

use super::backends::{Api, Database, MariaDb, Postgres, Sqlite};
use super::host::{Host, SETTINGS, assert_unavailable, config};

/// A field of `orders`, its column's type, what is stored there, and what `get_order` must give.
type Case = (&'static str, &'static str, &'static str, &'static str);

const LONG_ID: &str = "2033735037361704962";
const UUID: &str = "0b9d6c1e-52f7-4a38-9c41-7e5a2d80f3b6";
const MORNING: &str = "2026-09-15T09:30:00+08:00";

const EVERYWHERE: &[Case] = &[
    ("order_id", "BIGINT", LONG_ID, LONG_ID),
    ("order_id", "INTEGER", "-7", "-7"),
    ("order_id", "SMALLINT", "7", "7"),
    ("order_id", "NUMERIC(20,0)", LONG_ID, LONG_ID),
    ("order_id", "CHAR(12)", "007", "007"),
    ("order_id", "TEXT", "无线降噪耳机🎧", "无线降噪耳机🎧"),
    ("order_id", "UUID", UUID, UUID),
    ("amount", "DECIMAL(12,2)", "486.10", "486.10"),
    ("amount", "NUMERIC(30,8)", "486.10000000", "486.10"),
    ("amount", "NUMERIC(65,30)", "486.1", "486.10"),
    ("amount", "DOUBLE PRECISION", "118.86000000000001", "118.86"),
    ("amount", "FLOAT4", "1.005", "1.01"),
    ("amount", "INTEGER", "486", "486.00"),
    ("created_at", "DATE", "2026-09-15", "2026-09-15"),
    ("created_at", "VARCHAR(30)", "2026-09-15T01:30:00Z", MORNING),
];

/// `yes` is how the database spells true, which the feed's `status` table maps.
fn assert_cases(database: &impl Database, own: &[Case], yes: &str) {
    let mut wrong = Vec::new();
    for (number, (field, column_type, stored, expected)) in EVERYWHERE.iter().chain(own).enumerate() {
        database
            .execute(&format!("CREATE TABLE t{number} (c {column_type}); INSERT INTO t{number} VALUES ('{stored}')"));
        let fixed = [("order_id", "'1'"), ("status", "'shipped'"), ("amount", "1"), ("created_at", "NULL")];
        let columns = fixed.map(|(name, value)| format!("{} AS {name}", if name == *field { "c" } else { value }));
        let select = format!("SELECT {} FROM t{number}", columns.join(", "));
        let config = config(&database.source(), &[("orders", &select)]) + &format!("status = {{ {yes} = 'paid' }}");
        for machine_zone in ["UTC", "America/Los_Angeles"] {
            let mut host = Host::with_env(&config, &[("TZ", machine_zone)]);
            let found = host.order(if *field == "order_id" { expected } else { "1" }).map(|order| order[field].clone());
            if found != Ok(json!(expected)) {
                wrong.push(format!("{stored} as {column_type}: {found:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn assert_nulls_are_none_and_unknown(database: &impl Database) {
    database.execute(
        "CREATE TABLE sparse (order_id INTEGER, status INTEGER, amount INTEGER, customer_id BIGINT, paid_at DATE);
         INSERT INTO sparse (order_id, status, amount) VALUES (1, 9, 5), (2, NULL, 5), (3, 9, NULL)",
    );
    let mut host = Host::start(&config(&database.source(), &[("orders", "SELECT * FROM sparse")]));
    let order = host.order("1").unwrap();
    assert_eq!((&order["status"], &order["raw_status"]), (&json!("unknown"), &json!("9")));
    assert_eq!((order.get("customer_id"), order.get("paid_at")), (None, Some(&Value::Null)));
    assert_eq!(host.order("2").unwrap()["status"], "unknown");
    let error = host.order("3").unwrap_err();
    assert!(error.contains("amount") && !error.contains("not found"), "{error}");
}

fn assert_undecodable_is_named(database: &impl Database, expression: &str, type_name: &str) {
    let select = format!("SELECT '1' AS order_id, 'paid' AS status, 1 AS amount, {expression} AS paid_at");
    let mut host = Host::start(&config(&database.source(), &[("orders", &select)]));
    let error = host.order("1").unwrap_err();
    assert!(error.contains("paid_at") && error.to_uppercase().contains(type_name), "{error}");
}

#[test]
fn sqlite_columns() {
    let database = Sqlite::create();
    let own = [("created_at", "DATETIME", "2026-09-15 09:30:00", MORNING), ("status", "BOOLEAN", "1", "paid")];
    assert_cases(&database, &own, "1");
    assert_nulls_are_none_and_unknown(&database);
    assert_undecodable_is_named(&database, "x'ff00'", "BLOB");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgres_columns() {
    let database = Postgres::start();
    database.execute("CREATE TYPE state AS ENUM ('paid'); CREATE DOMAIN number AS BIGINT; CREATE EXTENSION citext");
    let own = [
        ("order_id", "number", LONG_ID, LONG_ID),
        ("order_id", "citext", "A-1", "A-1"),
        ("status", "state", "paid", "paid"),
        ("status", "BOOLEAN", "yes", "paid"),
        ("created_at", "TIMESTAMP", "2026-09-15 09:30:00", MORNING),
        ("created_at", "TIMESTAMPTZ", "2026-09-15 03:30:00+02", MORNING),
    ];
    assert_cases(&database, &own, "true");
    assert_nulls_are_none_and_unknown(&database);
    assert_undecodable_is_named(&database, "point(1, 2)", "POINT");
}

#[test]
#[ignore = "needs MariaDB"]
fn mariadb_columns() {
    let database = MariaDb::start();
    let own = [
        ("order_id", "BIGINT UNSIGNED", "18446744073709551615", "18446744073709551615"),
        ("order_id", "INT UNSIGNED", "4294967295", "4294967295"),
        ("order_id", "MEDIUMINT", "-70000", "-70000"),
        ("order_id", "TINYINT(1)", "4", "4"),
        ("order_id", "VARCHAR(20) COLLATE utf8mb4_bin", "A-1", "A-1"),
        ("order_id", "VARCHAR(20) CHARACTER SET gbk", "订单1", "订单1"),
        ("status", "ENUM('cancelled', 'paid')", "paid", "paid"),
        ("status", "BOOLEAN", "1", "paid"),
        ("created_at", "DATETIME", "2026-09-15 09:30:00", MORNING),
        ("created_at", "DATETIME(6)", "2026-09-15 09:30:00.000000", MORNING),
        // Written in the server's zone, which is -07:00.
        ("created_at", "TIMESTAMP", "2026-09-14 18:30:00", MORNING),
    ];
    assert_cases(&database, &own, "1");
    assert_nulls_are_none_and_unknown(&database);
    assert_undecodable_is_named(&database, "POINT(1, 2)", "GEOMETRY");

    database.execute("CREATE TABLE zero (a DATETIME, b TIMESTAMP); INSERT INTO zero VALUES (0, 0)");
    let select = "SELECT '1' AS order_id, 'paid' AS status, 1 AS amount, a AS created_at, b AS paid_at FROM zero";
    let order = Host::start(&config(&database.source(), &[("orders", select)])).order("1").unwrap();
    assert_eq!((&order["created_at"], &order["paid_at"]), (&Value::Null, &Value::Null));
}

#[test]
fn json_numbers_keep_every_digit_and_rubbish_is_no_order() {
    let api = Api::start(|target| match target.strip_prefix("/orders/") {
        Some(LONG_ID) => (200, format!(r#"{{"order_id": {LONG_ID}, "status": "paid", "amount": 118.86000000000001}}"#)),
        _ => (200, "<html>Please sign in</html>".into()),
    });
    let feed = "[[orders]]\nsource = 'shop'\nget.order_id = '/orders/{value}'";
    let mut host = Host::start(&format!("{SETTINGS}[sources.shop]\n{}{feed}", api.source()));
    let order = host.order(LONG_ID).unwrap();
    assert_eq!((&order["order_id"], &order["amount"]), (&json!(LONG_ID), &json!("118.86")));
    assert_unavailable(host.order("1"));
}
