//! Workbooks and JSON don't store their empty cells, so a small file can describe a vast table.

/// As many as SQLite takes.
pub(super) const MAX_COLUMNS: usize = 2000;
const MAX_CELLS: usize = 200_000_000;

#[derive(Debug, thiserror::Error)]
pub(in crate::source::files) enum TooSparse {
    #[error("it has more than {MAX_COLUMNS} columns; leave some out")]
    Columns,
    #[error("its rows and columns make more than {} million cells; split it", MAX_CELLS / 1_000_000)]
    Cells,
}

pub(super) fn check_size(rows: usize, columns: usize) -> Result<(), TooSparse> {
    if columns > MAX_COLUMNS {
        Err(TooSparse::Columns)
    } else if rows.saturating_mul(columns) > MAX_CELLS {
        Err(TooSparse::Cells)
    } else {
        Ok(())
    }
}
