//! Tells a delimited file that was cut short, which reads without an error, by what it was before.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// Enough of a file to recognise its beginning.
#[derive(Default)]
pub(super) struct Outline {
    /// A hash of each line that has its line break.
    lines: Vec<u64>,
    /// What follows the last line break.
    tail: Vec<u8>,
}

impl Outline {
    pub(super) fn of(bytes: &[u8]) -> Self {
        let mut lines = bytes.split(|byte| *byte == b'\n');
        // In UTF-16 a zero is the other half of the line break.
        let tail = lines.next_back().filter(|tail| *tail != [0]).unwrap_or_default().to_vec();
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        Self { lines: lines.map(|line| hasher.hash_one(line)).collect(), tail }
    }

    /// Whether it has lost its final line break, or is only the start of what it was.
    pub(super) fn looks_cut_from(&self, earlier: &Self) -> bool {
        let lost_line_break = !earlier.lines.is_empty() && earlier.tail.is_empty() && !self.tail.is_empty();
        let ends_sooner = self.lines.len() < earlier.lines.len()
            || (self.tail != earlier.tail && earlier.tail.starts_with(&self.tail));
        lost_line_break || (ends_sooner && earlier.lines.starts_with(&self.lines))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn looks_cut(now: &str, earlier: &str) -> bool {
        Outline::of(now.as_bytes()).looks_cut_from(&Outline::of(earlier.as_bytes()))
    }

    #[test]
    fn a_cut_at_any_byte_is_seen() {
        for whole in ["id,amount\nA,100\nB,250\n", "id,amount\r\nA,100\r\nB,250"] {
            for end in 0..=whole.len() {
                assert_eq!(looks_cut(&whole[..end], whole), end < whole.len(), "{:?}", &whole[..end]);
            }
        }
        assert!(looks_cut("id,amount\nC,7\nD,8\nE,9", "id,amount\nA,100\n"));
    }

    #[test]
    fn edits_are_not_cuts() {
        for (now, earlier) in [
            ("id\nA\nB\n", "id\nA\n"),
            ("id\nB\n", "id\nA\nB\n"),
            ("id\nA\n\n", "id\nA\nB\n"),
            ("id\npaid", "id\npending"),
            ("id\nA\n", "id\nA"),
            ("id\nA", ""),
            ("i\0\n\0B\0\n\0", "i\0\n\0A\0\n\0"),
        ] {
            assert!(!looks_cut(now, earlier), "{now:?} after {earlier:?}");
        }
    }
}
