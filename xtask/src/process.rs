//! Running other programs.

use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Runs a command on this terminal, and fails if it does.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start `{}`", shown(command)))?;
    ensure!(status.success(), "`{}` failed ({status})", shown(command));
    Ok(())
}

/// Returns what a command prints. Its stderr, unless redirected, is shown only if it fails.
pub(crate) fn stdout(command: &mut Command) -> Result<String> {
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("cannot start `{}`", shown(command)))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "`{}` failed ({})\n{complaint}", shown(command), output.status);
    Ok(String::from_utf8(output.stdout)?)
}

/// Either server on `config`, or on the demo, whatever the developer's own environment names.
pub(crate) fn server(binary: &Path, config: Option<&Path>) -> Command {
    let mut command = Command::new(binary);
    command.env_remove("ORDERS_CONFIG").env_remove("ORDERS_DATA").env_remove("DOCS_PATH");
    if let Some(config) = config {
        command.arg("--config").arg(config);
    }
    command
}

/// A child process that is stopped when this is dropped, so that no early return leaves it behind.
pub(crate) struct Running(pub(crate) Child);

impl Running {
    pub(crate) fn start(command: &mut Command) -> Result<Self> {
        command.spawn().map(Self).with_context(|| format!("cannot start `{}`", shown(command)))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Either call can only fail on a child that has already gone.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn shown(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    let words: Vec<_> = [program].into_iter().chain(command.get_args()).map(|word| word.to_string_lossy()).collect();
    words.join(" ")
}
