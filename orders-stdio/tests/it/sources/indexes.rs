//! A lookup uses the table's index, whatever the type of its key.

use super::backends::{Database, Postgres, Server};
use super::host::{Host, config};

/// PostgreSQL plans a prepared statement afresh five times, and may then settle on a general plan.
const LOOKUPS: usize = 30;

#[test]
#[ignore = "needs PostgreSQL"]
fn postgres_plans_every_lookup_on_the_index() {
    let server = Postgres::start();
    server.execute(
        "CREATE TABLE orders AS SELECT 2033735037361700000 + n AS big, n AS small, md5(n::text)::uuid AS uuid,
             ('N' || n)::varchar(20) AS name, ('C' || n)::char(20) AS padded, n::numeric(20) AS exact
             FROM generate_series(1, 20000) n;
         ALTER ROLE app SET session_preload_libraries = auto_explain;
         ALTER ROLE app SET auto_explain.log_analyze = on;
         ALTER ROLE app SET auto_explain.log_min_duration = 0",
    );
    for key in ["big", "small", "uuid", "name", "padded", "exact"] {
        server.execute(&format!("CREATE UNIQUE INDEX by_{key} ON orders ({key}); ANALYZE orders"));
        let ids = server.query(&format!("SELECT {key}::text FROM orders LIMIT {LOOKUPS}"));
        let already_logged = server.log().len();
        let select = format!("SELECT {key} AS order_id, 'paid' AS status, small AS amount FROM orders");
        let mut host = Host::start(&config(&server.source(), &[("orders", &select)]));
        for id in ids.lines() {
            assert_eq!(host.order(id).unwrap()["order_id"], id);
        }
        host.finish();

        // The statement that only learns the SELECT's columns has a scan too, which never runs.
        let log = server.log().split_off(already_logged);
        let scans = log.lines().filter(|line| line.contains(" on orders ") && !line.contains("never executed"));
        let scans: Vec<&str> = scans.collect();
        let finds_one_row =
            |scan: &&str| scan.contains(&format!("using by_{key} ")) && scan.ends_with("rows=1 loops=1)");
        assert!(scans.len() == LOOKUPS && scans.iter().all(finds_one_row), "{key}: {scans:#?}");
        assert!(!log.contains("Rows Removed by Filter"), "{key}: the whole index was read");
    }
}
