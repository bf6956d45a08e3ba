//! What databases and APIs share: a URL, secrets from the environment, and limits.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use secrecy::{ExposeSecret, SecretString};

use super::{OpenFeed, Reader};
use crate::config::{ConfigError, Feeds, SourceConfig};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(3);
const DEFAULT_CONNECTIONS: u16 = 10;

/// A live source's settings, checked. Nothing has connected yet.
pub(crate) struct Endpoint<'a> {
    pub(crate) config: &'a SourceConfig,
    pub(crate) url: SecretString,
    pub(crate) timeout: Duration,
    pub(crate) max_connections: u16,
}

impl<'a> Endpoint<'a> {
    /// `None` for a source of files.
    pub(crate) fn of(config: &'a SourceConfig) -> Result<Option<Self>, ConfigError> {
        let url = match (&config.url, &config.url_env, &config.path) {
            (None, None, _) => return Ok(None),
            (Some(url), None, None) => url.clone(),
            (None, Some(variable), None) => secret_from_env(config, "url_env", variable)?,
            _ => return Err(wrong(config, "url", "keep just one of `path`, `url` and `url_env`")),
        };
        let timeout = config.timeout.map_or(DEFAULT_TIMEOUT, |timeout| timeout.0.unsigned_abs());
        if timeout < Duration::from_millis(1) {
            return Err(wrong(config, "timeout", "give it some time, such as \"3s\""));
        }
        let max_connections = config.max_connections.map_or(DEFAULT_CONNECTIONS, Into::into);
        Ok(Some(Self { config, url, timeout, max_connections }))
    }

    pub(crate) fn scheme(&self) -> &str {
        self.url.expose_secret().split_once(':').map_or("", |(scheme, _)| scheme)
    }

    pub(super) fn open(&self, feeds: &Feeds, as_of: Option<Timestamp>) -> Result<Vec<OpenFeed>, ConfigError> {
        if feeds.is_empty() {
            let problem = format!("no feed uses it; add one, such as [[orders]] with source = {:?}", self.config.name);
            return Err(ConfigError::new(format!("sources.{}", self.config.name), problem));
        }
        let readers = feeds.iter().zip(self.readers(feeds)?);
        readers.map(|((kind, feed), reader)| OpenFeed::new(*kind, feed, self.config, as_of, reader)).collect()
    }

    /// One for each feed, in their order.
    fn readers(&self, feeds: &Feeds) -> Result<Vec<Arc<dyn Reader>>, ConfigError> {
        match self.scheme() {
            #[cfg(feature = "rest")]
            "https" | "http" => super::rest::readers(self, feeds),
            #[cfg(not(feature = "rest"))]
            "https" | "http" => {
                Err(wrong(self.config, "url", "this build reads no APIs; build it with the feature `rest`"))
            }
            scheme if super::sql::is_database(scheme) => super::sql::readers(self, feeds),
            _ => {
                Err(wrong(self.config, "url", "it must start with postgres://, mysql://, sqlite:, https:// or http://"))
            }
        }
    }
}

/// An error about one of the source's keys.
pub(crate) fn wrong(source: &SourceConfig, key: &str, problem: impl std::fmt::Display) -> ConfigError {
    ConfigError::new(format!("sources.{}.{key}", source.name), problem)
}

pub(crate) fn secret_from_env(source: &SourceConfig, key: &str, variable: &str) -> Result<SecretString, ConfigError> {
    // People put the secret itself here by mistake, so only what looks like a variable's name is repeated.
    let is_name = variable.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    let name = if is_name { variable } else { "that it names" };
    let value = std::env::var(variable).map_err(|_| wrong(source, key, format!("set the environment variable {name}")));
    value.map(Into::into)
}

/// Files and databases take a `select`; an API's keys there would be ignored in silence.
pub(crate) fn refuse_api_keys(feeds: &Feeds) -> Result<(), ConfigError> {
    match feeds.iter().find_map(|(kind, feed)| Some((kind, feed.api_key()?))) {
        Some((kind, key)) => Err(ConfigError::new(format!("{kind}.{key}"), "only an API's feed has it; use `select`")),
        None => Ok(()),
    }
}
