//! What a stored value is about, in 64 bits that sort the way values are listed.
//!
//! ```text
//! leaf       0 dimension:2 chunk x:22 chunk z:22 first position:17
//! single     0 11 00 number:59
//! history    0 11 01 stream:27 page:32
//! player     0 11 10 slot:58 part:1
//! access     0 11 11 slot:59
//! container  1 dimension:2 x:26 y:9 z:26
//! ```

use tinore_schemas::{BlockPos, ChunkKey, ChunkPos, Dimension};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(pub(super) u64);

const POSITION_BITS: u32 = 17;
const SINGLES: u64 = 0b01100 << 59;
const HISTORY: u64 = 0b01101 << 59;
const PLAYERS: u64 = 0b01110 << 59;
const ACCESS: u64 = 0b01111 << 59;
const CONTAINERS: u64 = 1 << 63;
/// Centres the world's height in the nine bits of a container's key.
const MIDDLE_Y: i32 = 128;

/// A player is kept in two parts, so that the larger is seldom rewritten.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PlayerPart {
    Person,
    Backpack,
}

impl Key {
    /// No world opens without its spec, so there are two copies.
    pub const SPECS: [Self; 2] = [Self(SINGLES), Self(SINGLES | 1)];
    pub const STATE: Self = Self(SINGLES | 2);
    pub const CLOCK: Self = Self(SINGLES | 3);
    pub const ANCHORS: Self = Self(SINGLES | 4);
    pub const UNSETTLED: Self = Self(SINGLES | 5);
    pub const PLAYER_SLOTS: u64 = 1 << 58;
    pub const ACCESS_SLOTS: u64 = 1 << 59;
    pub const FIRST_CONTAINER: Self = Self(CONTAINERS);

    /// The changes of `chunk` from position `start` up to the next leaf.
    pub fn leaf(chunk: ChunkKey, start: u32) -> Self {
        let place = (chunk.dimension as u64) << 44 | biased(chunk.pos.x, 22) << 22;
        Self((place | biased(chunk.pos.z, 22)) << POSITION_BITS | u64::from(start))
    }

    pub fn container(dimension: Dimension, pos: BlockPos) -> Self {
        let y = biased(pos.y.saturating_sub(MIDDLE_Y), 9);
        let place = biased(pos.x, 26) << 35 | y << 26 | biased(pos.z, 26);
        Self(CONTAINERS | (dimension as u64) << 61 | place)
    }

    pub fn player(slot: u64, part: PlayerPart) -> Self {
        Self(PLAYERS + (slot.min(Self::PLAYER_SLOTS) << 1 | part as u64))
    }

    pub fn ground(page: u8) -> Self {
        Self(SINGLES | 1 << 32 | u64::from(page))
    }

    pub fn access(slot: u64) -> Self {
        Self(ACCESS + slot.min(Self::ACCESS_SLOTS))
    }

    pub fn history(stream: u8, page: u32) -> Self {
        Self(HISTORY | u64::from(stream) << 32 | u64::from(page))
    }

    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    pub fn is_leaf(self) -> bool {
        self.0 < SINGLES
    }

    pub fn is_container(self) -> bool {
        self.0 >= CONTAINERS
    }

    pub fn as_player(self) -> Option<(u64, PlayerPart)> {
        let part = if self.0 & 1 == 0 { PlayerPart::Person } else { PlayerPart::Backpack };
        (self.0 >> 59 == PLAYERS >> 59).then(|| ((self.0 - PLAYERS) >> 1, part))
    }

    pub fn as_access(self) -> Option<u64> {
        (ACCESS..CONTAINERS).contains(&self.0).then(|| self.0 - ACCESS)
    }

    pub fn page_of(self, stream: u8) -> Option<u32> {
        (self.0 >> 32 == Self::history(stream, 0).0 >> 32).then_some(self.0 as u32)
    }

    pub fn chunk(self) -> Option<ChunkKey> {
        let dimension = *Dimension::ALL.get((self.0 >> 61) as usize)?;
        let place = self.0 >> POSITION_BITS;
        Some(ChunkKey::new(dimension, ChunkPos::new(unbiased(place >> 22), unbiased(place))))
    }

    /// A leaf's first position.
    pub fn start(self) -> u32 {
        self.0 as u32 & ((1 << POSITION_BITS) - 1)
    }

    /// The leaf of the same chunk that starts at `start`.
    pub fn with_start(self, start: u32) -> Self {
        Self(self.0 - u64::from(self.start()) + u64::from(start))
    }

    pub fn shares_chunk(self, other: Self) -> bool {
        self.0 >> POSITION_BITS == other.0 >> POSITION_BITS
    }
}

/// Clamps, which keeps the order: both ends of each field lie outside the world.
fn biased(value: i32, bits: u32) -> u64 {
    let half = 1 << (bits - 1);
    (value.clamp(-half, half - 1) + half) as u64
}

fn unbiased(chunk_coordinate: u64) -> i32 {
    (chunk_coordinate & ((1 << 22) - 1)) as i32 - (1 << 21)
}
