//! The orders MCP server as a stateless Streamable HTTP endpoint.
//!
//! ```no_run
//! # async fn run(server: orders_mcp::Server) -> Result<(), Box<dyn std::error::Error>> {
//! let listener = orders_http::bind("127.0.0.1:3000".parse()?).await?;
//! orders_http::serve(server, listener, orders_http::termination()?).await?;
//! # Ok(())
//! # }
//! ```

mod body;
mod config;
mod connections;
mod endpoint;
mod listen;
mod reply;
mod signal;

use std::sync::Arc;
use std::time::Duration;

use orders_mcp::Server;
use tokio::net::TcpListener;

pub use crate::config::Config;
use crate::endpoint::Endpoint;
pub use crate::endpoint::MCP_PATH;
pub use crate::listen::{ListenError, bind};
pub use crate::signal::termination;

/// How long calls in flight may take after the signal to stop: as long as any call may by default.
const DRAIN_DEADLINE: Duration = Duration::from_secs(30);

/// Serves [`MCP_PATH`] on `listener` until `shutdown` completes, then gives calls in flight 30 seconds to finish.
///
/// Every client is the local caller.
///
/// # Errors
///
/// If `listener` can be reached from other machines. A failing connection ends only itself.
pub async fn serve(
    server: Server,
    listener: TcpListener,
    shutdown: impl Future<Output = ()>,
) -> Result<(), ListenError> {
    let address = listener.local_addr().map_err(ListenError::NoAddress)?;
    listen::require_loopback(address)?;

    let shop = server.shop().clone();
    tokio::spawn(async move { shop.warm_up().await });

    let caller = server.local_caller();
    let endpoint = Arc::new(Endpoint::new(server.for_caller(caller), address));
    let answer = move |request| Arc::clone(&endpoint).answer(request);
    connections::serve(listener, answer, shutdown, DRAIN_DEADLINE).await;
    Ok(())
}
