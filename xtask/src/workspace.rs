//! Where things are.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

/// Names the folder of public sample data, which is no part of the repository.
pub(crate) const SAMPLE_DATA: &str = "ORDERS_SAMPLE_DATA";

pub(crate) fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

/// A folder under `target/` for what a task installs or logs, created if need be.
pub(crate) fn scratch(name: &str) -> Result<PathBuf> {
    let folder = root().join("target/xtask").join(name);
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}

pub(crate) fn sample_data() -> Option<PathBuf> {
    env::var_os(SAMPLE_DATA).filter(|folder| !folder.is_empty()).map(|folder| root().join(folder))
}

pub(crate) fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.and_then(|()| fs::write(path, text)).with_context(|| format!("cannot write {}", path.display()))
}

/// Runs `install` unless it last finished in `folder` with these same `pins`.
pub(crate) fn install_once(folder: &Path, pins: &str, install: impl FnOnce() -> Result<()>) -> Result<()> {
    let receipt = folder.join("installed");
    if read(&receipt).is_ok_and(|installed| installed == pins) {
        return Ok(());
    }
    // An install that is cut short must not pass for the one before it.
    write(&receipt, "")?;
    install()?;
    write(&receipt, pins)
}
