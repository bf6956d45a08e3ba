//! The rules. Each is a pure function from an order's records, a time and thresholds to found, clear or not checked.
//!
//! `catalogue` lists them, one file per family holds them, and `wording` puts what they found into words.

mod bounds;
mod catalogue;
mod facts;
mod failure_codes;
mod handbook;
mod hit;
mod ledger;
mod rulebook;
mod scan_wording;
mod truth;
mod windows;
mod wording;

mod failed_refunds;
mod parcels;
mod payments;
mod refunds;
mod returns;
mod tickets;

pub(crate) use catalogue::Rule;
pub use catalogue::{Owner, Severity};
pub use hit::Evidence;
pub use ledger::Ledger;
pub(crate) use rulebook::{Found, Judgement, Rulebook};
