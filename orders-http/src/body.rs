//! Reads a request's body within a size and a time.

use std::time::Duration;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use tokio::time::timeout;

use crate::reply::Refusal;

/// The largest body that is parsed. Parsing can take 90 times a message's size in memory.
pub(crate) const MAX_BYTES: usize = 64 * 1024;

pub(crate) const DEADLINE: Duration = Duration::from_secs(10);

pub(crate) async fn read(mut body: Incoming) -> Result<Bytes, Refusal> {
    if body.size_hint().lower() > MAX_BYTES as u64 {
        return Err(discard(body));
    }
    match timeout(DEADLINE, Limited::new(&mut body, MAX_BYTES).collect()).await {
        Ok(Ok(collected)) => Ok(collected.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(discard(body)),
        Ok(Err(_)) => Err(Refusal::BodyBroken),
        Err(_) => Err(Refusal::BodyStalled),
    }
}

/// Refuses at once, but lets the client finish sending: closing on unread bytes resets the connection, and the
/// client would see that instead of the refusal.
fn discard(mut body: Incoming) -> Refusal {
    tokio::spawn(timeout(DEADLINE, async move { while let Some(Ok(_)) = body.frame().await {} }));
    Refusal::BodyTooLarge
}
