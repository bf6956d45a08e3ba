//! File formats: bytes in, tables out.

mod delimited;
mod sheet;

use super::discover::DataFile;
use super::table::{FileError, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Delimited,
}

impl Format {
    /// `None` for a file that isn't data.
    pub(super) fn of(file: &DataFile) -> Option<Self> {
        match file.stem_and_extension().1.to_ascii_lowercase().as_str() {
            "csv" => Some(Self::Delimited),
            _ => None,
        }
    }

    /// The file's tables. One that is only a part of its file has that `part`'s name.
    pub(super) fn read(self, file: &DataFile) -> Result<Vec<Table>, FileError> {
        let bytes = file.bytes()?;
        let mut tables = match self {
            Self::Delimited => vec![delimited::read(&bytes)?],
        };
        tables.iter_mut().for_each(|table| table.files = vec![file.name.clone()]);
        Ok(tables)
    }
}
