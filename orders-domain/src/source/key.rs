//! When two spellings of a key are the same key.

use std::borrow::Cow;

use smol_str::SmolStr;

use crate::model::Column;

/// The form in which a column's values are compared.
pub(crate) fn comparable(column: Column, text: &str) -> Cow<'_, str> {
    let _ = column;
    text.into()
}

/// The values that a query asked for.
pub(crate) struct Wanted<'a> {
    column: Column,
    positions: foldhash::HashMap<Cow<'a, str>, usize>,
}

impl<'a> Wanted<'a> {
    pub(crate) fn new(column: Column, values: &'a [SmolStr]) -> Self {
        let positions = values.iter().enumerate().map(|(position, value)| (comparable(column, value), position));
        Self { column, positions: positions.collect() }
    }

    /// Which of the values the cell holds.
    pub(crate) fn position(&self, cell: &str) -> Option<usize> {
        self.positions.get(comparable(self.column, cell).as_ref()).copied()
    }
}
