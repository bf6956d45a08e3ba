//! A database that is slow, down or unwilling never gives a wrong answer, and never holds up the process.

use std::net::TcpListener;

use serde_json::json;

use super::backends::{MariaDb, PASSWORD, PASSWORD_ENV, Postgres, Server, wait_until};
use super::host::{Host, assert_unavailable, config};

const TABLE: &str = "CREATE TABLE orders (order_id INTEGER PRIMARY KEY, status TEXT, amount INTEGER, phone TEXT);
                     INSERT INTO orders VALUES (1, 'paid', 0, '13800138000'), (2, 'paid', 300, NULL);";
const ORDERS: [(&str, &str); 1] = [("orders", "SELECT * FROM orders")];

/// How a database says what the tests need.
struct Dialect {
    /// A view `slow` of the orders, which sleeps for as many seconds as an order's amount.
    slow_view: &'static str,
    /// Counts the binary's queries that are asleep.
    sleepers: &'static str,
    /// Its words for a wrong password.
    denied: &'static str,
}

fn assert_survives(mut server: impl Server, dialect: &Dialect) {
    server.execute(&format!("{TABLE} {}", dialect.slow_view));
    a_slow_query_is_ended_on_the_server(&server, dialect);
    a_refusal_is_logged_and_not_shown(&server, dialect);
    a_failed_search_logs_no_phone_number(&server);
    stdin_may_close_in_mid_query(&server, dialect);
    a_restart_goes_unnoticed(&mut server);
}

fn a_slow_query_is_ended_on_the_server(server: &impl Server, dialect: &Dialect) {
    let source = server.source() + "timeout = '1s'\n";
    let mut host = Host::start(&config(&source, &[("orders", "SELECT * FROM slow")]));
    assert_unavailable(host.order("2"));
    assert!(wait_until(10, || server.query(dialect.sleepers) == "0"), "the query outlives its timeout");
    assert_eq!(host.order("1").unwrap()["amount"], "0.00");

    let refunds = ("refunds", "SELECT order_id, 'failed' AS status, amount FROM slow");
    let diagnosis = Host::start(&config(&source, &[ORDERS[0], refunds])).about("diagnose_order", "2").unwrap();
    assert!(diagnosis["not_checked"].to_string().contains("REFUND_REJECTED"), "{diagnosis}");
    assert!(wait_until(10, || server.query(dialect.sleepers) == "0"), "the query outlives the process");
}

/// The wrong password contains the right one, which [`Host`] looks for in every answer and log.
fn a_refusal_is_logged_and_not_shown(server: &impl Server, dialect: &Dialect) {
    let wrong = format!("{PASSWORD}-old");
    let in_url = format!("url = '{}'\n", server.url().replace('@', &format!(":{wrong}@")));
    for source in [server.source(), in_url] {
        let mut host = Host::with_env(&config(&source, &ORDERS), &[(PASSWORD_ENV, &wrong)]);
        let error = assert_unavailable(host.order("1"));
        assert!(!error.contains(dialect.denied) && !error.contains("127.0.0.1"), "{error}");
        let log = host.finish();
        assert!(log.contains(dialect.denied), "{log}");
    }
}

/// Both databases quote the value that they choke on.
fn a_failed_search_logs_no_phone_number(server: &impl Server) {
    let overflow = if server.url().starts_with("mysql") { "exp(phone)" } else { "phone::integer" };
    let select = format!("SELECT order_id, status, {overflow} AS amount, phone FROM orders");
    let mut host = Host::start(&config(&server.source(), &[("orders", &select)]));
    let error = assert_unavailable(host.call("find_orders", json!({ "query": "13800138000" })));
    let said = error + &host.finish();
    assert!(said.contains("out of range") && !said.contains("13800138000"), "{said}");
}

/// The process must end on its own, long before the query would.
fn stdin_may_close_in_mid_query(server: &impl Server, dialect: &Dialect) {
    let mut host = Host::start(&config(&server.source(), &[("orders", "SELECT * FROM slow")]));
    host.ask_for("2");
    assert!(wait_until(10, || server.query(dialect.sleepers) == "1"), "the query never started");
    host.finish();
}

fn a_restart_goes_unnoticed(server: &mut impl Server) {
    let config = config(&server.source(), &ORDERS);
    let mut host = Host::start(&config);
    let order = host.order("1").unwrap();
    server.stop();
    let mut started_while_down = Host::start(&config);
    assert_unavailable(started_while_down.order("1"));
    server.resume();
    assert_eq!(host.order("1").unwrap(), order);
    assert_eq!(started_while_down.order("1").unwrap(), order);

    host.finish();
    server.stop();
    started_while_down.ask_for("1");
    started_while_down.finish();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgres_may_be_slow_unwilling_or_down() {
    let dialect = Dialect {
        slow_view: "CREATE FUNCTION nap(s INTEGER) RETURNS INTEGER STABLE LANGUAGE sql AS 'SELECT s FROM pg_sleep(s)';
                    CREATE VIEW slow AS SELECT order_id, status, nap(amount) AS amount FROM orders",
        sleepers: "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'",
        denied: "password authentication failed for user",
    };
    assert_survives(Postgres::start(), &dialect);
}

#[test]
#[ignore = "needs MariaDB"]
fn mariadb_may_be_slow_unwilling_or_down() {
    let dialect = Dialect {
        slow_view: "CREATE VIEW slow AS SELECT order_id, status, amount + SLEEP(amount) AS amount FROM orders",
        sleepers: "SELECT count(*) FROM information_schema.processlist WHERE state = 'User sleep'",
        denied: "Access denied for user",
    };
    assert_survives(MariaDb::start(), &dialect);
}

#[test]
fn a_database_that_never_speaks_holds_up_neither_the_handshake_nor_the_exit() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    for scheme in ["postgres", "mysql"] {
        let url = format!("url = '{scheme}://app:{PASSWORD}@{}/shop'\n", silent.local_addr().unwrap());
        let mut host = Host::start(&config(&(url + "timeout = '200ms'\n"), &ORDERS));
        assert_unavailable(host.order("1"));
        host.ask_for("1");
        host.finish();
    }
}
