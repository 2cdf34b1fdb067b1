//! A world: generated terrain, and the store of all that differs from it.
//!
//! A write is seen at once, and survives a power cut from the next [`World::commit`], together
//! with every other write since the last one.

mod access;
mod blocks;
mod clock;
mod containers;
mod ground;
mod history;
mod job;
mod players;
mod unsettled;
mod upload;

use embedded_storage::nor_flash::NorFlash;
use tinore_schemas::admin::StoreUsage;
pub use tinore_schemas::admin::{Anchor, Anchors, Deed, HistoryEntry};
use tinore_schemas::{Profile, WorldSpec, WorldState};

pub use self::blocks::Author;
use self::clock::Clock;
use self::job::Job;
pub use self::job::JobStep;
pub(crate) use self::unsettled::Unsettled;
use crate::store::{self, Key, Store, Writer};
pub use crate::store::{
    Barrier, BoardWorldMemory, FORMAT_VERSION, LEAF_CHANGES, Limits, OpenError, SECTOR_BYTES,
    Sizes, StoreError, Stream, WorldMemory, profile_of,
};
use crate::terrain::Generator;
use crate::{Memory, OwnedMemory};

pub struct World<M: Memory, F, G> {
    store: Store<M, F>,
    spec: WorldSpec,
    generator: G,
    state: WorldState,
    clock: Clock,
    job: Option<Job<G>>,
}

/// Makes a new world in blank flash. A file must be synced afterwards.
pub fn create(
    flash: &mut impl NorFlash,
    spec: &WorldSpec,
    profile: Profile,
) -> Result<(), OpenError> {
    store::create(flash, spec, profile)
}

fn read_spec<M: Memory, F: NorFlash>(store: &mut Store<M, F>) -> Result<WorldSpec, OpenError> {
    let spec = Key::SPECS.into_iter().find_map(|key| store.get(key).transpose());
    Ok(spec.ok_or(OpenError::Unreadable)??)
}

impl<M: Memory, F: NorFlash, G: Generator> World<M, F, G> {
    /// Writes nothing.
    pub fn open(flash: F, memory: WorldMemory<M>) -> Result<Self, OpenError> {
        let mut store = Store::open(flash, memory)?;
        let spec = read_spec(&mut store)?;
        let generator = G::for_world(&spec)?;
        let state = store.get(Key::STATE)?.unwrap_or_default();
        let clock = Clock::starting_at(store.get(Key::CLOCK)?.unwrap_or_default());
        Ok(Self { store, spec, generator, state, clock, job: None })
    }

    pub fn spec(&self) -> &WorldSpec {
        &self.spec
    }

    pub fn profile(&self) -> Profile {
        self.store.profile()
    }

    pub fn generator(&self) -> &G {
        &self.generator
    }

    pub fn state(&self) -> &WorldState {
        &self.state
    }

    /// Writes nothing if the state is as it was.
    pub fn save_state(&mut self, state: &WorldState) -> Result<(), StoreError> {
        if *state != self.state {
            self.store.check_room(Writer::Save)?;
            self.store.put(Key::STATE, state)?;
            self.state = state.clone();
        }
        Ok(())
    }

    pub fn usage(&self) -> StoreUsage {
        self.store.usage()
    }

    /// Whether a read or a write of the flash has failed. Nothing is written after that.
    pub fn has_failed(&self) -> bool {
        self.store.has_failed()
    }

    /// Whether anything has been written since the last commit.
    pub fn is_dirty(&self) -> bool {
        self.store.is_dirty()
    }

    /// Whether the store needs a commit now, to get room back.
    pub fn wants_commit(&self) -> bool {
        self.store.wants_commit()
    }

    /// Makes the commit that the store wants, if no play has been written since the last one. It
    /// needs no room for players, and so works when a save would not. A failure shows in
    /// [`Self::has_failed`].
    pub fn commit_upkeep(&mut self) {
        self.store.commit_upkeep().ok();
    }

    /// Ends the transaction. With nothing to commit, returns the last commit's barrier.
    pub fn commit(&mut self) -> Result<Barrier, StoreError> {
        if self.is_dirty() {
            self.save_clock()?;
        }
        self.store.commit()
    }

    /// A barrier for the driver to sync for and hand back. One is out at a time.
    pub fn poll_barrier(&mut self) -> Option<Barrier> {
        self.store.poll_barrier()
    }

    /// A failure shows in [`Self::has_failed`], and the commit is durable all the same.
    pub fn handle_barrier(&mut self, barrier: Barrier) {
        self.store.handle_barrier(barrier).ok();
    }

    pub fn is_durable(&self, barrier: Barrier) -> bool {
        self.store.is_durable(barrier)
    }

    /// False also while the store can only wait for a commit or a barrier.
    pub fn needs_maintenance(&self) -> bool {
        self.store.needs_maintenance()
    }

    /// Whether the next slice of maintenance is an erase.
    pub(crate) fn wants_erase(&self) -> bool {
        self.store.wants_erase()
    }

    /// Erases one sector, or does a slice of compaction.
    pub fn maintain(&mut self) -> Result<(), StoreError> {
        self.store.maintain()
    }

    pub fn flash(&self) -> &F {
        self.store.flash()
    }

    /// For a driver to enlarge the flash.
    pub fn flash_mut(&mut self) -> &mut F {
        self.store.flash_mut()
    }

    /// If it is time to grow: the driver enlarges the flash to this, and calls [`Self::grow`].
    pub fn wanted_sizes(&self) -> Option<Sizes> {
        self.store.wanted_sizes()
    }
}

impl<M: OwnedMemory, F: NorFlash, G> World<M, F, G> {
    /// If the flash is still smaller than `sizes`, the store makes do with it.
    pub fn grow(&mut self, sizes: Sizes) {
        self.store.grow(sizes);
    }
}
