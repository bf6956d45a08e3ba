//! The `[http.oauth]` section of the configuration file.

use orders_domain::ConfigError;
use serde::Deserialize;

use super::provider::{Provider, SecureUrl};

/// The `[http.oauth]` section: whose tokens are accepted, and what they may see.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Config {
    /// The provider, exactly as its tokens spell `iss`.
    pub(crate) issuer: String,
    /// Where the provider's public keys are. Left out, they are found by discovery.
    jwks_url: Option<String>,
    /// What tokens have in `aud`, for a provider that can't put `public_url` there.
    pub(super) audience: Option<String>,
    /// The claim that lists a token's shops. If set, a token without it sees no order.
    pub(super) shops_claim: Option<String>,
    /// The claim that binds a token to one customer. If set, a token without it needs `orders:staff` to see any order.
    pub(super) customer_claim: Option<String>,
}

impl Config {
    pub(super) fn provider(&self) -> Result<Provider, ConfigError> {
        let secure = |key: &str, url: &str| {
            let advice = "expected an https URL without a password; http is for loopback addresses only";
            SecureUrl::parse(url).ok_or_else(|| ConfigError::new(format!("http.oauth.{key}"), advice))
        };
        let url = secure("issuer", &self.issuer)?;
        if self.issuer.contains(['?', '#', ' ']) {
            return Err(ConfigError::new("http.oauth.issuer", "expected a URL without a query, a fragment or spaces"));
        }
        Ok(match &self.jwks_url {
            Some(jwks_url) => Provider::At(secure("jwks_url", jwks_url)?),
            None => Provider::Discovered { issuer: self.issuer.clone(), url },
        })
    }

    pub(super) fn refuse_blanks(&self) -> Result<(), ConfigError> {
        let names = [
            ("audience", &self.audience),
            ("shops_claim", &self.shops_claim),
            ("customer_claim", &self.customer_claim),
        ];
        match names.iter().find(|(_, name)| name.as_ref().is_some_and(|name| name.trim().is_empty())) {
            Some((key, _)) => Err(ConfigError::new(format!("http.oauth.{key}"), "is empty; fill it in, or remove it")),
            None => Ok(()),
        }
    }
}
