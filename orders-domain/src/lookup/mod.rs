//! Joins feeds into cases, and applies the caller's access.

mod access;
mod diagnosis;
mod gather;
mod merge;
mod shop;
mod tickets;
mod timeline;

pub use access::Access;
pub use diagnosis::{Diagnosis, Finding, NotChecked, OpenTicket, SnapshotAge, Verdict};
pub use shop::{LookupError, Shop};
pub use tickets::CustomerTickets;
pub use timeline::TimelineEntry;
