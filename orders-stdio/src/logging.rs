//! The log, on stderr: stdout belongs to the protocol.

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::progress::log_writer;

/// Sends warnings and errors to stderr.
///
/// # Panics
///
/// If the program already has a `tracing` subscriber.
pub fn start_logging() {
    // rmcp's warnings quote what the host sent.
    let levels = Targets::new().with_default(Level::WARN).with_target("rmcp", Level::ERROR);
    tracing_subscriber::registry().with(tracing_subscriber::fmt::layer().with_writer(log_writer)).with(levels).init();
}
