//! Finds a source's files.

use std::borrow::Cow;
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use jiff::Timestamp;

macro_rules! embedded {
    ($($name:literal),+) => { &[$(($name, include_bytes!(concat!("../../../data/demo/", $name)))),+] };
}

const DEMO: &[(&str, &[u8])] = embedded!(
    "orders.csv",
    "items.csv",
    "payments.csv",
    "refunds.csv",
    "shipments.csv",
    "shipment_events.csv",
    "returns.csv",
    "tickets.csv"
);

/// Where a source's files are.
pub(super) enum Location {
    Disk(PathBuf),
    Demo,
}

/// Two are equal if the file hasn't changed between them, as far as the file system tells.
#[derive(Clone, PartialEq)]
pub(super) struct DataFile {
    pub(super) name: String,
    pub(super) modified: Option<Timestamp>,
    stamp: Option<Stamp>,
    content: Content,
}

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    size: u64,
    /// Moves even when a copy keeps its size and modification time.
    #[cfg(unix)]
    status_changed: (i64, i64),
}

#[derive(Clone, PartialEq)]
enum Content {
    Disk(PathBuf),
    Embedded(&'static [u8]),
}

impl Location {
    /// The files, by name. Subfolders, hidden files and spreadsheets' lock files are passed over.
    pub(super) fn files(&self) -> io::Result<Vec<DataFile>> {
        let mut files: Vec<DataFile> = match self {
            Self::Demo => DEMO.iter().map(|(name, bytes)| DataFile::embedded(name, bytes)).collect(),
            Self::Disk(path) if path.is_dir() => {
                let paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
                let files = paths.iter().filter(|path| !path.is_dir()).map(|path| DataFile::on_disk(path));
                files.filter(|file| !file.name.starts_with(['.', '~'])).collect()
            }
            Self::Disk(path) => fs::metadata(path).map(|_| vec![DataFile::on_disk(path)])?,
        };
        files.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(files)
    }
}

impl DataFile {
    fn embedded(name: &str, bytes: &'static [u8]) -> Self {
        Self { name: name.to_owned(), modified: None, stamp: None, content: Content::Embedded(bytes) }
    }

    fn on_disk(path: &Path) -> Self {
        let metadata = fs::metadata(path).ok();
        let modified = metadata.as_ref().and_then(|metadata| metadata.modified().ok());
        Self {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            modified: modified.and_then(|time| time.try_into().ok()),
            stamp: metadata.map(|metadata| Stamp {
                size: metadata.len(),
                #[cfg(unix)]
                status_changed: (metadata.ctime(), metadata.ctime_nsec()),
            }),
            content: Content::Disk(path.to_owned()),
        }
    }

    /// The name without its extension, and the extension.
    pub(super) fn stem_and_extension(&self) -> (&str, &str) {
        self.name.rsplit_once('.').unwrap_or((&self.name, ""))
    }

    /// Its size on disk, if it is there.
    pub(super) fn size(&self) -> Option<u64> {
        self.stamp.map(|stamp| stamp.size)
    }

    pub(super) fn bytes(&self) -> io::Result<Cow<'static, [u8]>> {
        match &self.content {
            Content::Disk(path) => fs::read(path).map(Cow::Owned),
            Content::Embedded(bytes) => Ok(Cow::Borrowed(bytes)),
        }
    }
}
