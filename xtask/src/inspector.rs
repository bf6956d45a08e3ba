//! `cargo xtask inspector`: the pinned MCP Inspector on a fresh build.

use std::path::{self, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{io, thread};

use anyhow::{Result, ensure};
use signal_hook::consts::TERM_SIGNALS;

use crate::cargo;
use crate::http_server::HttpServer;
use crate::node::{Node, Oldest};
use crate::process::{self, Running};

/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask inspector --cli --method tools/call \
    --tool-name diagnose_order --tool-arg order_id=ORD2026090142")]
pub(crate) struct Options {
    /// Inspect orders-http on a free loopback port, instead of orders-stdio
    #[arg(long)]
    http: bool,
    /// Serve this configuration instead of the demo
    #[arg(long, value_name = "FILE", env = "ORDERS_CONFIG")]
    config: Option<PathBuf>,
    /// Use the Inspector's command line instead of its web page
    #[arg(long)]
    cli: bool,
    /// Passed on to the Inspector, so put them last. A stdio server gets a variable only through `-e NAME=VALUE`
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

pub(crate) fn run(options: &Options) -> Result<ExitCode> {
    let config = options.config.as_deref().map(path::absolute).transpose()?;
    if let Some(config) = &config {
        ensure!(config.is_file(), "there is no configuration file at {}", config.display());
    }
    let node = Node::install(Oldest(20, 19))?;
    let binary = cargo::build(if options.http { "orders-http" } else { "orders-stdio" }, "dev")?;

    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in TERM_SIGNALS {
        signal_hook::flag::register(*signal, Arc::clone(&interrupted))?;
    }

    let mut arguments = Vec::new();
    let mut http_server = None;
    let target = if options.http {
        let server = HttpServer::start(process::server(&binary, config.as_deref()), io::stderr())?;
        arguments.extend(["--transport".to_owned(), "http".to_owned()]);
        http_server.insert(server).url().as_ref()
    } else {
        // The Inspector takes `--config` for its own, and hides its environment from the server.
        if let Some(config) = &config {
            arguments.extend(["-e".to_owned(), format!("ORDERS_CONFIG={}", config.display())]);
        }
        binary.as_os_str()
    };
    arguments.extend_from_slice(&options.arguments);

    let mut inspector = node.inspector();
    if options.cli {
        inspector.arg("--cli").arg(target).arg("--").args(arguments);
    } else {
        inspector.arg("--web").args(arguments).arg("--").arg(target);
    }
    run_until(&interrupted, &mut inspector)
}

/// Returns the Inspector's own exit code, by which a script tells a tool's error from a failed connection.
fn run_until(interrupted: &AtomicBool, inspector: &mut Command) -> Result<ExitCode> {
    let mut inspector = Running::start(inspector)?;
    while !interrupted.load(Ordering::Relaxed) {
        if let Some(status) = inspector.0.try_wait()? {
            return Ok(status
                .code()
                .and_then(|code| u8::try_from(code).ok())
                .map_or(ExitCode::FAILURE, ExitCode::from));
        }
        thread::sleep(Duration::from_millis(50));
    }
    Ok(ExitCode::from(INTERRUPTED))
}
