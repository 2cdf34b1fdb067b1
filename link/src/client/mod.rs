//! What an admin can ask of a server. Requests with a reply or two are here, and longer exchanges
//! in the files beside this one.

mod board;
mod event;
mod follow_view;
mod follower;
mod mirror;
mod stats;
mod terrain;
mod transfer;

use std::time::{Duration, Instant};

use serde::Serialize;
use tinore_schemas::admin::{
    BoardRequest, Command, Disconnects, EditOutcome, MobInfo, PlayerInfo, Refusal, Reply, Request,
    Status, Timing, Topics, WorldInfo,
};
use tinore_schemas::{
    BlockBox, BlockPos, BlockState, Dimension, PlayerName, PlayerRecord, Settings,
};

pub(crate) use self::event::Inbox;
pub use self::event::{Event, LogLine};
pub use self::follow_view::Surroundings;
pub use self::follower::Follower;
pub use self::mirror::{Mirror, SharedChanges};
pub use self::stats::Stats;
pub use self::terrain::Terrain;
use crate::connection::{Channel, Conversation};
use crate::{LinkError, Transport};

/// A full mob table is over 1 KB, so on a cable it is fetched the less often the longer it is.
const CABLE_TIME_PER_MOB: Duration = Duration::from_millis(70);
/// How long another admin's job may keep a request waiting.
const BUSY_WAIT: Duration = Duration::from_mins(5);
const BUSY_RETRY: Duration = Duration::from_millis(50);

/// What is at the other end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// A server that players can join.
    Live,
    /// A world folder, opened in this process.
    Stopped,
    /// A backup, opened in this process and read-only.
    Backup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// For another admin's job to end.
    Waiting,
    Reading,
    Sending,
    Applying,
}

/// How far a long request has come, in units of its phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub phase: Phase,
    pub done: u64,
    pub total: u64,
}

pub struct Client {
    conversation: Conversation,
    mode: Mode,
    pub(crate) is_read_only: bool,
    /// The longest message that the server takes.
    max_message: usize,
    mobs_due: Instant,
}

impl Client {
    /// Greets a server over a transport that needs no key, such as a cable.
    pub fn new(transport: impl Transport + 'static, mode: Mode) -> Result<Self, LinkError> {
        Self::greet(Channel::new(Box::new(transport)), mode)
    }

    pub(crate) fn greet(channel: Channel, mode: Mode) -> Result<Self, LinkError> {
        let mut conversation = Conversation::new(channel);
        let max_message = conversation.greet()?;
        Ok(Self { conversation, mode, is_read_only: false, max_message, mobs_due: Instant::now() })
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn is_on_cable(&self) -> bool {
        self.conversation.is_lossy()
    }

    pub fn check_writable(&self) -> Result<(), LinkError> {
        if self.is_read_only { Err(LinkError::ReadOnly) } else { Ok(()) }
    }

    /// Sets who is told how long requests are going.
    pub fn on_progress(&mut self, listener: impl FnMut(Progress) + Send + 'static) {
        self.conversation.on_progress = Box::new(listener);
    }

    pub fn info(&mut self) -> Result<WorldInfo, LinkError> {
        self.request(Request::Info, |reply| match reply {
            Reply::Info(info) => Some(info),
            _ => None,
        })
    }

    pub fn status(&mut self) -> Result<Status, LinkError> {
        self.request(Request::Status, |reply| match reply {
            Reply::Status(status) => Some(status),
            _ => None,
        })
    }

    /// Those who are online.
    pub fn players(&mut self) -> Result<Vec<PlayerInfo>, LinkError> {
        self.table(
            |from| Request::Players { from },
            |reply| match reply {
                Reply::Players(page) => Some((page.players.to_vec(), page.next)),
                _ => None,
            },
        )
    }

    pub fn mobs(&mut self) -> Result<Vec<MobInfo>, LinkError> {
        self.table(
            |from| Request::Mobs { from },
            |reply| match reply {
                Reply::Mobs(page) => Some((page.mobs.to_vec(), page.next)),
                _ => None,
            },
        )
    }

    /// One who is online or remembered, by their exact name, with all that they carry.
    pub fn player(&mut self, name: &PlayerName) -> Result<PlayerRecord, LinkError> {
        self.request(Request::Player(name.clone()), |reply| match reply {
            Reply::Player(record) => Some(record),
            _ => None,
        })
    }

    pub fn timing(&mut self) -> Result<Timing, LinkError> {
        self.request(Request::Timing, |reply| match reply {
            Reply::Timing(timing) => Some(timing),
            _ => None,
        })
    }

    pub fn disconnects(&mut self) -> Result<Disconnects, LinkError> {
        self.request(Request::Disconnects, |reply| match reply {
            Reply::Disconnects(disconnects) => Some(disconnects),
            _ => None,
        })
    }

    /// Refused if that very mob is gone, even if another has its slot.
    pub fn remove_mob(&mut self, mob: &MobInfo) -> Result<(), LinkError> {
        self.check_writable()?;
        let MobInfo { slot, generation, .. } = *mob;
        self.edit(Request::Command(Command::RemoveMob { slot, generation })).map(drop)
    }

    /// The block that is there, and the one that the generator put there.
    pub fn block(
        &mut self,
        dimension: Dimension,
        pos: BlockPos,
    ) -> Result<(BlockState, BlockState), LinkError> {
        self.request(Request::Block { dimension, pos }, |reply| match reply {
            Reply::Block { state, terrain } => Some((state, terrain)),
            _ => None,
        })
    }

    /// Returns once the whole box is durable.
    pub fn fill(
        &mut self,
        dimension: Dimension,
        area: BlockBox,
        state: BlockState,
    ) -> Result<EditOutcome, LinkError> {
        self.check_writable()?;
        self.edit(Request::Fill { dimension, area, state })
    }

    /// Changes only the settings that differ between the two.
    pub fn configure(&mut self, from: Settings, to: Settings) -> Result<(), LinkError> {
        self.check_writable()?;
        self.command(Request::Configure { from, to })
    }

    /// Deletes a player who is offline, and all that they carry.
    pub fn forget_player(&mut self, name: PlayerName) -> Result<(), LinkError> {
        self.check_writable()?;
        self.edit(Request::Command(Command::Forget(name))).map(drop)
    }

    /// Replaces what [`Client::next_event`] brings.
    pub fn subscribe(&mut self, topics: Topics) -> Result<(), LinkError> {
        self.conversation.topics = topics;
        let mobs = topics.mobs && !self.is_on_cable();
        self.command(Request::Subscribe(Topics { mobs, ..topics }))
    }

    /// Returns `None` if nothing came within `timeout`.
    pub fn next_event(&mut self, timeout: Duration) -> Result<Option<Event>, LinkError> {
        let start = Instant::now();
        let mut event = self.conversation.next_event(timeout)?;
        while self.heal_view()? && event.is_none() {
            event = self.conversation.next_event(timeout.saturating_sub(start.elapsed()))?;
        }
        let fetches_mobs = self.conversation.topics.mobs && self.is_on_cable();
        if fetches_mobs
            && matches!(event, Some(Event::Status(_)))
            && self.mobs_due <= Instant::now()
        {
            let mobs = self.mobs()?;
            self.mobs_due = Instant::now() + CABLE_TIME_PER_MOB * mobs.len() as u32;
            self.conversation.inbox.add(Event::Mobs(mobs));
        }
        Ok(event)
    }

    fn inbox(&mut self) -> &mut Inbox {
        &mut self.conversation.inbox
    }

    pub(crate) fn report(&mut self, phase: Phase, done: u64, total: u64) {
        (self.conversation.on_progress)(Progress { phase, done, total });
    }

    fn command(&mut self, request: Request<'_>) -> Result<(), LinkError> {
        self.request(request, |reply| (reply == Reply::Done).then_some(()))
    }

    fn edit(&mut self, request: Request<'_>) -> Result<EditOutcome, LinkError> {
        self.request(request, |reply| match reply {
            Reply::Edited(outcome) => Some(outcome),
            _ => None,
        })
    }

    fn table<T>(
        &mut self,
        request: fn(u16) -> Request<'static>,
        page: impl Fn(Reply<'_>) -> Option<(Vec<T>, Option<u16>)>,
    ) -> Result<Vec<T>, LinkError> {
        let (mut rows, mut from) = (Vec::new(), 0);
        loop {
            let (more, next) = self.request(request(from), &page)?;
            rows.extend(more);
            match next {
                None => return Ok(rows),
                Some(next) if next > from => from = next,
                Some(_) => return Err(LinkError::Garbled),
            }
        }
    }

    /// Whether a restart loses nothing: no subscription, no read under way, no write in doubt.
    fn can_ask_again(&self, request: &Request<'_>) -> bool {
        use Request::{Block, Board, Disconnects, Info, Mobs, Player, Players, Status, Timing};
        self.conversation.topics == Topics::default()
            && matches!(
                request,
                Info | Status
                    | Timing
                    | Disconnects
                    | Player(_)
                    | Players { .. }
                    | Mobs { .. }
                    | Block { .. }
                    | Board(BoardRequest::Info)
            )
    }

    /// Asks until the server is not busy. `expect` gives `None` for the wrong kind of reply.
    pub(crate) fn request<T>(
        &mut self,
        request: Request<'_>,
        expect: impl Fn(Reply<'_>) -> Option<T>,
    ) -> Result<T, LinkError> {
        let (start, mut has_restarted) = (Instant::now(), false);
        loop {
            match self.conversation.ask(request.clone(), &expect) {
                Err(LinkError::Restarted) if self.can_ask_again(&request) && !has_restarted => {
                    has_restarted = true;
                }
                Err(LinkError::Refused(Refusal::Busy)) if start.elapsed() < BUSY_WAIT => {
                    self.report(Phase::Waiting, start.elapsed().as_secs(), BUSY_WAIT.as_secs());
                    std::thread::sleep(BUSY_RETRY);
                }
                result => return result,
            }
        }
    }
}
