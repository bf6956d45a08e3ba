//! A JSON API on loopback that wants [`PASSWORD`] in a header.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use super::{PASSWORD, PASSWORD_ENV};

/// From a request's target to a status and a body.
type Answer = dyn Fn(&str) -> (u16, String) + Send + Sync;

pub(crate) struct Api {
    port: u16,
}

impl Api {
    pub(crate) fn start(answer: impl Fn(&str) -> (u16, String) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let answer = Arc::new(answer);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let answer = answer.clone();
                thread::spawn(move || serve(&stream, &*answer));
            }
        });
        Self { port }
    }

    /// The keys of a `[sources.NAME]` that reads it.
    pub(crate) fn source(&self) -> String {
        format!("url = 'http://127.0.0.1:{}/api'\nheaders_env = {{ X-Key = '{PASSWORD_ENV}' }}\n", self.port)
    }
}

fn serve(mut stream: &TcpStream, answer: &Answer) -> io::Result<()> {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    while let Some(request) = lines.next() {
        let headers: Vec<String> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
        let has_key = headers.contains(&format!("x-key: {PASSWORD}"));
        let (status, body) = match request.strip_prefix("GET /api").and_then(|rest| rest.strip_suffix(" HTTP/1.1")) {
            Some(target) if has_key => answer(target),
            _ => (403, String::new()),
        };
        let head = format!("HTTP/1.1 {status} -\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes())?;
    }
    Ok(())
}
