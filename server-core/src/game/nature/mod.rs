//! What blocks do by themselves once a neighbour has changed: flow, fall, or drop off.
//!
//! Only play disturbs a block. An admin's edits are left exactly as they were made.

mod agenda;
mod falling;
mod fluids;

use tinore_schemas::{BlockState, Ticks};

use self::agenda::Agenda;
use self::fluids::Fluid;
use super::Game;
use super::blocks::Site;
use crate::Platform;
use crate::data::{Kind, State};
use crate::store::StoreError;
use crate::wire::Face;

/// A tick starts on no further block once it has read this many, or told clients of this many.
const READS_PER_TICK: u32 = 768;
const NEWS_PER_TICK: u64 = 16;
const FALL_DELAY: u8 = 2;
const RETRY_DELAY: u8 = 10;

#[derive(Default)]
pub(super) struct Nature {
    agenda: Agenda,
    reads: u32,
    rolls: u32,
    /// Whether the owner has been told that fluids have stopped for want of room.
    is_dammed: bool,
}

impl Nature {
    pub fn new(age: Ticks) -> Self {
        Self { rolls: age.0 as u32, ..Self::default() }
    }

    pub fn count_read(&mut self) {
        self.reads = self.reads.saturating_add(1);
    }

    /// A random number below `sides`.
    pub fn roll(&mut self, sides: u8) -> u8 {
        self.rolls = self.rolls.wrapping_add(1);
        (xxhash_rust::xxh32::xxh32(&[], self.rolls) % u32::from(sides.max(1))) as u8
    }
}

impl<P: Platform> Game<P> {
    /// Something has changed at or beside `site`, which holds `state`.
    pub(super) fn disturb(&mut self, site: Site, state: BlockState) {
        let delay = match Fluid::of(state) {
            Some(_) if self.is_quenched(site, state) => 1,
            Some(fluid) => fluid.delay(site.dimension),
            None if self.is_falling(site, state) => FALL_DELAY,
            None if self.is_adrift(site, state) => 1,
            None => return,
        };
        self.nature.agenda.add(site, delay);
    }

    /// Goes on with what was moving when the world was last saved.
    pub(super) fn load_unsettled(&mut self) {
        self.nature.agenda.resume(self.world.unsettled());
    }

    #[inline(never)]
    pub(super) fn save_unsettled(&mut self) -> Result<(), StoreError> {
        self.world.save_unsettled(&self.nature.agenda.unsettled())
    }

    /// For a change that the store cannot take just now.
    pub(super) fn revisit(&mut self, site: Site) {
        self.nature.agenda.add(site, RETRY_DELAY);
    }

    pub(super) fn run_nature(&mut self) {
        self.nature.agenda.tick();
        self.nature.reads = 0;
        let last_news = self.happenings.head().0 + NEWS_PER_TICK;
        while self.nature.reads < READS_PER_TICK && self.happenings.head().0 < last_news {
            if let Some(site) = self.nature.agenda.take_due() {
                self.react(site);
            } else if !self.sweep() {
                break;
            }
        }
    }

    /// Takes one step through the area whose blocks the agenda had no room for. Whatever is
    /// unsettled there is a stored change or lies beside one, so only those are looked at.
    fn sweep(&mut self) -> bool {
        let Some(sweep) = self.nature.agenda.sweep() else { return false };
        let (area, found) = (sweep.area, sweep.advance(&mut self.world));
        self.nature.count_read();
        let Some(site) = found else { return true };
        if area.contains(site.pos) {
            self.react(site);
        }
        for other in Face::ALL.map(|face| site.beside(face)) {
            self.nature.count_read();
            if area.contains(other.pos)
                && self.world.change_at(other.dimension, other.pos).is_none()
            {
                self.react(other);
            }
        }
        true
    }

    fn react(&mut self, site: Site) {
        let state = self.state_at(site);
        let settled = match state.kind() {
            Kind::Water | Kind::Lava => self.flow(site, state),
            _ if self.is_falling(site, state) => self.fall(site, state),
            _ if self.is_adrift(site, state) => self.knock_off(None, site, None),
            _ => match self.joined(site, state) {
                joined if joined != state => self.edit(None, &[(site, joined)]),
                _ => Ok(()),
            },
        };
        if settled == Err(StoreError::Busy) {
            self.revisit(site);
        }
    }
}
