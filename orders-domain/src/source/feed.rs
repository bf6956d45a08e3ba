//! A feed that is ready to be asked, and what it may be asked.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use smol_str::SmolStr;

use super::Selection;
use super::decode::Reading;
use super::key::Wanted;
use crate::config::{ConfigError, FeedConfig, SourceConfig};
use crate::model::{Column, Kind};

/// What to read from a feed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Query<'a> {
    /// The rows whose cell in the column is one of these. More may come back: they are compared again.
    By(Column, &'a [SmolStr]),
    /// For a scan: at least the rows of the orders that were created from then on, or at an unknown time.
    Since(Timestamp),
    /// For a scan: at least the rows whose status, as text in any letter case, is one of these.
    InStatus(&'a [String]),
    /// Any rows, up to this many.
    Sample(usize),
    /// Only files are asked for everything.
    All,
}

/// Why a feed gave no rows.
#[derive(Clone, Debug)]
pub(crate) enum Failure {
    /// The feed can't be searched by this column.
    NoKey(Column),
    /// The cause in our own words, which a model may see. A back end's words go to the log only.
    Unavailable(Arc<str>),
}

/// The one thing that files, databases and APIs have in common.
pub(crate) trait Reader: Send + Sync {
    fn read<'a>(&'a self, query: Query<'a>) -> BoxFuture<'a, Result<Selection, Failure>>;

    /// For a feed that needs a request for each order: how many it can make at once.
    fn orders_at_once(&self) -> Option<usize> {
        None
    }

    /// Whether it runs SQL, and so gives a sample that falls short only if there are no more rows.
    fn is_database(&self) -> bool {
        false
    }
}

/// A feed that is known to be broken answers every query with its failure.
impl Reader for Failure {
    fn read<'a>(&'a self, _: Query<'a>) -> BoxFuture<'a, Result<Selection, Failure>> {
        Box::pin(std::future::ready(Err(self.clone())))
    }
}

/// One kind of record from one source.
#[derive(Clone)]
pub(crate) struct OpenFeed {
    pub(crate) kind: Kind,
    /// The name of its source.
    pub(crate) source: SmolStr,
    /// A database or an API, which is too large to read whole.
    pub(crate) is_live: bool,
    pub(crate) reading: Reading,
    pub(crate) fallback: bool,
    pub(crate) partial: bool,
    /// When its snapshot was taken, if it is one.
    pub(crate) as_of: Option<Timestamp>,
    pub(crate) reader: Arc<dyn Reader>,
}

impl OpenFeed {
    pub(crate) fn new(
        kind: Kind,
        feed: &FeedConfig,
        source: &SourceConfig,
        as_of: Option<Timestamp>,
        reader: Arc<dyn Reader>,
    ) -> Result<Self, ConfigError> {
        let reading = Reading::new(kind, feed, source)?;
        let is_live = source.url.is_some() || source.url_env.is_some();
        Ok(Self {
            kind,
            source: source.name.clone(),
            is_live,
            reading,
            fallback: feed.fallback,
            partial: feed.partial,
            as_of,
            reader,
        })
    }

    /// Whether it can be read now. An API without a listing is asked for an order, which needn't exist.
    pub(crate) async fn answers(&self) -> bool {
        match self.reader.read(Query::Sample(1)).await {
            Err(Failure::NoKey(_)) => self.rows_by(Column::OrderId, &["0".into()]).await.is_ok(),
            sample => sample.is_ok(),
        }
    }

    /// The rows that really hold one of `values`. A database may be laxer: MariaDB matches `12abc` to 12.
    pub(crate) async fn rows_by(&self, column: Column, values: &[SmolStr]) -> Result<Selection, Failure> {
        self.rows_among(&Wanted::new(column, values)).await
    }

    /// Like [`Self::rows_by`], where several feeds are asked for the same values.
    pub(crate) async fn rows_among(&self, wanted: &Wanted<'_>) -> Result<Selection, Failure> {
        let mut selection = self.reader.read(Query::By(wanted.column, wanted.values)).await?;
        selection.retain(|row| wanted.position(row).is_some());
        Ok(selection)
    }
}
