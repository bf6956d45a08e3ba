//! Finds a source's files.

use std::borrow::Cow;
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

pub(super) struct DataFile {
    pub(super) name: String,
    pub(super) modified: Option<Timestamp>,
    content: Content,
}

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
            Self::Disk(path) => vec![DataFile::on_disk(path)],
        };
        files.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(files)
    }
}

impl DataFile {
    fn embedded(name: &str, bytes: &'static [u8]) -> Self {
        Self { name: name.to_owned(), modified: None, content: Content::Embedded(bytes) }
    }

    fn on_disk(path: &Path) -> Self {
        let modified = fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
        Self {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            modified: modified.and_then(|time| time.try_into().ok()),
            content: Content::Disk(path.to_owned()),
        }
    }

    /// The name without its extension, and the extension.
    pub(super) fn stem_and_extension(&self) -> (&str, &str) {
        self.name.rsplit_once('.').unwrap_or((&self.name, ""))
    }

    pub(super) fn bytes(&self) -> io::Result<Cow<'static, [u8]>> {
        match &self.content {
            Content::Disk(path) => fs::read(path).map(Cow::Owned),
            Content::Embedded(bytes) => Ok(Cow::Borrowed(bytes)),
        }
    }
}
