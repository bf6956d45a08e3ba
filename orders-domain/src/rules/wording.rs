//! Puts findings and gaps into words.

use super::Rulebook;
use super::catalogue::{Pays, Severity};
use super::hit::Value;
use super::rulebook::{Caution, Found};
use crate::model::{Gap, Kind};
use crate::texts::Texts;

impl Rulebook {
    pub(crate) fn texts(&self) -> &'static Texts {
        crate::texts::findings(self.lang)
    }

    pub(crate) fn summary(&self, found: &Found) -> String {
        let summary = self.fill(found, "summary");
        match found.hit.others {
            0 => summary,
            count => self.texts().format("more-records", &[("summary", &summary), ("count", &count.to_string())]),
        }
    }

    pub(crate) fn action(&self, found: &Found) -> String {
        let texts = self.texts();
        match found.caution {
            Some(Caution::OpenDispute) => texts.get("caution.open-dispute"),
            Some(Caution::NothingRefundable) => texts.get("caution.nothing-refundable"),
            Some(Caution::Unverified) => texts.format("caution.unverified", &[("action", &self.capped_advice(found))]),
            None => self.capped_advice(found),
        }
    }

    /// The summary names a record's whole amount, of which a part may have gone back already.
    fn capped_advice(&self, found: &Found) -> String {
        let advice = self.advice(found);
        let named = found.hit.values.iter().find_map(|(name, value)| value.as_ref().filter(|_| *name == "amount"));
        match (named, found.hit.amount) {
            (Some(Value::Money(whole)), Some(owed)) if advises_refund(found) && owed.minor() < whole.minor() => {
                let owed = spoken(&Value::Money(owed));
                self.texts().format("caution.less-owed", &[("owed", &owed), ("action", &advice)])
            }
            _ => advice,
        }
    }

    /// The shop's own words come before ours, and a failure code's before the rule's.
    fn advice(&self, found: &Found) -> String {
        let reason = found.hit.reason.as_deref();
        let setting = self.settings.iter().find(|setting| setting.rule.code == found.rule.code);
        let own = reason.and_then(|code| self.own_code(code)?.1.action.clone()).or_else(|| setting?.action.clone());
        own.or_else(|| self.our_failure_text(reason?, "action")).unwrap_or_else(|| self.fill(found, "action"))
    }

    pub(super) fn our_failure_text(&self, code: &str, attribute: &str) -> Option<String> {
        self.texts().find(&format!("failure-{code}.{attribute}"), &[])
    }

    pub(crate) fn failure_meaning(&self, code: &str) -> String {
        let own = self.own_code(code).and_then(|(_, own)| own.meaning.clone());
        own.or_else(|| self.our_failure_text(code, "meaning"))
            .unwrap_or_else(|| self.texts().format("failure-other", &[("code", code)]))
    }

    /// A rule's text with its values. One that is missing is `none`, which the text can select on.
    fn fill(&self, found: &Found, attribute: &str) -> String {
        let spoken = found.hit.values.iter().map(|(name, value)| (*name, value.as_ref().map(spoken)));
        let cause = found.hit.reason.as_deref().map(|code| self.failure_meaning(code));
        let spoken: Vec<_> = spoken.chain([("cause", cause)]).collect();
        let values: Vec<_> = spoken.iter().map(|(name, text)| (*name, text.as_deref().unwrap_or("none"))).collect();
        self.texts().format(&format!("{}.{attribute}", found.rule.code), &values)
    }

    pub(crate) fn conclusion(&self, found: &[Found], not_checked: usize) -> String {
        let texts = self.texts();
        let count = |count: usize| if count == 0 { "none".to_owned() } else { count.to_string() };
        let unchecked = count(not_checked);
        let Some(gravest) = found.first() else {
            return texts.format("conclusion.clear", &[("unchecked", &unchecked)]);
        };
        let title = texts.get(gravest.rule.code);
        if gravest.rule.severity == Severity::Info {
            return texts.format("conclusion.info", &[("title", &title), ("unchecked", &unchecked)]);
        }
        let cause = gravest.hit.reason.as_deref().map_or("none".into(), |code| self.failure_meaning(code));
        let owner = texts.get(&format!("owner.{}", gravest.rule.owner));
        let others = count(found.iter().skip(1).filter(|found| found.rule.severity != Severity::Info).count());
        let refunds = if found.iter().filter(|found| advises_refund(found)).count() > 1 { "several" } else { "none" };
        texts.format(
            "conclusion.problem",
            &[("title", &title), ("cause", &cause), ("owner", &owner), ("others", &others), ("refunds", refunds)],
        )
    }

    /// Why something is not known, as a sentence.
    pub(crate) fn explain(&self, gap: Gap, cause: Option<&str>) -> String {
        let (id, kind, column) = match gap {
            Gap::Failed(kind) => ("gap.failed", kind, None),
            Gap::Unreadable(kind, column) => ("gap.unreadable", kind, Some(column)),
            Gap::RepeatedOrder => ("gap.repeated-order", Kind::Orders, None),
            Gap::NoFeed(kind) => ("gap.no-feed", kind, None),
            Gap::NoField(kind, column) => ("gap.no-field", kind, Some(column)),
            Gap::EmptyField(kind, column) => ("gap.empty-field", kind, Some(column)),
            Gap::UnknownStatus(kind) => ("gap.unknown-status", kind, None),
            Gap::Partial(kind) => ("gap.partial", kind, None),
            Gap::Indistinct(kind) => ("gap.indistinct", kind, None),
            Gap::MixedCurrencies => ("gap.mixed-currencies", Kind::Orders, None),
            Gap::Outdated(kind) => ("gap.outdated", kind, None),
            Gap::Untracked => ("gap.untracked", Kind::Shipments, None),
        };
        let feed = self.texts().get(&format!("feed.{kind}"));
        let field = column.map_or("", |column| column.as_str());
        self.texts().format(id, &[("feed", &feed), ("field", field), ("cause", cause.unwrap_or("none"))])
    }
}

/// Whether its advice is a new refund that no caution has withdrawn.
fn advises_refund(found: &Found) -> bool {
    found.rule.pays == Pays::NewRefund && matches!(found.caution, None | Some(Caution::Unverified))
}

fn spoken(value: &Value) -> String {
    match value {
        Value::Money(amount) => format!("{amount} {}", amount.currency()),
        Value::Time(time) => time.spoken(),
        Value::Id(id) => id.to_string(),
        Value::Label(label) => label.to_string(),
        Value::Word(word) => (*word).to_owned(),
    }
}
