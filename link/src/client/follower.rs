//! A subscription that outlasts its link.

use std::time::{Duration, Instant, SystemTime};

use tinore_schemas::admin::Topics;

use crate::{Client, Event, LinkError, Target};

/// How long a server that went away has to come back. A board may take any time.
const RECONNECT_WAIT: Duration = Duration::from_mins(1);
const RECONNECT_RETRY: Duration = Duration::from_millis(250);
/// After this much quiet, a request checks that the server is still there.
const QUIET: Duration = Duration::from_secs(30);
/// A board that restarts or loses power closes nothing, so it is checked on sooner.
const BOARD_QUIET: Duration = Duration::from_secs(2);
/// Two reckonings of a server's start that are this close are of one run.
const SAME_START: Duration = Duration::from_millis(250);

pub struct Follower {
    target: Target,
    topics: Topics,
    client: Option<Client>,
    started: Duration,
    last_log_ms: Option<u64>,
    /// The log up to here was given out before the link ended.
    seen_until_ms: Option<u64>,
}

impl Follower {
    pub fn start(target: Target, topics: Topics) -> Result<Self, LinkError> {
        let (client, started) = subscribe(&target, topics)?;
        let client = Some(client);
        Ok(Self { target, topics, client, started, last_log_ms: None, seen_until_ms: None })
    }

    /// Waits for as long as it takes. If the link ends, it calls `on_break` and connects again.
    pub fn next_event(&mut self, mut on_break: impl FnMut()) -> Result<Event, LinkError> {
        let quiet = if self.target.is_board() { BOARD_QUIET } else { QUIET };
        loop {
            let event = self.client.as_mut().map_or(Err(LinkError::Closed), |client| match client
                .next_event(quiet)?
            {
                None => client.info().map(|_| None),
                event => Ok(event),
            });
            match event {
                Ok(Some(event)) if self.is_news(&event) => return Ok(event),
                Ok(_) => {}
                Err(error) if error.is_passing() => {
                    on_break();
                    self.last_log_ms.take_if(|_| matches!(error, LinkError::Restarted));
                    self.reconnect()?;
                }
                Err(error) => return Err(error),
            }
        }
    }

    fn is_news(&mut self, event: &Event) -> bool {
        let Event::Log(line) = event else { return true };
        self.last_log_ms = self.last_log_ms.max(Some(line.uptime_ms));
        self.seen_until_ms.is_none_or(|seen| line.uptime_ms > seen)
    }

    fn reconnect(&mut self) -> Result<(), LinkError> {
        // A serial port can be open only once.
        self.client = None;
        let (start, is_board) = (Instant::now(), self.target.is_board());
        let is_patient = || is_board || start.elapsed() < RECONNECT_WAIT;
        let (client, started) = loop {
            std::thread::sleep(RECONNECT_RETRY);
            match subscribe(&self.target, self.topics) {
                Err(error) if error.is_passing() && is_patient() => {}
                result => break result?,
            }
        };
        // The same run of a server repeats the log that it still holds; a new run has a new log.
        let is_same_run = started.abs_diff(self.started) < SAME_START;
        self.last_log_ms = self.last_log_ms.filter(|_| is_same_run);
        (self.client, self.started, self.seen_until_ms) = (Some(client), started, self.last_log_ms);
        Ok(())
    }
}

/// Also returns when the server started, as a time since 1970.
fn subscribe(target: &Target, topics: Topics) -> Result<(Client, Duration), LinkError> {
    let mut client = target.watch()?;
    let uptime = Duration::from_millis(client.status()?.uptime_ms);
    let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().saturating_sub(uptime);
    client.subscribe(topics)?;
    Ok((client, started))
}
