//! Splits text into rows of cells.
//!
//! The `csv` crate won't do: it lets an unclosed quote swallow the rows below, misses a quote that follows
//! a space, and doesn't count blank lines.

use std::borrow::Cow;

use super::sheet::MAX_COLUMNS;
use crate::source::files::table::FileError;

const MAX_ROW_BYTES: usize = 1 << 20;

pub(super) struct Lines<'a> {
    rest: &'a str,
    separator: u8,
    row: usize,
}

impl<'a> Lines<'a> {
    /// `separator` is ASCII.
    pub(super) fn new(text: &'a str, separator: u8) -> Self {
        Self { rest: text, separator, row: 0 }
    }

    /// Fills `cells` with the next row, and returns its number.
    pub(super) fn next_row(&mut self, cells: &mut Vec<Cow<'a, str>>) -> Result<Option<usize>, FileError> {
        cells.clear();
        if self.rest.is_empty() {
            return Ok(None);
        }
        self.row += 1;
        let window = &self.rest[..self.rest.floor_char_boundary(MAX_ROW_BYTES)];
        let mut unread = window;
        loop {
            let (cell, after) = self.quoted(unread)?.unwrap_or_else(|| self.bare(unread));
            cells.push(cell);
            if cells.len() > MAX_COLUMNS {
                return Err(FileError::TooWide { row: self.row, limit: MAX_COLUMNS });
            }
            let ending = match after.as_bytes() {
                [next, ..] if *next == self.separator => {
                    unread = &after[1..];
                    continue;
                }
                [] if window.len() < self.rest.len() => {
                    return Err(FileError::LongRow { row: self.row, limit_mib: MAX_ROW_BYTES >> 20 });
                }
                [] => 0,
                [b'\r', b'\n', ..] => 2,
                _ => 1,
            };
            self.rest = &self.rest[window.len() - after.len() + ending..];
            return Ok(Some(self.row));
        }
    }

    fn ends_cell(&self, byte: u8) -> bool {
        byte == self.separator || byte == b'\n' || byte == b'\r'
    }

    fn skip_padding(&self, text: &'a str) -> &'a str {
        &text[text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t') && *byte != self.separator).count()..]
    }

    /// A cell as it stands, and the text after it.
    fn bare(&self, text: &'a str) -> (Cow<'a, str>, &'a str) {
        let (cell, after) = text.split_at(text.bytes().position(|byte| self.ends_cell(byte)).unwrap_or(text.len()));
        (cell.into(), after)
    }

    /// A cell in quotes or in `="…"`, and the text after it.
    fn quoted(&self, text: &'a str) -> Result<Option<(Cow<'a, str>, &'a str)>, FileError> {
        let ([b'"', inside @ ..] | [b'=', b'"', inside @ ..]) = self.skip_padding(text).as_bytes() else {
            return Ok(None);
        };
        let inside = &text[text.len() - inside.len()..];
        let unclosed = || FileError::UnclosedQuote { row: self.row };
        let mut end = inside.find('"').ok_or_else(unclosed)?;
        let first_quote = end;
        while inside[end + 1..].starts_with('"') {
            end += 2 + inside[end + 2..].find('"').ok_or_else(unclosed)?;
        }
        let (cell, after) = (&inside[..end], self.skip_padding(&inside[end + 1..]));
        if after.bytes().next().is_none_or(|byte| self.ends_cell(byte)) {
            Ok(Some((if end == first_quote { cell.into() } else { cell.replace("\"\"", "\"").into() }, after)))
        } else if cell.bytes().any(|byte| self.ends_cell(byte)) {
            // What seemed to close this cell opens a later one.
            Err(unclosed())
        } else {
            // The quotes are part of the text, as in `"Deluxe" kettle`.
            Ok(None)
        }
    }
}
