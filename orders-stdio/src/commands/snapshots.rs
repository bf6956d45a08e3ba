//! How old the data is, which closes every report.

use serde::Deserialize;

use crate::page::{Page, Row};
use crate::words::{Time, Words};

#[derive(Deserialize)]
pub(super) struct Snapshot {
    source: String,
    as_of: Option<Time>,
    age_hours: Option<u64>,
    #[serde(default)]
    problems: Vec<String>,
}

pub(super) fn write(page: &mut Page, words: &Words, snapshots: &[Snapshot]) {
    let rows = snapshots.iter().flat_map(|snapshot| rows(words, snapshot));
    page.section(&words.get("snapshots"), &rows.collect::<Vec<_>>());
}

fn rows(words: &Words, snapshot: &Snapshot) -> Vec<Row> {
    let taken = match (&snapshot.as_of, snapshot.age_hours) {
        (Some(time), Some(hours @ 1..)) => {
            words.format("snapshots.age", &[("time", &time.to_string()), ("hours", &hours.to_string())])
        }
        (Some(time), _) => time.to_string(),
        (None, _) => words.code("unknown"),
    };
    let problems = snapshot.problems.iter().map(|problem| (String::new(), problem.clone()));
    [(snapshot.source.clone(), taken)].into_iter().chain(problems).collect()
}
