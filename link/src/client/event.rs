//! What a subscription brings, as values that outlive their frames.

use std::collections::VecDeque;

use tinore_schemas::admin::{self, LogEntry, MobInfo, Status, ViewEnd};

use super::follow_view::{Following, Surroundings};

/// Events kept for a caller who is busy with requests; past this the oldest go.
const BACKLOG: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Status(Status),
    /// The whole mob table.
    Mobs(Vec<MobInfo>),
    Log(LogLine),
    /// The link was too slow for the log, or damaged a frame, so some lines may be gone.
    LogsMissed,
    /// The latest frame of what [`Client::follow`](crate::Client::follow) asked for.
    View(Result<Surroundings, ViewEnd>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogLine {
    pub uptime_ms: u64,
    /// The event in words that are safe for a terminal.
    pub text: String,
    /// Whether the owner should look into it.
    pub is_trouble: bool,
    /// The event with its fields, for scripts.
    pub event: serde_json::Value,
}

impl From<LogEntry<'_>> for LogLine {
    fn from(entry: LogEntry<'_>) -> Self {
        Self {
            uptime_ms: entry.uptime_ms,
            text: entry.event.to_string(),
            is_trouble: entry.event.is_trouble(),
            event: serde_json::json!(entry.event),
        }
    }
}

/// Events that have arrived and not yet been asked for.
#[derive(Default)]
pub(crate) struct Inbox {
    events: VecDeque<Event>,
    /// The pages so far of the mob table that is arriving.
    mobs: Vec<MobInfo>,
    pub following: Option<Following>,
    has_overflowed: bool,
    has_told_of_loss: bool,
}

impl Inbox {
    pub fn push(&mut self, event: admin::Event<'_>) {
        let event = match event {
            admin::Event::Status { status, view_parts } => {
                self.following.iter_mut().for_each(|it| it.handle_count(view_parts));
                Event::Status(status)
            }
            admin::Event::View(part) => {
                let frame = self.following.as_mut().and_then(|it| it.handle_part(&part));
                let Some(frame) = frame else { return };
                self.drop_frames();
                Event::View(Ok(frame))
            }
            admin::Event::ViewEnded(_) if self.following.is_none() => return,
            admin::Event::ViewEnded(why) => {
                self.following = None;
                Event::View(Err(why))
            }
            admin::Event::Log(entry) => Event::Log(entry.into()),
            admin::Event::LogsMissed => Event::LogsMissed,
            admin::Event::Mobs(page) => {
                // A table that starts over drops the rest of an unfinished one.
                if let Some(first) = page.mobs.first() {
                    self.mobs.retain(|mob| mob.slot < first.slot);
                }
                self.mobs.extend(page.mobs);
                if page.next.is_some() {
                    return;
                }
                Event::Mobs(std::mem::take(&mut self.mobs))
            }
        };
        self.add(event);
    }

    pub fn follow(&mut self, following: Option<Following>) {
        self.drop_frames();
        self.following = following;
    }

    fn drop_frames(&mut self) {
        self.events.retain(|event| !matches!(event, Event::View(_)));
    }

    /// A frame that was lost may have been a log line. Losses between two lines are told once.
    pub fn note_loss(&mut self) {
        if !std::mem::replace(&mut self.has_told_of_loss, true) {
            self.add(Event::LogsMissed);
        }
    }

    pub fn add(&mut self, event: Event) {
        self.has_told_of_loss &= !matches!(event, Event::Log(_));
        if self.events.len() == BACKLOG {
            self.has_overflowed |= matches!(self.events.pop_front(), Some(Event::Log(_)));
        }
        self.events.push_back(event);
    }

    pub fn pop(&mut self) -> Option<Event> {
        if std::mem::take(&mut self.has_overflowed) {
            return Some(Event::LogsMissed);
        }
        self.events.pop_front()
    }
}
