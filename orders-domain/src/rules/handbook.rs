//! The handbook: every finding and failure code under one shop's settings, as Markdown.

use std::fmt::Write;

use jiff::SignedDuration;

use super::rulebook::Setting;
use super::{Rulebook, failure_codes};

impl Rulebook {
    pub(crate) fn handbook(&self) -> String {
        let texts = self.texts();
        let mut page = texts.get("handbook.findings") + "\n";
        for Setting { rule, after, action } in &self.settings {
            let meaning = texts.format(&format!("{}.meaning", rule.code), &[("after", &self.duration(*after))]);
            let action = action.clone().unwrap_or_else(|| texts.get(&format!("{}.action", rule.code)));
            table_row(&mut page, rule.code, &[rule.severity.as_str(), rule.owner.as_str(), &meaning, &action]);
        }
        page = page + "\n" + &texts.get("handbook.failures") + "\n";
        let ours = failure_codes::table().map(|(code, _)| code).filter(|code| self.own_code(code).is_none());
        for code in ours.chain(self.codes.keys().map(String::as_str)) {
            let action = self.own_code(code).and_then(|(_, own)| own.action.clone());
            let action = action.or_else(|| self.our_failure_text(code, "action")).unwrap_or_default();
            table_row(&mut page, code, &[&self.failure_meaning(code), &action]);
        }
        page
    }

    fn duration(&self, duration: SignedDuration) -> String {
        let (unit, count) = match duration.as_mins() {
            minutes if minutes % 60 == 0 => ("unit.hours", minutes / 60),
            minutes => ("unit.minutes", minutes),
        };
        self.texts().format(unit, &[("count", &count.to_string())])
    }
}

/// A shop's own words must not break out of their cell.
fn table_row(page: &mut String, code: &str, cells: &[&str]) {
    let escape = |cell: &str| cell.replace('|', "\\|").replace('<', "&lt;").replace(['\r', '\n'], " ");
    let cells: Vec<_> = cells.iter().map(|cell| escape(cell)).collect();
    let _ = writeln!(page, "| `{}` | {} |", escape(code), cells.join(" | "));
}
