//! Checks the access tokens (JWTs) of an OAuth provider.

mod claims;
mod config;
mod keyring;
mod keys;
mod provider;

use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{AlgorithmFamily, Header, Validation};
use orders_domain::ConfigError;
use orders_mcp::Caller;

use claims::Claims;
pub(crate) use config::Config;
use keyring::Keyring;
use keys::{KeySet, Verified};

/// How far the provider's clock may be from ours.
const LEEWAY_SECONDS: u64 = 30;

/// Why a token gave no caller. The text is ours alone, and safe in a log or a header.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Rejected {
    /// The token is at fault: 401.
    #[error("the token {0}")]
    BadToken(&'static str),
    /// The token may be good, but no fetch of the keys has worked yet: 503.
    #[error("the identity provider's keys are not available")]
    NoKeys,
}

const MALFORMED: Rejected = Rejected::BadToken("is not a signed JWT");
const WRONG_ISSUER: Rejected = Rejected::BadToken("is from another issuer");
const WRONG_SIGNATURE: Rejected = Rejected::BadToken("is not signed by a key of the issuer");

impl From<jsonwebtoken::errors::Error> for Rejected {
    fn from(error: jsonwebtoken::errors::Error) -> Self {
        match error.kind() {
            ErrorKind::InvalidSignature => WRONG_SIGNATURE,
            ErrorKind::ExpiredSignature => Self::BadToken("has expired"),
            ErrorKind::ImmatureSignature => Self::BadToken("is not valid yet"),
            ErrorKind::InvalidAudience => Self::BadToken("is for another audience"),
            ErrorKind::MissingRequiredClaim(_) => Self::BadToken("lacks iss, aud or exp"),
            _ => MALFORMED,
        }
    }
}

/// Knows one provider's tokens.
pub(crate) struct Verifier {
    config: Config,
    validation: Validation,
    keyring: Keyring,
}

impl Verifier {
    /// Fetches nothing: the server starts even while the provider is down.
    pub(crate) fn new(config: &Config, public_url: &str) -> Result<Self, ConfigError> {
        config.refuse_blanks()?;
        let mut validation = Validation { leeway: LEEWAY_SECONDS, validate_nbf: true, ..Validation::default() };
        validation.set_required_spec_claims(&["iss", "aud", "exp"]);
        validation.set_audience(&[config.audience.as_deref().unwrap_or(public_url)]);
        Ok(Self { config: config.clone(), validation, keyring: Keyring::new(config.provider()?) })
    }

    /// Waits for the provider only if no key in hand fits the token.
    pub(crate) async fn verify(&self, token: &str) -> Result<Caller, Rejected> {
        let in_hand = self.keyring.current();
        if let Some(caller) = in_hand.as_ref().and_then(|keys| keys.recall(token)) {
            return Ok(caller);
        }
        let header = jsonwebtoken::decode_header(token)?;
        if header.alg.family() == AlgorithmFamily::Hmac {
            return Err(WRONG_SIGNATURE);
        }
        let keys = match in_hand.filter(|keys| keys.candidates(&header).next().is_some()) {
            Some(keys) => keys,
            None => self.keyring.refreshed().await.ok_or(Rejected::NoKeys)?,
        };
        let verified = self.read(&self.signed_claims(token, &header, &keys)?)?;
        keys.remember(token, verified.clone());
        Ok(verified.caller)
    }

    fn signed_claims(&self, token: &str, header: &Header, keys: &KeySet) -> Result<Claims, Rejected> {
        let validation = Validation { algorithms: vec![header.alg], ..self.validation.clone() };
        let mut attempts = keys.candidates(header).map(|key| Ok(jsonwebtoken::decode(token, key, &validation)?.claims));
        attempts.find(|attempt| attempt != &Err(WRONG_SIGNATURE)).unwrap_or(Err(WRONG_SIGNATURE))
    }

    fn read(&self, claims: &Claims) -> Result<Verified, Rejected> {
        // Compared here, since the library would also take a list of issuers.
        if claims.get("iss").is_none_or(|issuer| *issuer != self.config.issuer) {
            return Err(WRONG_ISSUER);
        }
        let expires = claims.get("exp").and_then(serde_json::Value::as_f64).ok_or(MALFORMED)? as u64;
        let caller = claims::caller(claims, &self.config).ok_or(Rejected::BadToken("has no sub, client_id or azp"))?;
        Ok(Verified { caller, expires })
    }
}
