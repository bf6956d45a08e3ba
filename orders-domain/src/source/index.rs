//! A feed's rows in memory, found by any column.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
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

/// Chains of rows whose keys hash alike. It holds no keys, since every match is compared again anyway.
struct Index {
    hasher: RandomState,
    last: HashMap<u32, u32>,
    previous: Vec<u32>,
}

impl Index {
    const END: u32 = u32::MAX;

    fn new(rows: &Rows, column: Column) -> Self {
        let last = HashMap::with_capacity_and_hasher(rows.len(), Default::default());
        let mut index = Self { hasher: RandomState::default(), last, previous: vec![Self::END; rows.len()] };
        for (row, number) in (0..rows.len()).zip(0..Self::END) {
            if let Some(cell) = rows.row(row).text(column) {
                let hash = index.hash(&comparable(column, cell));
                index.previous[row] = index.last.insert(hash, number).unwrap_or(Self::END);
            }
        }
        index
    }

    fn hash(&self, key: &str) -> u32 {
        self.hasher.hash_one(key) as u32
    }

    fn rows(&self, key: &str) -> impl Iterator<Item = usize> + use<'_> {
        let earlier = |row: &u32| Some(self.previous[*row as usize]).filter(|row| *row != Self::END);
        std::iter::successors(self.last.get(&self.hash(key)).copied(), earlier).map(|row| row as usize)
    }
}
