//! Routes a request, and hands rmcp those that are meant for it and may pass.

use std::borrow::Cow;
use std::net::SocketAddr;
use std::sync::Arc;

use http_body_util::Full;
use hyper::body::Incoming;
use hyper::header::{ACCEPT, AUTHORIZATION, HeaderMap, HeaderValue};
use hyper::http::request::Parts;
use hyper::{Method, Request, StatusCode};
use orders_domain::ConfigError;
use orders_mcp::internal::ServerInternals;
use orders_mcp::{Caller, Scope, Server};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde::Deserialize;
use tokio::sync::Semaphore;

use crate::health::{self, Health};
use crate::identity::Identities;
use crate::rate::RateLimit;
use crate::reply::{Refusal, Reply, reply};
use crate::site::{self, Site};
use crate::{Config, body};

/// The path at which MCP is served.
pub const MCP_PATH: &str = "/mcp";

pub(crate) struct Endpoint {
    server: Server,
    mcp: StreamableHttpService<Server, NeverSessionManager>,
    site: Site,
    health: Health,
    identities: Identities,
    rate: Option<RateLimit>,
    in_flight: Semaphore,
}

impl Endpoint {
    pub(crate) fn new(server: Server, config: &Config, address: SocketAddr) -> Result<Self, ConfigError> {
        let site = Site::new(config, address)?;
        let identities = Identities::new(config, &site, server.local_caller())?;
        let server = server.identified_by(|request| request.get::<Parts>()?.extensions.get().cloned());
        let transport = StreamableHttpServerConfig::default()
            .with_allowed_hosts(site.hosts.clone())
            .with_allowed_origins(site.origins())
            .enforce_origin_validation()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(body::MAX_BYTES);
        let for_request = server.clone();
        Ok(Self {
            health: Health::new(server.shop().clone()),
            server,
            mcp: StreamableHttpService::new(move || Ok(for_request.clone()), Arc::default(), transport),
            site,
            identities,
            rate: RateLimit::new(config),
            in_flight: Semaphore::new(config.max_in_flight.get().into()),
        })
    }

    pub(crate) fn server(&self) -> &Server {
        &self.server
    }

    pub(crate) async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Reply {
        let origin = self.site.allowed_origin(request.headers());
        let outcome = match (request.uri().path(), self.identities.metadata()) {
            _ if request.method() == Method::OPTIONS && origin.is_some() => Ok(reply(StatusCode::OK, "text/plain", "")),
            (path, _) if self.site.is_mcp(path) => self.answer_mcp(request).await,
            (health::ALIVE_PATH, _) => Ok(Health::alive()),
            (health::READY_PATH, _) => Ok(self.health.ready().await),
            (path, Some(metadata)) if self.site.is_metadata(path) => {
                let is_admitted = self.site.admits(request.headers());
                is_admitted
                    .then(|| reply(StatusCode::OK, "application/json", metadata.to_owned()))
                    .ok_or(Refusal::Foreign)
            }
            _ => Err(Refusal::UnknownPath),
        };
        let mut reply = outcome.unwrap_or_else(Reply::from);
        if let Some(origin) = origin {
            site::share_with(origin, reply.headers_mut());
        }
        reply
    }

    async fn answer_mcp(&self, request: Request<Incoming>) -> Result<Reply, Refusal> {
        let (mut head, body) = request.into_parts();
        let trace_id = trace_id(&head.headers);
        let record = |caller: Option<&Caller>, tool: Option<&str>, refusal: &Refusal| {
            self.server.record_refusal(caller, tool, refusal.outcome(), Some(trace_id));
        };
        let caller = self.identities.identify(&head.headers).await;
        let caller = caller.map_err(|refusal| if self.site.admits(&head.headers) { refusal } else { Refusal::Foreign });
        let caller = caller.inspect_err(|refusal| record(None, None, refusal))?.traced(trace_id);
        let body = body::read(body).await.inspect_err(|refusal| record(Some(&caller), None, refusal))?;
        // What doesn't parse here is rmcp's to refuse, and the guard checks scopes again.
        let message: Message = serde_json::from_slice(&body).unwrap_or_default();
        let record = |refusal: &Refusal| record(Some(&caller), message.tool(), refusal);
        self.admit(&caller, &message).inspect_err(record)?;
        // Taken last, so that neither a stranger nor a stalled body can hold a place.
        let _place = self.in_flight.try_acquire().map_err(|_| Refusal::Busy).inspect_err(record)?;

        // rmcp wants both types named and refuses even `*/*`, though the answer is JSON whatever is asked for.
        head.headers.insert(ACCEPT, const { HeaderValue::from_static("application/json, text/event-stream") });
        // Nothing beyond this point has any use for the token.
        head.headers.remove(AUTHORIZATION);
        head.extensions.insert(caller);
        Ok(self.mcp.handle(Request::from_parts(head, Full::new(body))).await)
    }

    fn admit(&self, caller: &Caller, message: &Message) -> Result<(), Refusal> {
        let (is_call, scope) = match &*message.method {
            "tools/call" => (true, self.server.scope_of(&message.params.name)),
            "resources/read" | "prompts/get" => (true, Some(Scope::Read)),
            _ => (false, None),
        };
        self.rate.as_ref().map_or(Ok(()), |rate| rate.check(caller, is_call))?;
        scope
            .filter(|scope| !caller.has(*scope))
            .map_or(Ok(()), |scope| Err(self.identities.missing_scope(caller, scope)))
    }
}

/// The second field of `traceparent`, unchecked, or nothing.
fn trace_id(headers: &HeaderMap) -> &str {
    headers.get("traceparent").and_then(|value| value.to_str().ok()?.split('-').nth(1)).unwrap_or_default()
}

/// What a request asks for, by its body. The `Mcp-Name` header isn't held to the body in older revisions.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Message<'a> {
    #[serde(borrow)]
    method: Cow<'a, str>,
    #[serde(borrow)]
    params: Named<'a>,
}

impl Message<'_> {
    /// What the audit log calls it.
    fn tool(&self) -> Option<&str> {
        match &*self.method {
            "tools/call" => Some(&self.params.name),
            method @ ("resources/read" | "prompts/get") => Some(method),
            _ => None,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Named<'a> {
    #[serde(borrow)]
    name: Cow<'a, str>,
}
