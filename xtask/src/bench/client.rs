//! The least of an MCP client over HTTP/1.1, cheap enough that the server is what gets measured.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::question::Question;
use crate::stdio_client::{MODERN_PROTOCOL, modern_request};

const CONNECTIONS: usize = 32;

/// Where a server answers.
#[derive(Clone)]
pub(super) struct Endpoint {
    pub(super) address: SocketAddr,
    path: String,
    pub(super) token: Option<String>,
}

impl Endpoint {
    pub(super) fn at(address: SocketAddr) -> Self {
        Self { address, path: "/mcp".to_owned(), token: None }
    }

    /// Only loopback, so that no slip of the hand puts load on somebody's real server.
    pub(super) fn parse(url: &str) -> Result<Self> {
        let (host, path) = url.strip_prefix("http://").and_then(|rest| rest.split_once('/')).unwrap_or_default();
        let address =
            host.replace("localhost", "127.0.0.1").parse().ok().filter(|at: &SocketAddr| at.ip().is_loopback());
        let address =
            address.with_context(|| format!("{url} isn't a loopback URL such as http://127.0.0.1:3000/mcp"))?;
        Ok(Self { path: format!("/{path}"), ..Self::at(address) })
    }

    pub(super) fn request(&self, question: &Question) -> String {
        let body = modern_request(1, "tools/call", question.params()).to_string();
        let token = self.token.as_ref().map(|token| format!("Authorization: Bearer {token}\r\n")).unwrap_or_default();
        format!(
            "POST {} HTTP/1.1\r\nHost: {}\r\n{token}Content-Type: application/json\r\n\
             Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: {MODERN_PROTOCOL}\r\n\
             Mcp-Method: tools/call\r\nMcp-Name: {}\r\nContent-Length: {}\r\n\r\n{body}",
            self.path,
            self.address,
            question.tool,
            body.len()
        )
    }

    pub(super) fn connect(&self) -> Result<Connection> {
        let stream = TcpStream::connect(self.address).with_context(|| format!("cannot connect to {}", self.address))?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(Duration::from_mins(1)))?;
        Ok(Connection { stream: BufReader::new(stream), line: String::new(), body: Vec::new() })
    }

    /// One call on a connection of its own.
    pub(super) fn ask(&self, question: &Question) -> Result<String> {
        self.connect()?.call(&self.request(question)).map(str::to_owned)
    }

    /// Keeps a call in flight on each of 32 connections, and counts the right answers a second. A wrong one is an error.
    pub(super) fn calls_a_second(&self, questions: &[Question], duration: Duration) -> Result<f64> {
        let requests: Vec<String> = questions.iter().map(|question| self.request(question)).collect();
        let mut connections = (0..CONNECTIONS).map(|_| self.connect()).collect::<Result<Vec<_>>>()?;
        let (started, mut sent, mut answered) = (Instant::now(), 0, 0);
        while answered < sent || sent == 0 {
            while sent < answered + CONNECTIONS && started.elapsed() < duration {
                connections[sent % CONNECTIONS].send(&requests[sent % requests.len()])?;
                sent += 1;
            }
            questions[answered % questions.len()].check(connections[answered % CONNECTIONS].receive()?)?;
            answered += 1;
        }
        Ok(answered as f64 / started.elapsed().as_secs_f64())
    }
}

pub(super) struct Connection {
    stream: BufReader<TcpStream>,
    line: String,
    body: Vec<u8>,
}

impl Connection {
    pub(super) fn call(&mut self, request: &str) -> Result<&str> {
        self.send(request)?;
        self.receive()
    }

    pub(super) fn send(&mut self, request: &str) -> Result<()> {
        Ok(self.stream.get_mut().write_all(request.as_bytes())?)
    }

    /// The next answer's body, which a peer may send in chunks.
    fn receive(&mut self) -> Result<&str> {
        let status = self.next_line()?.to_owned();
        let mut length = None;
        while let Some((name, value)) = self.next_line()?.split_once(':') {
            if name.eq_ignore_ascii_case("content-length") {
                length = Some(value.trim().parse()?);
            }
        }
        self.body.clear();
        match length {
            Some(length) => self.read_body(length)?,
            None => self.read_chunks()?,
        }
        let body = str::from_utf8(&self.body)?;
        ensure!(status.starts_with("HTTP/1.1 200"), "{status}: {body}");
        Ok(body)
    }

    fn read_chunks(&mut self) -> Result<()> {
        loop {
            let length = u64::from_str_radix(self.next_line()?, 16)?;
            self.read_body(length)?;
            self.next_line()?;
            if length == 0 {
                return Ok(());
            }
        }
    }

    fn read_body(&mut self, length: u64) -> Result<()> {
        let read = self.stream.by_ref().take(length).read_to_end(&mut self.body)?;
        ensure!(read as u64 == length, "the answer was cut off");
        Ok(())
    }

    fn next_line(&mut self) -> Result<&str> {
        self.line.clear();
        ensure!(self.stream.read_line(&mut self.line)? > 0, "the server closed the connection");
        Ok(self.line.trim_end())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peer_must_be_on_loopback() {
        assert_eq!(Endpoint::parse("http://localhost:81/a/mcp").unwrap().path, "/a/mcp");
        for url in ["http://192.0.2.1:80/mcp", "http://localhost.example:80/mcp", "https://127.0.0.1:80/mcp"] {
            assert!(Endpoint::parse(url).is_err(), "{url}");
        }
    }
}
