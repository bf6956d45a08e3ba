//! Writes messages to stdout, one per line, at the host's pace.

use std::io::{self, BufWriter, Write};
use std::thread;

use rmcp::model::ServerJsonRpcMessage;
use tokio::sync::mpsc;

use super::Slot;

pub(super) struct Outgoing {
    pub(super) message: ServerJsonRpcMessage,
    pub(super) slot: Option<Slot>,
}

/// The end of the output.
pub(crate) struct Written(mpsc::UnboundedReceiver<io::Result<()>>);

impl Written {
    /// Waits until the transport is dropped and all that it sent is written, or until nobody is left to read it.
    pub(crate) async fn wait(mut self) -> io::Result<()> {
        match self.0.recv().await {
            Some(Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
            _ => Ok(()),
        }
    }
}

/// Writes on a thread of its own, which a slow reader may block. The slots bound the queue.
pub(super) fn spawn() -> io::Result<(mpsc::UnboundedSender<Outgoing>, Written)> {
    let (sender, mut queue) = mpsc::unbounded_channel();
    let (done, written) = mpsc::unbounded_channel();
    #[cfg(unix)]
    {
        let done = done.clone();
        thread::Builder::new().name("hang-up".into()).spawn(move || hangs_up().then(|| done.send(Ok(()))))?;
    }
    thread::Builder::new().name("stdout".into()).spawn(move || done.send(drain(&mut queue, io::stdout())))?;
    Ok((sender, Written(written)))
}

fn drain(queue: &mut mpsc::UnboundedReceiver<Outgoing>, output: impl Write) -> io::Result<()> {
    let mut output = BufWriter::new(output);
    while let Some(Outgoing { message, slot }) = queue.blocking_recv() {
        let mut line = serde_json::to_vec(&message)?;
        line.push(b'\n');
        output.write_all(&line)?;
        drop(slot);
        if queue.is_empty() {
            output.flush()?;
        }
    }
    output.flush()
}

/// Blocks until the reader of stdout has gone, so that a dead host isn't noticed only at the next write.
/// False where stdout can't be watched.
#[cfg(unix)]
fn hangs_up() -> bool {
    use rustix::event::{PollFd, PollFlags, poll};

    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
    rustix::io::retry_on_intr(|| poll(&mut watched, None)).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}
