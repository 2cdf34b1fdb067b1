//! Reads one target afresh for each scrape. No link stays open between scrapes, because a board
//! has places for only two admins and a serial port for one.

use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{anyhow, ensure};
use tinore_desktop::Access;
use tinore_link::{Mode, Target};
use tinore_schemas::admin::{Disconnects, Status, Timing, WorldInfo};

use crate::output::{note, printable};

/// A target that takes longer is down.
const PATIENCE: Duration = Duration::from_secs(2);
/// For a target that was too slow last time, so that it holds up one scrape and not every one.
const SHORT_PATIENCE: Duration = Duration::from_millis(100);
const STOPPED: &str = "its server is not running";

#[derive(Debug)]
pub struct Reading {
    pub info: WorldInfo,
    pub status: Status,
    pub timing: Timing,
    pub disconnects: Disconnects,
}

pub struct Probe {
    target: Target,
    /// The latest reading's thread, which returns how long it took.
    reader: Option<JoinHandle<Duration>>,
    /// This scrape's answer, and when it is too late.
    awaited: Option<(Receiver<anyhow::Result<Reading>>, Instant)>,
    /// What the owner was last told; `None` is that it is up.
    trouble: Option<String>,
}

impl Probe {
    pub fn new(target: Target) -> Self {
        Self { target, reader: None, awaited: None, trouble: None }
    }

    pub fn label(&self) -> String {
        self.target.to_string()
    }

    /// Starts a reading, unless one for an earlier scrape still hangs.
    pub fn ask(&mut self) {
        let is_busy = self.reader.as_ref().is_some_and(|reader| !reader.is_finished());
        if is_busy {
            return;
        }
        let took = self.reader.take().and_then(|reader| reader.join().ok());
        let patience = if took > Some(PATIENCE) { SHORT_PATIENCE } else { PATIENCE };
        let (target, start, (sender, receiver)) =
            (self.target.clone(), Instant::now(), mpsc::channel());
        self.awaited = Some((receiver, start + patience));
        self.reader = Some(thread::spawn(move || {
            sender.send(read(&target)).ok();
            start.elapsed()
        }));
    }

    /// The answer to the last [`Self::ask`], and never an older one.
    pub fn collect(&mut self) -> Option<Reading> {
        let answer = self.awaited.take().and_then(|(answer, deadline)| {
            answer.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()
        });
        if answer.is_some() {
            // It is about to end, and the next scrape must not find it still running.
            self.reader.take().map(JoinHandle::join);
        }
        let answer = answer.unwrap_or_else(|| Err(anyhow!("it does not answer in time")));
        let trouble = answer.as_ref().err().map(|error| format!("{error:#}"));
        if trouble != self.trouble {
            let state = trouble.as_ref().map_or("up".into(), |why| format!("down: {why}"));
            note!("{}", printable(&format!("{} is {state}", self.target)));
            self.trouble = trouble;
        }
        answer.ok()
    }
}

fn read(target: &Target) -> anyhow::Result<Reading> {
    // Opening a stopped world would read all of it.
    if let Target::Folder(folder) = target {
        ensure!(matches!(folder.access()?, Access::Running(_)), STOPPED);
    }
    let mut client = target.watch()?;
    ensure!(client.mode() == Mode::Live, STOPPED);
    Ok(Reading {
        info: client.info()?,
        status: client.status()?,
        timing: client.timing()?,
        disconnects: client.disconnects()?,
    })
}
