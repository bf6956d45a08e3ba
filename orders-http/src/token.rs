//! Static tokens. The configuration holds only their digests, so reading it gives nobody access.

use std::collections::HashMap;

use orders_domain::ConfigError;
use orders_mcp::{Access, Caller, Scope};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::identity::STAFF_SCOPE;

/// One `[[http.tokens]]` entry.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct TokenEntry {
    /// Who it is for, as the audit log will show.
    name: String,
    /// The token's digest, in 64 hex digits.
    sha256: String,
    /// Any of `orders:read`, `orders:backlog` and `orders:pii`.
    scopes: Vec<String>,
    /// The shops whose orders it sees. Left out, it is every shop.
    shops: Option<Vec<String>>,
    /// Binds the token to one customer.
    customer: Option<String>,
}

impl TokenEntry {
    fn caller(&self) -> Result<Caller, ConfigError> {
        // A static token says outright whose orders it sees, so `orders:staff` adds nothing to it.
        let scopes = self.scopes.iter().filter(|name| *name != STAFF_SCOPE).map(|name| {
            Scope::named(name).ok_or_else(|| {
                let known: Vec<_> = Scope::ALL.iter().map(|scope| scope.as_str()).collect();
                self.wrong("scopes", &format!("{name:?} is not a scope; use {}", known.join(", ")))
            })
        });
        let access = self.shops.clone().into_iter().fold(Access::all_orders(), Access::only_shops);
        let access = self.customer.as_deref().into_iter().fold(access, Access::only_customer);
        Ok(Caller::new(&self.name, scopes.collect::<Result<Vec<_>, _>>()?, access))
    }

    fn wrong(&self, key: &str, problem: &str) -> ConfigError {
        ConfigError::new(format!("http.tokens.{key}"), format!("in the entry named {:?}: {problem}", self.name))
    }
}

pub(crate) struct Tokens(HashMap<[u8; 32], Caller>);

impl Tokens {
    pub(crate) fn new(entries: &[TokenEntry]) -> Result<Self, ConfigError> {
        let mut callers = HashMap::new();
        for entry in entries {
            let mut digest = [0; 32];
            hex::decode_to_slice(&entry.sha256, &mut digest).map_err(|_| {
                entry
                    .wrong("sha256", "expected the token's digest in 64 hex digits, as `orders-http token NAME` prints")
            })?;
            if callers.insert(digest, entry.caller()?).is_some() {
                return Err(entry.wrong("sha256", "another entry has the same token; make a new one"));
            }
        }
        Ok(Self(callers))
    }

    /// Only digests are compared, so the time that this takes says nothing of a token.
    pub(crate) fn caller(&self, token: &str) -> Option<&Caller> {
        if self.0.is_empty() { None } else { self.0.get(&<[u8; 32]>::from(Sha256::digest(token))) }
    }
}

/// A fresh token.
pub(crate) struct NewToken {
    /// What its holder sends.
    pub(crate) secret: String,
    /// The TOML that lets it in.
    pub(crate) entry: String,
}

impl NewToken {
    /// Makes a token of 256 random bits for `name`.
    pub(crate) fn named(name: &str) -> std::io::Result<Self> {
        let mut random = [0; 32];
        getrandom::fill(&mut random).map_err(|error| std::io::Error::other(error.to_string()))?;
        let secret = format!("orders_{}", hex::encode(random));
        let (name, digest) = (toml::Value::from(name), hex::encode(Sha256::digest(&secret)));
        let entry = format!(
            "\n[[http.tokens]]\nname = {name}\nsha256 = \"{digest}\"\n\
             scopes = [\"orders:read\"]  # orders:backlog adds list_issues; orders:pii unmasks contacts\n\
             # shops = [\"cn\"]           # left out: every shop\n"
        );
        Ok(Self { secret, entry })
    }
}
