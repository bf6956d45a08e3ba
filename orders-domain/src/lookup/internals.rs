//! Opening a shop, watching its sources, and reading its settings.

use std::sync::Arc;

use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};

use super::shop::{Parts, checked_id};
use super::{LookupError, Shop};
use crate::config::{Config, ConfigError};
use crate::model::{Id, Kind, Label};
use crate::policy::Library;
use crate::rules::Rulebook;
use crate::source::{OpenFeed, Sources};

/// What the server needs of a [`Shop`] besides its lookups.
pub trait ShopInternals: Sized {
    /// Checks the configuration. Sources are first touched by a lookup, or by [`Self::warm_up`].
    fn open(config: Config) -> Result<Self, ConfigError>;

    /// Loads the file sources, which the first lookup would otherwise wait for. Failures are logged.
    fn warm_up(&self) -> impl Future<Output = ()> + Send;

    /// Whether a lookup would have to wait for files to load.
    fn is_loading(&self) -> bool;

    /// Whether an orders feed answers now. It asks live sources for a row, and doesn't wait for files to load.
    fn is_ready(&self) -> impl Future<Output = bool> + Send;

    /// Whether any source is a database or an API, which a lookup may have to wait for.
    fn has_live_sources(&self) -> bool;

    /// The regular expression that order ids match, if the shop gives one.
    fn order_id_pattern(&self) -> Option<&str>;

    /// The regular expression that customer ids match, if the shop gives one.
    fn customer_id_pattern(&self) -> Option<&str>;

    /// An order id as a person typed it, tidied and checked against the shop's pattern. Nothing is looked up.
    fn order_id(&self, typed: &str) -> Result<Id, LookupError>;

    /// Our code for a gateway's refund failure. One that we don't know is passed on.
    fn failure_code(&self, fail_reason: &Label) -> Label;

    /// Every finding and failure code, with its meaning and the advised action, as Markdown.
    fn handbook(&self) -> String;

    /// Whether it has documents of its own, beside the handbook.
    fn has_docs(&self) -> bool;
}

impl ShopInternals for Shop {
    fn open(mut config: Config) -> Result<Self, ConfigError> {
        let sources = Sources::open(&mut config)?;
        let (ids, is_demo) = (std::mem::take(&mut config.ids), config.is_demo);
        let names_zone = config.timezone.is_some();
        let docs = config.docs.take();
        let rulebook = Arc::new(Rulebook::new(config)?);
        let library = Library::open(docs, is_demo, Arc::clone(&rulebook))?;
        Ok(Self(Arc::new(Parts {
            sources,
            rulebook,
            library,
            ids,
            names_zone,
            is_demo,
            reading_whole: Default::default(),
        })))
    }

    async fn warm_up(&self) {
        self.0.sources.view().await;
    }

    fn is_loading(&self) -> bool {
        self.0.sources.is_loading()
    }

    async fn is_ready(&self) -> bool {
        let Some(view) = self.0.sources.view().now_or_never() else { return false };
        let probes: FuturesUnordered<_> = view.feeds_of(Kind::Orders).map(OpenFeed::answers).collect();
        probes.any(std::future::ready).await
    }

    fn has_live_sources(&self) -> bool {
        self.0.sources.has_live()
    }

    fn order_id_pattern(&self) -> Option<&str> {
        self.0.ids.order.as_ref().map(|pattern| pattern.0.as_str())
    }

    fn customer_id_pattern(&self) -> Option<&str> {
        self.0.ids.customer.as_ref().map(|pattern| pattern.0.as_str())
    }

    fn order_id(&self, typed: &str) -> Result<Id, LookupError> {
        checked_id(typed, self.0.ids.order.as_ref())
    }

    fn failure_code(&self, fail_reason: &Label) -> Label {
        self.0.rulebook.failure_code(fail_reason)
    }

    fn handbook(&self) -> String {
        self.0.rulebook.handbook()
    }

    fn has_docs(&self) -> bool {
        self.is_demo() || self.0.library.path().is_some()
    }
}
