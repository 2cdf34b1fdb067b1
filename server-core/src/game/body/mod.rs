//! A player's body from tick to tick.

mod hazards;
mod hunger;

use tinore_schemas::Item;

use super::{Game, Player, PlayerId, Unsynced};
use crate::Platform;
use crate::wire::Hand;

/// The surroundings and the stomach act once in this many ticks.
const PULSE: u64 = 10;
const PULSES_PER_SLOW_BEAT: u64 = 8;

/// What is not worth saving of a player's body.
#[derive(Default)]
pub(crate) struct Body {
    pub is_sneaking: bool,
    pub is_sprinting: bool,
    pub is_flying: bool,
    /// The hand, what is in it, and the ticks to go.
    pub(super) eating: Option<(Hand, Item, u8)>,
    breath_used: u16,
    exhaustion: u16,
    /// Whether the last pulse left them hurt. A fresh wound lasts a whole pulse, so that it is seen.
    is_mending: bool,
    /// How far they have come down since they last stood, climbed or swam.
    pub(super) fallen: i64,
}

impl Player {
    pub(super) fn note_vitals(&mut self) {
        self.unsynced |= Unsynced::HEALTH;
        self.unsaved = true;
    }
}

impl<P: Platform> Game<P> {
    pub(super) fn tick_body(&mut self, id: PlayerId) -> Option<()> {
        let now = self.state.age;
        self.player_mut(id).filter(|player| !player.is_dead())?.wield(now);
        self.go_on_eating(id);
        let beat = now.0.wrapping_add(id.0.into());
        if beat.is_multiple_of(PULSE) {
            self.close_window_if_gone(id);
            self.digest(id, (beat / PULSE).is_multiple_of(PULSES_PER_SLOW_BEAT));
            self.breathe(id, (beat / PULSE).is_multiple_of(2));
            self.touch_surroundings(id);
        }
        Some(())
    }
}
