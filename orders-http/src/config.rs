//! The `[http]` section of the configuration file.

use std::net::{Ipv4Addr, SocketAddr};

use orders_domain::ConfigError;
use serde::{Deserialize, Deserializer, de};

/// The `[http]` section. Unknown keys are refused, so that no protection is ever asked for and silently absent.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// The address to listen on.
    #[serde(deserialize_with = "address")]
    pub listen: SocketAddr,
}

impl Default for Config {
    fn default() -> Self {
        Self { listen: (Ipv4Addr::LOCALHOST, 3000).into() }
    }
}

impl Config {
    /// Reads the section as [`orders_mcp::Setup`] hands it on. Without one, every key has its default.
    ///
    /// # Errors
    ///
    /// If a key is unknown or has a wrong value.
    pub fn from_section(section: Option<toml::Table>) -> Result<Self, ConfigError> {
        orders_domain::read_section("http", section.unwrap_or_default())
    }

    /// Reads a value for `listen`.
    ///
    /// # Errors
    ///
    /// Says what an address looks like.
    pub fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
        text.parse().map_err(|_| "expected an IP address and a port, such as 127.0.0.1:3000")
    }
}

fn address<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SocketAddr, D::Error> {
    // Through a `Value`, so that a bare port number gets the same advice.
    let value = toml::Value::deserialize(deserializer)?;
    Config::parse_address(value.as_str().unwrap_or_default()).map_err(de::Error::custom)
}
