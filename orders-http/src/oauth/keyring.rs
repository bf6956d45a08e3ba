//! Keeps the keys fresh. One task does all the fetching, so no request can hurry it or cancel it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio::sync::{Notify, watch};
use tokio::task::AbortHandle;
use tokio::time::{Instant, sleep, timeout};

use super::keys::KeySet;
use super::provider::Provider;

/// The least time between two fetches, whatever tokens arrive.
const PAUSE: Duration = Duration::from_secs(5);
/// How long a withdrawn key may go on working. The provider's `max-age` can shorten it.
const MAX_AGE: Duration = Duration::from_secs(300);
const RETRY_AFTER: Duration = Duration::from_secs(30);

#[derive(Default)]
struct Latest {
    /// From the last fetch that worked, however long ago.
    keys: Option<Arc<KeySet>>,
    attempted: Option<Instant>,
}

pub(super) struct Keyring {
    provider: Provider,
    latest: watch::Sender<Latest>,
    wanted: Arc<Notify>,
    refresher: OnceLock<AbortHandle>,
}

impl Keyring {
    pub(super) fn new(provider: Provider) -> Self {
        Self { provider, latest: watch::Sender::default(), wanted: Arc::default(), refresher: OnceLock::new() }
    }

    pub(super) fn current(&self) -> Option<Arc<KeySet>> {
        self.latest.borrow().keys.clone()
    }

    /// The keys after another fetch, or at once if the provider has just been asked.
    pub(super) async fn refreshed(&self) -> Option<Arc<KeySet>> {
        let mut latest = self.latest.subscribe();
        let due = latest.borrow_and_update().attempted.is_none_or(|at| at.elapsed() >= PAUSE);
        if due {
            self.refresher.get_or_init(|| {
                tokio::spawn(refresh(self.provider.clone(), self.latest.clone(), Arc::clone(&self.wanted)))
                    .abort_handle()
            });
            self.wanted.notify_waiters();
            latest.changed().await.ok()?;
        }
        self.current()
    }
}

impl Drop for Keyring {
    fn drop(&mut self) {
        if let Some(refresher) = self.refresher.get() {
            refresher.abort();
        }
    }
}

async fn refresh(provider: Provider, latest: watch::Sender<Latest>, wanted: Arc<Notify>) {
    loop {
        let (keys, good_for) = match provider.keys().await {
            Ok(published) => {
                let keys = KeySet::new(&published.keys);
                if keys.is_empty() {
                    tracing::warn!("the identity provider publishes no public signing key, so every JWT is refused");
                }
                (Some(Arc::new(keys)), published.max_age.map_or(MAX_AGE, |age| age.min(MAX_AGE)))
            }
            Err(error) => {
                tracing::warn!(%error, "could not fetch the identity provider's keys");
                (latest.borrow().keys.clone(), RETRY_AFTER)
            }
        };
        // Made before the result is out, so that it hears every request that the result didn't satisfy.
        let asked = wanted.notified();
        latest.send_replace(Latest { keys, attempted: Some(Instant::now()) });
        sleep(PAUSE).await;
        let _asked_or_stale = timeout(good_for.saturating_sub(PAUSE), asked).await;
    }
}
