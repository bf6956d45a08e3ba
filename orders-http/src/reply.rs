//! The answers that never reach rmcp.

use std::convert::Infallible;
use std::fmt::Display;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, HeaderName, HeaderValue, RETRY_AFTER, WWW_AUTHENTICATE};
use hyper::{Response, StatusCode};
use orders_mcp::Scope;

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
    #[error("This Host or Origin isn't allowed. The server's `public_url` and `allowed_origins` say which are.")]
    Foreign,
    #[error("Send a valid token as `Authorization: Bearer …`.")]
    Unauthenticated { challenge: HeaderValue },
    #[error("This needs the scope {}, which the token lacks.", .scope.as_str())]
    MissingScope { scope: Scope, challenge: HeaderValue },
    #[error("Too many calls. Try again in {0} s.")]
    OverRate(u64),
    #[error("The server can't take this call now. Try again in a second.")]
    Busy,
}

impl Refusal {
    fn status(&self) -> StatusCode {
        match self {
            Self::UnknownPath => StatusCode::NOT_FOUND,
            Self::BodyTooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::BodyStalled => StatusCode::REQUEST_TIMEOUT,
            Self::BodyBroken => StatusCode::BAD_REQUEST,
            Self::Unauthenticated { .. } => StatusCode::UNAUTHORIZED,
            Self::Foreign | Self::MissingScope { .. } => StatusCode::FORBIDDEN,
            Self::OverRate(_) => StatusCode::TOO_MANY_REQUESTS,
            Self::Busy => StatusCode::SERVICE_UNAVAILABLE,
        }
    }

    /// Its word in the audit log.
    pub(crate) fn outcome(&self) -> &'static str {
        match self {
            Self::UnknownPath | Self::BodyTooLarge | Self::BodyStalled | Self::BodyBroken => "bad_request",
            Self::Unauthenticated { .. } => "unauthenticated",
            Self::Foreign => "foreign_origin",
            Self::MissingScope { .. } => "denied",
            Self::OverRate(_) => "rate_limited",
            Self::Busy => "busy",
        }
    }

    fn header(self) -> Option<(HeaderName, HeaderValue)> {
        match self {
            Self::Unauthenticated { challenge } | Self::MissingScope { challenge, .. } => {
                Some((WWW_AUTHENTICATE, challenge))
            }
            Self::OverRate(seconds) => Some((RETRY_AFTER, seconds.into())),
            Self::Busy => Some((RETRY_AFTER, 1.into())),
            _ => None,
        }
    }
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        let mut reply = text(refusal.status(), &refusal);
        reply.headers_mut().extend(refusal.header());
        reply
    }
}

pub(crate) fn text(status: StatusCode, line: impl Display) -> Reply {
    reply(status, "text/plain; charset=utf-8", format!("{line}\n"))
}

pub(crate) fn reply(status: StatusCode, content_type: &'static str, body: impl Into<Bytes>) -> Reply {
    let mut reply = Response::new(Full::new(body.into()).boxed());
    *reply.status_mut() = status;
    reply.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    reply
}
