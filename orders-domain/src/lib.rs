//! A shop's after-sales records, and the rules that diagnose them.
//!
//! A [`Config`] names where the records live, [`Shop::open`] connects to them, and each lookup on the [`Shop`] takes
//! the caller's [`Access`]. Nothing here writes to a shop's systems or knows about MCP.

mod check;
mod config;
mod init;
mod lookup;
pub mod model;
mod policy;
mod rules;
mod source;
mod texts;

pub use check::{Checkup, FeedReport, Remark, RuleCount, SourceReport};
pub use config::{Config, ConfigError, read_section};
pub use init::{InitError, starter};
pub use lookup::{
    Access, Amount, Backlog, BacklogQuery, CustomerTickets, Diagnosis, Finding, Issue, IssueGroup, IssueKey,
    LookupError, Match, NotChecked, OpenTicket, OrderedItem, Search, Shop, SnapshotAge, TimelineEntry, UncheckedGroup,
    Unmatched, Verdict,
};
pub use policy::{Doc, DocHit, DocLink, DocsError};
pub use rules::{Evidence, Ledger, Owner, Severity};
pub use texts::{Lang, Texts};
