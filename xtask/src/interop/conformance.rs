//! The protocol's own conformance suite, which speaks HTTP only.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::node::Node;
use crate::workspace;

/// Those that any server can pass. The others call tools that only the suite's reference server has.
pub(super) const SCENARIOS: [&str; 10] = [
    "server-initialize",
    "server-stateless",
    "ping",
    "tools-list",
    "resources-list",
    "prompts-list",
    "caching",
    "sep-2164-resource-not-found",
    "http-header-validation",
    "dns-rebinding-protection",
];

/// Checks of `server-stateless` that call such tools too, and so fail on any real server.
const NEED_TEST_TOOLS: [&str; 4] = [
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Check {
    id: String,
    status: Status,
    #[serde(default)]
    error_message: String,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "UPPERCASE")]
enum Status {
    Success,
    Failure,
    /// A SHOULD of the specification is not met.
    Warning,
    Skipped,
    Info,
}

pub(super) fn run(node: &Node, url: &str, scenario: &str) -> Result<String> {
    let (excused, checks): (Vec<_>, Vec<_>) =
        checks(node, url, scenario)?.into_iter().partition(|check| NEED_TEST_TOOLS.contains(&check.id.as_str()));
    let faults: Vec<_> = checks
        .iter()
        .filter(|check| matches!(check.status, Status::Failure | Status::Warning))
        .map(|check| format!("{}: {}", check.id, check.error_message))
        .collect();
    ensure!(faults.is_empty(), "{}", faults.join("\n"));

    let count = |status| checks.iter().filter(|check| check.status == status).count();
    ensure!(count(Status::Success) > 0, "the scenario checked nothing");
    let counts = [
        (count(Status::Success), "passed"),
        (count(Status::Skipped), "not applicable"),
        (excused.len(), "need the suite's test tools"),
    ];
    Ok(counts.iter().filter(|(n, _)| *n > 0).map(|(n, what)| format!("{n} {what}")).collect::<Vec<_>>().join(", "))
}

fn checks(node: &Node, url: &str, scenario: &str) -> Result<Vec<Check>> {
    let results = workspace::scratch(&format!("conformance/{scenario}"))?;
    fs::remove_dir_all(&results)?;
    // Its exit code cannot tell the excused checks from the rest; the file that it leaves can.
    let output =
        node.conformance().args(["server", "--url", url, "--scenario", scenario, "-o"]).arg(&results).output()?;
    let run = fs::read_dir(&results).ok().and_then(|mut runs| runs.next());
    let run = run.with_context(|| format!("the suite left no results\n{}", String::from_utf8_lossy(&output.stderr)))?;
    Ok(serde_json::from_str(&workspace::read(&run?.path().join("checks.json"))?)?)
}
