//! The blocks around a client. Chunks are kept as they arrived, once for all clients, and are
//! inflated only where somebody looks at them.

mod chunk;
mod footing;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use flate2::{Decompress, FlushDecompress};
use tinore_core::wire::{Malformed, Version};
use tinore_schemas::{BlockPos, BlockState, ChunkPos, MAX_Y};

use self::chunk::Chunk;
pub(crate) use self::footing::Footing;

/// The game too drops chunks this far beyond the view, as some servers never unload them.
const VIEW_MARGIN: u32 = 3;

/// A packet's id and fields, which are deflated if it has an `inflated_len`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Packed<Bytes> {
    pub bytes: Bytes,
    pub inflated_len: Option<usize>,
}

/// The chunks that the clients of one server hold between them.
#[derive(Clone)]
pub struct Atlas(Rc<RefCell<Shelves>>);

struct Shelves {
    /// By the dimension's number.
    chunks: BTreeMap<(i32, ChunkPos), Weak<RefCell<Chunk>>>,
    /// The size at which entries that nobody holds are next cleared out.
    sweep_at: usize,
    inflater: Decompress,
}

impl Default for Atlas {
    fn default() -> Self {
        let inflater = Decompress::new(true);
        Self(Rc::new(RefCell::new(Shelves { chunks: BTreeMap::new(), sweep_at: 0, inflater })))
    }
}

impl Atlas {
    /// At least the first `wanted` bytes, if the packet has that many.
    pub(crate) fn inflate<'a>(
        &self,
        packet: Packed<&'a [u8]>,
        wanted: usize,
    ) -> Result<Cow<'a, [u8]>, Malformed> {
        let Some(len) = packet.inflated_len else { return Ok(packet.bytes.into()) };
        let (inflater, mut bytes) = (&mut self.0.borrow_mut().inflater, vec![0; len.min(wanted)]);
        inflater.reset(true);
        let result = inflater.decompress(packet.bytes, &mut bytes, FlushDecompress::None);
        let is_filled = result.is_ok() && inflater.total_out() == bytes.len() as u64;
        if is_filled { Ok(bytes.into()) } else { Err(Malformed) }
    }

    fn chunk(&self, key: (i32, ChunkPos)) -> Rc<RefCell<Chunk>> {
        let shelves = &mut *self.0.borrow_mut();
        if shelves.chunks.len() >= shelves.sweep_at {
            shelves.chunks.retain(|_, chunk| chunk.strong_count() > 0);
            shelves.sweep_at = 2 * shelves.chunks.len();
        }
        let entry = shelves.chunks.entry(key).or_default();
        let chunk = entry.upgrade().unwrap_or_default();
        *entry = Rc::downgrade(&chunk);
        chunk
    }
}

/// The chunks that one client has been sent.
pub(crate) struct Ground {
    atlas: Atlas,
    version: &'static Version,
    dimension: i32,
    centre: ChunkPos,
    held: BTreeMap<ChunkPos, Rc<RefCell<Chunk>>>,
    pub view_distance: u32,
}

impl Ground {
    pub fn new(atlas: Atlas, version: &'static Version) -> Self {
        let (centre, held) = Default::default();
        Self { atlas, version, dimension: 0, centre, held, view_distance: 0 }
    }

    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    /// Returns whether it is another dimension.
    pub fn enter(&mut self, dimension: i32) -> bool {
        let is_other = std::mem::replace(&mut self.dimension, dimension) != dimension;
        if is_other {
            self.held.clear();
        }
        is_other
    }

    pub fn centre_on(&mut self, centre: ChunkPos) {
        if std::mem::replace(&mut self.centre, centre) != centre {
            self.held.retain(|pos, _| pos.distance(centre) <= self.view_distance + VIEW_MARGIN);
        }
    }

    pub fn add(&mut self, pos: ChunkPos, packet: Packed<&[u8]>) {
        let chunk = self.atlas.chunk((self.dimension, pos));
        chunk.borrow_mut().replace(packet);
        self.held.insert(pos, chunk);
    }

    pub fn remove(&mut self, pos: ChunkPos) {
        self.held.remove(&pos);
    }

    pub fn chunks(&self) -> impl ExactSizeIterator<Item = ChunkPos> {
        self.held.keys().copied()
    }

    pub fn holds(&self, pos: ChunkPos) -> bool {
        self.held.contains_key(&pos)
    }

    pub fn set(&mut self, pos: BlockPos, wire_id: u16) {
        if let Some((chunk, at)) = self.held.get(&pos.chunk()).zip(pos.local()) {
            chunk.borrow_mut().set(at, wire_id);
        }
    }

    /// `None` where the client has no chunk that it can read, and below the world.
    pub fn block(&self, pos: BlockPos) -> Option<BlockState> {
        let chunk = self.held.get(&pos.chunk())?;
        if pos.y > MAX_Y {
            return Some(BlockState::AIR);
        }
        self.version.stored_block(chunk.borrow_mut().get(pos.local()?, &self.atlas)?)
    }
}
