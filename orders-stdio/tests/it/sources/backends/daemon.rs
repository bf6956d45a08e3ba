//! Runs a database's programs in a temporary folder, and lets none of them outlive the test.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use tempfile::TempDir;

/// Database servers refuse to run as root.
const NOBODY: u32 = 65534;

/// Signals the server once stdin closes, which also happens when the test's process is killed.
const SUPERVISOR: &str = r#"signal=$1; shift; trap '' INT TERM; "$@" & read _; kill -"$signal" $!; wait"#;

pub(crate) struct Daemon {
    folder: TempDir,
    is_root: bool,
    supervisor: Option<Child>,
}

impl Daemon {
    pub(crate) fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let is_root = folder.path().metadata().unwrap().uid() == 0;
        if is_root {
            chown(folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        Self { folder, is_root, supervisor: None }
    }

    pub(crate) fn folder(&self) -> &str {
        self.folder.path().to_str().unwrap()
    }

    /// A command that runs as the folder's owner, and sees none of the settings of whoever runs the tests.
    pub(crate) fn command(&self, name: &str) -> Command {
        let mut command = Command::new(program(name));
        command.current_dir(self.folder()).env_clear().envs(env::var_os("PATH").map(|path| ("PATH", path)));
        if self.is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    /// Starts a server, and waits until the command `is_ready` succeeds.
    pub(crate) fn start(&mut self, name: &str, args: &[&str], stop_signal: &str, mut is_ready: Command) {
        let log = File::options().create(true).append(true).open(self.folder.path().join("log")).unwrap();
        let mut command = self.command("sh");
        command.args(["-c", SUPERVISOR, "sh", stop_signal]).arg(program(name)).args(args);
        self.supervisor = Some(command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log).spawn().unwrap());
        let started = wait_until(60, || is_ready.output().unwrap().status.success());
        assert!(started, "{name} didn't start:\n{}", self.log());
    }

    pub(crate) fn stop(&mut self) {
        if let Some(mut supervisor) = self.supervisor.take() {
            // Waiting closes its stdin.
            let _ = supervisor.wait();
        }
    }

    /// What the server has written to stderr.
    pub(crate) fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.path().join("log")).unwrap()).into_owned()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Looks on PATH, then where Debian puts database servers.
fn program(name: &str) -> PathBuf {
    let path = env::var_os("PATH").unwrap_or_default();
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let debian = versions.map(|version| version.path().join("bin")).chain([Path::new("/usr/sbin").into()]);
    let found = env::split_paths(&path).chain(debian).map(|folder| folder.join(name)).find(|file| file.is_file());
    found.unwrap_or_else(|| panic!("`{name}` isn't installed; .ci/run lists the packages that these tests need"))
}

/// The output of a command that must succeed.
pub(crate) fn run(command: &mut Command, input: &str) -> String {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    stdin.rewind().unwrap();
    let output = command.stdin(stdin).output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}

pub(crate) fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Whether `condition` came true within this many seconds.
#[must_use]
pub(crate) fn wait_until(seconds: u64, mut condition: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(seconds);
    while !condition() {
        if Instant::now() > deadline {
            return false;
        }
        thread::sleep(Duration::from_millis(50));
    }
    true
}
