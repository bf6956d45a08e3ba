//! OAuth: tokens that the team's identity provider signs.

/// `[http.oauth]`
#[derive(Debug, Clone, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Config {
    /// The provider, exactly as its tokens name it.
    pub(crate) issuer: String,
}
