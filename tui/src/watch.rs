//! Everything known about one target. Screens are drawn from this alone, so a copy is a pause.

use std::collections::VecDeque;

use tinore_link::{Event, Mode, Surroundings};
use tinore_schemas::admin::{MobInfo, PlayerInfo, Status, ViewEnd, WorldInfo};

use crate::history::History;

const LOG_LINES: usize = 5_000;

pub enum Update {
    Connected(Mode),
    Reading { info: WorldInfo, status: Status, players: Vec<PlayerInfo> },
    Event(Event),
    Lost { reason: String, is_passing: bool },
}

#[derive(Clone)]
pub struct Watch {
    pub name: String,
    pub mode: Mode,
    /// `None` until the first reading.
    pub info: Option<WorldInfo>,
    /// Why the link is down. While it is, all else is stale.
    pub fault: Option<String>,
    /// The fault is only that long work has the one link that there is.
    pub is_busy: bool,
    pub status: Status,
    pub history: History,
    /// In order of name.
    pub players: Vec<PlayerInfo>,
    pub mobs: Vec<MobInfo>,
    /// The follow view's latest word.
    pub view: Option<Result<Surroundings, ViewEnd>>,
    pub log: VecDeque<LogRow>,
    /// Counts connections.
    link: u32,
}

#[derive(Clone)]
pub struct LogRow {
    /// Counts up, so that it names a row while older ones drop out.
    pub number: u64,
    pub uptime_ms: u64,
    pub text: String,
    pub kind: LogKind,
    link: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LogKind {
    Plain,
    Chat,
    Trouble,
    /// The dashboard's own remark.
    Remark,
    /// A console command that was given here, and then one of the next two.
    Command,
    Answer,
    Refusal,
}

impl Watch {
    pub fn new(name: String) -> Self {
        Self {
            name,
            mode: Mode::Live,
            info: None,
            fault: None,
            is_busy: false,
            status: Status::default(),
            history: History::default(),
            players: Vec::new(),
            mobs: Vec::new(),
            view: None,
            log: VecDeque::new(),
            link: 0,
        }
    }

    pub fn apply(&mut self, update: Update) {
        match update {
            Update::Connected(mode) => {
                if mode != self.mode && self.info.is_some() {
                    self.history = History::default();
                    self.remark(if mode == Mode::Live { STARTED } else { "the server stopped" });
                    self.status.uptime_ms = 0;
                }
                self.mode = mode;
                self.link += 1;
            }
            Update::Reading { info, status, mut players } => {
                players.sort_by_cached_key(|player| player.name.as_str().to_ascii_lowercase());
                (self.info, self.players, self.fault) = (Some(info), players, None);
                self.record(status);
            }
            Update::Event(Event::Status(status)) => self.record(status),
            Update::Event(Event::Mobs(mobs)) => self.mobs = mobs,
            Update::Event(Event::Log(line)) => {
                // A new link starts with the lines that the server still holds.
                let mut earlier = self.log.iter().take_while(|row| row.link != self.link);
                if !earlier.any(|row| row.uptime_ms == line.uptime_ms && row.text == line.text) {
                    let is_chat = ["chat", "announced"].iter().any(|it| line.event[it].is_object());
                    let kind = match (line.is_trouble, is_chat) {
                        (true, _) => LogKind::Trouble,
                        (_, true) => LogKind::Chat,
                        _ => LogKind::Plain,
                    };
                    self.append(line.uptime_ms, line.text, kind);
                }
            }
            Update::Event(Event::LogsMissed) => self.remark("some lines may be missing here"),
            Update::Event(Event::View(view)) => self.view = Some(view),
            Update::Lost { reason, .. } => (self.fault, self.is_busy) = (Some(reason), false),
        }
    }

    fn record(&mut self, status: Status) {
        if status.uptime_ms < self.status.uptime_ms && self.mode == Mode::Live {
            self.history = History::default();
            self.remark(STARTED);
        }
        if self.mode == Mode::Live {
            self.history.push(status.clone());
        }
        self.status = status;
    }

    fn remark(&mut self, text: &str) {
        self.note(LogKind::Remark, text);
    }

    /// Adds the dashboard's own words to the log, a row for each line.
    pub fn note(&mut self, kind: LogKind, text: &str) {
        let now = self.status.uptime_ms;
        text.lines().for_each(|line| self.append(now, line.into(), kind));
    }

    fn append(&mut self, uptime_ms: u64, text: String, kind: LogKind) {
        let number = self.log.back().map_or(0, |row| row.number + 1);
        self.log.push_back(LogRow { number, uptime_ms, text, kind, link: self.link });
        self.log.retain_back(LOG_LINES);
    }
}

const STARTED: &str = "the server started";
