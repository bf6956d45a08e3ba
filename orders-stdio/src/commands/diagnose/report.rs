//! Puts a diagnosis on a page: the answer first, then what to do, then the background.

use super::result::{Diagnosis, Event, Evidence, Finding, Ledger, NotChecked, Ticket};
use crate::commands::snapshots;
use crate::page::{BOLD, DIM, PLAIN, Page, Row, colour};
use crate::words::Words;

pub(super) fn write(page: &mut Page, words: &Words, diagnosis: &Diagnosis) {
    write_verdict(page, words, diagnosis);
    for finding in &diagnosis.findings {
        write_finding(page, words, finding);
    }
    write_not_checked(page, words, &diagnosis.not_checked);
    if let Some(ledger) = &diagnosis.ledger {
        page.section(&words.format("ledger", &[("currency", &ledger.currency)]), &ledger_rows(words, ledger));
    }

    let omitted = |id, count: u64| ("…".to_owned(), words.format(id, &[("count", &count.to_string())]));
    let earlier = diagnosis.timeline_omitted.map(|count| omitted("timeline.omitted", count));
    let events = diagnosis.timeline.iter().map(|event| event_row(words, event));
    page.section(&words.get("timeline"), &earlier.into_iter().chain(events).collect::<Vec<_>>());

    let older = diagnosis.open_tickets_omitted.map(|count| omitted("tickets.omitted", count));
    let tickets = diagnosis.open_tickets.iter().map(|ticket| ticket_row(words, ticket));
    page.section(&words.get("tickets"), &tickets.chain(older).collect::<Vec<_>>());

    snapshots::write(page, words, &diagnosis.snapshots);
}

fn write_verdict(page: &mut Page, words: &Words, diagnosis: &Diagnosis) {
    let mut status = words.code(&diagnosis.status);
    if let Some(raw) = &diagnosis.raw_status {
        status = format!("{status} ({raw})");
    }
    let standing = words.format("standing", &[("status", &status), ("time", &diagnosis.as_of.with_offset())]);
    let verdict = words.code(&diagnosis.verdict).to_uppercase();
    page.heading(&[(BOLD, &diagnosis.order_id), (colour(&diagnosis.verdict), &verdict), (DIM, &standing)]);
    page.paragraph(&diagnosis.conclusion);
}

fn write_finding(page: &mut Page, words: &Words, finding: &Finding) {
    let severity = words.code(&finding.severity).to_uppercase();
    let reason = finding.reason.as_deref().unwrap_or_default();
    page.heading(&[(colour(&finding.severity), &severity), (BOLD, &finding.code), (PLAIN, reason)]);

    let mut rows = vec![
        (words.get("finding.summary"), finding.summary.clone()),
        (words.get("finding.action"), finding.action.clone()),
        (words.get("finding.owner"), words.code(&finding.owner)),
    ];
    rows.extend(finding.since.as_ref().map(|since| (words.get("finding.since"), since.to_string())));
    rows.extend(finding.docs.iter().map(|doc| (words.get("finding.doc"), format!("{} ({})", doc.title, doc.id))));
    let mut label = Some(words.get("finding.evidence"));
    for fields in finding.evidence.chunk_by(|a, b| (&a.record, &a.id) == (&b.record, &b.id)) {
        rows.push((label.take().unwrap_or_default(), cite(words, fields)));
    }
    page.table(&rows);
}

/// One record and its fields. Their names and values stay as the tools give them, so that they can be looked up.
fn cite(words: &Words, fields: &[Evidence]) -> String {
    let record = fields.first().map(|first| join(" ", [Some(&words.code(&first.record)), first.id.as_ref()]));
    let values: Vec<_> = fields.iter().map(|Evidence { field, value, .. }| format!("{field}={value}")).collect();
    format!("{}: {}", record.unwrap_or_default(), values.join(", "))
}

fn write_not_checked(page: &mut Page, words: &Words, gaps: &[NotChecked]) {
    if !gaps.is_empty() {
        page.heading(&[(colour("incomplete"), &words.get("not-checked"))]);
    }
    for gap in gaps {
        page.paragraph(&gap.why);
        page.table(&[(String::new(), gap.codes.join(", "))]);
    }
}

/// Every figure has its row, since one that is left out is unknown and not zero.
fn ledger_rows(words: &Words, ledger: &Ledger) -> Vec<Row> {
    let figures = [
        ("ledger.due", &ledger.due),
        ("ledger.paid", &ledger.paid),
        ("ledger.refunded", &ledger.refunded),
        ("ledger.refunding", &ledger.refunding),
        ("ledger.refundable", &ledger.refundable),
    ];
    let width = figures.iter().filter_map(|(_, amount)| amount.as_ref().map(String::len)).max().unwrap_or_default();
    let show = |amount: Option<&String>| amount.map_or(words.code("unknown"), |amount| format!("{amount:>width$}"));
    figures.into_iter().map(|(label, amount)| (words.get(label), show(amount.as_ref()))).collect()
}

fn event_row(words: &Words, event: &Event) -> Row {
    let what = words.event(&event.event);
    (event.at.to_string(), join("  ", [Some(&what), event.id.as_ref(), event.amount.as_ref()]))
}

fn ticket_row(words: &Words, ticket: &Ticket) -> Row {
    let status = (ticket.status != "open" || ticket.summary.is_none()).then(|| words.code(&ticket.status));
    (ticket.ticket_id.clone(), join(": ", [status.as_ref(), ticket.summary.as_ref()]))
}

fn join<const N: usize>(separator: &str, parts: [Option<&String>; N]) -> String {
    parts.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join(separator)
}
