//! `cargo xtask interop`: both servers as other people's MCP software sees them.
//!
//! Each client only relays requests and prints what it made of the answers. The cases in `xtask/interop/cases` are
//! judged here, so every client is held to the same ones.

mod card;
mod cases;
mod clients;
mod conformance;
mod oauth;
mod pattern;
mod report;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use self::cases::Case;
use self::clients::{Client, Clients, Endpoint};
use self::report::Report;
use crate::http_server::HttpServer;
use crate::node::{Node, Oldest};
use crate::workspace::{self, SAMPLE_DATA};
use crate::{cargo, process};

#[derive(Args, Default)]
pub(crate) struct Options {
    /// Run this step alone
    #[arg(long, value_name = "STEP")]
    only: Option<Step>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Step {
    /// Every client on every shop's cases
    Clients,
    /// The protocol's conformance suite
    Conformance,
    /// Signing in at a local OpenID provider
    Oauth,
    /// The order card in headless Chromium
    Card,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let node = Node::install(Oldest(22, 19))?;
    let http_binary = cargo::build("orders-http", "dev")?;
    let mut report = Report::default();
    for &step in Step::value_variants().iter().filter(|&&step| options.only.is_none_or(|only| only == step)) {
        match step {
            Step::Clients => try_clients(&node, &http_binary, &mut report)?,
            Step::Conformance => try_conformance(&node, &http_binary, &mut report)?,
            Step::Oauth => oauth::run(&node, &http_binary, &mut report)?,
            Step::Card => card::run(&node, &mut report)?,
        }
    }
    report.finish()
}

fn try_clients(node: &Node, http_binary: &Path, report: &mut Report) -> Result<()> {
    let stdio_binary = cargo::build("orders-stdio", "dev")?;
    let mut interop = Interop { clients: Clients::install(node)?, stdio_binary, http_binary, report };
    interop.try_shop("demo", None)?;
    interop.try_shop("uncoded-shop", Some(&asset("uncoded-shop/orders.toml")))?;
    match workspace::sample_data() {
        Some(folder) => interop.try_shop("olist", Some(&folder.join("olist/orders.toml")))?,
        None => println!("\n{SAMPLE_DATA} is not set, so the cases on Olist's orders are left out."),
    }
    Ok(())
}

fn try_conformance(node: &Node, http_binary: &Path, report: &mut Report) -> Result<()> {
    println!("\nconformance");
    let server = HttpServer::start(process::server(http_binary, None), log_file("conformance")?)?;
    for scenario in conformance::SCENARIOS {
        report.record(scenario, conformance::run(node, server.url(), scenario));
    }
    Ok(())
}

struct Interop<'a> {
    clients: Clients<'a>,
    stdio_binary: PathBuf,
    http_binary: &'a Path,
    report: &'a mut Report,
}

impl Interop<'_> {
    /// Puts the cases called `name` to every client, in each of its eras, over both transports.
    fn try_shop(&mut self, name: &str, config: Option<&Path>) -> Result<()> {
        println!("\n{name}");
        let cases = Case::load(&asset(&format!("cases/{name}.json")))?;
        let http_server = HttpServer::start(process::server(self.http_binary, config), log_file(name)?)?;
        let mut example = None;

        for endpoint in [Endpoint::Stdio { binary: &self.stdio_binary, config }, Endpoint::Http(http_server.url())] {
            for (client, era) in Client::ALL {
                // The Inspector starts afresh for each request, which takes over a second, so it gets only the first.
                let cases = if client == Client::Inspector { &cases[..1] } else { &cases[..] };
                let outcome = self.clients.relay(client, era, endpoint, cases).and_then(|transcript| {
                    let verdict = cases::judge(cases, era, &transcript);
                    example.get_or_insert_with(|| transcript.results[0]["structuredContent"].clone());
                    verdict
                });
                self.report.record(&format!("{client}, {endpoint}, {era}"), outcome);
            }
        }
        if let Some(answer) = example {
            println!("  {}:\n  {answer}", cases[0].name);
        }
        Ok(())
    }
}

fn log_file(name: &str) -> Result<File> {
    let path = workspace::scratch("logs")?.join(format!("{name}.log"));
    File::create(&path).with_context(|| format!("cannot create {}", path.display()))
}

fn asset(name: &str) -> PathBuf {
    workspace::root().join("xtask/interop").join(name)
}
