//! Asks SQLite what the feeds' SELECTs do with each column.

use std::sync::mpsc;

use foldhash::HashMap;
use rusqlite::Connection;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};

use crate::config::FeedConfig;
use crate::model::{Column, Content, Word};

#[derive(Default)]
pub(super) struct Usage<'a> {
    /// What it holds, if it goes straight into one of our fields.
    pub(super) read_as: Option<Content>,
    /// The SELECTs that read it, once for each mention.
    pub(super) selects: Vec<&'a str>,
    /// A feed that counts its times from 1970 reads it.
    pub(super) is_unix: bool,
    /// How many of the mentions go straight into a field.
    straight: usize,
}

impl<'a> Usage<'a> {
    /// By table and column, for those that are read. `db` has the tables, without their rows.
    pub(super) fn of_columns(
        db: &mut Connection,
        feeds: &[&'a FeedConfig],
    ) -> rusqlite::Result<HashMap<(String, String), Self>> {
        let (sender, mentions) = mpsc::channel();
        db.authorizer(Some(move |context: AuthContext| {
            if let AuthAction::Read { table_name, column_name } = context.action {
                sender.send((table_name.to_owned(), column_name.to_owned())).ok();
            }
            Authorization::Allow
        }))?;
        let mut usages = HashMap::<_, Self>::default();
        for (feed, select) in feeds.iter().filter_map(|feed| Some((*feed, feed.select.as_deref()?))) {
            let statement = db.prepare(select);
            for column in mentions.try_iter() {
                let usage = usages.entry(column).or_default();
                usage.selects.push(select);
                usage.is_unix |= feed.time.is_some();
            }
            // A SELECT that doesn't compile is reported when it runs.
            for result in statement.iter().flat_map(|statement| statement.columns_with_metadata()) {
                if let (Some(table), Some(origin), Some(field)) =
                    (result.table_name(), result.origin_name(), Column::read(result.name()))
                {
                    usages.entry((table.to_owned(), origin.to_owned())).or_default().add(field.content());
                }
            }
        }
        Ok(usages)
    }

    /// An id or a text must come out as typed, whatever else reads it.
    fn add(&mut self, content: Content) {
        self.straight += 1;
        if content == Content::Id || !matches!(self.read_as, Some(Content::Id | Content::Text)) {
            self.read_as = Some(content);
        }
    }

    pub(super) fn is_computed(&self) -> bool {
        self.selects.len() > self.straight
    }

    /// Whether a SELECT deals with this very word itself, as in `nullif(fee, 'free')`.
    pub(super) fn names(&self, cell: &str) -> bool {
        let is_quoted = |select: &&str| select.split('\'').skip(1).step_by(2).any(|literal| literal == cell);
        let is_word = !cell.contains(|c: char| c.is_ascii_digit());
        is_word && !cell.is_empty() && self.selects.iter().any(is_quoted)
    }
}
