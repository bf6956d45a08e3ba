//! Who is calling, and the challenges that tell a client how to become someone.

use hyper::HeaderMap;
use hyper::header::{AUTHORIZATION, HeaderValue};
use orders_domain::ConfigError;
use orders_mcp::{Caller, Scope};
use serde_json::json;

use crate::Config;
use crate::oauth::{Rejected, Verifier};
use crate::reply::Refusal;
use crate::site::Site;
use crate::token::Tokens;

/// Every customer's orders, where tokens otherwise name one customer.
pub(crate) const STAFF_SCOPE: &str = "orders:staff";
const INVALID_TOKEN: (&str, &str) = ("error", "invalid_token");

pub(crate) struct Identities {
    /// Everyone, where nobody is authenticated.
    local: Option<Caller>,
    tokens: Tokens,
    oauth: Option<OAuth>,
}

struct OAuth {
    verifier: Verifier,
    metadata: String,
    metadata_url: String,
}

impl Identities {
    pub(crate) fn new(config: &Config, site: &Site, local: Caller) -> Result<Self, ConfigError> {
        let oauth = config.oauth.as_ref().map(|oauth| {
            let (public_url, metadata_url) = config.public_url.as_ref().zip(site.metadata_url()).ok_or_else(|| {
                ConfigError::new("http.public_url", "add it: under OAuth it is the audience that tokens must name")
            })?;
            // Clients compare both URLs byte for byte, so they go out as they were written.
            let metadata = json!({
                "resource": public_url,
                "resource_name": "orders",
                "authorization_servers": [oauth.issuer],
                "scopes_supported": Scope::ALL.iter().map(|scope| scope.as_str()).collect::<Vec<_>>(),
                "bearer_methods_supported": ["header"],
            });
            let verifier = Verifier::new(oauth, public_url)?;
            Ok::<_, ConfigError>(OAuth { verifier, metadata: metadata.to_string(), metadata_url })
        });
        let local = (!config.authenticates()).then_some(local);
        Ok(Self { local, tokens: Tokens::new(&config.tokens)?, oauth: oauth.transpose()? })
    }

    pub(crate) async fn identify(&self, headers: &HeaderMap) -> Result<Caller, Refusal> {
        if let Some(local) = &self.local {
            return Ok(local.clone());
        }
        let token = bearer(headers).ok_or_else(|| self.unauthenticated(&[]))?;
        if let Some(caller) = self.tokens.caller(token) {
            return Ok(caller.clone());
        }
        let oauth = self.oauth.as_ref().ok_or_else(|| self.unauthenticated(&[INVALID_TOKEN]))?;
        oauth.verifier.verify(token).await.map_err(|rejected| match rejected {
            Rejected::BadToken(_) => {
                self.unauthenticated(&[INVALID_TOKEN, ("error_description", &rejected.to_string())])
            }
            Rejected::NoKeys => Refusal::Busy,
        })
    }

    /// RFC 9728's document, under OAuth.
    pub(crate) fn metadata(&self) -> Option<&str> {
        self.oauth.as_ref().map(|oauth| oauth.metadata.as_str())
    }

    /// RFC 6750: a request without a token gets no error code.
    fn unauthenticated(&self, error: &[(&str, &str)]) -> Refusal {
        let scope = self.oauth.as_ref().map(|_| Scope::Read.as_str());
        Refusal::Unauthenticated { challenge: self.challenge(error, scope) }
    }

    /// It names the scopes that the caller has too, so that the next token doesn't lose them.
    pub(crate) fn missing_scope(&self, caller: &Caller, scope: Scope) -> Refusal {
        let wanted = Scope::ALL.iter().filter(|known| **known == scope || caller.has(**known));
        let wanted = wanted.map(|scope| scope.as_str()).collect::<Vec<_>>().join(" ");
        Refusal::MissingScope { scope, challenge: self.challenge(&[("error", "insufficient_scope")], Some(&wanted)) }
    }

    fn challenge(&self, error: &[(&str, &str)], scope: Option<&str>) -> HeaderValue {
        let metadata_url = self.oauth.as_ref().map(|oauth| oauth.metadata_url.as_str());
        let parts = [("resource_metadata", metadata_url), ("scope", scope), ("realm", Some("orders"))];
        let parts = error.iter().copied().chain(parts.into_iter().filter_map(|(name, value)| Some((name, value?))));
        let parts: Vec<_> = parts.map(|(name, value)| format!("{name}=\"{value}\"")).collect();
        HeaderValue::try_from(format!("Bearer {}", parts.join(", "))).unwrap_or(HeaderValue::from_static("Bearer"))
    }
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    Some(token.trim()).filter(|token| scheme.eq_ignore_ascii_case("bearer") && !token.is_empty())
}
