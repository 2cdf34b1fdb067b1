//! One admin's link: its handshake, its frames, and which message goes out next.

mod commands;
mod gate;
mod history;
mod reading;
mod requests;
mod telemetry;
mod timing;
mod view;
mod writes;

use core::time::Duration;

use tinore_schemas::admin::{
    AdminKey, BadFrame, CloseReason, Ephemeral, FINGERPRINT, FrameDecoder, Handshake, Hello,
    Session, ToServer, ToToolkit, encode_frame, max_payload,
};

pub(crate) use self::commands::Aftermath;
pub(crate) use self::gate::Gate;
use self::telemetry::Subscription;
pub(crate) use self::timing::TickTimer;
use self::view::Following;
pub(crate) use self::view::{Camera, Spot, Views};
use self::writes::{Progress, Upload};
use crate::client::Client;
use crate::game::Game;
use crate::outbox::{Buffers, Unsent};
use crate::pace::{Effort, Turn};
use crate::terrain::Canvas;
use crate::{Instant, Platform, Transmit};

const AUTHENTICATE_WITHIN: Duration = Duration::from_secs(10);
/// A serial link never closes, so an upload that stops is given up after this.
const UPLOAD_PATIENCE: Duration = Duration::from_secs(60);
/// Longer than a command pauses between requests, and too short for a newcomer to notice.
const IDLE_AFTER: Duration = Duration::from_millis(250);

/// What an admin sees of the server.
pub(crate) struct Context<'a, P: Platform> {
    pub platform: &'a mut P,
    pub key: &'a mut Option<AdminKey>,
    pub game: &'a mut Game<P>,
    pub clients: &'a [Option<Client>],
    pub timer: &'a TickTimer,
    pub traffic: tinore_schemas::admin::Traffic,
    /// As long as an outbox.
    pub scratch: &'a mut [u8],
    /// This admin's, among all admins.
    pub place: usize,
    pub views: &'a mut Views<P::Memory>,
    pub canvas: &'a mut Canvas,
    pub turn: Turn<'a>,
    pub aftermath: Option<Aftermath>,
}

enum Security {
    /// A cable, or the toolkit's own process.
    Trusted,
    AwaitingGreeting,
    /// The greeting waits in the inbox, while the answer is worked out in two steps.
    Greeted(Option<Ephemeral>),
    Sealed(Session),
    Closed,
}

pub(crate) struct Admin {
    security: Security,
    /// From the toolkit's hello, once it has sent one that we understand.
    max_message: Option<u32>,
    last_heard: Instant,
    has_spoken: bool,
    decoder: FrameDecoder,
    /// The length of a message in the inbox that has not been acted on.
    received: Option<usize>,
    unsent: Unsent,
    last_write: Option<(u32, Progress)>,
    upload: Upload,
    has_ordered_stop: bool,
    subscription: Subscription,
    following: Following,
}

impl Admin {
    pub fn new(is_trusted: bool, now: Instant) -> Self {
        Self {
            security: if is_trusted { Security::Trusted } else { Security::AwaitingGreeting },
            max_message: None,
            last_heard: now,
            has_spoken: false,
            decoder: FrameDecoder::new(),
            received: None,
            unsent: Unsent::NONE,
            last_write: None,
            upload: Upload::None,
            has_ordered_stop: false,
            subscription: Subscription::default(),
            following: Following::default(),
        }
    }

    pub fn is_trusted(&self) -> bool {
        matches!(self.security, Security::Trusted)
    }

    /// A greeting can be replayed, so only a sealed hello proves that the peer has the key.
    pub fn is_stranger(&self) -> bool {
        !self.is_trusted() && self.max_message.is_none()
    }

    pub fn last_heard(&self) -> Instant {
        self.last_heard
    }

    /// From when this link may be dropped for the sake of its place. Never during a write, whose
    /// admin could not tell whether it was made.
    pub fn idle_from(&self) -> Option<Instant> {
        let must_stay = self.is_trusted() || self.is_waiting() || self.is_uploading();
        (!must_stay).then(|| self.last_heard + IDLE_AFTER)
    }

    /// When [`Self::handle_deadline`] is next due.
    pub fn deadline(&self) -> Option<Instant> {
        let patience = match self.is_stranger() {
            true => Some(AUTHENTICATE_WITHIN),
            false => self.is_uploading().then_some(UPLOAD_PATIENCE),
        };
        let silence = patience.map(|patience| self.last_heard + patience);
        [silence, self.subscription.next_reading(), self.following.deadline()]
            .into_iter()
            .flatten()
            .min()
    }

    /// Returns false if the link has to go.
    pub fn handle_deadline<P: Platform>(&mut self, game: &mut Game<P>) -> bool {
        if game.now >= self.last_heard + UPLOAD_PATIENCE {
            self.abandon_upload(game);
        }
        self.subscription.handle_time(game.now, self.is_waiting());
        self.following.handle_time(game.now);
        !self.is_stranger() || game.now < self.last_heard + AUTHENTICATE_WITHIN
    }

    /// Takes bytes up to the end of one message, which [`Self::poll_transmit`] then acts on.
    /// After an error, the link must be closed.
    pub fn handle_input(
        &mut self,
        input: &mut &[u8],
        buffers: Buffers<'_>,
        gate: &mut Gate,
        now: Instant,
    ) -> Result<(), CloseReason> {
        while self.received.is_none() && !matches!(self.security, Security::Greeted(_)) {
            let frame = self.decoder.decode(input, buffers.inbox);
            let is_overlong = !self.is_trusted() && self.decoder.pending() > buffers.inbox.len();
            let Some(frame) = frame.or(is_overlong.then_some(Err(BadFrame::TooLong))) else {
                break;
            };
            let payload = frame.map(|len| &mut buffers.inbox[..len]);
            self.received = match (&mut self.security, payload) {
                // A serial line carries noise too.
                (Security::Trusted, payload) => payload.ok().map(|payload| payload.len()),
                (Security::Closed | Security::Greeted(_), _) => {
                    *input = &[];
                    break;
                }
                (_, Err(BadFrame::TooLong)) => return Err(CloseReason::OversizedFrame),
                (_, Err(BadFrame::Damaged)) => return Err(CloseReason::DamagedFrame),
                (Security::Sealed(session), Ok(sealed)) => {
                    Some(session.open(sealed).or(Err(CloseReason::DamagedFrame))?)
                }
                (Security::AwaitingGreeting, Ok(greeting)) => {
                    gate.admit(greeting, now)?;
                    self.security = Security::Greeted(None);
                    None
                }
            };
            if self.received.is_some() {
                (self.last_heard, self.has_spoken) = (now, true);
            }
        }
        Ok(())
    }

    /// Ends the link if it rests on a key.
    pub fn revoke_key(&mut self) {
        if matches!(self.security, Security::Greeted(_) | Security::Sealed(_)) {
            (self.security, self.unsent) = (Security::Closed, Unsent::NONE);
        }
    }

    /// Returns false if the link was closed already.
    pub fn close(&mut self, gate: &mut Gate, now: Instant) -> bool {
        self.unsent = Unsent::NONE;
        let before = core::mem::replace(&mut self.security, Security::Closed);
        if matches!(before, Security::Greeted(_) | Security::Sealed(_)) && !self.has_spoken {
            gate.note_failure(now);
        }
        !matches!(before, Security::Closed)
    }

    pub fn poll_transmit<P: Platform>(
        &mut self,
        buffers: Buffers<'_>,
        context: &mut Context<'_, P>,
        out: &mut [u8],
    ) -> Transmit {
        if matches!(self.security, Security::Greeted(_)) {
            self.answer_greeting(buffers.inbox, buffers.outbox, context);
        }
        if matches!(self.security, Security::Closed) {
            return Transmit::Close;
        }
        if self.unsent.is_empty()
            && let Some(len) = self.next_message(buffers.inbox, buffers.outbox, context)
        {
            let len = match &mut self.security {
                Security::Sealed(session) => session.seal(context.scratch, len),
                _ => len,
            };
            let payload = &context.scratch[..len];
            self.unsent.append(buffers.outbox, |room| encode_frame(payload, room).unwrap_or(0));
        }
        match self.unsent.drain(buffers.outbox, out) {
            0 => Transmit::Idle,
            len => Transmit::Bytes(len),
        }
    }

    // Not inlined, so that its large frame is no part of every reply's.
    #[inline(never)]
    fn answer_greeting<P: Platform>(
        &mut self,
        inbox: &[u8],
        outbox: &mut [u8],
        context: &mut Context<'_, P>,
    ) {
        while let Security::Greeted(ephemeral) = &mut self.security
            && context.turn.take(Effort::KEY_EXCHANGE)
        {
            let Some(ephemeral) = ephemeral.take() else {
                *ephemeral = Some(Ephemeral::new(context.platform.entropy()));
                continue;
            };
            let greeting = &inbox[..Handshake::MESSAGE_LEN];
            let answer =
                context.key.as_ref().map(|key| Handshake::answer(key, ephemeral, greeting));
            self.security = Security::Closed;
            if let Some(Ok((session, answer))) = answer {
                self.unsent.append(outbox, |room| encode_frame(&answer, room).unwrap_or(0));
                self.security = Security::Sealed(session);
            }
        }
    }

    /// Puts the next message for the toolkit in the scratch buffer, and returns its length.
    /// The outbox is empty, and serves as working space.
    fn next_message<P: Platform>(
        &mut self,
        inbox: &[u8],
        outbox: &mut [u8],
        context: &mut Context<'_, P>,
    ) -> Option<usize> {
        let reply = self.act_on_received(inbox, outbox, context);
        let reply = reply.or_else(|| encode(&self.finished_write(context.game)?, context.scratch));
        reply.or_else(|| self.next_event(context)).or_else(|| {
            let room = self.room(outbox)?;
            encode(&ToToolkit::Event(self.following.next_event(room, context)?), context.scratch)
        })
    }

    /// As much of the outbox as a message to this toolkit may take.
    fn room<'a>(&self, outbox: &'a mut [u8]) -> Option<&'a mut [u8]> {
        let len = max_message(outbox.len()).min(self.max_message? as usize);
        Some(&mut outbox[..len])
    }

    fn act_on_received<P: Platform>(
        &mut self,
        inbox: &[u8],
        outbox: &mut [u8],
        context: &mut Context<'_, P>,
    ) -> Option<usize> {
        let len = self.received.take()?;
        match postcard::from_bytes(&inbox[..len]).ok()? {
            ToServer::Hello(hello) => {
                // On a serial port, this is how a new run of the toolkit begins.
                self.abandon_upload(context.game);
                (self.last_write, self.subscription) = (None, Subscription::default());
                self.following = Following::default();
                self.max_message = (hello.fingerprint == FINGERPRINT).then_some(hello.max_message);
                context.game.world.set_anchor(context.game.clock(), hello.unix_time);
                encode(&ToToolkit::Hello(Hello::new(max_message(inbox.len()), 0)), context.scratch)
            }
            // The toolkit greeted an earlier run: this is how it learns that a board has restarted.
            ToServer::Request { .. } if self.max_message.is_none() && self.is_trusted() => {
                encode(&ToToolkit::Hello(Hello::new(max_message(inbox.len()), 0)), context.scratch)
            }
            ToServer::Request { id, request } => {
                let room = self.room(outbox)?;
                if !self.can_take(&request, context.game) || !context.turn.take(Effort::REQUEST) {
                    self.received = Some(len);
                    return None;
                }
                let reply = self.serve(id, request, room, context)?;
                encode(&ToToolkit::Reply { id, reply }, context.scratch)
            }
        }
    }
}

/// The longest message that fits a buffer once it is sealed and framed.
pub(crate) const fn max_message(buffer_len: usize) -> usize {
    max_payload(buffer_len) - Session::TAG_LEN
}

fn encode(message: &ToToolkit<'_>, scratch: &mut [u8]) -> Option<usize> {
    let room = max_message(scratch.len());
    postcard::to_slice(message, &mut scratch[..room]).ok().map(|bytes| bytes.len())
}
