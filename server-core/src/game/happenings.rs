//! The changes that every client, and anyone who is reading the world, must hear of.

use tinore_schemas::{BlockPos, BlockState, ChunkKey, Dimension, LocalPos, MIN_Y, WORLD_BORDER};

use super::PlayerId;
use crate::Memory;
use crate::feed::{Cursor, Feed, Overrun};

/// Every place is within the world.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Happening {
    Block {
        dimension: Dimension,
        pos: BlockPos,
        state: BlockState,
    },
    /// More of a chunk changed than is worth telling block by block.
    Chunk(ChunkKey),
    Container {
        dimension: Dimension,
        pos: BlockPos,
    },
    Inventory(PlayerId),
    /// A page of the items on the ground.
    Ground(u8),
    /// Somebody joined or left.
    Roster,
}

/// A [`Happening`] in 11 bytes, where it would take 16.
#[derive(Clone, Copy)]
pub(crate) enum PackedHappening {
    Block(Place, [u8; 2]),
    Chunk(Place),
    Container(Place),
    Inventory([u8; 2]),
    Ground(u8),
    Roster,
}

/// From the low bit: x 26, z 26, height above the floor 9, dimension 2.
#[derive(Clone, Copy)]
pub(crate) struct Place([u8; 8]);

impl Place {
    const BIAS: i32 = 1 << 25;

    fn new(dimension: Dimension, BlockPos { x, y, z }: BlockPos) -> Self {
        const { assert!(WORLD_BORDER < Self::BIAS) };
        let [x, y, z] = [x + Self::BIAS, y - MIN_Y, z + Self::BIAS].map(|it| it as u64);
        Self((x | z << 26 | y << 52 | (dimension as u64) << 61).to_le_bytes())
    }

    fn unpack(self) -> (Dimension, BlockPos) {
        let bits = u64::from_le_bytes(self.0);
        let field = |shift: u32, width: u32| (bits >> shift & ((1 << width) - 1)) as i32;
        let (x, y, z) =
            (field(0, 26) - Self::BIAS, field(52, 9) + MIN_Y, field(26, 26) - Self::BIAS);
        (Dimension::ALL[field(61, 2) as usize % Dimension::ALL.len()], BlockPos::new(x, y, z))
    }
}

pub(crate) struct Happenings<M: Memory>(Feed<M, PackedHappening>);

impl<M: Memory> Happenings<M> {
    pub fn new(ring: M::Slice<PackedHappening>) -> Self {
        Self(Feed::new(ring))
    }

    pub fn capacity(&self) -> usize {
        self.0.capacity()
    }

    pub fn head(&self) -> Cursor {
        self.0.head()
    }

    pub fn push(&mut self, happening: Happening) {
        self.0.push(match happening {
            Happening::Block { dimension, pos, state } => {
                PackedHappening::Block(Place::new(dimension, pos), state.0.to_le_bytes())
            }
            Happening::Chunk(ChunkKey { dimension, pos }) => {
                PackedHappening::Chunk(Place::new(dimension, pos.block(LocalPos::FIRST)))
            }
            Happening::Container { dimension, pos } => {
                PackedHappening::Container(Place::new(dimension, pos))
            }
            Happening::Inventory(id) => PackedHappening::Inventory(id.0.to_le_bytes()),
            Happening::Ground(page) => PackedHappening::Ground(page),
            Happening::Roster => PackedHappening::Roster,
        });
    }

    #[inline]
    pub fn peek(&self, cursor: Cursor) -> Result<Option<Happening>, Overrun> {
        Ok(self.0.peek(cursor)?.map(unpack))
    }
}

fn unpack(packed: PackedHappening) -> Happening {
    match packed {
        PackedHappening::Block(place, state) => {
            let (dimension, pos) = place.unpack();
            Happening::Block { dimension, pos, state: BlockState(u16::from_le_bytes(state)) }
        }
        PackedHappening::Chunk(place) => {
            let (dimension, pos) = place.unpack();
            Happening::Chunk(ChunkKey::new(dimension, pos.chunk()))
        }
        PackedHappening::Container(place) => {
            let (dimension, pos) = place.unpack();
            Happening::Container { dimension, pos }
        }
        PackedHappening::Inventory(id) => Happening::Inventory(PlayerId(u16::from_le_bytes(id))),
        PackedHappening::Ground(page) => Happening::Ground(page),
        PackedHappening::Roster => Happening::Roster,
    }
}
