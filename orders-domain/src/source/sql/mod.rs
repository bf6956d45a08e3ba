//! Databases as sources. A feed's SELECT is wrapped in a filter, and runs in a read-only session with a time limit.

// Without the servers' drivers, what only they would construct is unused.
#![cfg_attr(not(feature = "sql"), allow(dead_code))]

mod catalogue;
mod fault;
mod feed;
#[cfg(feature = "sql")]
mod mysql;
mod pool;
#[cfg(feature = "sql")]
mod postgres;
mod reader;
mod select;
#[cfg(feature = "sql")]
mod server;
mod session;
mod sqlite;
mod statement;
mod types;

use std::sync::Arc;

pub(crate) use catalogue::{ColumnInfo, TableInfo, tables};

use super::Reader;
use super::live::{Endpoint, refuse_api_keys, wrong};
use crate::config::{ConfigError, Feeds};
use feed::SqlFeed;
use pool::Pool;
use reader::SqlReader;
use session::Driver;

/// The three kinds of SQL that we write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Dialect {
    Postgres,
    MySql,
    Sqlite,
}

impl Dialect {
    fn of(scheme: &str) -> Option<Self> {
        match scheme {
            "postgres" | "postgresql" => Some(Self::Postgres),
            "mysql" | "mariadb" => Some(Self::MySql),
            "sqlite" => Some(Self::Sqlite),
            _ => None,
        }
    }

    fn quote(self, name: &str) -> String {
        // SQLite and PostgreSQL follow the standard.
        let mark = if self == Self::MySql { "`" } else { "\"" };
        format!("{mark}{}{mark}", name.replace(mark, &mark.repeat(2)))
    }
}

/// Whether URLs of this scheme name a database.
pub(crate) fn is_database(scheme: &str) -> bool {
    Dialect::of(scheme).is_some()
}

/// One reader for each feed, all on one pool. Nothing connects yet.
pub(super) fn readers(endpoint: &Endpoint, feeds: &Feeds) -> Result<Vec<Arc<dyn Reader>>, ConfigError> {
    refuse_api_keys(feeds)?;
    let pool = Arc::new(open(endpoint)?);
    let feeds = feeds.iter().map(|(kind, feed)| SqlFeed::new(&pool, *kind, feed));
    feeds.map(|feed| Ok(Arc::new(SqlReader::new(feed?)) as Arc<dyn Reader>)).collect()
}

fn open(endpoint: &Endpoint) -> Result<Pool, ConfigError> {
    let source = endpoint.config;
    let dialect = Dialect::of(endpoint.scheme())
        .ok_or_else(|| wrong(source, "url", "a database's URL starts with postgres://, mysql:// or sqlite:"))?;
    if !source.headers_env.is_empty() {
        return Err(wrong(source, "headers_env", "only an API has headers; a database takes `password_env`"));
    }
    if !source.tables.is_empty() {
        return Err(wrong(source, "tables", "only files form tables; name a database's tables in each `select`"));
    }
    let driver: Box<dyn Driver> = match dialect {
        Dialect::Sqlite => Box::new(sqlite::Sqlite::new(endpoint)?),
        #[cfg(feature = "sql")]
        Dialect::Postgres => Box::new(postgres::Postgres::new(endpoint)?),
        #[cfg(feature = "sql")]
        Dialect::MySql => Box::new(mysql::MySql::new(endpoint)?),
        #[cfg(not(feature = "sql"))]
        Dialect::Postgres | Dialect::MySql => {
            return Err(wrong(source, "url", "this build has no PostgreSQL or MySQL; build it with `--features sql`"));
        }
    };
    Ok(Pool::new(endpoint, dialect, driver))
}
