//! Keyset paging. A cursor holds the key of the last row given, so the server keeps no state, any replica can
//! continue a list, and rows that arrive in between shift nothing.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::budget::{ANSWER_BYTES, json_len};

/// The share of an answer that a page's rows may fill. The rest is for the fields around them.
const PAGE_BYTES: usize = ANSWER_BYTES / 4 * 3;

/// The cursor was altered, or belongs to another query.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct BadCursor;

/// A request for one page of a list that is ordered by `K`.
#[derive(Debug)]
pub(crate) struct Pager<K> {
    query: Vec<u8>,
    limit: usize,
    after: Option<Position<K>>,
}

/// The last key given, and how many rows with that very key have been given: not every row has an id.
#[derive(Debug, Serialize, Deserialize)]
struct Position<K>(K, usize);

#[derive(Debug)]
pub(crate) struct Page<T> {
    pub(crate) rows: Vec<T>,
    pub(crate) next_cursor: Option<String>,
}

impl<K: Ord + Serialize + DeserializeOwned> Pager<K> {
    /// `query` is all that decides which rows the list has: the tool's name and its filters.
    pub(crate) fn new(query: &impl Serialize, limit: usize, cursor: Option<&str>) -> Result<Self, BadCursor> {
        let query = serde_json::to_vec(query).unwrap_or_default();
        let after = cursor.map(|cursor| decode(&query, cursor).ok_or(BadCursor)).transpose()?;
        Ok(Self { query, limit, after })
    }

    /// The key of the last row given, for a lookup that skips to it itself.
    pub(crate) fn after(&self) -> Option<&K> {
        self.after.as_ref().map(|Position(key, _)| key)
    }

    /// Sorts `rows` by `key`, and shows those after the cursor, up to the limit or the size budget.
    pub(crate) fn page<R, T: Serialize>(
        &self,
        rows: impl IntoIterator<Item = R>,
        key: impl Fn(&R) -> K,
        show: impl Fn(&R) -> T,
    ) -> Page<T> {
        let mut keyed: Vec<_> = rows.into_iter().map(|row| (key(&row), row)).collect();
        keyed.sort_by(|a, b| a.0.cmp(&b.0));
        let first_with = |key: &K| keyed.partition_point(|row| row.0 < *key);
        let start = self.after.as_ref().map_or(0, |Position(key, given)| {
            first_with(key).saturating_add(*given).min(keyed.partition_point(|row| row.0 <= *key))
        });

        let (mut rows, mut bytes) = (Vec::new(), 0);
        for (_, row) in keyed[start..].iter().take(self.limit) {
            let row = show(row);
            bytes += json_len(&row) + 1;
            if bytes > PAGE_BYTES && !rows.is_empty() {
                break;
            }
            rows.push(row);
        }

        let end = start + rows.len();
        let last = keyed[..end].last().filter(|_| end < keyed.len());
        let next_cursor = last.map(|(key, _)| encode(&self.query, &Position(key, end - first_with(key))));
        Page { rows, next_cursor }
    }
}

pub(crate) fn encode(query: &[u8], position: &impl Serialize) -> String {
    let mut bytes = serde_json::to_vec(position).unwrap_or_default();
    bytes.extend(checksum(query, &bytes));
    URL_SAFE_NO_PAD.encode(bytes)
}

pub(crate) fn decode<P: DeserializeOwned>(query: &[u8], cursor: &str) -> Option<P> {
    let bytes = URL_SAFE_NO_PAD.decode(cursor.trim()).ok()?;
    let (position, sum) = bytes.split_last_chunk()?;
    (*sum == checksum(query, position)).then(|| serde_json::from_slice(position).ok())?
}

/// FNV-1a, because replicas of different builds must agree. It catches mistakes and needn't resist forgery: a
/// cursor only picks a place among rows that the caller may already see.
fn checksum(query: &[u8], position: &[u8]) -> [u8; 4] {
    let step = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    query.iter().chain(position).fold(0x811c_9dc5, step).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn page(rows: &[u8], limit: usize, cursor: Option<&str>) -> Page<u8> {
        Pager::new(&"query", limit, cursor).unwrap().page(rows.iter().copied(), |row| *row, |row| *row)
    }

    #[test]
    fn rows_that_come_and_go_shift_nothing() {
        let cursor = page(&[10, 20, 30, 40], 2, None).next_cursor;
        assert_eq!(page(&[1, 2, 10, 20, 30, 40], 2, cursor.as_deref()).rows, [30, 40]);
        assert_eq!(page(&[10, 30, 40], 2, cursor.as_deref()).rows, [30, 40]);
    }

    #[test]
    fn a_cursor_fits_only_its_own_query() {
        let cursor = page(&[1, 2], 1, None).next_cursor.unwrap();
        for (query, cursor) in [("other", &*cursor), ("query", &cursor[1..]), ("query", "二"), ("query", "AA")] {
            assert_eq!(Pager::<u8>::new(&query, 1, Some(cursor)).unwrap_err(), BadCursor);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn paging_gives_each_row_once(rows in vec((0..6_u8, 0..9_000_usize), 0..30), limit in 1..8_usize) {
            let mut rows: Vec<_> = rows.into_iter().map(|(key, length)| (key, "x".repeat(length))).collect();
            let (mut seen, mut cursor) = (Vec::new(), None::<String>);
            loop {
                let pager = Pager::new(&"query", limit, cursor.as_deref()).unwrap();
                let page = pager.page(&rows, |row| row.0, |row| (*row).clone());
                prop_assert!(page.rows.len() <= limit && json_len(&page.rows) <= PAGE_BYTES + 1);
                prop_assert!(!page.rows.is_empty() || rows.is_empty());
                seen.extend(page.rows);
                cursor = page.next_cursor;
                if cursor.is_none() {
                    break;
                }
            }
            rows.sort_by_key(|row| row.0);
            prop_assert_eq!(seen, rows);
        }
    }
}
