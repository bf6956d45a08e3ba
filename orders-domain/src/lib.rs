//! A shop's after-sales records, and the rules that diagnose them.
//!
//! Each lookup on a [`Shop`] takes the caller's [`Access`]. Nothing here writes to a shop's systems or knows about MCP.
//! A program gets its `Shop` from `orders-mcp`, which reads the configuration and offers this crate as `domain`.

mod check;
mod config;
mod init;
mod lookup;
pub mod model;
mod policy;
mod rules;
mod source;
mod texts;

pub use config::ConfigError;
pub use lookup::{
    Access, Amount, Backlog, BacklogQuery, CustomerTickets, Diagnosis, Finding, Issue, IssueGroup, IssueKey,
    LookupError, Match, NotChecked, OpenTicket, OrderedItem, Search, Shop, SnapshotAge, TimelineEntry, UncheckedGroup,
    Unmatched, Verdict,
};
pub use policy::{Doc, DocHit, DocLink, DocsError};
pub use rules::{Evidence, Ledger, Owner, Severity};
pub use texts::Lang;

/// No part of the API: it is for the other `orders` crates, which pin this one's version, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::check::{Checkup, FeedReport, Remark, RuleCount, SourceReport, check, check_order};
    pub use crate::config::{Config, read_section, section_schema};
    pub use crate::init::{InitError, starter};
    pub use crate::lookup::ShopInternals;
    pub use crate::texts::{Texts, Translations};
}
