//! Places in a world: blocks, chunks, boxes and the finer positions of entities.

use core::fmt;

use postcard_schema::Schema;
use serde::{Deserialize, Serialize};

pub const MIN_Y: i32 = -64;
pub const MAX_Y: i32 = 319;
/// Sections of 16 layers in a chunk, from [`MIN_Y`] up.
pub const SECTIONS: usize = 24;
/// Blocks exist where x and z are at least minus this, and less than this.
pub const WORLD_BORDER: i32 = 30_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize, Schema)]
pub enum Dimension {
    #[default]
    #[serde(rename = "overworld")]
    Overworld,
    #[serde(rename = "the_nether")]
    TheNether,
    #[serde(rename = "the_end")]
    TheEnd,
}

impl Dimension {
    pub const ALL: [Self; 3] = [Self::Overworld, Self::TheNether, Self::TheEnd];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Overworld => "overworld",
            Self::TheNether => "the_nether",
            Self::TheEnd => "the_end",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize, Schema)]
pub struct BlockPos {
    pub x: i32,
    pub y: i32,
    pub z: i32,
}

impl BlockPos {
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    pub const fn is_in_world(self) -> bool {
        let across = self.x >= -WORLD_BORDER && self.x < WORLD_BORDER;
        let along = self.z >= -WORLD_BORDER && self.z < WORLD_BORDER;
        across && along && self.y >= MIN_Y && self.y <= MAX_Y
    }

    pub const fn chunk(self) -> ChunkPos {
        ChunkPos::new(self.x >> 4, self.z >> 4)
    }

    /// The place within its chunk, or `None` outside the world.
    pub const fn local(self) -> Option<LocalPos> {
        if self.is_in_world() { Some(LocalPos::new(self.x, self.y, self.z)) } else { None }
    }

    /// Whether no coordinate differs by more than `blocks`.
    pub const fn is_within(self, blocks: i32, other: Self) -> bool {
        let blocks = blocks as u32;
        self.x.abs_diff(other.x) <= blocks
            && self.z.abs_diff(other.z) <= blocks
            && self.y.abs_diff(other.y) <= blocks
    }

    pub const fn offset(self, dx: i32, dy: i32, dz: i32) -> Self {
        Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy), self.z.saturating_add(dz))
    }
}

impl fmt::Display for BlockPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.x, self.y, self.z)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize, Schema)]
pub struct ChunkPos {
    pub x: i32,
    pub z: i32,
}

impl ChunkPos {
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    pub const fn is_in_world(self) -> bool {
        const EDGE: i32 = WORLD_BORDER / 16;
        self.x >= -EDGE && self.x < EDGE && self.z >= -EDGE && self.z < EDGE
    }

    pub const fn block(self, at: LocalPos) -> BlockPos {
        BlockPos::new(self.x << 4 | at.x(), at.y(), self.z << 4 | at.z())
    }

    /// Chunks apart along the farther axis, which is how view distance is measured.
    pub fn distance(self, other: Self) -> u32 {
        self.x.abs_diff(other.x).max(self.z.abs_diff(other.z))
    }
}

/// A chunk of one dimension. Changes are listed in the order of these keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize, Schema)]
pub struct ChunkKey {
    pub dimension: Dimension,
    pub pos: ChunkPos,
}

impl ChunkKey {
    /// Sorts before every other key.
    pub const FIRST: Self = Self::new(Dimension::Overworld, ChunkPos::new(i32::MIN, i32::MIN));

    pub const fn new(dimension: Dimension, pos: ChunkPos) -> Self {
        Self { dimension, pos }
    }
}

/// A block's place in its chunk, ordered by y, then z, then x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalPos(pub(crate) u32);

impl LocalPos {
    pub const COUNT: u32 = SECTIONS as u32 * 4096;
    pub const FIRST: Self = Self(0);

    /// Takes the low four bits of `x` and `z`; `y` must be within the world's height.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        debug_assert!(y >= MIN_Y && y <= MAX_Y);
        Self(((y - MIN_Y) << 8 | (z & 15) << 4 | (x & 15)) as u32)
    }

    pub const fn from_index(index: u32) -> Option<Self> {
        if index < Self::COUNT { Some(Self(index)) } else { None }
    }

    /// `(y - MIN_Y) * 256 + z * 16 + x`.
    pub const fn index(self) -> u32 {
        self.0
    }

    pub const fn next(self) -> Option<Self> {
        Self::from_index(self.0 + 1)
    }

    pub const fn section(self) -> usize {
        (self.0 >> 12) as usize
    }

    pub const fn x(self) -> i32 {
        (self.0 & 15) as i32
    }

    pub const fn y(self) -> i32 {
        (self.0 >> 8) as i32 + MIN_Y
    }

    pub const fn z(self) -> i32 {
        (self.0 >> 4 & 15) as i32
    }
}

/// A box of blocks that includes both corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct BlockBox {
    pub min: BlockPos,
    pub max: BlockPos,
}

impl BlockBox {
    pub fn between(a: BlockPos, b: BlockPos) -> Self {
        Self {
            min: BlockPos::new(a.x.min(b.x), a.y.min(b.y), a.z.min(b.z)),
            max: BlockPos::new(a.x.max(b.x), a.y.max(b.y), a.z.max(b.z)),
        }
    }

    pub const fn of_block(pos: BlockPos) -> Self {
        Self { min: pos, max: pos }
    }

    /// The smallest box around both.
    pub fn union(self, other: Self) -> Self {
        let (lowest, highest) =
            (Self::between(self.min, other.min), Self::between(self.max, other.max));
        Self { min: lowest.min, max: highest.max }
    }

    /// Whether the corners are in order and both lie in the world.
    pub fn is_in_world(self) -> bool {
        self == Self::between(self.min, self.max)
            && self.min.is_in_world()
            && self.max.is_in_world()
    }

    pub fn contains(self, pos: BlockPos) -> bool {
        (self.min.x..=self.max.x).contains(&pos.x)
            && (self.min.y..=self.max.y).contains(&pos.y)
            && (self.min.z..=self.max.z).contains(&pos.z)
    }

    pub fn touches(self, chunk: ChunkPos) -> bool {
        let (min, max) = (self.min.chunk(), self.max.chunk());
        (min.x..=max.x).contains(&chunk.x) && (min.z..=max.z).contains(&chunk.z)
    }

    pub fn volume(self) -> u64 {
        let side = |a: i32, b: i32| u64::from(a.abs_diff(b)) + 1;
        side(self.min.x, self.max.x)
            .saturating_mul(side(self.min.y, self.max.y))
            .saturating_mul(side(self.min.z, self.max.z))
    }
}

/// Where an entity's feet are, in [`EntityPos::UNIT`]s to a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct EntityPos {
    pub x: i64,
    pub y: i64,
    pub z: i64,
}

impl EntityPos {
    /// The game protocol's own step for relative movement.
    pub const UNIT: i64 = 1 << Self::SHIFT;
    pub const SHIFT: u32 = 12;

    /// The middle of the floor of a block.
    pub const fn standing_in(block: BlockPos) -> Self {
        Self {
            x: block.x as i64 * Self::UNIT + Self::UNIT / 2,
            y: block.y as i64 * Self::UNIT,
            z: block.z as i64 * Self::UNIT + Self::UNIT / 2,
        }
    }

    pub const fn block(self) -> BlockPos {
        BlockPos::new(
            (self.x >> Self::SHIFT) as i32,
            (self.y >> Self::SHIFT) as i32,
            (self.z >> Self::SHIFT) as i32,
        )
    }

    /// Whether the block that it is in exists.
    pub fn is_in_world(self) -> bool {
        let fits = |units: i64| i32::try_from(units >> Self::SHIFT).is_ok();
        [self.x, self.y, self.z].into_iter().all(fits) && self.block().is_in_world()
    }

    /// For display on a host; the server itself does without floating point.
    pub fn to_blocks(self) -> [f64; 3] {
        [self.x, self.y, self.z].map(|units| units as f64 / Self::UNIT as f64)
    }
}

/// Where an entity looks, in 256ths of a turn. Yaw 0 is south; positive pitch is down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Rotation {
    pub yaw: u8,
    pub pitch: i8,
}

impl Rotation {
    /// The nearest of the eight directions, from south in the order of rising yaw.
    pub const fn octant(self) -> u8 {
        self.yaw.wrapping_add(16) / 32
    }

    pub const fn compass(self) -> &'static str {
        ["S", "SW", "W", "NW", "N", "NE", "E", "SE"][self.octant() as usize]
    }
}
