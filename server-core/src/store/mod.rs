//! Values on NOR flash: a log of checksummed records in a ring of sectors, with transactions, and
//! an index in RAM. `docs/formats.md` describes the format.

mod cache;
mod device;
mod error;
mod history;
mod index;
mod key;
mod label;
mod leaves;
mod linking;
mod log;
mod memory;
mod record;
mod recovery;
mod replay;
mod ring;
mod staging;
mod tally;
mod upkeep;
mod values;

use embedded_storage::nor_flash::NorFlash;
use tinore_schemas::admin::StoreUsage;
use tinore_schemas::{LocalChange, Profile, WorldSpec};

use self::cache::Cache;
pub use self::device::SECTOR_BYTES;
use self::device::{Address, Aligned, Device};
pub use self::error::{OpenError, StoreError};
pub(crate) use self::history::ENTRY_BYTES;
pub use self::history::Stream;
use self::index::{Entry, Index};
pub(crate) use self::key::{Key, PlayerPart};
pub use self::label::FORMAT_VERSION;
pub use self::leaves::LEAF_CHANGES;
pub use self::log::Barrier;
use self::log::Log;
pub use self::memory::{BoardWorldMemory, Sizes, WorldMemory};
use self::record::Kind;
use self::ring::Extent;
use self::staging::Staging;
pub use self::tally::Limits;
pub(crate) use self::tally::Tally;
use self::upkeep::SECTOR_PAYLOAD;
pub(crate) use self::upkeep::Writer;
use crate::{Memory, OwnedMemory};

pub(crate) struct Store<M: Memory, F> {
    log: Log<F, M::Slice<Extent>>,
    index: Index<M::Slice<Entry>>,
    cache: Cache<M>,
    /// Spares most lookups a search of the index.
    recent_spans: heapless::HistoryBuf<leaves::Span, 4>,
    /// The value being read or written.
    page: M::Slice<u8>,
    /// The leaf that a job is writing, or the one that it is replacing.
    draft: M::Slice<LocalChange>,
    history: history::Unwritten,
    staging: Option<Staging>,
    profile: Profile,
    limits: &'static Limits,
    tally: Tally,
    chunks: u32,
    damage: Damage,
    labelled_sectors: u32,
    /// Whether the driver could not make the flash as large as was last asked.
    is_stunted: bool,
    /// Counts as maintenance, so that whoever waits for room tries again.
    has_grown: bool,
}

/// The damaged records met so far.
#[derive(Default)]
struct Damage {
    count: u32,
    /// So that reading a record again does not count it again.
    recent: heapless::HistoryBuf<Address, 8>,
}

impl Damage {
    fn note(&mut self, at: Address) {
        if !self.recent.contains(&at) {
            self.recent.write(at);
            self.count = self.count.saturating_add(1);
        }
    }
}

/// The profile of the world in `flash`, which decides the memory to open it with.
pub fn profile_of(flash: &mut impl NorFlash) -> Result<Profile, OpenError> {
    label::read(&mut Device::new(flash))
}

pub(crate) fn create(
    flash: &mut impl NorFlash,
    spec: &WorldSpec,
    profile: Profile,
) -> Result<(), OpenError> {
    let mut device = Device::new(flash);
    if device.sectors() < Limits::of(profile).first_sectors {
        return Err(OpenError::TooSmall);
    }
    match label::read(&mut device) {
        Err(OpenError::Blank) => label::begin(&mut device, profile)?,
        Err(OpenError::Flash) => return Err(OpenError::Flash),
        _ => return Err(OpenError::NotBlank),
    }
    let mut extents = [Extent(0)];
    let mut log = Log::create(device, &mut extents[..])?;
    let mut buffer = Aligned([0; size_of::<WorldSpec>()]);
    let bytes = postcard::to_slice(spec, &mut buffer.0).map_err(|_| StoreError::Invalid)?;
    for key in Key::SPECS {
        log.write_value(Kind::Value, key, None, bytes, bytes.len())?;
    }
    let barrier = log.commit()?;
    log.handle_barrier(barrier)?;
    Ok(label::finish(&mut log.device)?)
}

impl<M: Memory, F: NorFlash> Store<M, F> {
    pub fn open(flash: F, memory: WorldMemory<M>) -> Result<Self, OpenError> {
        let WorldMemory { mut index, extents, mut page, draft, cache, lines } = memory;
        let mut device = Device::new(flash);
        let profile = label::read(&mut device)?;
        let labelled_sectors = label::grown_to(&mut device)?.max(Limits::of(profile).first_sectors);
        if device.sectors() < labelled_sectors {
            return Err(OpenError::Unreadable);
        }
        let (log, lost_sectors) = Log::recover(device, extents, &mut index, &mut page)?;
        let mut store = Self {
            log,
            index: Index::new(index),
            cache: Cache::new(cache, lines),
            recent_spans: heapless::HistoryBuf::new(),
            page,
            draft,
            history: history::Unwritten::new(),
            staging: None,
            profile,
            limits: Limits::of(profile),
            tally: Tally::default(),
            chunks: 0,
            damage: Damage { count: lost_sectors, ..Damage::default() },
            labelled_sectors,
            is_stunted: false,
            has_grown: false,
        };
        store.replay()?;
        Ok(store)
    }

    pub fn profile(&self) -> Profile {
        self.profile
    }

    pub fn limits(&self) -> &'static Limits {
        self.limits
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    pub fn flash(&self) -> &F {
        &self.log.device.flash
    }

    pub fn flash_mut(&mut self) -> &mut F {
        &mut self.log.device.flash
    }

    pub fn has_failed(&self) -> bool {
        self.log.device.failed
    }

    /// Stops all writing, for when what is in RAM no longer matches what a commit would save.
    pub fn fail(&mut self) -> StoreError {
        self.log.device.fail()
    }

    /// Whether the limits leave room for `more`.
    pub fn check_fits(&self, more: Tally) -> Result<(), StoreError> {
        let link = self.staging.as_ref().and_then(|job| job.link.as_ref());
        let held = self.tally.plus(link.map_or(Tally::default(), |link| link.reserved));
        if held.has_room_for(more, self.limits) {
            Ok(())
        } else if self.tally.has_room_for(more, self.limits) {
            Err(StoreError::Busy)
        } else {
            Err(StoreError::Full)
        }
    }

    pub fn is_dirty(&self) -> bool {
        self.log.dirty || !self.history.is_empty()
    }

    pub fn commit(&mut self) -> Result<Barrier, StoreError> {
        self.flush_history()?;
        self.log.commit()
    }

    pub fn poll_barrier(&mut self) -> Option<Barrier> {
        self.log.poll_barrier()
    }

    pub fn handle_barrier(&mut self, barrier: Barrier) -> Result<(), StoreError> {
        self.log.handle_barrier(barrier)?;
        if self.log.durable.sectors > self.labelled_sectors {
            self.labelled_sectors = self.log.durable.sectors;
            label::note_growth(&mut self.log.device, self.labelled_sectors)?;
        }
        Ok(())
    }

    pub fn is_durable(&self, barrier: Barrier) -> bool {
        barrier <= self.log.durable.barrier
    }

    pub fn usage(&self) -> StoreUsage {
        let (tally, limits) = (self.tally, self.limits);
        let permille = |(amount, limit)| u64::from(amount) * 1000 / u64::from(limit);
        let nearest = tally.against(limits).into_iter().map(permille).max().unwrap_or(0);
        let bytes = self.log.ring.len * SECTOR_PAYLOAD;
        StoreUsage {
            used: tally.changes,
            capacity: limits.changes,
            chunks: self.chunks,
            chunk_capacity: limits.leaves,
            full_permille: nearest.min(1000) as u16,
            leaves: tally.leaves,
            containers: tally.containers,
            container_capacity: limits.containers,
            players: tally.players,
            player_capacity: limits.players,
            names: tally.names,
            name_capacity: limits.names,
            bytes_used: tally.bytes,
            bytes_free: bytes.saturating_sub(tally.bytes),
            erases_per_sector: (self.log.next_sequence - 1).div_ceil(self.log.ring.len),
            damaged: self.damage.count,
        }
    }
}

impl<M: OwnedMemory, F: NorFlash> Store<M, F> {
    /// Takes in the sectors that the flash has gained, and enlarges the index.
    pub fn grow(&mut self, Sizes { sectors, entries }: Sizes) {
        let len = self.log.device.sectors() - 1;
        let is_stunted = len + 1 < sectors;
        self.has_grown |= !(is_stunted && self.is_stunted);
        self.is_stunted = is_stunted;
        if len > self.log.ring.len {
            self.log.ring.grow(M::slice(len as usize, || Extent(0)));
        }
        if entries > self.index.len() + self.index.free() {
            self.index.grow(M::slice(entries, || Entry::UNUSED));
        }
    }
}
