//! A SQLite database in a temporary file.

use std::path::PathBuf;

use rusqlite::Connection;
use tempfile::TempDir;

use super::Database;

pub(crate) struct Sqlite(TempDir);

impl Sqlite {
    pub(crate) fn create() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.0.path().join("shop.db")
    }
}

impl Database for Sqlite {
    fn execute(&self, sql: &str) {
        Connection::open(self.path()).unwrap().execute_batch(sql).unwrap();
    }

    fn source(&self) -> String {
        format!("url = 'sqlite:{}'\n", self.path().display())
    }
}
