//! A MariaDB server on loopback, with a database `shop` that the account `app` may read and write.

use std::fs;
use std::process::Command;

use super::postgres::daemon::{Daemon, free_port, run};
use super::{PASSWORD, Server};

pub(crate) struct MariaDb {
    daemon: Daemon,
    port: u16,
}

impl MariaDb {
    pub(crate) fn start() -> Self {
        let mut server = Self { daemon: Daemon::new(), port: free_port() };
        let mut install = server.daemon.command("mariadb-install-db");
        install.args(server.storage().split(' ')).args(["--auth-root-authentication-method=normal", "--skip-test-db"]);
        run(&mut install, "");
        server.resume();
        let setup = format!(
            "CREATE DATABASE shop CHARACTER SET utf8mb4; GRANT ALL ON shop.* TO app@'127.0.0.1' IDENTIFIED BY '{PASSWORD}'"
        );
        run(&mut server.client(), &setup);
        server
    }

    fn storage(&self) -> String {
        let folder = self.daemon.folder();
        format!("--no-defaults --datadir={folder}/data --tmpdir={folder} --innodb-log-file-size=8M --skip-name-resolve")
    }

    fn client(&self) -> Command {
        let mut client = self.daemon.command("mariadb");
        client.args(["--no-defaults", "--user=root", "--default-character-set=utf8mb4", "--skip-column-names"]);
        client.arg(format!("--socket={}/socket", self.daemon.folder()));
        client
    }
}

impl Server for MariaDb {
    fn query(&self, sql: &str) -> String {
        run(self.client().arg("shop"), sql)
    }

    fn url(&self) -> String {
        format!("mysql://app@127.0.0.1:{}/shop", self.port)
    }

    fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(format!("{}/statements", self.daemon.folder())).unwrap()).into_owned()
    }

    fn port(&self) -> u16 {
        self.port
    }

    fn stop(&mut self) {
        self.daemon.stop();
    }

    /// Its zone is no shop's, so that nothing can come out right by relying on it.
    fn resume(&mut self) {
        let (storage, folder, port) = (self.storage(), self.daemon.folder(), self.port);
        let args = format!(
            "{storage} --bind-address=127.0.0.1 --port={port} --socket={folder}/socket --default-time-zone=-07:00 \
             --general-log --general-log-file={folder}/statements --innodb-flush-log-at-trx-commit=0"
        );
        let mut is_ready = self.client();
        is_ready.arg("--execute=SELECT 1");
        self.daemon.start("mariadbd", &Vec::from_iter(args.split(' ')), "TERM", is_ready);
    }
}
