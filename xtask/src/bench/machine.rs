//! What Linux says of a process, and which core it runs on.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, anyhow, ensure};

use crate::{process, workspace};

#[derive(Clone, Copy)]
pub(super) enum Core {
    Server = 0,
    Load = 1,
}

/// Runs `work` on one core. The threads and processes that it starts stay there.
pub(super) fn on<T: Send>(core: Core, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let pinned = || {
        let this = fs::read_link("/proc/thread-self").context("the benchmark needs Linux")?;
        let mut taskset = Command::new("taskset");
        taskset.args(["--cpu-list", "--pid", &(core as u8).to_string()]).arg(this.file_name().unwrap_or_default());
        process::stdout(&mut taskset).context("the benchmark needs cores 0 and 1")?;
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
        let status = workspace::read(&Path::new("/proc").join(process_id.to_string()).join("status"))?;
        let megabytes = |name: &str| {
            let kibibytes = status.lines().find_map(|line| line.strip_prefix(name)?.trim().strip_suffix(" kB"));
            anyhow::Ok(kibibytes.context("the process has ended")?.parse::<f64>()? * 1024.0 / 1e6)
        };
        Ok(Self { now: megabytes("VmRSS:")?, peak: megabytes("VmHWM:")? })
    }
}

pub(super) fn free_address() -> Result<SocketAddr> {
    Ok(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?)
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
