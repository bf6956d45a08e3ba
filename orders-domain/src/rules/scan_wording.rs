//! Words for the backlog.

use super::{Rule, Rulebook};
use crate::model::Kind;

impl Rulebook {
    /// A group's cause in a few words.
    pub(crate) fn title(&self, rule: &Rule, reason: Option<&str>) -> String {
        let cause = reason.map_or("none".to_owned(), |code| self.failure_meaning(code));
        self.texts().format("scan.group", &[("title", &self.texts().get(rule.code)), ("cause", &cause)])
    }

    /// Why a scan is incomplete.
    pub(crate) fn scan_note(&self, note: &str, kind: Kind) -> String {
        self.texts().format(&format!("scan.{note}"), &[("feed", &self.texts().get(&format!("feed.{kind}")))])
    }
}
