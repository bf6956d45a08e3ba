//! The catalogue under one shop's settings, and the loop that applies it.

use std::cell::Cell;
use std::collections::BTreeMap;

use jiff::SignedDuration;
use jiff::tz::TimeZone;

use super::catalogue::{Pays, RULES, Rule};
use super::facts::Facts;
use super::hit::Hit;
use super::ledger::Accounts;
use super::truth::Miss;
use super::windows::Windows;
use crate::Lang;
use crate::config::{CodeConfig, Config, ConfigError, nearest};
use crate::model::{Case, Dispute, Field, Gap, Kind, Time, Word};

pub(crate) struct Rulebook {
    pub(crate) lang: Lang,
    /// The rules that are enabled.
    pub(super) settings: Vec<Setting>,
    pub(super) windows: Windows,
    pub(super) codes: BTreeMap<String, CodeConfig>,
}

pub(super) struct Setting {
    pub(super) rule: &'static Rule,
    pub(super) after: SignedDuration,
    pub(super) action: Option<String>,
}

/// How every rule ended for one order. The rest are clear.
pub(crate) struct Judgement {
    /// Gravest first.
    pub(crate) found: Vec<Found>,
    pub(crate) not_checked: Vec<(&'static Rule, Gap)>,
}

pub(crate) struct Found {
    pub(crate) rule: &'static Rule,
    pub(crate) hit: Hit,
    pub(super) caution: Option<Caution>,
}

/// Why advice to refund can't be followed as it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Caution {
    OpenDispute,
    NothingRefundable,
    /// It may have been put right in rows that we can't see.
    Unverified,
}

impl Rulebook {
    pub(crate) fn new(mut config: Config) -> Result<Self, ConfigError> {
        let mut settings = Vec::new();
        for rule in RULES {
            let changes = config.rules.remove(rule.code).unwrap_or_default();
            if changes.after.is_some() && rule.after.is_none() {
                return Err(ConfigError::new(
                    format!("rules.{}.after", rule.code),
                    "this rule has no threshold; remove it",
                ));
            }
            if changes.enabled != Some(false) {
                let after = changes.after.map(|after| after.0).or(rule.after).unwrap_or_default();
                settings.push(Setting { rule, after, action: changes.action });
            }
        }
        if let Some(code) = config.rules.keys().next() {
            let nearest = nearest(code, RULES.iter().map(|rule| rule.code)).unwrap_or_default();
            return Err(ConfigError::new(format!("rules.{code}"), format!("no such rule; the nearest is `{nearest}`")));
        }
        let windows = Windows::new(config.refund_windows, config.calendar);
        Ok(Self { lang: config.lang.unwrap_or(Lang::En), settings, windows, codes: config.codes })
    }

    pub(crate) fn rules(&self) -> impl Iterator<Item = &'static Rule> {
        self.settings.iter().map(|setting| setting.rule)
    }

    pub(crate) fn judge(&self, case: &Case, now: Time, zone: &TimeZone) -> Judgement {
        let accounts = Accounts::of(case);
        let ages = Ages::of(case, now);
        let mut judgement = Judgement { found: Vec::new(), not_checked: Vec::new() };
        for &Setting { rule, after, .. } in &self.settings {
            let clock = rule.clock.iter().map(|kind| ages.seen_until[*kind as usize]).fold(now, Time::min);
            let consulted = Cell::new(0);
            let facts =
                Facts { case, accounts: &accounts, rulebook: self, zone, after, clock, reads: rule.clock, consulted };
            let outcome = (rule.check)(&facts);
            let gap = if let Err(Miss::NotChecked(gap)) = outcome { Some(gap) } else { ages.outdated(&facts) };
            if let Some(gap) = gap {
                judgement.not_checked.push((rule, gap));
            } else if let Ok(hit) = outcome {
                let caution = caution(rule.pays, case, &accounts, &ages, now);
                judgement.found.push(Found { rule, hit, caution });
            }
        }
        judgement.found.sort_by_key(|found| found.rule.severity);
        judgement
    }
}

/// For each kind of record, how far its feed sees, and the latest event that it tells of.
struct Ages {
    seen_until: [Time; Kind::NAMES.len()],
    newest: [Option<Time>; Kind::NAMES.len()],
    all_fresh: bool,
}

impl Ages {
    fn of(case: &Case, now: Time) -> Self {
        let seen_until = std::array::from_fn(|kind| case.snapshot_of(Kind::WORDS[kind]).map_or(now, |at| at.min(now)));
        let newest = std::array::from_fn(|kind| case.newest(Kind::WORDS[kind]));
        let oldest = seen_until.into_iter().fold(now, Time::min);
        Self { seen_until, newest, all_fresh: !newest.iter().flatten().any(|event| event.is_after(oldest)) }
    }

    /// Whether the refunds' snapshot is old, or ends before a payment that may have been given back since.
    fn may_miss_refunds(&self, now: Time) -> bool {
        const STALE: SignedDuration = SignedDuration::from_hours(24);
        let seen_until = self.seen_until[Kind::Refunds as usize];
        seen_until.is_older_than(STALE, now)
            || self.newest[Kind::Payments as usize].is_some_and(|paid_at| paid_at.is_after(seen_until))
    }

    /// Yesterday's orders and today's payments prove no missed payment.
    fn outdated(&self, facts: &Facts) -> Option<Gap> {
        if self.all_fresh {
            return None;
        }
        let consulted = || Kind::WORDS.iter().copied().filter(|kind| facts.has_consulted(*kind));
        let oldest = consulted().min_by_key(|kind| self.seen_until[*kind as usize])?;
        let newest = consulted().filter_map(|kind| self.newest[kind as usize]).max()?;
        newest.is_after(self.seen_until[oldest as usize]).then_some(Gap::Outdated(oldest))
    }
}

fn caution(pays: Pays, case: &Case, accounts: &Accounts, ages: &Ages, now: Time) -> Option<Caution> {
    let refundable = accounts.refundable().exact().filter(|_| accounts.unusable.is_none());
    if pays == Pays::Nothing {
        None
    } else if case.payments.seen().iter().any(|payment| payment.dispute == Field::Is(Dispute::Open)) {
        Some(Caution::OpenDispute)
    } else if refundable.is_some_and(|left| left < 0 || (left == 0 && pays == Pays::NewRefund)) {
        Some(Caution::NothingRefundable)
    } else if refundable.is_none() || ages.may_miss_refunds(now) {
        Some(Caution::Unverified)
    } else {
        None
    }
}
