//! An rmcp transport over stdin and stdout that answers every request it reads.
//!
//! rmcp's own is silent on malformed lines, reads without limit while the host isn't listening, and gives
//! up on unwritten answers five seconds after stdin closes.

mod input;
mod output;

use std::collections::HashMap;
use std::future::{pending, ready};
use std::io;
use std::sync::Arc;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ErrorData, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use serde_json::json;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

use input::Line;
use output::Outgoing;
pub(crate) use output::Written;

/// How many requests may be running or waiting to be written before we stop reading more.
const MAX_UNANSWERED: usize = 64;

/// One of [`MAX_UNANSWERED`] places, held from reading a request until its answer is written.
type Slot = OwnedSemaphorePermit;

pub(crate) struct Stdio {
    input: mpsc::Receiver<Line>,
    output: mpsc::UnboundedSender<Outgoing>,
    /// A line that awaits a slot. It is kept here because rmcp drops `receive` whenever it has other work.
    waiting: Option<Line>,
    slots: Arc<Semaphore>,
    running: HashMap<RequestId, Slot>,
    has_asked_the_host: bool,
    /// How long to wait for the next answer once stdin has closed.
    patience: Duration,
}

impl Stdio {
    /// Takes over stdin and stdout. [`Written`] tells when the last answer has left the process.
    pub(crate) fn open(patience: Duration) -> io::Result<(Self, Written)> {
        let (output, written) = output::spawn()?;
        let transport = Self {
            input: input::spawn()?,
            output,
            waiting: None,
            slots: Arc::new(Semaphore::new(MAX_UNANSWERED)),
            running: HashMap::new(),
            has_asked_the_host: false,
            patience,
        };
        Ok((transport, written))
    }

    /// The next line, with a slot if it is owed an answer. `None` once stdin has closed and nothing is running.
    async fn next_line(&mut self) -> Option<(Line, Option<Slot>)> {
        if self.waiting.is_none() {
            self.waiting = self.input.recv().await;
        }
        let slot = match &self.waiting {
            None if self.running.is_empty() => return None,
            None => {
                tokio::time::sleep(self.patience).await;
                self.patience = Duration::ZERO;
                return Some((Ok(self.give_up_one()?), None));
            }
            // rmcp answers only one of two running requests that share an id, so they take turns.
            Some(Ok(JsonRpcMessage::Request(request))) if self.running.contains_key(&request.id) => {
                until_next_answer().await
            }
            Some(Ok(JsonRpcMessage::Request(_)) | Err(_)) => Some(self.slots.clone().acquire_owned().await.ok()?),
            Some(Ok(_)) => None,
        };
        Some((self.waiting.take()?, slot))
    }

    /// Answers a running request with an error, and returns the notice that makes rmcp stop its work.
    fn give_up_one(&mut self) -> Option<ClientJsonRpcMessage> {
        let (id, slot) = self.running.extract_if(|_, _| true).next()?;
        let error = ErrorData::internal_error("Stdin closed before a source answered. Keep it open until then.", None);
        self.write(JsonRpcMessage::error(error, Some(id.clone())), Some(slot)).ok()?;
        let notice = json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } });
        serde_json::from_value(notice).ok()
    }

    fn write(&self, message: ServerJsonRpcMessage, slot: Option<Slot>) -> io::Result<()> {
        self.output.send(Outgoing { message, slot }).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}

/// Never returns. `send` needs `&mut self` too, so rmcp drops the waiting `receive` to answer, then calls it anew.
async fn until_next_answer<T>() -> T {
    pending().await
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            let (message, slot) = match self.next_line().await? {
                (Ok(message), slot) => (message, slot),
                (Err(refusal), slot) => {
                    self.write(JsonRpcMessage::Error(refusal), slot).ok()?;
                    continue;
                }
            };
            match &message {
                JsonRpcMessage::Request(request) => self.running.extend(slot.map(|slot| (request.id.clone(), slot))),
                JsonRpcMessage::Notification(notice) => {
                    // A cancelled request is never answered, so it mustn't be waited for.
                    if let ClientNotification::CancelledNotification(cancelled) = &notice.notification
                        && let Some(id) = &cancelled.params.request_id
                    {
                        self.running.remove(id);
                    }
                }
                _ if self.has_asked_the_host => {}
                // A reply to nothing. Before the handshake, rmcp would end the session over it.
                _ => continue,
            }
            return Some(message);
        }
    }

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.has_asked_the_host |= matches!(message, JsonRpcMessage::Request(_));
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        let slot = answered.and_then(|id| self.running.remove(id));
        ready(self.write(message, slot))
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
