//! A feed can't change a database, even through an account that may.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::{fs, thread};

use super::backends::{Database, MariaDb, Postgres, Server, Sqlite};
use super::host::{Host, assert_unavailable, config, configured};

const TABLE: &str = "CREATE TABLE orders (order_id INTEGER, status VARCHAR(9), amount INTEGER);
                     INSERT INTO orders VALUES (1, 'paid', 5);";

const WRITES: [&str; 5] = [
    "DELETE FROM orders RETURNING order_id, status, amount",
    "WITH gone AS (DELETE FROM orders RETURNING *) SELECT * FROM gone",
    "SELECT * FROM orders; DELETE FROM orders",
    "SELECT * FROM orders) t; DELETE FROM orders; SELECT * FROM (SELECT * FROM orders",
    "SELECT * FROM orders) t; START TRANSACTION READ WRITE; DELETE FROM orders; COMMIT; SELECT * FROM (SELECT 1",
];

/// Whether a diagnosis comes. The feed may be refused at the start, or when it is read.
fn diagnoses(database: &impl Database, select: &str) -> bool {
    let (mut command, _folder) = configured(&config(&database.source(), &[("orders", select)]));
    command.args(["diagnose", "1"]).output().unwrap().status.success()
}

fn assert_writes_fail(server: &impl Server, own: &[&str]) {
    assert!(diagnoses(server, "SELECT * FROM orders"));
    for select in WRITES.iter().chain(own) {
        assert!(!diagnoses(server, select), "{select}");
        assert_eq!(server.query("SELECT sum(amount) FROM orders"), "5", "{select}");
    }
}

/// Stands in for a database that doesn't know read-only sessions, by misspelling the request for one.
fn garbling_proxy(server_port: u16) -> u16 {
    fn garble(mut client: &TcpStream, mut server: &TcpStream) -> io::Result<()> {
        let mut buffer = [0; 8192];
        while let length @ 1.. = client.read(&mut buffer)? {
            let is_request = |word: &[u8]| matches!(&*word.to_ascii_lowercase(), b"read only" | b"read_only");
            while let Some(start) = buffer[..length].windows(9).position(is_request) {
                buffer[start + 8] = b'x';
            }
            server.write_all(&buffer[..length])?;
        }
        server.shutdown(Shutdown::Both)
    }

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let server = TcpStream::connect(("127.0.0.1", server_port)).unwrap();
            let (mut answers, mut back) = (server.try_clone().unwrap(), client.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut answers, &mut back));
            thread::spawn(move || garble(&client, &server));
        }
    });
    port
}

fn assert_no_feed_runs_unguarded(server: &impl Server) {
    let proxied = format!(":{}/shop?sslmode=", garbling_proxy(server.port()));
    let plain = if server.url().starts_with("mysql") { "disabled" } else { "disable" };
    let source = server.source().replace(&format!(":{}/shop", server.port()), &(proxied + plain));
    let mut host = Host::start(&config(&source, &[("orders", "SELECT * FROM orders unguarded")]));
    let error = assert_unavailable(host.order("1"));
    assert!(error.contains("read-only"), "{error}");
    assert!(!server.log().contains("unguarded"));
}

#[test]
fn sqlite_is_never_written() {
    let database = Sqlite::create();
    database.execute(TABLE);
    let before = fs::read(database.path()).unwrap();
    assert!(diagnoses(&database, "SELECT * FROM orders"));
    for select in WRITES {
        assert!(!diagnoses(&database, select), "{select}");
        assert!(fs::read(database.path()).unwrap() == before, "{select}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgres_is_never_written() {
    let server = Postgres::start();
    server.execute(&format!(
        "{TABLE} CREATE SEQUENCE counter;
         CREATE FUNCTION spend() RETURNS INTEGER LANGUAGE sql AS 'UPDATE orders SET amount = 0 RETURNING 1'"
    ));
    let own = [
        "SELECT order_id, status, spend() AS amount FROM orders",
        "SELECT order_id, status, nextval('counter') AS amount FROM orders",
        "SELECT * FROM orders FOR UPDATE",
        "SELECT order_id, set_config('transaction_read_only', 'off', false) AS status, spend() AS amount FROM orders",
    ];
    assert_writes_fail(&server, &own);
    assert_no_feed_runs_unguarded(&server);

    // One feed lifts the session's guard, for another to write on the same connection later.
    let lifts = "SELECT *, set_config('default_transaction_read_only', 'off', false) AS shop FROM orders";
    let writes = "SELECT order_id, spend() AS qty FROM orders";
    let mut host = Host::start(&config(&server.source(), &[("orders", lifts), ("items", writes)]));
    for _ in 0..20 {
        assert_eq!(host.order("1").unwrap()["amount"], "5.00");
    }
    assert_eq!(server.query("SELECT sum(amount) FROM orders"), "5");
}

#[test]
#[ignore = "needs MariaDB"]
fn mariadb_is_never_written() {
    let server = MariaDb::start();
    server.execute(&format!(
        "{TABLE} CREATE SEQUENCE counter;\nDELIMITER //
         CREATE FUNCTION spend() RETURNS INTEGER BEGIN UPDATE orders SET amount = 0; RETURN 1; END //"
    ));
    let own = [
        "SELECT 1 AS order_id, 'paid' AS status, spend() AS amount",
        "SELECT order_id, status, NEXTVAL(counter) AS amount FROM orders",
    ];
    assert_writes_fail(&server, &own);
    assert_no_feed_runs_unguarded(&server);
}
