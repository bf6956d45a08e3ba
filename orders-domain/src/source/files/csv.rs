//! CSV.

use super::table::{FileError, Table};
use crate::source::grid::Grid;

pub(super) fn read(bytes: &[u8]) -> Result<Table, FileError> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(bytes);
    let mut record = csv::StringRecord::new();
    let mut next = |record: &mut csv::StringRecord| reader.read_record(record).map_err(|_| FileError::NotText);
    if !next(&mut record)? {
        return Err(FileError::Empty);
    }
    let headers: Vec<String> = record.iter().map(|header| header.trim().to_owned()).collect();
    let mut grid = Grid::new(headers.len());
    while next(&mut record)? {
        if record.len() != headers.len() {
            return Err(FileError::Ragged { row: grid.len() + 2, found: record.len(), expected: headers.len() });
        }
        record.iter().try_for_each(|cell| grid.push(cell))?;
    }
    grid.shrink();
    Ok(Table { headers, grid: grid.into() })
}
