//! How much a client may send, and how much of the rings that all players read it may fill.

use tinore_schemas::admin::CloseReason;

use crate::game::Game;
use crate::rate::{Debt, Rate};
use crate::wire::Action;
use crate::{Instant, Platform};

/// A busy player sends about 100 a second, and all of those of a stall at once.
const PACKETS: Rate = Rate { a_second: 250, at_once: 6_000 };
const BYTES: Rate = Rate { a_second: 1_000_000, at_once: 16_000_000 };
/// The game's own server allows 1 a second and 10 at once.
const LINES: Rate = Rate { a_second: 2, at_once: 40 };

/// In a tick, one client may fill this fraction of a ring. Then its packets wait in its socket.
const SHARES: usize = 16;
/// Packets that wait cannot be counted, so such a tick stands for twice what a tick allows.
const PACKETS_OF_A_FULL_TICK: usize = 25;

#[derive(Default)]
pub(super) struct Allowance {
    packets: Debt,
    bytes: Debt,
    lines: Debt,
    /// What the client has added to the rings in this tick.
    happenings: u16,
    log_bytes: u16,
    has_waited: bool,
}

impl Allowance {
    pub fn spend(&mut self, packets: usize, bytes: usize, now: Instant) -> Result<(), CloseReason> {
        let is_within =
            self.packets.spend(packets, &PACKETS, now) && self.bytes.spend(bytes, &BYTES, now);
        if is_within { Ok(()) } else { Err(CloseReason::TooManyPackets) }
    }

    /// Whether the action has to be offered again in a later tick.
    pub fn must_wait<P: Platform>(&mut self, action: &Action<'_>, game: &Game<P>) -> bool {
        let speech = match action {
            Action::Chat(text) | Action::Command(text) | Action::Complete { text, .. } => {
                Some(text)
            }
            _ => None,
        };
        let has_had_share = usize::from(self.happenings) >= game.happenings.capacity() / SHARES
            || speech.is_some() && usize::from(self.log_bytes) >= game.log.capacity() / SHARES;
        self.has_waited |= has_had_share;
        let is_talkative =
            !self.lines.is_paid(game.now) || matches!(action, Action::Complete { .. });
        has_had_share || speech.is_some_and(|text| !game.has_room_to_say(text, is_talkative))
    }

    pub fn spend_on(&mut self, action: &Action<'_>, now: Instant) -> Result<(), CloseReason> {
        match action {
            Action::Chat(_) | Action::Command(_) if !self.lines.spend(1, &LINES, now) => {
                Err(CloseReason::TooMuchChat)
            }
            _ => Ok(()),
        }
    }

    /// Runs `act`, and charges the client for what it adds to the rings.
    pub fn watch<P: Platform>(&mut self, game: &mut Game<P>, act: impl FnOnce(&mut Game<P>)) {
        let (happenings, log) = (game.happenings.head(), game.log.head());
        act(game);
        let add = |used: u16, more: u64| (u64::from(used) + more).try_into().unwrap_or(u16::MAX);
        self.happenings = add(self.happenings, game.happenings.head().0 - happenings.0);
        self.log_bytes = add(self.log_bytes, game.log.head().0 - log.0);
    }

    pub fn handle_tick(&mut self, now: Instant) {
        if self.has_waited {
            self.packets.add(PACKETS_OF_A_FULL_TICK, &PACKETS, now);
        }
        (self.happenings, self.log_bytes, self.has_waited) = (0, 0, false);
    }
}
