//! The one guard that every tool call, resource read and prompt passes.
//!
//! rmcp never answers a handler that panics, only flags a cancellation, and limits neither time nor size.

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;

use crate::audit::audited;
use crate::budget::ANSWER_BYTES;
use crate::{Call, ErrorKind, Scope, ToolError};

/// Something that the guard can hold to the size budget, and audit.
pub(crate) trait Answer {
    /// Its length as JSON.
    fn bytes(&self) -> usize;

    /// The orders that it tells of.
    fn order_ids(&self) -> Vec<&str> {
        Vec::new()
    }
}

impl Answer for String {
    fn bytes(&self) -> usize {
        crate::budget::json_len(self)
    }
}

/// Runs `work`, named `name` in the log, if the caller has `scope`. Work that is cancelled or late is dropped.
pub(crate) fn guard<T: Answer>(
    call: &Call,
    name: &str,
    scope: Scope,
    cancelled: impl Future<Output = ()>,
    work: impl Future<Output = Result<T, ToolError>>,
) -> impl Future<Output = Result<T, ToolError>> {
    // Otherwise each layer would hold a copy of it, and rmcp moves the whole future several times a call.
    audited(call, name, within_limits(call, name, scope, cancelled, Box::pin(work)))
}

async fn within_limits<T: Answer>(
    call: &Call,
    name: &str,
    scope: Scope,
    cancelled: impl Future<Output = ()>,
    work: impl Future<Output = Result<T, ToolError>>,
) -> Result<T, ToolError> {
    if !call.caller().has(scope) {
        return Err(call.error(ErrorKind::Denied, "scope-missing", &[("scope", scope.as_str())]));
    }

    let deadline = call.settings().deadline;
    // Work comes first, and the timer is made inside a block: an answer from memory never touches the other two.
    let answer = tokio::select! {
        biased;
        // Calls share only what they never change, so a panic leaves nothing half-done.
        outcome = AssertUnwindSafe(work).catch_unwind() => {
            outcome.unwrap_or_else(|_| Err(call.fault(name, &"the handler panicked")))
        }
        () = cancelled => Err(call.error(ErrorKind::Cancelled, "cancelled", &[])),
        () = async { tokio::time::sleep(deadline).await } => {
            tracing::warn!(?deadline, "a call ran out of time");
            Err(call.error(ErrorKind::TimedOut, "timed-out", &[("seconds", &deadline.as_secs_f64().to_string())]))
        }
    }?;

    if answer.bytes() > ANSWER_BYTES {
        tracing::warn!(bytes = answer.bytes(), "an answer was over the size budget");
        return Err(call.error(ErrorKind::TooLarge, "too-large", &[("bytes", &ANSWER_BYTES.to_string())]));
    }
    Ok(answer)
}
