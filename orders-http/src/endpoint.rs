//! Routes a request, and hands rmcp those that are meant for it.

use std::net::SocketAddr;
use std::sync::Arc;

use http_body_util::Full;
use hyper::Request;
use hyper::body::Incoming;
use hyper::header::{ACCEPT, HeaderValue};
use orders_mcp::Server;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

use crate::body;
use crate::reply::{Refusal, Reply};

/// The path at which MCP is served.
pub const MCP_PATH: &str = "/mcp";

pub(crate) struct Endpoint {
    mcp: StreamableHttpService<Server, NeverSessionManager>,
}

impl Endpoint {
    pub(crate) fn new(server: Server, address: SocketAddr) -> Self {
        // A web page can reach loopback through a name of its own (DNS rebinding) or from its own origin.
        // Any port will do in `Host`, so that a tunnel works. rmcp tries them in order, so the likeliest is first.
        let own_host = if address.is_ipv6() { format!("[{}]", address.ip()) } else { address.ip().to_string() };
        let hosts = [own_host.as_str(), "localhost", "127.0.0.1", "[::1]"];
        let config = StreamableHttpServerConfig::default()
            .with_allowed_hosts(hosts)
            .with_allowed_origins(hosts.map(|host| format!("http://{host}:{}", address.port())))
            .enforce_origin_validation()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(body::MAX_BYTES);
        Self { mcp: StreamableHttpService::new(move || Ok(server.clone()), Arc::default(), config) }
    }

    pub(crate) async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Reply {
        let outcome = match request.uri().path() {
            MCP_PATH => self.answer_mcp(request).await,
            _ => Err(Refusal::UnknownPath),
        };
        outcome.unwrap_or_else(Reply::from)
    }

    async fn answer_mcp(&self, request: Request<Incoming>) -> Result<Reply, Refusal> {
        let (mut head, body) = request.into_parts();
        let body = body::read(body).await?;
        // rmcp wants both types named and refuses even `*/*`, though the answer is JSON whatever is asked for.
        head.headers.insert(ACCEPT, const { HeaderValue::from_static("application/json, text/event-stream") });
        Ok(self.mcp.handle(Request::from_parts(head, Full::new(body))).await)
    }
}
