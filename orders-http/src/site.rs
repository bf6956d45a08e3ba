//! The names under which the endpoint is reached, and the web pages that may call it.
//!
//! A page can reach loopback through a name of its own (DNS rebinding) or from its own origin.

use std::net::SocketAddr;

use hyper::HeaderMap;
use hyper::header::{self, HOST, HeaderValue, ORIGIN};
use hyper::http::uri::Authority;
use orders_domain::ConfigError;
use url::Url;

use crate::{Config, MCP_PATH};

const METADATA_PATH: &str = "/.well-known/oauth-protected-resource";

pub(crate) struct Site {
    /// Any port will do, so that a tunnel or a proxy works. The likeliest is first.
    pub(crate) hosts: Vec<String>,
    origins: Vec<Url>,
    public_url: Option<Url>,
}

impl Site {
    pub(crate) fn new(config: &Config, address: SocketAddr) -> Result<Self, ConfigError> {
        let public_url = config.public_url.as_deref().map(|text| {
            web_url(text).ok_or_else(|| {
                ConfigError::new("http.public_url", "expected a URL such as https://mcp.shop.example/mcp")
            })
        });
        let public_url = public_url.transpose()?;
        let own = if address.is_ipv6() { format!("[{}]", address.ip()) } else { address.ip().to_string() };
        let local = [own.as_str(), "localhost", "127.0.0.1", "[::1]"];
        let hosts = public_url.iter().filter_map(Url::host_str).chain(local).map(str::to_owned).collect();

        let listed = config.allowed_origins.iter().map(|text| {
            let problem = "expected origins such as https://app.shop.example, without a path or a wildcard";
            web_url(text)
                .filter(|url| url.path() == "/" && !text.contains('*'))
                .ok_or_else(|| ConfigError::new("http.allowed_origins", problem))
        });
        let mut origins: Vec<Url> = listed.collect::<Result<_, _>>()?;
        origins.extend(local.iter().filter_map(|host| web_url(&format!("http://{host}:{}", address.port()))));
        origins.extend(public_url.clone());
        Ok(Self { hosts, origins, public_url })
    }

    /// With explicit ports, because rmcp lets an origin without one match any.
    pub(crate) fn origins(&self) -> impl Iterator<Item = String> {
        let spell =
            |url: &Url| Some(format!("{}://{}:{}", url.scheme(), url.host_str()?, url.port_or_known_default()?));
        self.origins.iter().filter_map(spell)
    }

    /// A proxy may or may not pass the public path on.
    pub(crate) fn is_mcp(&self, path: &str) -> bool {
        path == MCP_PATH || self.public_url.as_ref().is_some_and(|url| url.path() == path)
    }

    pub(crate) fn is_metadata(&self, path: &str) -> bool {
        path.strip_prefix(METADATA_PATH).is_some_and(|rest| rest.is_empty() || self.is_mcp(rest))
    }

    /// RFC 9728 puts the well-known part between the host and the path.
    pub(crate) fn metadata_url(&self) -> Option<String> {
        let url = self.public_url.as_ref()?;
        let path = Some(url.path()).filter(|path| *path != "/").unwrap_or_default();
        Some(format!("{}{METADATA_PATH}{path}", url.origin().ascii_serialization()))
    }

    /// For requests that are answered here. rmcp checks those that reach it against the same lists.
    pub(crate) fn admits(&self, headers: &HeaderMap) -> bool {
        let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        host.is_some_and(|host| self.hosts.iter().any(|known| known.eq_ignore_ascii_case(host.host())))
            && (!headers.contains_key(ORIGIN) || self.allowed_origin(headers).is_some())
    }

    pub(crate) fn allowed_origin(&self, headers: &HeaderMap) -> Option<HeaderValue> {
        let given = headers.get(ORIGIN)?;
        let origin = Url::parse(given.to_str().ok()?).ok()?.origin();
        self.origins.iter().any(|known| known.origin() == origin).then(|| given.clone())
    }
}

/// Lets a browser send our headers and show the answer to an allowed page.
pub(crate) fn share_with(origin: HeaderValue, headers: &mut HeaderMap) {
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    let fixed = [
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "authorization, *"),
        (header::ACCESS_CONTROL_EXPOSE_HEADERS, "www-authenticate, retry-after"),
        (header::VARY, "origin"),
    ];
    headers.extend(fixed.map(|(name, value)| (name, HeaderValue::from_static(value))));
}

fn web_url(text: &str) -> Option<Url> {
    let is_plain = |url: &Url| url.username().is_empty() && url.query().is_none() && url.fragment().is_none();
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && is_plain(url))
}
