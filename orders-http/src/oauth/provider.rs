//! Asks the identity provider for its public keys.

use std::error::Error;
use std::time::Duration;

use reqwest::header::CACHE_CONTROL;
use reqwest::{Client, Response, StatusCode, redirect};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::{Host, Url};

/// For discovery and the keys together.
const DEADLINE: Duration = Duration::from_secs(5);
const MAX_DOCUMENT_BYTES: usize = 1 << 20;

/// An address whose answers can't be forged on the way: https, or http on this machine.
#[derive(Debug, Clone)]
pub(super) struct SecureUrl(Url);

impl SecureUrl {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let url = Self(Url::parse(text).ok()?);
        let secure = url.0.scheme() == "https" || (url.0.scheme() == "http" && url.is_loopback());
        (secure && url.0.username().is_empty() && url.0.password().is_none()).then_some(url)
    }

    fn is_loopback(&self) -> bool {
        match self.0.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            name => name == Some(Host::Domain("localhost")),
        }
    }

    /// Where an issuer may describe itself, in the order that MCP clients look: RFC 8414, then OpenID Connect.
    fn metadata_urls(&self) -> Vec<Self> {
        let tenant = self.0.path().trim_end_matches('/');
        let mut paths = vec![
            format!("/.well-known/oauth-authorization-server{tenant}"),
            format!("/.well-known/openid-configuration{tenant}"),
            format!("{tenant}/.well-known/openid-configuration"),
        ];
        paths.dedup();
        let with_path = |path: &String| {
            let mut url = self.0.clone();
            url.set_path(path);
            Self(url)
        };
        paths.iter().map(with_path).collect()
    }
}

/// Why there are no fresh keys. It is for the operator's log.
#[derive(Debug, thiserror::Error)]
pub(super) enum FetchError {
    #[error("no answer within {} s", DEADLINE.as_secs())]
    Timeout,
    #[error("{}", root_cause(.0))]
    Transport(#[from] reqwest::Error),
    #[error("the answer has the status {0}")]
    Status(StatusCode),
    #[error("the answer is larger than 1 MiB")]
    TooLarge,
    #[error("the answer is not the expected JSON: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("the provider calls itself {0:?}; http.oauth.issuer must be the same, byte for byte")]
    OtherIssuer(String),
    #[error("the provider's jwks_uri is not an https URL")]
    InsecureKeys,
    #[error("discovery failed ({0}); check http.oauth.issuer, or set http.oauth.jwks_url")]
    Discovery(String),
}

fn root_cause(error: &reqwest::Error) -> String {
    let causes = std::iter::successors(Some(error as &dyn Error), |&error| error.source());
    causes.last().unwrap_or(error).to_string()
}

/// A JSON Web Key Set. Its members stay raw, so that one of an unknown kind doesn't spoil the rest.
#[derive(Deserialize)]
pub(super) struct Published {
    pub(super) keys: Vec<Value>,
    #[serde(skip)]
    pub(super) max_age: Option<Duration>,
}

#[derive(Deserialize)]
struct Metadata {
    issuer: String,
    jwks_uri: String,
}

/// Where the keys are.
#[derive(Debug, Clone)]
pub(super) enum Provider {
    At(SecureUrl),
    Discovered { issuer: String, url: SecureUrl },
}

impl Provider {
    pub(super) async fn keys(&self) -> Result<Published, FetchError> {
        tokio::time::timeout(DEADLINE, self.fetch()).await.map_err(|_| FetchError::Timeout)?
    }

    async fn fetch(&self) -> Result<Published, FetchError> {
        let (Self::At(url) | Self::Discovered { url, .. }) = self;
        let client = client_for(url)?;
        let jwks_url = match self {
            Self::At(url) => url.clone(),
            Self::Discovered { issuer, url } => discover(&client, issuer, url).await?,
        };
        let response = get(&client, &jwks_url).await?;
        let max_age = max_age(&response);
        Ok(Published { max_age, ..json(response).await? })
    }
}

fn client_for(url: &SecureUrl) -> reqwest::Result<Client> {
    let builder = Client::builder().user_agent(concat!("orders/", env!("CARGO_PKG_VERSION")));
    let builder = builder.redirect(redirect::Policy::none());
    // Plain http must not leave the machine through a proxy, and a remote issuer may not point us at local ports.
    if url.is_loopback() { builder.no_proxy() } else { builder.https_only(true) }.build()
}

async fn discover(client: &Client, issuer: &str, url: &SecureUrl) -> Result<SecureUrl, FetchError> {
    let mut failures = Vec::new();
    for url in url.metadata_urls() {
        match read_metadata(client, issuer, &url).await {
            Ok(jwks_url) => return Ok(jwks_url),
            Err(error) => failures.push(format!("{}: {error}", url.0.path())),
        }
    }
    Err(FetchError::Discovery(failures.join("; ")))
}

async fn read_metadata(client: &Client, issuer: &str, url: &SecureUrl) -> Result<SecureUrl, FetchError> {
    let metadata: Metadata = json(get(client, url).await?).await?;
    if metadata.issuer != issuer {
        return Err(FetchError::OtherIssuer(metadata.issuer));
    }
    SecureUrl::parse(&metadata.jwks_uri).ok_or(FetchError::InsecureKeys)
}

async fn get(client: &Client, url: &SecureUrl) -> Result<Response, FetchError> {
    let response = client.get(url.0.clone()).send().await.map_err(reqwest::Error::without_url)?;
    match response.status() {
        StatusCode::OK => Ok(response),
        status => Err(FetchError::Status(status)),
    }
}

async fn json<T: DeserializeOwned>(mut response: Response) -> Result<T, FetchError> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > MAX_DOCUMENT_BYTES {
            return Err(FetchError::TooLarge);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(serde_json::from_slice(&body)?)
}

fn max_age(response: &Response) -> Option<Duration> {
    let mut directives = response.headers().get(CACHE_CONTROL)?.to_str().ok()?.split(',');
    directives.find_map(|directive| directive.trim().strip_prefix("max-age=")?.parse().ok()).map(Duration::from_secs)
}
