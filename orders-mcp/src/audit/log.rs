//! Where audit lines go.

use std::fmt;
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::Line;

#[derive(Debug)]
pub(crate) enum Log {
    Stderr,
    File {
        path: PathBuf,
        /// False until a write has gone through, and after one that hasn't: the file may then end in half a line.
        last_write_whole: Mutex<bool>,
    },
}

impl Log {
    pub(crate) fn file(path: PathBuf) -> Self {
        Self::File { path, last_write_whole: Mutex::new(false) }
    }

    /// Hands `line` to the operating system, after which it outlives this process.
    pub(super) fn append(&self, line: &Line<'_>) -> io::Result<()> {
        let mut bytes = Vec::with_capacity(256);
        serde_json::to_writer(&mut bytes, line)?;
        bytes.push(b'\n');
        let Self::File { path, last_write_whole } = self else { return io::stderr().write_all(&bytes) };

        let mut whole = last_write_whole.lock().unwrap_or_else(PoisonError::into_inner);
        if !*whole && last_byte(path).is_ok_and(|byte| byte != b'\n') {
            bytes.insert(0, b'\n');
        }
        let written = append_once(path, &bytes);
        *whole = written.is_ok();
        written
    }
}

/// Opens the file anew, so that rotation needs no signal, and writes once, so that no other writer can cut in.
fn append_once(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    if options.append(true).create(true).open(path)?.write(bytes)? < bytes.len() {
        return Err(io::Error::new(io::ErrorKind::StorageFull, "there was room for only part of a line"));
    }
    Ok(())
}

fn last_byte(path: &Path) -> io::Result<u8> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::End(-1))?;
    let mut byte = [0];
    file.read_exact(&mut byte)?;
    Ok(byte[0])
}

impl fmt::Display for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stderr => f.write_str("stderr"),
            Self::File { path, .. } => path.display().fmt(f),
        }
    }
}
