//! An HTTP server that answers as a test tells it to, and remembers what it was asked.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

pub(super) struct Api {
    pub(super) url: String,
    seen: Arc<Mutex<Seen>>,
}

#[derive(Default)]
struct Seen {
    heads: Vec<String>,
    open: usize,
    most_open: usize,
}

#[derive(Clone, Default)]
pub(super) struct Reply {
    status: u16,
    headers: String,
    body: String,
    delay: Duration,
}

pub(super) fn ok(body: impl ToString) -> Reply {
    Reply { body: body.to_string(), ..status(200) }
}

pub(super) fn status(status: u16) -> Reply {
    Reply { status, ..Reply::default() }
}

/// Closes the connection without a word.
pub(super) fn hang_up() -> Reply {
    Reply::default()
}

pub(super) fn never() -> Reply {
    status(200).after(Duration::from_secs(3600))
}

impl Reply {
    pub(super) fn header(mut self, name: &str, value: &str) -> Self {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }

    pub(super) fn body(self, body: &str) -> Self {
        Self { body: body.to_owned(), ..self }
    }

    pub(super) fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }
}

impl Api {
    /// `answer` gets each request's path and query, and how many requests came before it.
    pub(super) async fn start(answer: impl Fn(&str, usize) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let api = Self { url: format!("http://{}", listener.local_addr().unwrap()), seen: Arc::default() };
        let (seen, answer) = (Arc::clone(&api.seen), Arc::new(answer));
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(serve(stream, Arc::clone(&seen), Arc::clone(&answer)));
            }
        });
        api
    }

    pub(super) async fn always(reply: Reply) -> Self {
        Self::start(move |_, _| reply.clone()).await
    }

    /// Each request's line and headers.
    pub(super) fn heads(&self) -> Vec<String> {
        self.seen.lock().unwrap().heads.clone()
    }

    pub(super) fn targets(&self) -> Vec<String> {
        self.heads().iter().map(|head| target(head).to_owned()).collect()
    }

    pub(super) fn most_at_once(&self) -> usize {
        self.seen.lock().unwrap().most_open
    }
}

fn target(head: &str) -> &str {
    head.strip_prefix("GET ").unwrap().split(' ').next().unwrap()
}

async fn serve(stream: TcpStream, seen: Arc<Mutex<Seen>>, answer: Arc<impl Fn(&str, usize) -> Reply>) {
    let (mut stream, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") {
        if stream.read_line(&mut head).await.unwrap_or(0) == 0 {
            return;
        }
    }
    let Reply { status, headers, body, delay } = {
        let mut seen = seen.lock().unwrap();
        seen.open += 1;
        seen.most_open = seen.most_open.max(seen.open);
        seen.heads.push(head.clone());
        answer(target(&head), seen.heads.len() - 1)
    };
    tokio::time::sleep(delay).await;
    seen.lock().unwrap().open -= 1;
    if status != 0 {
        let length = body.len();
        let reply =
            format!("HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n{body}");
        // A client that has had enough hangs up.
        stream.write_all(reply.as_bytes()).await.ok();
    }
}
