//! The provider's signing keys at one moment, and the tokens that they were seen to have signed.

use std::collections::HashMap;
use std::sync::{PoisonError, RwLock};

use jsonwebtoken::jwk::{Jwk, KeyOperations, PublicKeyUse};
use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey, Header, get_current_timestamp};
use orders_mcp::Caller;
use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

const MAX_REMEMBERED_TOKENS: usize = 10_000;

/// A refresh replaces the whole set, so no remembered token outlives its key.
pub(super) struct KeySet {
    keys: Vec<Key>,
    /// By digest, so that memory holds no usable token.
    verified: RwLock<HashMap<[u8; 32], Verified>>,
}

/// What a good token says.
#[derive(Clone)]
pub(super) struct Verified {
    pub(super) caller: Caller,
    /// In Unix seconds.
    pub(super) expires: u64,
}

impl KeySet {
    /// Keeps the public keys that are meant for signatures.
    pub(super) fn new(published: &[Value]) -> Self {
        Self { keys: published.iter().filter_map(Key::read).collect(), verified: RwLock::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// The keys that may have signed a token with this header.
    pub(super) fn candidates(&self, header: &Header) -> impl Iterator<Item = &DecodingKey> {
        self.keys.iter().filter(|key| key.fits(header)).map(|key| &key.public)
    }

    pub(super) fn recall(&self, token: &str) -> Option<Caller> {
        let digest = Sha256::digest(token).into();
        let tokens = self.verified.read().unwrap_or_else(PoisonError::into_inner);
        let verified = tokens.get::<[u8; 32]>(&digest)?;
        (get_current_timestamp() < verified.expires).then(|| verified.caller.clone())
    }

    pub(super) fn remember(&self, token: &str, verified: Verified) {
        let digest = Sha256::digest(token).into();
        let mut tokens = self.verified.write().unwrap_or_else(PoisonError::into_inner);
        if tokens.len() >= MAX_REMEMBERED_TOKENS {
            // Forgetting costs each caller one signature check, which is cheaper than tracking their use.
            tokens.clear();
        }
        tokens.insert(digest, verified);
    }
}

struct Key {
    id: Option<String>,
    /// Entra publishes none; then any algorithm for the key's type will do.
    algorithm: Option<Algorithm>,
    public: DecodingKey,
}

impl Key {
    fn read(published: &Value) -> Option<Self> {
        let algorithm = published.get("alg").map(Algorithm::deserialize).transpose().ok()?;
        let jwk = Jwk::deserialize(published).ok()?;
        let public = DecodingKey::from_jwk(&jwk).ok()?;
        let signs = jwk.common.public_key_use.is_none_or(|purpose| purpose == PublicKeyUse::Signature)
            && jwk.common.key_operations.is_none_or(|operations| operations.contains(&KeyOperations::Verify));
        (signs && public.family() != AlgorithmFamily::Hmac).then_some(Self { id: jwk.common.key_id, algorithm, public })
    }

    fn fits(&self, header: &Header) -> bool {
        (header.kid.is_none() || header.kid == self.id)
            && self.public.family() == header.alg.family()
            && self.algorithm.is_none_or(|algorithm| algorithm == header.alg)
    }
}
