//! Tells a load balancer whether to send calls here. Anyone may ask, so the answers hold no detail.

use std::sync::Arc;
use std::time::{Duration, Instant};

use hyper::StatusCode;
use orders_domain::Shop;
use orders_domain::internal::ShopInternals;
use tokio::sync::Mutex;

use crate::reply::{self, Reply};

pub(crate) const ALIVE_PATH: &str = "/healthz";
pub(crate) const READY_PATH: &str = "/readyz";

/// How long one probe of the orders feed speaks for it, however many ask.
const PROBE_LIFETIME: Duration = Duration::from_secs(1);

pub(crate) struct Health {
    shop: Shop,
    latest: Arc<Mutex<Option<Probe>>>,
}

#[derive(Clone, Copy)]
struct Probe {
    is_ready: bool,
    ended: Instant,
}

impl Health {
    pub(crate) fn new(shop: Shop) -> Self {
        Self { shop, latest: Arc::default() }
    }

    pub(crate) fn alive() -> Reply {
        reply::text(StatusCode::OK, "ok")
    }

    pub(crate) async fn ready(&self) -> Reply {
        if self.is_ready().await { Self::alive() } else { reply::text(StatusCode::SERVICE_UNAVAILABLE, "not ready") }
    }

    async fn is_ready(&self) -> bool {
        let mut latest = Arc::clone(&self.latest).lock_owned().await;
        if let Some(probe) = latest.filter(|probe| probe.ended.elapsed() < PROBE_LIFETIME) {
            return probe.is_ready;
        }
        // In a task of its own, or a client could start probe after probe by hanging up.
        let shop = self.shop.clone();
        let probing = tokio::spawn(async move {
            let is_ready = shop.is_ready().await;
            *latest = Some(Probe { is_ready, ended: Instant::now() });
            is_ready
        });
        probing.await.unwrap_or(false)
    }
}
