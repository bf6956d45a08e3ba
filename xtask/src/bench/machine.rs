//! What Linux says of a process, and which core it runs on.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, anyhow, ensure};

use crate::{process, workspace};

#[derive(Clone, Copy)]
pub(super) enum Core {
    Server,
    Load,
}

impl Core {
    /// The first or the last of those that this process may use.
    fn number(self) -> Result<String> {
        let allowed = status(std::process::id(), "Cpus_allowed_list:")?;
        let mut numbers = allowed.split([',', '-']);
        let number = if let Self::Server = self { numbers.next() } else { numbers.next_back() };
        Ok(number.unwrap_or_default().to_owned())
    }
}

/// Runs `work` on one core. The threads and processes that it starts stay there.
pub(super) fn on<T: Send>(core: Core, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let pinned = || {
        let this = fs::read_link("/proc/thread-self").context("the benchmark needs Linux")?;
        let mut taskset = Command::new("taskset");
        taskset.args(["--cpu-list", "--pid", &core.number()?]).arg(this.file_name().unwrap_or_default());
        process::stdout(&mut taskset)?;
        work()
    };
    thread::scope(|scope| joined(scope.spawn(pinned)))
}

pub(super) fn joined<T>(worker: thread::ScopedJoinHandle<Result<T>>) -> Result<T> {
    worker.join().map_err(|_| anyhow!("a thread of the benchmark panicked"))?
}

/// A process's resident memory, in megabytes.
pub(super) struct Memory {
    pub(super) now: f64,
    pub(super) peak: f64,
}

impl Memory {
    pub(super) fn of(process_id: u32) -> Result<Self> {
        let megabytes = |name| anyhow::Ok(status(process_id, name)?.trim_end_matches(" kB").parse::<f64>()? * 1024e-6);
        Ok(Self { now: megabytes("VmRSS:")?, peak: megabytes("VmHWM:")? })
    }
}

fn status(process_id: u32, name: &str) -> Result<String> {
    let status = workspace::read(Path::new(&format!("/proc/{process_id}/status")))?;
    let value = status.lines().find_map(|line| line.strip_prefix(name)).context("the process has ended")?;
    Ok(value.trim().to_owned())
}

/// Asks `is_done` again and again, for up to a minute.
pub(super) fn wait_for(what: &str, mut is_done: impl FnMut() -> Result<bool>) -> Result<()> {
    let started = Instant::now();
    while !is_done()? {
        ensure!(started.elapsed() < Duration::from_mins(1), "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}

/// The result of `work`, and the milliseconds that it took.
pub(super) fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let started = Instant::now();
    Ok((work()?, started.elapsed().as_secs_f64() * 1e3))
}
