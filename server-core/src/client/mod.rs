//! A connection to the game port, from its handshake to its end.

mod allowance;
mod chat;
mod entities;
mod farewell;
mod flow;
mod greeting;
mod ores;
mod own_player;
mod pool;
mod session;
mod view;

use core::time::Duration;

use tinore_schemas::PlayerName;
use tinore_schemas::admin::{Backlog, CloseReason, LogEvent, Traffic};

use self::allowance::Allowance;
use self::farewell::Farewell;
use self::flow::Flow;
pub(crate) use self::greeting::is_local;
pub(crate) use self::pool::{ChunkPool, PoolEntry, PoolMemory};
use self::session::Session;
pub(crate) use self::view::MAX_RADIUS as MAX_VIEW_RADIUS;
use crate::game::{Dismissal, Game, PlayerId};
use crate::outbox::{Buffers, Unsent};
use crate::pace::Turn;
use crate::wire::{Deframer, Framing, Malformed, PlayPacket, Version};
use crate::{Instant, Platform, Transmit};

const LOG_IN_WITHIN: Duration = Duration::from_secs(30);
const SPEAK_WITHIN: Duration = Duration::from_secs(10);
/// For the last words to leave.
const CLOSE_WITHIN: Duration = Duration::from_secs(5);
/// Then the driver gives the other connections a turn.
const PACKETS_A_CALL: usize = 8;
/// Likewise. Room alone is no bound on work, since a chunk may be a hundred bytes.
const CHUNKS_MADE_A_CALL: u8 = 4;

/// Somebody who has been let in, and is not playing yet.
#[derive(Clone)]
struct Guest {
    version: &'static Version,
    name: PlayerName,
    view_distance: u8,
}

enum Phase {
    Handshake,
    Status { protocol: i32, answered: bool },
    Login { protocol: i32 },
    AwaitingAcknowledgement(Guest),
    AwaitingPacks(Guest),
    SendingRegistries(Guest),
    SendingTags(Guest),
    AwaitingFinish(Guest),
    Play(Session),
    Closing(Option<(Farewell, CloseReason)>),
}

/// What the server must do about a client's input.
pub(crate) enum Demand {
    /// The client is ready to play under this name, which may be online elsewhere.
    Join(PlayerName),
    Close(Dismissal),
    /// Packets were left in the input, to be offered again.
    Wait,
}

impl From<Malformed> for CloseReason {
    fn from(_: Malformed) -> Self {
        Self::MalformedPacket
    }
}

pub(crate) struct Client {
    /// The slot of the connection is also that of its player.
    id: PlayerId,
    phase: Phase,
    is_local: bool,
    /// When it must be playing, or gone.
    deadline: Instant,
    deframer: Deframer,
    allowance: Allowance,
    /// The length of the owner's parting words, which wait in the inbox of a closing client.
    note_len: u8,
    unsent: Unsent,
    /// Packets that go out straight from the program's own data, after the outbox.
    constant: &'static [u8],
}

impl Client {
    pub fn new(id: PlayerId, is_local: bool, now: Instant) -> Self {
        Self {
            id,
            phase: Phase::Handshake,
            is_local,
            deadline: now + SPEAK_WITHIN,
            deframer: Deframer::START,
            allowance: Allowance::default(),
            note_len: 0,
            unsent: Unsent::NONE,
            constant: &[],
        }
    }

    pub fn is_playing(&self) -> bool {
        matches!(self.phase, Phase::Play(_))
    }

    pub fn is_closing(&self) -> bool {
        matches!(self.phase, Phase::Closing(_))
    }

    /// Whether more of a chunk has to follow its packet.
    pub fn is_amid_chunk(&self) -> bool {
        matches!(&self.phase, Phase::Play(session) if session.is_amid_chunk())
    }

    /// The protocol, the ping and the backlog of a player.
    pub fn link_quality(&self) -> Option<(u16, u16, Backlog)> {
        let Phase::Play(session) = &self.phase else { return None };
        let bytes = self.unsent.len().try_into().unwrap_or(u16::MAX);
        let backlog = Backlog { chunks: session.chunks_owed(), bytes };
        Some((session.version.protocol, session.flow.ping_ms, backlog))
    }

    /// The lowest gives way first when no slot is free. Players never do.
    pub fn claim(&self, is_public: bool) -> Option<(u8, Instant)> {
        let rank = match self.phase {
            Phase::Play(_) => return None,
            Phase::Closing(_) => 0,
            _ if !self.is_local && !is_public => 0,
            Phase::Handshake | Phase::Status { .. } | Phase::Login { .. } => 1,
            _ => 2,
        };
        Some((rank, self.deadline))
    }

    /// Takes bytes from `input` until it is used up, the turn is over, or the server has something
    /// to do.
    pub fn handle_input<P: Platform>(
        &mut self,
        input: &mut &[u8],
        buffers: Buffers<'_>,
        game: &mut Game<P>,
    ) -> Option<Demand> {
        let mut packets = 0;
        while !input.is_empty() && !self.is_closing() {
            if packets == PACKETS_A_CALL {
                return Some(Demand::Wait);
            }
            let framing = match self.phase {
                Phase::Handshake | Phase::Status { .. } | Phase::Login { .. } => Framing::Plain,
                _ => Framing::Compressed,
            };
            let before = (self.deframer, *input);
            let outcome = match self.deframer.next(input, buffers.inbox, framing) {
                Ok(Some(packet)) => self.handle_packet(packet, buffers.outbox, game),
                Ok(None) => self.check_opening(buffers.inbox).map(|()| None),
                Err(reason) => Err(reason),
            };
            if matches!(outcome, Ok(Some(Demand::Wait))) {
                (self.deframer, *input) = before;
                return Some(Demand::Wait);
            }
            // Those that were skipped count too.
            let ended = usize::from(matches!(self.deframer, Deframer::Length { shift: 0, .. }));
            packets += ended;
            let spent = self.allowance.spend(ended, before.1.len() - input.len(), game.now);
            match spent.and(outcome) {
                Ok(None) => {}
                Ok(demand) => return demand,
                Err(reason) => return Some(Demand::Close(reason.into())),
            }
        }
        *input = &[];
        None
    }

    /// Other protocols wait for an answer after fewer bytes than their first seems to promise.
    fn check_opening(&self, inbox: &[u8]) -> Result<(), CloseReason> {
        match (&self.phase, self.deframer, inbox) {
            (Phase::Handshake, Deframer::Body { received: 1.., .. }, [id, ..])
                if id & 0x7F != 0 =>
            {
                Err(CloseReason::MalformedPacket)
            }
            _ => Ok(()),
        }
    }

    fn handle_packet<P: Platform>(
        &mut self,
        packet: &[u8],
        outbox: &mut [u8],
        game: &mut Game<P>,
    ) -> Result<Option<Demand>, CloseReason> {
        let Phase::Play(session) = &mut self.phase else {
            return self.greet(packet, outbox, game);
        };
        if let Some(packet) = session.version.read_play(packet)? {
            if let PlayPacket::Act { action, .. } = &packet {
                if self.allowance.must_wait(action, game) {
                    return Ok(Some(Demand::Wait));
                }
                self.allowance.spend_on(action, game.now)?;
            }
            self.allowance.watch(game, |game| session.handle(packet, game));
        }
        Ok(None)
    }

    /// Carries out [`Demand::Join`], once the name is free.
    pub fn join<P: Platform>(&mut self, game: &mut Game<P>) -> Result<(), CloseReason> {
        let Phase::AwaitingFinish(guest) = &self.phase else { return Ok(()) };
        if !game.has_place_for(&guest.name) {
            return Err(CloseReason::ServerFull);
        }
        let login_ms = (game.now + LOG_IN_WITHIN).millis_since(self.deadline);
        let flow = Flow::new(game.now, login_ms);
        let session = Session::new(guest.version, self.id, guest.view_distance, flow, game);
        game.join(self.id, guest.name.clone())?;
        self.phase = Phase::Play(session);
        Ok(())
    }

    pub fn handle_tick(&mut self, now: Instant) {
        self.allowance.handle_tick(now);
        if let Phase::Play(session) = &mut self.phase {
            session.handle_tick();
        }
    }

    /// Why the connection has to go, if it has.
    pub fn fault<P: Platform>(&self, game: &Game<P>) -> Option<CloseReason> {
        match &self.phase {
            Phase::Play(session) => session.fault(game),
            _ => (game.now >= self.deadline).then_some(CloseReason::TimedOut),
        }
    }

    /// Takes the player out of the game, records the reason, and leaves only that to be sent.
    pub fn close<P: Platform>(
        &mut self,
        reason: CloseReason,
        game: &mut Game<P>,
        traffic: &mut Traffic,
    ) {
        let farewell = match &self.phase {
            Phase::Closing(_) => return,
            Phase::Handshake | Phase::Status { .. } => None,
            Phase::Login { .. } => Some(Farewell::Login),
            Phase::AwaitingAcknowledgement(guest)
            | Phase::AwaitingPacks(guest)
            | Phase::SendingRegistries(guest)
            | Phase::SendingTags(guest) => Some(Farewell::Configuration(guest.version)),
            // A client goes over to play as soon as it is told that configuration is over.
            Phase::AwaitingFinish(guest) => Some(Farewell::Play(guest.version)),
            Phase::Play(session) => Some(Farewell::Play(session.version)),
        };
        let is_fault = !matches!(reason, CloseReason::Quit | CloseReason::ServerStopped);
        if self.is_playing() {
            game.leave(self.id, reason);
        } else if is_fault {
            game.log(LogEvent::Rejected { reason });
        }
        // A port scanner hangs up before it says anything.
        let is_counted = is_fault || matches!(self.phase, Phase::Handshake);
        traffic.rejected = traffic.rejected.saturating_add(is_counted.into());
        self.start_closing(farewell.map(|farewell| (farewell, reason)), game.now);
    }

    /// Adds the owner's words to the reason that [`Self::close`] gave.
    pub fn add_note(&mut self, note: &str, inbox: &mut [u8]) {
        inbox[..note.len()].copy_from_slice(note.as_bytes());
        self.note_len = note.len() as u8;
    }

    fn start_closing(&mut self, last_words: Option<(Farewell, CloseReason)>, now: Instant) {
        (self.phase, self.deadline) = (Phase::Closing(last_words), now + CLOSE_WITHIN);
    }

    pub fn poll_transmit<P: Platform>(
        &mut self,
        Buffers { inbox, outbox }: Buffers<'_>,
        game: &mut Game<P>,
        pool: &mut ChunkPool<P::Memory>,
        traffic: &mut Traffic,
        mut turn: Turn<'_>,
        out: &mut [u8],
    ) -> Transmit {
        let (mut len, made_before) = (0, pool.made);
        // A driver with this much room gets packets with no copy, and its outboxes stay untouched.
        let is_roomy = out.len() >= 2 * outbox.len();
        while len < out.len() {
            len += self.unsent.drain(outbox, &mut out[len..]);
            let room = (out.len() - len).min(self.constant.len());
            let constant = self.constant.split_off(..room).unwrap_or_default();
            out[len..][..room].copy_from_slice(constant);
            len += room;
            let has_had_turn = pool.made.wrapping_sub(made_before) >= CHUNKS_MADE_A_CALL;
            if len == out.len() || has_had_turn || is_roomy && out.len() - len < outbox.len() {
                break;
            }
            let room = if is_roomy { &mut out[len..][..outbox.len()] } else { &mut *outbox };
            if !self.refill(inbox, room, game, pool, traffic, &mut turn) {
                break;
            } else if is_roomy {
                len += core::mem::replace(&mut self.unsent, Unsent::NONE).len();
            }
        }
        traffic.bytes_out += len as u64;
        match (len, &self.phase) {
            (0, Phase::Closing(None)) if self.unsent.is_empty() => Transmit::Close,
            (0, _) => Transmit::Idle,
            _ => Transmit::Bytes(len),
        }
    }

    /// Finds the next thing to send, once all before it has left. False if there is none.
    fn refill<P: Platform>(
        &mut self,
        inbox: &[u8],
        outbox: &mut [u8],
        game: &mut Game<P>,
        pool: &mut ChunkPool<P::Memory>,
        traffic: &mut Traffic,
        turn: &mut Turn<'_>,
    ) -> bool {
        match &mut self.phase {
            Phase::Play(session) => {
                let chunks_sent = &mut traffic.chunks_sent;
                self.unsent
                    .append(outbox, |room| session.write(game, pool, room, chunks_sent, turn))
                    > 0
            }
            Phase::Closing(last_words) => last_words.take().is_some_and(|(farewell, reason)| {
                let note = str::from_utf8(&inbox[..self.note_len.into()]).unwrap_or_default();
                self.unsent.append(outbox, |room| farewell.write(reason, note, room)) > 0
            }),
            _ => self.continue_configuration(outbox),
        }
    }
}
