//! The turns of the admin protocol: a hello, then a request at a time, with events in between.

use std::time::{Duration, Instant, SystemTime};

use tinore_desktop::key::entropy;
use tinore_schemas::admin::{
    self, FINGERPRINT, Hello, Reply, Request, ToServer, ToToolkit, Topics,
};

use super::channel::{Channel, MAX_MESSAGE};
use crate::client::Inbox;
use crate::{Event, LinkError, Phase, Progress};

/// A server that is at work on a request says so each second, so this much silence is a fault.
const SILENCE: Duration = Duration::from_secs(20);
/// Time for a board to start, in case opening its port reset it.
const BOOT_TIME: Duration = Duration::from_secs(6);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Stranger,
    /// Our hello may have been repeated, and so may the answer.
    Greeted,
    /// A request was answered, so any later hello is from a board that has forgotten us.
    Known,
}

pub(crate) struct Conversation {
    channel: Channel,
    standing: Standing,
    last_id: u32,
    pub topics: Topics,
    pub inbox: Inbox,
    pub on_progress: Box<dyn FnMut(Progress) + Send>,
}

impl Conversation {
    pub fn new(channel: Channel) -> Self {
        // A cable may still hold replies to an earlier run, which must not pass for ours.
        let [a, b, ..] = if channel.is_lossy() { entropy() } else { [0; 32] };
        Self {
            channel,
            standing: Standing::Stranger,
            last_id: u16::from_le_bytes([a, b]).into(),
            topics: Topics::default(),
            inbox: Inbox::default(),
            on_progress: Box::new(|_| {}),
        }
    }

    pub fn is_lossy(&self) -> bool {
        self.channel.is_lossy()
    }

    /// Returns the length of the longest message that both ends take.
    pub fn greet(&mut self) -> Result<usize, LinkError> {
        let unix_time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let (ours, is_lossy) = (Hello::new(MAX_MESSAGE, unix_time), self.is_lossy());
        let deadline = Instant::now() + if is_lossy { BOOT_TIME } else { SILENCE };
        self.channel.send(&ToServer::Hello(ours))?;
        let theirs = loop {
            match self.channel.receive(deadline - Instant::now()) {
                // Other firmware may echo what it is sent.
                Ok(Some(ToToolkit::Hello(theirs))) if theirs != ours => break theirs,
                Ok(None) => return Err(LinkError::TimedOut),
                // What a board was telling the last program on this cable.
                Ok(Some(_)) | Err(LinkError::Garbled) if is_lossy => {
                    if Instant::now() > deadline {
                        return Err(LinkError::TimedOut);
                    }
                }
                Ok(Some(_)) => return Err(LinkError::Garbled),
                Err(error) => return Err(error),
            }
        };
        if theirs.fingerprint != FINGERPRINT {
            return Err(LinkError::Incompatible { ours, theirs });
        }
        self.channel.mark_answered();
        self.standing = Standing::Greeted;
        Ok(MAX_MESSAGE.min(theirs.max_message as usize))
    }

    /// `expect` gives `None` for the wrong kind of reply.
    pub fn ask<T>(
        &mut self,
        request: Request<'_>,
        expect: impl Fn(Reply<'_>) -> Option<T>,
    ) -> Result<T, LinkError> {
        if self.standing == Standing::Stranger {
            self.greet()?;
        }
        self.last_id = self.last_id.wrapping_add(1);
        self.channel.send(&ToServer::Request { id: self.last_id, request })?;
        let reply = self.await_reply(expect);
        self.channel.mark_answered();
        reply
    }

    fn await_reply<T>(&mut self, expect: impl Fn(Reply<'_>) -> Option<T>) -> Result<T, LinkError> {
        let asked = Instant::now();
        loop {
            match self.channel.receive(SILENCE)?.ok_or(LinkError::TimedOut)? {
                ToToolkit::Reply { id, reply } if id == self.last_id => {
                    let reply = reply.map(expect);
                    if std::mem::replace(&mut self.standing, Standing::Known) != Standing::Known {
                        self.channel.take_loss();
                    }
                    return reply.map_err(LinkError::Refused)?.ok_or(LinkError::Garbled);
                }
                ToToolkit::Reply { .. } => {}
                ToToolkit::Event(admin::Event::Status { status, view_parts }) => {
                    if let Some(job) = status.job {
                        let (phase, done, total) = (Phase::Applying, job.done, job.total);
                        (self.on_progress)(Progress { phase, done, total });
                    }
                    if self.topics.status_ms > 0 {
                        self.inbox.push(admin::Event::Status { status, view_parts });
                    }
                }
                ToToolkit::Event(event) => self.inbox.push(event),
                // Answers to a repeated hello come before any reply, and soon.
                ToToolkit::Hello(_)
                    if self.standing == Standing::Greeted && asked.elapsed() < BOOT_TIME / 3 => {}
                ToToolkit::Hello(_) => return Err(self.forgotten()),
            }
        }
    }

    /// Returns `None` if nothing came within `timeout`, or at once if a view has lost a frame.
    pub fn next_event(&mut self, timeout: Duration) -> Result<Option<Event>, LinkError> {
        let start = Instant::now();
        loop {
            if self.channel.take_loss() && self.topics.logs && self.is_lossy() {
                self.inbox.note_loss();
            }
            if let Some(event) = self.inbox.pop() {
                return Ok(Some(event));
            } else if self.inbox.following.as_ref().is_some_and(|it| it.has_lost_frame) {
                return Ok(None);
            }
            match self.channel.receive(timeout.saturating_sub(start.elapsed()))? {
                Some(ToToolkit::Event(event)) => self.inbox.push(event),
                // The answer to a request that was repeated, or timed out.
                Some(ToToolkit::Reply { .. }) => {}
                Some(ToToolkit::Hello(_)) => return Err(self.forgotten()),
                None => return Ok(None),
            }
        }
    }

    fn forgotten(&mut self) -> LinkError {
        self.standing = Standing::Stranger;
        if self.is_lossy() { LinkError::Restarted } else { LinkError::Garbled }
    }
}
