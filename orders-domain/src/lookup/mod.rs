//! Joins feeds into cases, and applies the caller's access.

mod access;
mod backlog;
mod diagnosis;
pub(crate) mod find;
pub(crate) mod gather;
mod internals;
mod merge;
mod shop;
mod tickets;
mod timeline;

pub use access::Access;
pub use backlog::{Amount, Backlog, BacklogQuery, Issue, IssueGroup, IssueKey, UncheckedGroup, Unmatched};
pub use diagnosis::{Diagnosis, Finding, NotChecked, OpenTicket, OrderedItem, SnapshotAge, Verdict};
pub use find::{Match, Search};
pub use internals::ShopInternals;
pub use shop::{LookupError, Shop};
pub use tickets::CustomerTickets;
pub use timeline::TimelineEntry;
