//! What becomes of each request before it reaches a tool.

use crate::client::{Reply, Server};

pub(crate) const PING: &str = r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#;
const LIMIT: usize = 64 * 1024;

#[track_caller]
fn assert_refused(reply: &Reply, status: u16, advice: &str) {
    assert!(reply.status == status && reply.body.contains(advice) && reply.body.len() < 250, "{reply:?}");
}

fn padded_ping(length: usize) -> String {
    PING.to_owned() + &" ".repeat(length - PING.len())
}

#[test]
fn only_posts_to_mcp_are_served() {
    let server = Server::start(&[]);
    for target in ["POST /", "POST /mcp/", "POST /mcp/tools", "GET /.well-known/oauth-protected-resource"] {
        assert_refused(&server.send(target, &[], PING), 404, "/mcp");
    }
    for target in ["GET /mcp", "DELETE /mcp"] {
        let reply = server.send(target, &[], "");
        assert_eq!((reply.status, reply.headers["allow"].as_str()), (405, "POST"));
    }
    assert_eq!(server.send("POST /mcp?client=test", &[], PING).status, 200);
    assert_eq!(server.send("POST /mcp", &[], r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#).status, 202);
}

#[test]
fn host_and_origin_must_be_our_own() {
    let server = Server::start(&[]);
    let port = server.address.port();
    let status = |name, value: &str| server.send("POST /mcp", &[(name, value)], PING).status;

    assert_eq!(status("Host", &format!("localhost:{port}")), 200);
    assert_eq!(status("Host", &format!("shop.example:{port}")), 403);
    assert_eq!(status("Host", "localhost.shop.example"), 403);
    assert_eq!(status("Host", ""), 400);

    assert_eq!(status("Origin", &format!("http://127.0.0.1:{port}")), 200);
    assert_eq!(status("Origin", &format!("http://shop.example:{port}")), 403);
    assert_eq!(status("Origin", &format!("http://localhost:{}", port - 1)), 403);
    assert_eq!(status("Origin", "null"), 403);
}

#[test]
fn any_accept_header_gets_json() {
    let server = Server::start(&[]);
    for accept in ["", "*/*", "application/json", "application/*;q=0.5"] {
        let reply = server.send("POST /mcp", &[("Accept", accept)], PING);
        assert_eq!((reply.status, reply.body.as_str()), (200, r#"{"jsonrpc":"2.0","id":1,"result":{}}"#), "{accept}");
    }
}

#[test]
fn a_malformed_body_is_answered_and_the_connection_carries_on() {
    let server = Server::start(&[]);
    let mut connection = server.connect();
    let mut post = |body: &[u8]| connection.write(server.head("POST /mcp", body.len(), &[])).write(body).reply();

    assert_refused(&post(b"hello"), 400, "-32700");
    assert_refused(&post(b""), 400, "-32700");
    assert_refused(&post(b"{\"method\":\"\xce\xde\xcf\xdf\"}"), 400, "-32700");
    assert_refused(&post(&b"[".repeat(LIMIT)), 400, "-32700");
    assert_refused(&post(format!(r#"{{"id":1,"method":["{}"]}}"#, "x".repeat(9000)).as_bytes()), 400, "-32600");
    assert_eq!(post(PING.as_bytes()).status, 200);

    assert_refused(&server.send("POST /mcp", &[("Content-Type", "text/plain")], PING), 415, "application/json");
}

#[test]
fn a_body_over_the_limit_is_refused_however_it_is_sent() {
    let server = Server::start(&[]);
    let chunked = |body: String| {
        let changes = [("Content-Length", ""), ("Transfer-Encoding", "chunked")];
        server.send("POST /mcp", &changes, format!("{:x}\r\n{body}\r\n0\r\n\r\n", body.len()))
    };
    assert_eq!(server.send("POST /mcp", &[], padded_ping(LIMIT)).status, 200);
    assert_eq!(chunked(padded_ping(LIMIT)).status, 200);
    // The larger outgrows the socket's buffers, and this client reads nothing until it has sent everything.
    for length in [LIMIT + 1, 15_000_000] {
        assert_refused(&server.send("POST /mcp", &[], padded_ping(length)), 413, "64 KiB");
        assert_refused(&chunked(padded_ping(length)), 413, "64 KiB");
    }
    let only_announced = server.connect().write(server.head("POST /mcp", LIMIT + 1, &[])).reply();
    assert_refused(&only_announced, 413, "64 KiB");
}

#[test]
fn stalled_connections_are_closed_and_hold_up_nobody() {
    let server = Server::start(&[]);
    let [mut silent, mut in_the_head, mut in_the_body] = [(); 3].map(|()| server.connect());
    in_the_head.write("POST /mcp HTTP/1.1\r\nHost: loc");
    in_the_body.write(server.head("POST /mcp", PING.len(), &[])).write(&PING[..10]);

    assert_eq!(server.send("POST /mcp", &[], PING).status, 200);

    assert_refused(&in_the_body.reply(), 408, "10 seconds");
    in_the_body.assert_closes();
    in_the_head.assert_closes();
    silent.assert_closes();
}
