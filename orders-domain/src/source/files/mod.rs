//! Files as a source: each becomes a table, each feed is run once, and its rows stay in memory.

mod affinity;
mod discover;
mod formats;
mod jobs;
mod load;
mod preset;
mod shelf;
mod staging;
mod table;

use std::sync::{Arc, Once};

use jiff::Timestamp;
use tokio::sync::SetOnce;

use super::OpenFeed;
use crate::config::{ConfigError, Feeds, SourceConfig};
use load::Plan;
pub(crate) use shelf::{FileReport, TakenFor};

/// A file source's feeds, as they were at one moment.
pub(crate) struct Snapshot {
    pub(crate) source: String,
    /// Unknown when no file could be read.
    pub(crate) as_of: Option<Timestamp>,
    pub(crate) feeds: Vec<OpenFeed>,
    /// What couldn't be loaded, in our words.
    pub(crate) problems: Vec<String>,
    /// What each file was taken for.
    pub(crate) files: Vec<FileReport>,
    /// The feeds as a configuration would spell them, whether or not it did.
    pub(crate) queries: Feeds,
}

pub(crate) struct FileSource {
    plan: Arc<Plan>,
    started: Once,
    snapshot: Arc<SetOnce<Arc<Snapshot>>>,
}

impl FileSource {
    pub(crate) fn open(
        name: &str,
        config: &SourceConfig,
        feeds: Feeds,
        as_of: Option<Timestamp>,
        is_demo: bool,
    ) -> Result<Self, ConfigError> {
        let plan = Arc::new(Plan::new(name, config, feeds, as_of, is_demo)?);
        Ok(Self { plan, started: Once::new(), snapshot: Arc::default() })
    }

    /// A thread of its own outlives a cancelled call, and doesn't hold up the process's exit.
    pub(crate) fn start_loading(&self) {
        self.started.call_once(|| {
            let (plan, snapshot) = (Arc::clone(&self.plan), Arc::clone(&self.snapshot));
            std::thread::spawn(move || snapshot.set(Arc::new(plan.load())).is_ok());
        });
    }

    pub(crate) async fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(self.snapshot.wait().await)
    }
}
