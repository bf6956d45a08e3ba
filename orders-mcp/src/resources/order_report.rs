//! A diagnosis as Markdown: the answer first, then what to do, then the background.
//!
//! Codes and field names stay as `diagnose_order` gives them, so that they can be looked up.

use orders_domain::internal::{Texts, Translations};
use orders_domain::{Diagnosis, Evidence, Lang};

use super::markdown::{code, text};
use crate::budget::{ANSWER_BYTES, json_len};

static TEXTS: Translations =
    Translations::new(include_str!("../../texts/report/en.ftl"), include_str!("../../texts/report/zh.ftl"));

pub(crate) fn texts(lang: Lang) -> &'static Texts {
    TEXTS.of(lang)
}

/// The report. Where it is over the size budget it loses its least grave findings, and names them.
pub(super) fn write(diagnosis: &Diagnosis, lang: Lang) -> String {
    let report = Report { diagnosis, texts: texts(lang) };
    let mut shown = diagnosis.findings.len();
    loop {
        let markdown = report.with_findings(shown);
        if shown == 0 || json_len(&markdown) <= ANSWER_BYTES {
            return markdown;
        }
        shown -= 1;
    }
}

struct Report<'a> {
    diagnosis: &'a Diagnosis,
    texts: &'a Texts,
}

impl Report<'_> {
    fn with_findings(&self, shown: usize) -> String {
        let sections = [
            self.verdict(),
            self.findings(shown),
            self.section("left-out", self.findings_left_out(shown)),
            self.section("not-checked", self.not_checked()),
            self.section("ledger", self.ledger()),
            self.section("timeline", self.timeline()),
            self.section("tickets", self.tickets()),
            self.section("snapshots", self.snapshots()),
        ];
        sections.concat()
    }

    fn verdict(&self) -> String {
        let Diagnosis { order_id, status, raw_status, as_of, verdict, conclusion, .. } = self.diagnosis;
        let status = spaced([Some(code(status.as_str())), raw_status.as_deref().map(code)]);
        let items = [
            self.field("head.verdict", &code(verdict.as_str())),
            self.field("head.conclusion", &text(conclusion)),
            self.field("head.status", &status),
            self.field("head.as-of", &as_of.to_string()),
        ];
        format!("# {}\n\n{}", self.texts.format("head", &[("id", &code(order_id))]), list(&items))
    }

    fn findings(&self, shown: usize) -> String {
        let sections = self.diagnosis.findings.iter().take(shown).map(|finding| {
            let mut items = vec![
                self.field("finding.severity", &code(finding.severity.as_str())),
                self.field("finding.summary", &text(&finding.summary)),
                self.field("finding.action", &text(&finding.action)),
                self.field("finding.owner", &code(finding.owner.as_str())),
            ];
            items.extend(finding.since.map(|since| self.field("finding.since", &since.to_string())));
            let docs = finding.docs.iter().map(|doc| format!("{} ({})", text(&doc.title), code(&doc.id)));
            items.extend(docs.map(|doc| self.field("finding.doc", &doc)));
            for fields in finding.evidence.chunk_by(|a, b| (&a.record, &a.id) == (&b.record, &b.id)) {
                let record = spaced([Some(fields[0].record.to_owned()), fields[0].id.as_deref().map(code)]);
                let values: Vec<_> = fields.iter().map(cite).collect();
                items.push(self.field("finding.evidence", &format!("{record}: {}", values.join(", "))));
            }
            let title = spaced([Some(code(finding.code)), finding.reason.as_deref().map(code)]);
            format!("\n## {title}\n\n{}", list(&items))
        });
        sections.collect()
    }

    fn findings_left_out(&self, shown: usize) -> Vec<String> {
        let findings = self.diagnosis.findings.iter().skip(shown);
        findings.map(|finding| self.pair(&code(finding.code), &code(finding.severity.as_str()))).collect()
    }

    fn not_checked(&self) -> Vec<String> {
        let gaps = self.diagnosis.not_checked.iter().map(|gap| {
            let codes: Vec<_> = gap.codes.iter().copied().map(code).collect();
            self.pair(&codes.join(", "), &text(&gap.why))
        });
        gaps.collect()
    }

    /// Every figure has its line, since one that is left out is unknown and not zero.
    fn ledger(&self) -> Vec<String> {
        let Some(ledger) = &self.diagnosis.ledger else { return Vec::new() };
        let figures = [
            ("ledger.due", Some(ledger.due)),
            ("ledger.paid", ledger.paid),
            ("ledger.refunded", ledger.refunded),
            ("ledger.refunding", ledger.refunding),
            ("ledger.refundable", ledger.refundable),
        ];
        let lines = figures.map(|(label, amount)| {
            self.field(label, &self.or_unknown(amount.map(|amount| format!("{amount} {}", ledger.currency.code()))))
        });
        lines.into()
    }

    fn timeline(&self) -> Vec<String> {
        let events = self.diagnosis.timeline.iter().map(|entry| {
            let amount = entry.amount.map(|amount| amount.to_string());
            spaced([Some(entry.at.to_string()), Some(code(&entry.event)), entry.id.as_deref().map(code), amount])
        });
        self.omitted("timeline.omitted", self.diagnosis.timeline_omitted).into_iter().chain(events).collect()
    }

    fn tickets(&self) -> Vec<String> {
        let Some(tickets) = &self.diagnosis.open_tickets else { return vec![self.or_unknown(None)] };
        let tickets = tickets.iter().map(|ticket| {
            spaced([
                Some(code(&ticket.ticket_id)),
                Some(ticket.status.as_str().to_owned()),
                ticket.created_at.map(|time| time.to_string()),
                ticket.summary.as_ref().map(|summary| self.field("tickets.summary", &code(&summary.to_string()))),
            ])
        });
        tickets.chain(self.omitted("tickets.omitted", self.diagnosis.open_tickets_omitted)).collect()
    }

    fn snapshots(&self) -> Vec<String> {
        let lines = self.diagnosis.snapshots.iter().flat_map(|snapshot| {
            let taken = self.or_unknown(snapshot.as_of.map(|time| time.to_string()));
            let problems = snapshot.problems.iter().flatten().map(|problem| text(problem));
            [taken].into_iter().chain(problems).map(|line| self.pair(&code(&snapshot.source), &line))
        });
        lines.collect()
    }

    /// A list under a title, unless it is empty.
    fn section(&self, title: &str, items: Vec<String>) -> String {
        if items.is_empty() { String::new() } else { format!("\n## {}\n\n{}", self.texts.get(title), list(&items)) }
    }

    fn field(&self, label: &str, value: &str) -> String {
        self.pair(&self.texts.get(label), value)
    }

    fn pair(&self, name: &str, value: &str) -> String {
        self.texts.format("pair", &[("name", name), ("value", value)])
    }

    fn or_unknown(&self, value: Option<String>) -> String {
        value.unwrap_or_else(|| self.texts.get("not-known"))
    }

    fn omitted(&self, id: &str, count: Option<usize>) -> Option<String> {
        count.map(|count| self.texts.format(id, &[("count", &count.to_string())]))
    }
}

/// A field and its value, written as in a tool's result.
fn cite(evidence: &Evidence) -> String {
    code(&format!("{}={}", evidence.field, evidence.value()))
}

fn list(items: &[String]) -> String {
    items.iter().map(|item| format!("- {item}\n")).collect()
}

fn spaced<const N: usize>(parts: [Option<String>; N]) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
