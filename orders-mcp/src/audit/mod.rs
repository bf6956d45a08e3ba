//! The audit log: one line for each call, read or refusal, written before its answer is sent.

mod line;
mod log;

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tracing::Instrument;

use crate::guard::Answer;
use crate::server::ServerInternals;
use crate::trace::TraceId;
use crate::{Call, Caller, ErrorKind, Server, ToolError};
pub(crate) use line::order_ids_in;
use line::{Line, logged_subject};
pub(crate) use log::Log;

/// Stands in the log for a name that isn't registered: the caller chose it, so it could be anything.
pub(crate) const UNKNOWN_TOOL: &str = "unknown";
pub(crate) const READ_RESOURCE: &str = "resources/read";
pub(crate) const GET_PROMPT: &str = "prompts/get";

type Observe = dyn Fn(&str, &'static str, Duration) + Send + Sync;

/// Who is told how each call ended.
#[derive(Clone)]
pub(crate) struct Observer(pub(crate) Arc<Observe>);

impl fmt::Debug for Observer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Observer")
    }
}

/// Runs `work` in a span that names the call, and gives its result only once its line is written.
pub(crate) async fn audited<T: Answer>(
    call: &Call,
    tool: &str,
    work: impl Future<Output = Result<T, ToolError>>,
) -> Result<T, ToolError> {
    let subject = logged_subject(call.caller().subject());
    let trace_id = call.caller().trace_id().unwrap_or_else(TraceId::random);
    // At the highest level, so that no filter lets a line through without it.
    let span = tracing::error_span!("call", %trace_id, subject = &*subject, tool);
    let mut entry =
        Entry { server: &call.server, subject: &subject, tool, trace_id, started: Instant::now(), closed: false };

    let run = async {
        let result = work.await;
        let written = match &result {
            Ok(answer) => entry.close("ok", Some(answer)),
            Err(error) => entry.close(outcome(error.kind()), None),
        };
        // An error is withheld too: "not found" is a fact about the data.
        if written { result } else { Err(call.error(ErrorKind::Internal, "unaudited", &[])) }
    };
    run.instrument(span).await
}

/// A call that has begun. One that its transport drops is recorded as cancelled.
struct Entry<'a> {
    server: &'a Server,
    subject: &'a str,
    tool: &'a str,
    trace_id: TraceId,
    started: Instant,
    closed: bool,
}

impl Entry<'_> {
    /// Records how the call ended, and says whether its answer may be sent.
    fn close(&mut self, outcome: &'static str, answer: Option<&dyn Answer>) -> bool {
        self.closed = true;
        let duration = self.started.elapsed();
        let written = self.server.write_line(|| Line {
            order_ids: answer.map(Answer::order_ids).unwrap_or_default(),
            duration,
            ..Line::new(Some(self.subject), Some(self.tool), outcome, self.trace_id)
        });
        if let Some(Observer(observe)) = self.server.observer() {
            observe(self.tool, if written { outcome } else { "audit_failed" }, duration);
        }
        written
    }
}

impl Drop for Entry<'_> {
    fn drop(&mut self) {
        if !self.closed {
            self.close(outcome(ErrorKind::Cancelled), None);
        }
    }
}

impl Server {
    pub(crate) fn write_refusal(
        &self,
        caller: Option<&Caller>,
        tool: Option<&str>,
        outcome: &'static str,
        trace_id: Option<&str>,
    ) {
        let subject = caller.map(|caller| logged_subject(caller.subject()));
        let is_ours = |name| [READ_RESOURCE, GET_PROMPT].contains(&name) || self.scope_of(name).is_some();
        let tool = tool.map(|name| if is_ours(name) { name } else { UNKNOWN_TOOL });
        let trace_id = trace_id.and_then(TraceId::parse).or_else(|| caller?.trace_id()).unwrap_or_else(TraceId::random);
        self.write_line(|| Line::new(subject.as_deref(), tool, outcome, trace_id));
    }

    /// False if there is an audit log, and the line isn't in it.
    fn write_line<'a>(&self, line: impl FnOnce() -> Line<'a>) -> bool {
        let Some(log) = &self.settings().audit else { return true };
        log.append(&line()).inspect_err(|cause| tracing::error!(%log, %cause, "can't write the audit log")).is_ok()
    }
}

const fn outcome(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::UnknownTool => "unknown_tool",
        ErrorKind::InvalidArgument => "invalid_argument",
        ErrorKind::NotFound => "not_found",
        ErrorKind::Unavailable => "unavailable",
        ErrorKind::Denied => "denied",
        ErrorKind::TimedOut => "timed_out",
        ErrorKind::Cancelled => "cancelled",
        ErrorKind::TooLarge => "too_large",
        ErrorKind::Internal => "internal",
    }
}
