//! `orders-http`: serves the orders MCP server at `/mcp`.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::process::ExitCode;

use clap::Parser;
use orders_http::{Config, MCP_PATH};
use orders_mcp::{Flags, build_server};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Answers a shop's after-sales questions as an MCP server over HTTP.
#[derive(Parser)]
#[command(version)]
struct Cli {
    /// The loopback address to serve; port 0 picks a free one. Default: `http.listen`, else 127.0.0.1:3000
    #[arg(long, value_name = "IP:PORT", value_parser = Config::parse_address)]
    listen: Option<SocketAddr>,

    #[command(flatten)]
    flags: Flags,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    // rmcp's warnings quote what clients sent.
    let levels = Targets::new().with_default(Level::WARN).with_target("rmcp", Level::ERROR);
    tracing_subscriber::registry().with(tracing_subscriber::fmt::layer().with_writer(io::stderr)).with(levels).init();

    match run(cli) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    let setup = cli.flags.load()?;
    let config = Config::from_section(setup.http)?;
    let server = build_server(setup.shop, setup.settings);

    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(async {
        let shutdown = orders_http::termination()?;
        let listener = orders_http::bind(cli.listen.unwrap_or(config.listen)).await?;
        let shop = if server.shop().is_demo() { "the demo shop (no --config or --data) " } else { "" };
        let _ = writeln!(io::stderr(), "orders: serving {shop}at http://{}{MCP_PATH}", listener.local_addr()?);
        Ok(orders_http::serve(server, listener, shutdown).await?)
    });
    // A source that is still loading mustn't hold up the exit.
    runtime.shutdown_background();
    outcome
}
