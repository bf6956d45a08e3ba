//! Calls a second, with the server on one core and the load on the other.

use std::fs::File;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use super::Bench;
use super::contender::Contender;
use super::issuer::Issuer;
use super::machine::{self, Core};
use super::postgres::Postgres;
use super::question::Question;
use super::shop::Shop;
use super::table::{Sample, Table};
use crate::http_server::free_address;
use crate::workspace;

pub(super) fn on_the_demo(bench: &Bench) -> Result<()> {
    let audit_file = workspace::scratch("bench")?.join("audit.jsonl");
    let mut table = Table::default();
    table.add("get_order", turn(bench, Contender::ours(bench, None)?, vec![Question::demo_order()]));
    let mut guarded = turn(bench, guarded(bench)?, vec![Question::demo_order()]);
    table.add("get_order with a JWT, masking and an audit file", move || {
        let audit = File::create(&audit_file)?;
        let sample = guarded()?;
        ensure!(audit.metadata()?.len() > 0, "nothing was audited");
        audit.set_len(0)?;
        Ok(sample)
    });
    table.add("diagnose_order", turn(bench, Contender::ours(bench, None)?, vec![Question::demo_diagnosis()]));
    for peer in &bench.options.http_peer {
        table.add(peer, turn(bench, Contender::peer(peer, &[])?, vec![Question::demo_order()]));
    }
    table.run("Over HTTP, on the demo", "calls/s", bench.options.rounds)
}

pub(super) fn on_postgres(bench: &Bench, shop: &Shop) -> Result<()> {
    let database = machine::on(Core::Load, || Postgres::with(shop))?;
    let questions: Vec<_> = shop.sample(shop.seed).take(10_000).map(|order| order.lookup()).collect();
    let mut table = Table::default();
    let ours = Contender::ours(bench, Some(&shop.in_database(&database.url())?))?;
    table.add("orders-http", turn(bench, ours, questions.clone()));
    for peer in &bench.options.postgres_peer {
        table.add(peer, turn(bench, Contender::peer(peer, &database.variables())?, questions.clone()));
    }
    table.run("get_order over HTTP, on PostgreSQL", "calls/s", bench.options.rounds)
}

fn turn(bench: &Bench, server: Contender, questions: Vec<Question>) -> impl FnMut() -> Result<Sample> + use<> {
    let duration = Duration::from_secs(bench.options.seconds);
    move || {
        let figure = machine::on(Core::Load, || server.endpoint.calls_a_second(&questions, duration))?;
        Ok(Sample { figure, megabytes: server.memory()?.map(|memory| memory.peak) })
    }
}

/// The demo's files as a team would serve them. The rate limit is checked, but out of reach.
fn guarded(bench: &Bench) -> Result<Contender> {
    let address = free_address()?;
    let url = format!("http://{address}/mcp");
    let Issuer { url: issuer, token } = Issuer::start(&url)?;
    // A JSON string is a TOML string too.
    let demo = json!(workspace::root().join("orders-domain/data/demo"));
    let config = workspace::scratch("bench")?.join("guarded.toml");
    let text = format!(
        "currency = 'CNY'
         ids.order = '^ORD\\d{{10}}$'
         sources.demo = {{ path = {demo}, timezone = 'Asia/Shanghai' }}
         audit.path = 'audit.jsonl'
         [http]
         public_url = '{url}'
         calls_per_minute = 100_000_000
         oauth = {{ issuer = '{issuer}', jwks_url = '{issuer}/keys', shops_claim = 'shops' }}"
    );
    workspace::write(&config, &text)?;
    let mut server = Contender::ours_at(address, bench, Some(&config))?;
    let stranger = server.endpoint.ask(&Question::demo_order());
    ensure!(stranger.is_err_and(|error| error.to_string().contains("401")), "a call without a token got no 401");
    server.endpoint.token = Some(token);
    Ok(server)
}
