//! What Linux says of a running process: its CPU time, its memory, and where it listens.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// The state of a listening socket in `/proc/net/tcp`.
const LISTENING: &str = "0A";

#[derive(Clone, Copy)]
pub struct Pid(pub u32);

/// Counts a process's CPU time, the kernel's share included.
pub struct Stopwatch {
    pid: Pid,
    start: BTreeMap<OsString, Duration>,
}

impl Stopwatch {
    /// Leaves out the threads that have ended.
    pub fn read(&self) -> Result<Duration> {
        let before = |thread| self.start.get(thread).copied().unwrap_or_default();
        let now = self.pid.thread_times()?;
        Ok(now.iter().map(|(thread, time)| time.saturating_sub(before(thread))).sum())
    }
}

impl Pid {
    pub fn stopwatch(self) -> Result<Stopwatch> {
        Ok(Stopwatch { pid: self, start: self.thread_times()? })
    }

    /// Watches for that long. A million is a whole core.
    pub fn cpu_us_per_s(self, time: Duration) -> Result<u64> {
        let (cpu, start) = (self.stopwatch()?, Instant::now());
        thread::sleep(time);
        Ok((cpu.read()?.div_duration_f64(start.elapsed()) * 1e6).ceil() as u64)
    }

    pub fn resident_kib(self) -> Result<u64> {
        self.kib("VmRSS:")
    }

    /// Without the pages of the program and its libraries, which are the system's file cache.
    pub fn own_kib(self) -> Result<u64> {
        self.kib("RssAnon:")
    }

    pub fn peak_kib(self) -> Result<u64> {
        self.kib("VmHWM:")
    }

    /// Its TCP ports.
    pub fn ports(self) -> io::Result<Vec<u16>> {
        let files = fs::read_dir(self.path("fd"))?.flatten();
        let open: Vec<_> = files.flat_map(|file| fs::read_link(file.path())).collect();
        let tables = ["net/tcp", "net/tcp6"].map(|name| fs::read_to_string(self.path(name)));
        let port = |row: &str| {
            let fields: Vec<_> = row.split_whitespace().collect();
            let [_, address, _, LISTENING, _, _, _, _, _, inode, ..] = fields[..] else {
                return None;
            };
            let port = u16::from_str_radix(address.rsplit_once(':')?.1, 16).ok()?;
            open.contains(&format!("socket:[{inode}]").into()).then_some(port)
        };
        Ok(tables.iter().flatten().flat_map(|table| table.lines()).filter_map(port).collect())
    }

    fn path(self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.0).into()
    }

    fn thread_times(self) -> Result<BTreeMap<OsString, Duration>> {
        let time = |thread: fs::DirEntry| {
            let figures = fs::read_to_string(thread.path().join("schedstat")).ok()?;
            let nanos = figures.split(' ').next()?.parse().ok()?;
            Some((thread.file_name(), Duration::from_nanos(nanos)))
        };
        let threads = fs::read_dir(self.path("task")).context("the process has ended")?;
        let times: BTreeMap<_, _> = threads.flatten().filter_map(time).collect();
        ensure!(times.values().any(|it| !it.is_zero()), "this kernel counts no time of threads");
        Ok(times)
    }

    fn kib(self, label: &str) -> Result<u64> {
        let status = fs::read_to_string(self.path("status")).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix(label)?.strip_suffix("kB"));
        Ok(line.context("the process has ended")?.trim().parse()?)
    }
}
