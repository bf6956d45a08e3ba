//! Accepts connections until told to stop, then lets them finish.

use std::convert::Infallible;
use std::pin::pin;
use std::time::Duration;

use futures_util::FutureExt;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::reply::Reply;

/// How long a request's headers may take. hyper also closes a connection that is idle for this long.
const HEADER_DEADLINE: Duration = Duration::from_secs(10);

const MAX_HEADER_BYTES: usize = 64 * 1024;

const ACCEPT_RETRY: Duration = Duration::from_millis(100);

/// Answers requests until `shutdown`. Connections that are still busy `drain_deadline` later are cut.
pub(crate) async fn serve<A, F>(
    listener: TcpListener,
    answer: A,
    shutdown: impl Future<Output = ()>,
    drain_deadline: Duration,
) where
    A: Fn(Request<Incoming>) -> F + Clone + Send + 'static,
    F: Future<Output = Reply> + Send + 'static,
{
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_DEADLINE).max_buf_size(MAX_HEADER_BYTES);
    let service = service_fn(move |request| answer(request).map(Ok::<_, Infallible>));

    let graceful = GracefulShutdown::new();
    let mut connections = JoinSet::new();
    let mut shutdown = pin!(shutdown);
    loop {
        tokio::select! {
            () = &mut shutdown => break,
            stream = accept(&listener) => {
                connections.spawn(graceful.watch(http.serve_connection(TokioIo::new(stream), service.clone())));
            }
            // How a connection ended is its client's business; this only frees its task.
            Some(_) = connections.join_next() => {}
        }
    }

    drop(listener);
    if timeout(drain_deadline, graceful.shutdown()).await.is_err() {
        tracing::warn!("stopped with calls unanswered after {drain_deadline:?}");
    }
    connections.shutdown().await;
}

/// The next connection. Failures pass, as when descriptors run out, so they are waited out.
async fn accept(listener: &TcpListener) -> TcpStream {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                // This fails only on a connection that is already lost, which hyper will find.
                let _ = stream.set_nodelay(true);
                return stream;
            }
            Err(error) => {
                tracing::warn!(%error, "can't accept a connection");
                sleep(ACCEPT_RETRY).await;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio_util::sync::CancellationToken;

    use super::*;

    #[tokio::test]
    async fn a_call_that_never_ends_is_cut_at_the_drain_deadline() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        client.write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").await.unwrap();

        let call_began = CancellationToken::new();
        let shutdown = call_began.clone().cancelled_owned();
        let never_answer = move |_| {
            call_began.cancel();
            std::future::pending()
        };
        let serving = serve(listener, never_answer, shutdown, Duration::from_millis(20));

        timeout(Duration::from_secs(60), serving).await.expect("the drain has a deadline");
        assert_eq!(client.read(&mut [0; 1]).await.unwrap(), 0, "the connection is closed");
    }
}
