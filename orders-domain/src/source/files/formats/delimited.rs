//! CSV.

use super::sheet::Sheet;
use crate::source::files::table::{FileError, Table};

pub(super) fn read(bytes: &[u8]) -> Result<Table, FileError> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(bytes);
    let mut sheet = Sheet::default();
    for (number, record) in (1..).zip(reader.records()) {
        sheet.push_row(number, &record.map_err(|_| FileError::NotText)?.iter().collect::<Vec<_>>())?;
    }
    sheet.finish()
}
