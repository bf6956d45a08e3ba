//! A PostgreSQL server on loopback, with a database `shop` that the account `app` may read and write.
//!
//! It needs nothing from the crate around it, so another crate's tests can include it by path.

#[path = "daemon.rs"]
pub(crate) mod daemon;

use daemon::{Daemon, free_port, run};

pub(crate) const PASSWORD: &str = "s3cret-Pa55";

pub(crate) struct Postgres {
    pub(crate) daemon: Daemon,
    pub(crate) port: u16,
}

impl Postgres {
    pub(crate) fn start() -> Self {
        let daemon = Daemon::new();
        let options = "-D data -U admin -E UTF8 --no-locale --no-sync --auth-local=trust --auth-host=scram-sha-256";
        run(daemon.command("initdb").args(options.split(' ')), "");
        let mut server = Self { daemon, port: free_port() };
        server.serve();
        let account =
            format!("CREATE ROLE app LOGIN PASSWORD '{PASSWORD}' IN ROLE pg_read_all_data, pg_write_all_data");
        server.psql_in("postgres", &format!("{account}; CREATE DATABASE shop"));
        server
    }

    /// Its zone is no shop's, so that nothing can come out right by relying on it.
    pub(crate) fn serve(&mut self) {
        let (folder, port) = (self.daemon.folder().to_owned(), self.port.to_string());
        let settings = "-D data -h 127.0.0.1 -F -c log_statement=all -c timezone=America/Denver";
        let args: Vec<&str> = settings.split(' ').chain(["-k", &folder, "-p", &port]).collect();
        let mut is_ready = self.daemon.command("pg_isready");
        is_ready.args(["-h", &folder, "-p", &port, "-U", "admin", "-d", "postgres"]);
        self.daemon.start("postgres", &args, "INT", is_ready);
    }

    /// Runs statements as the administrator, and returns their rows.
    pub(crate) fn psql(&self, sql: &str) -> String {
        self.psql_in("shop", sql)
    }

    fn psql_in(&self, database: &str, sql: &str) -> String {
        let mut psql = self.daemon.command("psql");
        psql.args(["-XqAt", "-v", "ON_ERROR_STOP=1", "-U", "admin", "-d", database]);
        run(psql.args(["-h", self.daemon.folder(), "-p", &self.port.to_string()]), sql)
    }
}
