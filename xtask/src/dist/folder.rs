//! Folders to pack from and to install into.

use std::path::{Path, PathBuf};
use std::{env, fs, process};

use anyhow::{Context, Result};

/// A new folder outside the checkout. Dropping this removes it.
pub(super) struct Outside(PathBuf);

impl Outside {
    /// Not `tempfile`, which would switch on features in the servers' own dependencies.
    pub(super) fn new(purpose: &str) -> Result<Self> {
        let folder = env::temp_dir().join(format!("orders-{purpose}-{}", process::id()));
        fs::create_dir(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(Self(folder))
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Outside {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

pub(super) fn emptied(folder: PathBuf) -> Result<PathBuf> {
    let removed = if folder.exists() { fs::remove_dir_all(&folder) } else { Ok(()) };
    removed.and_then(|()| fs::create_dir_all(&folder)).with_context(|| format!("cannot empty {}", folder.display()))?;
    Ok(folder)
}

/// Copies a file, or a folder with all that it holds, into `folder`.
pub(super) fn copy_into(source: &Path, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let copy = folder.join(source.file_name().unwrap_or_default());
    if source.is_dir() {
        return entries(source)?.iter().try_for_each(|name| copy_into(&source.join(name), &copy));
    }
    fs::copy(source, copy).map(drop).with_context(|| format!("cannot copy {}", source.display()))
}

/// The names in `folder`, sorted.
pub(super) fn entries(folder: &Path) -> Result<Vec<String>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut names: Vec<_> =
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect::<Result<_>>()?;
    names.sort();
    Ok(names)
}
