//! A private, temporary SQLite database, in which the feeds' SELECTs run once.

use foldhash::HashMap;
use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, params_from_iter};

use super::affinity::{Affinity, NUMERIC_COLLATION, compare_numerically};
use super::table::{Table, position};
use crate::config::nearest;
use crate::model::{Column, Content, Kind, Word};
use crate::source::Rows;
use crate::source::grid::{Grid, GridFull};
use crate::source::rows::{Layout, LayoutError};

#[derive(Debug, thiserror::Error)]
pub(super) enum SelectError {
    #[error("there is no {what} `{name}`{}", nearest.as_ref().map(|n| format!("; the nearest is `{n}`")).unwrap_or_default())]
    Misspelt { what: &'static str, name: String, nearest: Option<String> },
    #[error("it must be a SELECT")]
    Writes,
    /// SQLite's words are about the shop's own query here, and are the best that can be said.
    #[error("{0}")]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Layout(#[from] LayoutError),
    #[error(transparent)]
    Full(#[from] GridFull),
}

pub(super) struct Staging {
    db: Connection,
    columns: Vec<String>,
}

impl Staging {
    /// Stores the tables in the way that suits these SELECTs.
    pub(super) fn new(tables: Vec<(String, Table)>, selects: &[&str]) -> rusqlite::Result<Self> {
        let read_as = how_columns_are_read(&tables, selects)?;
        let mut staging = Self { db: connect()?, columns: Vec::new() };
        staging.db.execute_batch("BEGIN")?;
        for (name, table) in tables {
            let columns = distinct(&table.headers);
            let affinities = columns.iter().enumerate().map(|(index, column)| {
                Affinity::of(column, read_as.get(&(name.clone(), column.clone())).copied(), table.grid.values(index))
            });
            create(&staging.db, &name, &columns, affinities)?;
            staging.fill(&name, &table)?;
            staging.columns.extend(columns);
        }
        staging.db.execute_batch("COMMIT; PRAGMA query_only = ON")?;
        Ok(staging)
    }

    fn fill(&self, name: &str, table: &Table) -> rusqlite::Result<()> {
        let width = table.headers.len();
        let mut insert =
            self.db.prepare(&format!("INSERT INTO {} VALUES ({})", quoted(name), vec!["?"; width].join(",")))?;
        (0..table.grid.len()).try_for_each(|row| {
            let cells = (0..width).map(|column| Affinity::value(table.grid.cell(row, column)));
            insert.execute(params_from_iter(cells)).map(drop)
        })
    }

    /// `tables` names every table of the source, for suggestions.
    pub(super) fn run(&self, kind: Kind, select: &str, tables: &[&str]) -> Result<Rows, SelectError> {
        let mut statement = self.db.prepare(select).map_err(|error| self.explain(error, tables))?;
        if !statement.readonly() || statement.column_count() == 0 {
            return Err(SelectError::Writes);
        }
        let width = statement.column_count();
        let layout = Layout::exact(kind, &statement.column_names().collect::<Vec<_>>())?;
        let mut grid = Grid::new(width);
        let mut results = statement.raw_query();
        while let Some(row) = results.next()? {
            for column in 0..width {
                match row.get_ref(column)? {
                    ValueRef::Null => grid.push(""),
                    ValueRef::Integer(number) => grid.push_value(number),
                    ValueRef::Real(number) => grid.push_value(number),
                    ValueRef::Text(bytes) | ValueRef::Blob(bytes) => grid.push(&String::from_utf8_lossy(bytes)),
                }?;
            }
        }
        grid.shrink();
        Ok(Rows::new(layout, grid))
    }

    fn explain(&self, error: rusqlite::Error, tables: &[&str]) -> SelectError {
        let (rusqlite::Error::SqlInputError { msg, .. } | rusqlite::Error::SqliteFailure(_, Some(msg))) = &error else {
            return error.into();
        };
        let (what, name, known) = match msg.split_once(": ") {
            Some(("no such table", name)) => ("table", name, tables.to_vec()),
            Some(("no such column", name)) => ("column", name, self.columns.iter().map(String::as_str).collect()),
            _ => return rusqlite::Error::SqliteFailure(rusqlite::ffi::Error::new(1), Some(msg.clone())).into(),
        };
        let name = name.split(" - should this be").next().unwrap_or(name).trim_matches('"');
        let nearest = nearest(name.rsplit('.').next().unwrap_or(name), known).map(str::to_owned);
        SelectError::Misspelt { what, name: name.to_owned(), nearest }
    }
}

fn connect() -> rusqlite::Result<Connection> {
    // An empty path is a database that spills to an unnamed file once it outgrows its cache.
    let db = Connection::open("")?;
    db.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -65536")?;
    // Otherwise a misspelt "column" is taken for a string.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    db.create_collation(NUMERIC_COLLATION, compare_numerically)?;
    Ok(db)
}

/// Asks SQLite, over empty tables, which of their columns go straight into which of our fields.
fn how_columns_are_read(
    tables: &[(String, Table)],
    selects: &[&str],
) -> rusqlite::Result<HashMap<(String, String), Content>> {
    let db = connect()?;
    for (name, table) in tables {
        create(&db, name, &distinct(&table.headers), std::iter::repeat(Affinity::Text))?;
    }
    let mut read_as = HashMap::default();
    // A SELECT that doesn't compile is reported when it runs.
    for statement in selects.iter().filter_map(|select| db.prepare(select).ok()) {
        for result in statement.columns_with_metadata() {
            if let (Some(table), Some(origin), Some(field)) =
                (result.table_name(), result.origin_name(), Column::read(result.name()))
            {
                read_as.insert((table.to_owned(), origin.to_owned()), field.content());
            }
        }
    }
    Ok(read_as)
}

fn create(
    db: &Connection,
    table: &str,
    columns: &[String],
    affinities: impl Iterator<Item = Affinity>,
) -> rusqlite::Result<()> {
    let columns = columns.iter().zip(affinities).map(|(name, affinity)| quoted(name) + " " + affinity.declaration());
    db.execute_batch(&format!("CREATE TABLE {} ({})", quoted(table), columns.collect::<Vec<_>>().join(", ")))
}

/// SQL needs each name once: a repeated header gets its column's number.
fn distinct(headers: &[String]) -> Vec<String> {
    let name = |(index, header): (usize, &String)| match position(headers, header) {
        Some(first) if first < index => format!("{header}_{}", index + 1),
        _ => header.clone(),
    };
    headers.iter().enumerate().map(name).collect()
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\"").replace('\0', ""))
}
