//! When play is written to the store. Players and blocks are committed together, so an item is
//! never both in the world and in a pocket.

use tinore_schemas::Ticks;
use tinore_schemas::admin::LogEvent;

use super::Game;
use crate::Platform;
use crate::store::{Barrier, StoreError};

/// Leaves as long again for the write to become durable within two seconds.
const SAVE_EVERY: u64 = Ticks::PER_SECOND;
/// When nothing changes but the time of day.
const SAVE_CLOCK_EVERY: u64 = 60 * Ticks::PER_SECOND;
const WARN_FROM_PERCENT: u8 = 80;

#[derive(Default)]
pub(super) struct Saving {
    /// The fullness that the owner was last warned of.
    warned_percent: u8,
    reported_damage: u32,
    has_failed: bool,
    last_commit: Option<Barrier>,
    /// Whether any player left while the store had no room to save them.
    pub has_leavers: bool,
}

impl<P: Platform> Game<P> {
    /// The time that the history of edits is kept in.
    pub fn clock(&self) -> u32 {
        self.clock_at_start.saturating_add(self.uptime_s())
    }

    /// Commits everything; it is durable once the barrier is. A failure is logged.
    pub fn save(&mut self) -> Result<Barrier, StoreError> {
        let saved = self.write_and_commit();
        self.saving.last_commit = saved.ok().or(self.saving.last_commit);
        if saved != Err(StoreError::Busy) {
            self.forget_leavers();
        }
        self.note_storage(matches!(saved, Ok(_) | Err(StoreError::Busy)));
        saved
    }

    /// For whenever the store may have gained room. False while any of them still waits.
    pub fn save_leavers(&mut self) -> bool {
        if self.saving.has_leavers {
            let _ = self.save();
        }
        !self.saving.has_leavers
    }

    pub(super) fn forget_leavers(&mut self) {
        if core::mem::take(&mut self.saving.has_leavers) {
            self.players.iter_mut().for_each(|slot| _ = slot.take_if(|player| player.has_left));
        }
    }

    /// One past the last slot that holds a player, online or not.
    pub(super) fn slots_to_save(&self) -> usize {
        if self.saving.has_leavers { self.players.len() } else { self.players_end }
    }

    /// Whether no job is left, and the last save is durable.
    pub fn is_saved(&self) -> bool {
        self.world.job().is_none()
            && !self.saving.has_leavers
            && self.saving.last_commit.is_none_or(|barrier| self.world.is_durable(barrier))
    }

    /// Whether the regular save falls in this tick or the next.
    pub fn is_around_a_save(&self) -> bool {
        self.state.age.0.wrapping_add(1) % SAVE_EVERY < 2
    }

    pub(super) fn save_if_due(&mut self) {
        let age = self.state.age.0;
        if age.is_multiple_of(SAVE_CLOCK_EVERY)
            || age.is_multiple_of(SAVE_EVERY)
                && (self.world.is_dirty()
                    || self.ground.is_unsaved()
                    || self.players().any(|(_, player)| player.unsaved))
        {
            let _ = self.save();
        }
    }

    pub fn save_if_urgent(&mut self) {
        if self.world.wants_commit() || self.saving.has_leavers {
            let _ = self.save();
        }
    }

    pub fn maintain_store(&mut self) {
        let maintained = self.world.maintain();
        self.note_storage(maintained.is_ok());
    }

    fn write_and_commit(&mut self) -> Result<Barrier, StoreError> {
        let end = self.slots_to_save();
        for player in self.players[..end].iter_mut().flatten() {
            if player.unsaved {
                self.world.save_player(&player.record)?;
                player.unsaved = false;
            }
        }
        self.save_ground()?;
        self.save_unsettled()?;
        self.world.save_state(&self.state)?;
        self.world.commit()
    }

    /// Tells the owner of a failure once, of new damage, and of each further twentieth of fullness.
    pub(super) fn note_storage(&mut self, is_working: bool) {
        if !is_working && !self.saving.has_failed {
            self.log(LogEvent::StorageFailed);
        }
        self.saving.has_failed = !is_working;
        let usage = self.world.usage();
        if core::mem::replace(&mut self.saving.reported_damage, usage.damaged) < usage.damaged {
            self.log(LogEvent::StoreDamaged { records: usage.damaged });
        }
        let percent = (usage.full_permille / 10) as u8;
        if percent >= WARN_FROM_PERCENT && percent / 5 > self.saving.warned_percent / 5 {
            self.log(LogEvent::StoreNearlyFull { percent });
            self.saving.warned_percent = percent;
        } else if percent < WARN_FROM_PERCENT - 5 {
            self.saving.warned_percent = 0;
        }
    }
}
