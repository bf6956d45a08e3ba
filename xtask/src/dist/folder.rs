//! Folders to pack from.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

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
