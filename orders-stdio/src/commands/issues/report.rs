//! Puts the backlog on a page: how much was scanned, the causes, what is unknown, then the orders to start with.

use super::result::{Amount, Backlog, Group, Issue, NotChecked, Unmatched};
use crate::commands::snapshots;
use crate::page::{BOLD, DIM, PLAIN, Page, colour};
use crate::words::Words;

pub(super) fn write(page: &mut Page, words: &Words, filters: &[&str], backlog: &Backlog) {
    write_scope(page, words, filters, backlog);
    for group in &backlog.groups {
        write_group(page, words, group);
    }
    write_not_checked(page, words, &backlog.not_checked);
    write_unmatched(page, words, &backlog.unmatched);
    write_issues(page, words, &backlog.issues);
    if backlog.next_cursor.is_some() {
        page.heading(&[(DIM, &words.get("backlog.more"))]);
    }
    snapshots::write(page, words, &backlog.snapshots);
}

fn write_scope(page: &mut Page, words: &Words, filters: &[&str], backlog: &Backlog) {
    let mut scope = vec![words.format("backlog.scanned", &[("orders", &orders(words, backlog.scanned))])];
    scope.extend(backlog.since.iter().map(|since| words.format("backlog.since", &[("time", &since.to_string())])));
    scope.extend(filters.iter().map(|filter| words.format("backlog.only", &[("filter", filter)])));
    page.heading(&[(BOLD, &words.get("backlog")), (DIM, &scope.join(&words.get("comma")))]);

    if backlog.groups.is_empty() {
        let all_known = backlog.complete && backlog.not_checked.is_empty() && backlog.incomplete.is_empty();
        page.paragraph(&words.get(if all_known { "backlog.none" } else { "backlog.none-seen" }));
    }
    let partial = (!backlog.complete).then(|| words.get("backlog.partial"));
    let cut = backlog.cut.as_ref().map(|cut| &cut.note);
    let caveats: Vec<_> = partial.iter().chain(&backlog.incomplete).chain(cut).collect();
    if !caveats.is_empty() {
        page.heading(&[(colour("incomplete"), &words.code("incomplete").to_uppercase())]);
    }
    for caveat in caveats {
        page.paragraph(caveat);
    }
}

fn write_group(page: &mut Page, words: &Words, group: &Group) {
    let severity = words.code(&group.severity).to_uppercase();
    let reason = group.reason.as_deref().unwrap_or_default();
    page.heading(&[(colour(&group.severity), &severity), (BOLD, &group.code), (PLAIN, reason)]);
    page.paragraph(&group.title);

    let mut facts = vec![orders(words, group.orders)];
    if !group.amounts.is_empty() {
        let amounts = group.amounts.iter().map(|Amount { currency, amount }| format!("{} {currency}", grouped(amount)));
        facts.push(words.format("backlog.at-stake", &[("amounts", &amounts.collect::<Vec<_>>().join(" + "))]));
    }
    facts.extend(group.oldest.iter().map(|oldest| words.format("backlog.oldest", &[("date", oldest.date())])));
    facts.push(words.format("backlog.owner", &[("team", &words.code(&group.owner))]));
    page.paragraph(&facts.join(&words.get("comma")));
}

fn write_not_checked(page: &mut Page, words: &Words, gaps: &[NotChecked]) {
    if !gaps.is_empty() {
        page.heading(&[(colour("incomplete"), &words.get("not-checked"))]);
    }
    for alike in gaps.chunk_by(|a, b| a.why == b.why) {
        page.paragraph(&alike[0].why);
        let rows = alike.iter().map(|gap| (format!("  {}", orders(words, gap.orders)), gap.codes.join(", ")));
        page.table(&rows.collect::<Vec<_>>());
    }
}

fn write_unmatched(page: &mut Page, words: &Words, unmatched: &Unmatched) {
    let counts = [("unmatched.payments", unmatched.payments), ("unmatched.refunds", unmatched.refunds)];
    let rows = counts.into_iter().filter_map(|(label, count)| {
        count.filter(|count| *count > 0).map(|count| (words.get(label), grouped(&count.to_string())))
    });
    page.section(&words.get("unmatched"), &rows.collect::<Vec<_>>());
}

fn write_issues(page: &mut Page, words: &Words, issues: &[Issue]) {
    if !issues.is_empty() {
        page.heading(&[(BOLD, &words.get("backlog.issues"))]);
    }
    for issue in issues {
        let since = issue.since.as_ref().map(ToString::to_string).unwrap_or_default();
        page.paragraph(&format!("{}  {}  {since}", issue.order_id, issue.code));
        page.table(&[(String::new(), issue.summary.clone())]);
    }
}

fn orders(words: &Words, count: u64) -> String {
    words.format(if count == 1 { "orders.one" } else { "orders" }, &[("count", &grouped(&count.to_string()))])
}

/// A decimal number with commas between its thousands.
fn grouped(number: &str) -> String {
    let whole = number.find('.').unwrap_or(number.len());
    let sign = usize::from(number.starts_with('-'));
    let mut grouped = number.to_owned();
    for at in (sign + 1..=whole).rev().step_by(3).skip(1) {
        grouped.insert(at, ',');
    }
    grouped
}

#[cfg(test)]
mod tests {
    use orders_domain::Lang;
    use serde_json::json;

    use super::*;

    #[test]
    fn thousands_are_grouped() {
        let numbers = ["0", "999.999", "1000", "-480.00", "-12480.00", "123456789.5"];
        assert_eq!(numbers.map(grouped), ["0", "999.999", "1,000", "-480.00", "-12,480.00", "123,456,789.5"]);
    }

    #[test]
    fn a_scan_that_stopped_early_never_reads_as_all_clear() {
        let result =
            json!({ "scanned": 5, "complete": false, "groups": [], "not_checked": [], "issues": [], "snapshots": [] });
        let mut page = Page::for_stdout();
        write(&mut page, &Words::new(Lang::En), &[], &serde_json::from_value(result).unwrap());
        let report = page.as_str();
        assert!(report.contains("INCOMPLETE") && !report.contains("No issues."), "{report}");
    }
}
