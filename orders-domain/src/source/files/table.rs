//! A file's content: named columns of text.

use std::sync::Arc;

use crate::source::grid::{Grid, GridFull};

#[derive(Clone)]
pub(super) struct Table {
    pub(super) headers: Vec<String>,
    pub(super) grid: Arc<Grid>,
    /// The names of the files that it came from.
    pub(super) files: Vec<String>,
    /// The sheet or key, where a file holds several tables.
    pub(super) part: Option<String>,
    /// What stood between its cells, if it was text. It hints at the decimal mark.
    pub(super) separator: Option<u8>,
    /// The rows that were taken for titles, comments or totals, as sentences for `check`.
    pub(super) skipped: Vec<String>,
}

/// Why a file isn't a table.
#[derive(Debug, thiserror::Error)]
pub(super) enum FileError {
    #[error("it can't be opened ({})", .0.kind())]
    Io(#[from] std::io::Error),
    #[error("it is empty; it needs at least a header row")]
    Empty,
    #[error("it is not UTF-8 text; save it as UTF-8 CSV")]
    NotText,
    #[error("row {row} has {found} cells, but the header has {expected}; look for a stray comma or quote")]
    Ragged { row: usize, found: usize, expected: usize },
    #[error(transparent)]
    Workbook(#[from] super::formats::WorkbookError),
    #[error(transparent)]
    Json(#[from] super::formats::JsonError),
    #[error(transparent)]
    Full(#[from] GridFull),
}

impl Table {
    pub(super) fn new(headers: Vec<String>, mut grid: Grid) -> Self {
        grid.shrink();
        Self { headers, grid: grid.into(), files: Vec::new(), part: None, separator: None, skipped: Vec::new() }
    }

    /// Stacks tables, matching their columns by name. A column that one of them lacks is empty there.
    /// `rank` names one more column, which says which table each row came from.
    pub(super) fn stack(mut tables: Vec<Self>, rank: Option<&str>) -> Result<Self, GridFull> {
        if tables.len() == 1 && rank.is_none() {
            return Ok(tables.remove(0));
        }
        let mut headers: Vec<String> = Vec::new();
        for header in tables.iter().flat_map(|table| &table.headers) {
            if position(&headers, header).is_none() {
                headers.push(header.clone());
            }
        }
        let files = tables.iter().flat_map(|table| table.files.clone()).collect();
        let separator = tables.iter().filter_map(|table| table.separator).max();
        let mut grid = Grid::new(headers.len() + usize::from(rank.is_some()));
        for (number, table) in (1..).zip(tables) {
            let positions: Vec<_> = headers.iter().map(|header| position(&table.headers, header)).collect();
            for row in 0..table.grid.len() {
                positions.iter().try_for_each(|at| grid.push(at.map_or("", |column| table.grid.cell(row, column))))?;
                rank.map_or(Ok(()), |_| grid.push_value(number))?;
            }
        }
        headers.extend(rank.map(str::to_owned));
        Ok(Self { files, separator, ..Self::new(headers, grid) })
    }
}

pub(super) fn position(headers: &[String], name: &str) -> Option<usize> {
    headers.iter().position(|header| header.eq_ignore_ascii_case(name))
}
