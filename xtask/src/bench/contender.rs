//! A server under test, ours or a peer, on the server's core.

use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::Bench;
use super::client::Endpoint;
use super::machine::{self, Core, Memory};
use crate::http_server::free_address;
use crate::process::{self, Running};

/// Dropping this stops the server, if we started it.
pub(super) struct Contender {
    pub(super) endpoint: Endpoint,
    process: Option<Running>,
}

impl Contender {
    /// `orders-http` on a configuration, or on the demo.
    pub(super) fn ours(bench: &Bench, config: Option<&Path>) -> Result<Self> {
        Self::ours_at(free_address()?, bench, config)
    }

    pub(super) fn ours_at(address: SocketAddr, bench: &Bench, config: Option<&Path>) -> Result<Self> {
        Self::start(process::server(&bench.http, config).args(["--listen", &address.to_string()]), address)
    }

    /// A URL, or a command with `{port}`.
    pub(super) fn peer(peer: &str, variables: &[(&str, String)]) -> Result<Self> {
        if peer.starts_with("http://") || peer.starts_with("https://") {
            return Ok(Self { endpoint: Endpoint::parse(peer)?, process: None });
        }
        ensure!(peer.contains("{port}"), "`{peer}` needs {{port}} where it takes the port to listen on");
        let address = free_address()?;
        let mut command = peer_command(&peer.replace("{port}", &address.port().to_string()))?;
        Self::start(command.envs(variables.iter().cloned()), address)
    }

    fn start(command: &mut Command, address: SocketAddr) -> Result<Self> {
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut process = machine::on(Core::Server, || Running::start(command))?;
        machine::wait_for("a server to listen", || {
            ensure!(process.0.try_wait()?.is_none(), "{command:?} ended before it listened; run it to see why");
            Ok(TcpStream::connect(address).is_ok())
        })?;
        Ok(Self { endpoint: Endpoint::at(address), process: Some(process) })
    }

    pub(super) fn memory(&self) -> Result<Option<Memory>> {
        self.process.as_ref().map(|process| Memory::of(process.0.id())).transpose()
    }
}

/// Words split at spaces. A shell in between would add to a peer's start-up time, and hide its memory.
pub(super) fn peer_command(line: &str) -> Result<Command> {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().context("a peer's command is empty")?);
    command.args(words);
    Ok(command)
}
