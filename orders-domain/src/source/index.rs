//! A feed's rows in memory, found by any column.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use foldhash::quality::RandomState;
use futures_util::future::BoxFuture;

use crate::model::Column;
use crate::source::key::comparable;
use crate::source::{Failure, Query, Reader, Rows, Selection};

pub(crate) struct IndexedRows {
    rows: Arc<Rows>,
    /// Built on first use: most columns are never searched.
    indexes: [OnceLock<Index>; Column::NAMES.len()],
}

impl IndexedRows {
    pub(crate) fn new(rows: impl Into<Arc<Rows>>) -> Self {
        let indexed = Self { rows: rows.into(), indexes: std::array::from_fn(|_| OnceLock::new()) };
        indexed.index(Column::OrderId);
        indexed
    }

    fn index(&self, column: Column) -> &Index {
        self.indexes[column as usize].get_or_init(|| Index::new(&self.rows, column))
    }

    fn select(&self, query: Query) -> Result<Vec<usize>, Failure> {
        match query {
            Query::All | Query::Since(_) | Query::InStatus(_) => Ok((0..self.rows.len()).collect()),
            Query::Sample(most) => Ok((0..self.rows.len().min(most)).collect()),
            Query::By(column, _) if !self.rows.layout.has(column) => Err(Failure::NoKey(column)),
            Query::By(column, values) => {
                let index = self.index(column);
                let mut picked: Vec<_> =
                    values.iter().flat_map(|value| index.rows(&comparable(column, value))).collect();
                picked.sort_unstable();
                picked.dedup();
                Ok(picked)
            }
        }
    }
}

impl Reader for IndexedRows {
    fn read<'a>(&'a self, query: Query<'a>) -> BoxFuture<'a, Result<Selection, Failure>> {
        Box::pin(async move { Ok(Selection::new(Arc::clone(&self.rows), self.select(query)?)) })
    }
}

/// Chains of rows, one for each bucket of hashes. It holds no keys, since every match is compared again anyway.
struct Index {
    hasher: RandomState,
    /// The last row of each chain. Their number is a power of two.
    buckets: Vec<u32>,
    links: Vec<Link>,
}

#[derive(Clone, Copy)]
struct Link {
    hash: u32,
    previous: u32,
}

impl Index {
    /// Past every row.
    const END: u32 = u32::MAX;

    fn new(rows: &Rows, column: Column) -> Self {
        let hasher = RandomState::default();
        let mut index = Self { hasher, buckets: vec![Self::END; rows.len().next_power_of_two()], links: Vec::new() };
        let keys = (0..rows.len()).map(|row| comparable(column, rows.row(row).text(column).unwrap_or_default()));
        index.links = keys.map(|key| Link { hash: index.hash(&key), previous: Self::END }).collect();
        // A loop of its own is short enough for the processor to wait for many buckets at once.
        let empty = index.hash("");
        for (row, number) in (0..rows.len()).zip(0..Self::END) {
            // Rows without the key would make one long chain.
            if index.links[row].hash == empty && rows.row(row).text(column).is_none() {
                continue;
            }
            let bucket = index.bucket(index.links[row].hash);
            index.links[row].previous = std::mem::replace(&mut index.buckets[bucket], number);
        }
        index
    }

    fn hash(&self, key: &str) -> u32 {
        self.hasher.hash_one(key) as u32
    }

    fn bucket(&self, hash: u32) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }

    fn rows(&self, key: &str) -> impl Iterator<Item = usize> + use<'_> {
        let (hash, at) = (self.hash(key), |row: u32| Some((row as usize, self.links.get(row as usize)?)));
        let chain = std::iter::successors(at(self.buckets[self.bucket(hash)]), move |(_, link)| at(link.previous));
        chain.filter(move |(_, link)| link.hash == hash).map(|(row, _)| row)
    }
}
