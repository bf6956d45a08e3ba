//! What an audit line holds. It has no room for arguments.

use std::borrow::Cow;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Serialize, Serializer};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::trace::TraceId;

#[derive(Serialize)]
pub(super) struct Line<'a> {
    #[serde(serialize_with = "fixed_width")]
    pub(super) time: Timestamp,
    pub(super) subject: Option<&'a str>,
    pub(super) tool: Option<&'a str>,
    pub(super) order_ids: Vec<&'a str>,
    pub(super) outcome: &'static str,
    #[serde(rename = "duration_ms", serialize_with = "milliseconds")]
    pub(super) duration: Duration,
    pub(super) trace_id: TraceId,
}

impl<'a> Line<'a> {
    /// A line of this moment, for a request that took no time and returned no order.
    pub(super) fn new(
        subject: Option<&'a str>,
        tool: Option<&'a str>,
        outcome: &'static str,
        trace_id: TraceId,
    ) -> Self {
        Self {
            time: Timestamp::now(),
            subject,
            tool,
            order_ids: Vec::new(),
            outcome,
            duration: Duration::ZERO,
            trace_id,
        }
    }
}

/// So that lines sort by time as text.
fn fixed_width<S: Serializer>(time: &Timestamp, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{time:.3}"))
}

fn milliseconds<S: Serializer>(duration: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(duration.as_micros() as f64 / 1000.0)
}

/// Every `order_id` in a result, at any depth: sorted, and each once.
pub(crate) fn order_ids_in(result: &Value) -> Vec<&str> {
    fn collect<'a>(value: &'a Value, ids: &mut Vec<&'a str>) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| collect(item, ids)),
            Value::Object(fields) => fields.iter().for_each(|(name, field)| match field {
                Value::String(id) if name == "order_id" => ids.push(id),
                _ => collect(field, ids),
            }),
            _ => {}
        }
    }
    let mut ids = Vec::new();
    collect(result, &mut ids);
    ids.sort_unstable();
    ids.dedup();
    ids
}

/// Some providers name a user by e-mail address or phone number. Such a subject is logged as the start of its
/// SHA-256, which still tells callers apart, and which an auditor can work out for a given person.
pub(super) fn logged_subject(subject: &str) -> Cow<'_, str> {
    let is_email = subject.rsplit_once('@').is_some_and(|(_, domain)| domain.contains('.'));
    if !is_email && !subject.split(['|', ':', '@']).any(is_phone) {
        return subject.into();
    }
    let start = Sha256::digest(subject).iter().take(8).fold(0, |start, byte| start << 8 | u64::from(*byte));
    format!("sha256:{start:016x}").into()
}

fn is_phone(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit() || b"+-(). ".contains(&byte))
        && (7..=15).contains(&text.bytes().filter(u8::is_ascii_digit).count())
}
