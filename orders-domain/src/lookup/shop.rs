//! The shop: the one handle through which everything is looked up.

use std::sync::Arc;

use smol_str::SmolStr;

use super::gather::{EVERYTHING, Gathered, Unknown};
use super::{Access, Diagnosis, ShopInternals};
use crate::Lang;
use crate::config::{Ids, Pattern};
use crate::model::{Case, Gap, Id, Kind};
use crate::policy::Library;
use crate::rules::Rulebook;
use crate::source::key::tidied;
use crate::source::{Sources, View};

/// A shop's sources and rules. It is cheap to clone.
#[derive(Clone)]
pub struct Shop(pub(crate) Arc<Parts>);

pub(crate) struct Parts {
    pub(crate) sources: Sources,
    pub(crate) rulebook: Arc<Rulebook>,
    pub(crate) library: Library,
    pub(crate) ids: Ids,
    /// Whether UTC, if that is the zone, was chosen.
    pub(crate) names_zone: bool,
    pub(super) is_demo: bool,
    /// Held by the scan that has whole tables in memory.
    pub(super) reading_whole: tokio::sync::Mutex<()>,
}

/// Why a lookup has no answer.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LookupError {
    /// The id is empty, far too long, or doesn't match the shop's pattern. Nothing was looked up.
    #[error("not a valid id")]
    InvalidId,
    /// No enabled rule has this code.
    #[error("no such rule")]
    UnknownCode,
    /// The text is neither a date nor a time.
    #[error("not a date or a time")]
    InvalidTime,
    /// There is no such order or customer, or none that the caller may see. It holds the id as it was read.
    #[error("{0} was not found")]
    NotFound(Id),
    /// It may exist, but the records can't be read. It holds the reason, as a sentence in the shop's language.
    #[error("{0}")]
    Unavailable(String),
}

impl Shop {
    /// Whether this is the built-in demo.
    pub fn is_demo(&self) -> bool {
        self.0.is_demo
    }

    /// The language of its texts.
    pub fn lang(&self) -> Lang {
        self.0.rulebook.lang
    }

    /// An order with its records of these kinds. `order_id` is taken as a person typed it.
    pub async fn order(&self, access: &Access, order_id: &str, kinds: &[Kind]) -> Result<Case, LookupError> {
        let id = self.order_id(order_id)?;
        let view = self.0.sources.view().await;
        let mut case =
            self.case(&view, access, &id, kinds).await?.map_err(|unknown| self.unavailable(access, unknown))?;
        case.clear_texts(kinds, access.shows_contacts());
        Ok(case)
    }

    /// Applies every rule to an order.
    pub async fn diagnose(&self, access: &Access, order_id: &str) -> Result<Diagnosis, LookupError> {
        let id = self.order_id(order_id)?;
        let view = self.0.sources.view().await;
        let mut diagnosis = match self.case(&view, access, &id, EVERYTHING).await? {
            Ok(mut case) => {
                case.clear_texts(&[Kind::Items, Kind::Tickets], access.shows_contacts());
                Diagnosis::of(case, &self.0.rulebook, &view, access)
            }
            Err(unknown) => Diagnosis::of_unreadable(id, &unknown, &self.0.rulebook, &view, access),
        };
        self.name_docs(access, &mut diagnosis.findings).await;
        Ok(diagnosis)
    }

    /// Why one of a case's feeds is unknown or incomplete, as a sentence. `None` if it is neither.
    pub fn explain(&self, case: &Case, kind: Kind) -> Option<String> {
        case.gap(kind).map(|gap| self.0.rulebook.explain(gap, case.cause_of_failure(kind)))
    }

    async fn case(
        &self,
        view: &View<'_>,
        access: &Access,
        id: &Id,
        kinds: &[Kind],
    ) -> Result<Result<Case, Unknown>, LookupError> {
        let ids = [SmolStr::new(&**id)];
        let batch = view.gather(&ids, kinds).await.map_err(|unknown| self.unavailable_in(view, access, unknown))?;
        match batch.orders(access).next() {
            Some(Gathered::Case(case)) => Ok(Ok(case)),
            Some(Gathered::Unreadable(unknown)) => Ok(Err(unknown)),
            Some(Gathered::Missing) | None => Err(LookupError::NotFound(id.clone())),
        }
    }

    /// As a sentence, with as much of the cause as the caller may know.
    pub(super) fn why(&self, access: &Access, unknown: Unknown) -> String {
        let Unknown(gap, cause) = unknown.told_to(access);
        self.0.rulebook.explain(gap, cause.as_deref())
    }

    pub(super) fn unavailable(&self, access: &Access, unknown: Unknown) -> LookupError {
        LookupError::Unavailable(self.why(access, unknown))
    }

    /// A feed may be missing because the file that would have brought it couldn't be read.
    pub(crate) fn unavailable_in(&self, view: &View, access: &Access, unknown: Unknown) -> LookupError {
        let problem = view.snapshots.iter().find_map(|snapshot| snapshot.problems.first());
        match (unknown.0, problem) {
            (Gap::NoFeed(kind), Some(problem)) => {
                self.unavailable(access, Unknown(Gap::Failed(kind), Some((**problem).into())))
            }
            _ => self.unavailable(access, unknown),
        }
    }
}

impl std::fmt::Debug for Shop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Shop").finish_non_exhaustive()
    }
}

/// Under a pattern, an id that doesn't match gets a second try in upper case without its spaces.
pub(super) fn checked_id(typed: &str, pattern: Option<&Pattern>) -> Result<Id, LookupError> {
    let id = Id::typed(typed).ok_or(LookupError::InvalidId)?;
    match pattern {
        Some(Pattern(pattern)) if !pattern.is_match(&id) => {
            Id::stored(&tidied(&id)).filter(|id| pattern.is_match(id)).ok_or(LookupError::InvalidId)
        }
        _ => Ok(id),
    }
}
