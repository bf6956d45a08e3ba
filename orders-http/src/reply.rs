//! The answers that never reach rmcp.

use std::convert::Infallible;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Response, StatusCode};

pub(crate) type Reply = Response<BoxBody<Bytes, Infallible>>;

/// A request that is turned away before it is parsed. The text tells its sender what to do.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("Nothing is served here. The MCP endpoint is {}.", crate::MCP_PATH)]
    UnknownPath,
    #[error("The body is over the limit of {} KiB. Send a shorter message.", crate::body::MAX_BYTES / 1024)]
    BodyTooLarge,
    #[error("The body didn't arrive within {} seconds. Send the request again.", crate::body::DEADLINE.as_secs())]
    BodyStalled,
    #[error("The body was cut short or wrongly framed. Send the request again.")]
    BodyBroken,
}

impl Refusal {
    fn status(&self) -> StatusCode {
        match self {
            Self::UnknownPath => StatusCode::NOT_FOUND,
            Self::BodyTooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::BodyStalled => StatusCode::REQUEST_TIMEOUT,
            Self::BodyBroken => StatusCode::BAD_REQUEST,
        }
    }
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        let mut reply = Response::new(Full::from(format!("{refusal}\n")).boxed());
        *reply.status_mut() = refusal.status();
        reply.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("text/plain; charset=utf-8"));
        reply
    }
}
