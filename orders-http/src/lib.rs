//! The orders MCP server as a stateless Streamable HTTP endpoint.
//!
//! ```no_run
//! # async fn run(server: orders_mcp::Server) -> Result<(), Box<dyn std::error::Error>> {
//! let listener = orders_http::bind(&orders_http::Config::default()).await?;
//! orders_http::serve(server, listener, orders_http::termination()?).await?;
//! # Ok(())
//! # }
//! ```

mod body;
mod commands;
mod config;
mod connections;
mod endpoint;
mod health;
mod identity;
mod listen;
mod logging;
mod metrics;
mod oauth;
mod rate;
mod reply;
mod service;
mod signal;
mod site;
mod token;
mod write_deadline;

pub use config::Config;
pub use endpoint::MCP_PATH;
pub use listen::{ListenError, bind};
pub use logging::start_logging;
pub use service::{Service, serve};
pub use signal::termination;

/// No part of the API: it is for this crate's own binary, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::commands::Command;
}

/// Compiles the manual's program, through a link that puts the page in the packaged crate too.
#[cfg(doctest)]
#[doc = include_str!("../extending.md")]
struct Extending;
