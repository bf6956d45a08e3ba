//! Makes a table of rows as a spreadsheet shows them.

use crate::source::files::table::{FileError, Table};
use crate::source::grid::Grid;

#[derive(Default)]
pub(super) struct Sheet {
    content: Option<(Vec<String>, Grid)>,
}

impl Sheet {
    /// `number` is the row's number as a spreadsheet would show it.
    pub(super) fn push_row(&mut self, number: usize, cells: &[&str]) -> Result<(), FileError> {
        match &mut self.content {
            None => self.content = Some((cells.iter().map(|c| c.trim().to_owned()).collect(), Grid::new(cells.len()))),
            Some((headers, _)) if cells.len() != headers.len() => {
                return Err(FileError::Ragged { row: number, found: cells.len(), expected: headers.len() });
            }
            Some((_, grid)) => cells.iter().try_for_each(|cell| grid.push(cell))?,
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<Table, FileError> {
        let (headers, grid) = self.content.ok_or(FileError::Empty)?;
        Ok(Table::new(headers, grid))
    }
}
