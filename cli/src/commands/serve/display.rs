//! What a running server shows: its dashboard, or its log.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use anyhow::Context;
use tinore_desktop::{Folder, Serving};
use tinore_link::{Follower, LinkError, Target};
use tinore_schemas::admin::Topics;

use crate::commands::monitor;
use crate::output::{note, print_json};

pub fn can_draw() -> bool {
    // A shell's background job that takes over the terminal is suspended, server and all.
    #[cfg(unix)]
    if rustix::termios::tcgetpgrp(io::stdin()).is_ok_and(|it| it != rustix::process::getpgrp()) {
        return false;
    }
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// On a thread that nobody waits for, so that a reader who stalls holds up no tick and no save.
pub fn start_log(serving: Serving, as_json: bool) {
    let target = Target::Tcp { address: serving.local_admin.to_string(), key: serving.key };
    let follow = move || -> Result<std::convert::Infallible, LinkError> {
        let mut follower = Follower::start(target, Topics { logs: true, ..Topics::default() })?;
        loop {
            let event = follower.next_event(|| {})?;
            match as_json {
                // The server outlives a reader who has seen enough.
                true => _ = print_json(&monitor::to_json(&event)),
                false => note!("{}", monitor::to_line(&event)),
            }
        }
    };
    thread::spawn(|| {
        let Err(error) = follow();
        note!("The log is no longer shown: {error}");
    });
}

pub struct Dashboard {
    thread: JoinHandle<io::Result<()>>,
    stop: Arc<AtomicBool>,
}

impl Dashboard {
    /// However the dashboard ends, the server then stops.
    pub fn open(folder: Folder, serving: Serving) -> Self {
        let stop = Arc::new(AtomicBool::new(false));
        let options =
            tinore_tui::Options { serving: Some(serving.game), stop: stop.clone(), seed: None };
        let shown = thread::spawn(|| tinore_tui::run(vec![Target::Folder(folder)], options));
        let thread = thread::spawn(move || {
            let result = shown.join().unwrap_or_else(|_| Err(io::Error::other("it crashed")));
            serving.stopper.stop();
            result
        });
        Self { thread, stop }
    }

    pub fn close(self) -> anyhow::Result<()> {
        self.stop.store(true, Ordering::Relaxed);
        self.thread.join().unwrap_or(Ok(())).context("the dashboard failed; try --headless")
    }
}
