//! How often one identity may call.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};
use orders_mcp::Caller;

use crate::Config;
use crate::reply::Refusal;

const DEFAULT_PER_MINUTE: u32 = 600;

/// The limiter remembers every identity until it is told to forget the idle ones.
const CHECKS_BETWEEN_SWEEPS: u32 = 4096;

pub(crate) struct RateLimit {
    limiter: DefaultKeyedRateLimiter<u64>,
    hasher: RandomState,
    checks: AtomicU32,
}

impl RateLimit {
    /// Without authentication there is one local user, who is limited only on request.
    pub(crate) fn new(config: &Config) -> Option<Self> {
        let per_minute = config.calls_per_minute.or(config.authenticates().then_some(DEFAULT_PER_MINUTE))?;
        let limiter = DefaultKeyedRateLimiter::keyed(Quota::per_minute(NonZeroU32::new(per_minute)?));
        Some(Self { limiter, hasher: RandomState::new(), checks: AtomicU32::new(0) })
    }

    /// Handshakes and lists have an allowance of their own, so that connecting uses up no calls.
    pub(crate) fn check(&self, caller: &Caller, is_call: bool) -> Result<(), Refusal> {
        if self.checks.fetch_add(1, Ordering::Relaxed).is_multiple_of(CHECKS_BETWEEN_SWEEPS) {
            self.limiter.retain_recent();
        }
        self.limiter
            .check_key(&self.hasher.hash_one((caller.subject(), is_call)))
            .map_err(|until| Refusal::OverRate(until.wait_time_from(self.limiter.clock().now()).as_secs() + 1))
    }
}
