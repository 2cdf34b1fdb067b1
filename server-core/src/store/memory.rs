//! The memory that a driver lends the store.

use tinore_schemas::{GroundPage, LocalChange, Profile};

use super::cache::Line;
use super::device::Aligned;
use super::index::Entry;
use super::leaves::LEAF_CHANGES;
use super::record::PAGE_BYTES;
use super::ring::Extent;
use super::tally::Limits;
use crate::{Borrowed, Memory, OwnedMemory};

const BOARD: &Limits = Limits::of(Profile::Esp32c3);
const BOARD_SECTORS: usize = BOARD.max_sectors as usize;
/// Every value that the limits allow, the newest page of each history, and room to work in.
const BOARD_ENTRIES: usize = {
    let [players, admins, nature] = BOARD.history_pages;
    let values = BOARD.leaves + BOARD.containers + 2 * BOARD.players + BOARD.names;
    (values + players + admins + nature + 32) as usize
        + GroundPage::count(Profile::Esp32c3) as usize
};
const BOARD_CACHE: usize = 1536;
const BOARD_LINES: usize = 19;
const DESKTOP_CACHE: usize = 128 * 1024;
const DESKTOP_LINES: usize = 2048;
const DESKTOP_ENTRIES: usize = 1024;

/// How large a store's flash and its index are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    pub sectors: u32,
    pub entries: usize,
}

impl Sizes {
    /// For a new world.
    pub fn initial(profile: Profile) -> Self {
        Self::guess(profile, Limits::of(profile).first_sectors)
    }

    /// For a store of this many sectors. A world of very many small chunks needs more entries.
    pub fn guess(profile: Profile, sectors: u32) -> Self {
        let entries = match profile {
            Profile::Desktop => DESKTOP_ENTRIES.max(4 * sectors as usize),
            Profile::Esp32c3 => BOARD_ENTRIES,
        };
        Self { sectors, entries }
    }
}

pub struct WorldMemory<M: Memory> {
    pub(super) index: M::Slice<Entry>,
    pub(super) extents: M::Slice<Extent>,
    pub(super) page: M::Slice<u8>,
    pub(super) draft: M::Slice<LocalChange>,
    pub(super) cache: M::Slice<LocalChange>,
    pub(super) lines: M::Slice<Line>,
}

impl<M: OwnedMemory> WorldMemory<M> {
    /// For a world that has not grown.
    pub fn allocate(profile: Profile) -> Self {
        Self::with_sizes(profile, Sizes::initial(profile))
    }

    pub fn with_sizes(profile: Profile, sizes: Sizes) -> Self {
        let (cache, lines) = match profile {
            Profile::Desktop => (DESKTOP_CACHE, DESKTOP_LINES),
            Profile::Esp32c3 => (BOARD_CACHE, BOARD_LINES),
        };
        Self {
            index: M::slice(sizes.entries, || Entry::UNUSED),
            extents: M::slice(sizes.sectors as usize, || Extent(0)),
            page: M::bytes(PAGE_BYTES),
            draft: M::slice(LEAF_CHANGES, LocalChange::default),
            cache: M::slice(cache, LocalChange::default),
            lines: M::slice(lines, || Line::UNUSED),
        }
    }
}

/// The memory for a world of the `esp32c3` profile, to be put in a static.
pub struct BoardWorldMemory {
    index: [Entry; BOARD_ENTRIES],
    extents: [Extent; BOARD_SECTORS],
    page: Aligned<PAGE_BYTES>,
    draft: [LocalChange; LEAF_CHANGES],
    cache: [LocalChange; BOARD_CACHE],
    lines: [Line; BOARD_LINES],
}

impl BoardWorldMemory {
    pub const fn new() -> Self {
        use tinore_schemas::{BlockState, LocalPos};
        const NONE: LocalChange = LocalChange::new(LocalPos::FIRST, BlockState::AIR);
        Self {
            index: [Entry::UNUSED; BOARD_ENTRIES],
            extents: [Extent(0); BOARD_SECTORS],
            page: Aligned([0; PAGE_BYTES]),
            draft: [NONE; LEAF_CHANGES],
            cache: [NONE; BOARD_CACHE],
            lines: [Line::UNUSED; BOARD_LINES],
        }
    }

    pub fn lend(&'static mut self) -> WorldMemory<Borrowed> {
        WorldMemory {
            index: &mut self.index,
            extents: &mut self.extents,
            page: &mut self.page.0,
            draft: &mut self.draft,
            cache: &mut self.cache,
            lines: &mut self.lines,
        }
    }
}

impl Default for BoardWorldMemory {
    fn default() -> Self {
        Self::new()
    }
}
