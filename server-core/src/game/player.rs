//! An online player: the saved record, and what their own client has yet to be told.

use heapless::Deque;
use md5::{Digest, Md5};
use tinore_schemas::{BlockPos, ChunkKey, EntityPos, GameMode, PlayerName, PlayerRecord};

use super::body::Body;
use super::combat::Fight;
use super::mail::Unread;
use super::windows::Windows;
use crate::store::StoreError;
use crate::wire::{Gear, Looks, Pose};

/// A place in the player table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PlayerId(pub u16);

impl PlayerId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

bitflags::bitflags! {
    /// Where a client's picture of its own player is out of date.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Unsynced: u16 {
        /// Everything, as after a restore.
        const WORLD = 1;
        const POSITION = 1 << 1;
        const HEALTH = 1 << 2;
        const INVENTORY = 1 << 3;
        const SELECTED = 1 << 4;
        const TIME = 1 << 5;
        const GAME_MODE = 1 << 6;
        const ATTRIBUTES = 1 << 7;
        const BREATH = 1 << 8;
        const FINISHED_EATING = 1 << 9;
        /// The client must start afresh, as after a death.
        const RESPAWN = 1 << 10;
    }
}

impl Unsynced {
    /// All that is state, and nothing that is an event.
    pub const EVERYTHING: Self = Self::all().difference(Self::FINISHED_EATING.union(Self::RESPAWN));
}

/// Something to tell one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Notice {
    #[error("The world has no room for more changes. Putting terrain back frees some.")]
    StoreFull,
    #[error("The world is being edited by its owner. Try again in a moment.")]
    StoreBusy,
    #[error("The world's storage failed, so it cannot be changed.")]
    StorageFailed,
    #[error("You will respawn at this bed.")]
    SpawnSet,
    #[error("You slept until morning, and will respawn at this bed.")]
    Slept,
    #[error("Beds work only in the overworld.")]
    NoSleepHere,
    #[error("Your inventory has no room for that.")]
    InventoryFull,
    #[error("Too many items lie on the ground already. Pick some up first.")]
    GroundFull,
}

impl From<StoreError> for Notice {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Full => Self::StoreFull,
            StoreError::Busy => Self::StoreBusy,
            _ => Self::StorageFailed,
        }
    }
}

pub(crate) struct Player {
    pub record: PlayerRecord,
    pub uuid: [u8; 16],
    pub on_ground: bool,
    /// The pose that others know of, as of the last tick, and the step that led to it.
    pub published: Pose,
    pub last_step: [i16; 3],
    pub published_looks: (Looks, Gear),
    /// The chunk around which mobs last spawned, and whether that was at night.
    pub visited: Option<(ChunkKey, bool)>,
    pub body: Body,
    pub fight: Fight,
    pub windows: Windows,
    pub unsynced: Unsynced,
    /// A bit for each inventory slot that changed.
    pub unsynced_slots: u64,
    /// Blocks that the client may wrongly believe it changed.
    pub corrections: Deque<BlockPos, 4>,
    pub digging: super::blocks::Digging,
    pub notice: Option<Notice>,
    pub unread: Option<Unread>,
    pub unsaved: bool,
    /// Out of the game, and kept only until the store has room to save them.
    pub has_left: bool,
    /// Since those who are reading the world were last told.
    pub has_new_inventory: bool,
}

const EYE_HEIGHT: i64 = EntityPos::UNIT * 162 / 100;
const SNEAKING_EYE_HEIGHT: i64 = EntityPos::UNIT * 127 / 100;
const HEIGHT: i64 = EntityPos::UNIT * 18 / 10;
/// A hair under the true 0.3, so that rounding never puts a player inside the next block.
pub(super) const HALF_WIDTH: i64 = EntityPos::UNIT * 29 / 100;
/// The game's 4.5 blocks to a block's face, with slack for its centre and for lag.
const REACH: i64 = EntityPos::UNIT * 13 / 2;

/// The version 3 UUID that any offline-mode server gives this name.
pub fn offline_uuid(name: &PlayerName) -> [u8; 16] {
    let digest = Md5::new_with_prefix("OfflinePlayer:").chain_update(name.as_str()).finalize();
    let mut uuid = <[u8; 16]>::from(digest);
    uuid[6] = uuid[6] & 0x0F | 0x30;
    uuid[8] = uuid[8] & 0x3F | 0x80;
    uuid
}

impl Player {
    pub fn new(record: PlayerRecord) -> Self {
        Self {
            uuid: offline_uuid(&record.name),
            on_ground: true,
            published: Pose { pos: record.pos, rotation: record.rotation, on_ground: true },
            last_step: [0; 3],
            published_looks: Default::default(),
            visited: None,
            body: Body::default(),
            fight: Fight::default(),
            windows: Windows::default(),
            unsynced: Unsynced::EVERYTHING,
            unsynced_slots: 0,
            corrections: Deque::new(),
            digging: Default::default(),
            notice: None,
            unread: None,
            unsaved: false,
            has_left: false,
            has_new_inventory: false,
            record,
        }
    }

    pub fn pose(&self) -> Pose {
        Pose { pos: self.record.pos, rotation: self.record.rotation, on_ground: self.on_ground }
    }

    pub fn looks(&self) -> Looks {
        let Body { is_sneaking, is_sprinting, eating, .. } = self.body;
        let eating = eating.map(|(hand, ..)| hand);
        Looks { health: self.record.health, is_sneaking, is_sprinting, eating, ..Looks::default() }
    }

    pub fn eyes(&self) -> EntityPos {
        let height = if self.is_sneaking() { SNEAKING_EYE_HEIGHT } else { EYE_HEIGHT };
        EntityPos { y: self.record.pos.y + height, ..self.record.pos }
    }

    pub fn is_sneaking(&self) -> bool {
        self.body.is_sneaking
    }

    pub fn is_creative(&self) -> bool {
        self.record.game_mode == GameMode::Creative
    }

    pub fn is_dead(&self) -> bool {
        self.record.health == 0
    }

    pub fn chunk(&self) -> ChunkKey {
        ChunkKey::new(self.record.dimension, self.record.pos.block().chunk())
    }

    pub fn can_reach(&self, block: BlockPos) -> bool {
        let (feet, floor) = (self.record.pos, EntityPos::standing_in(block));
        let rise = floor.y + EntityPos::UNIT / 2 - feet.y - EYE_HEIGHT;
        let offsets = [floor.x - feet.x, rise, floor.z - feet.z];
        offsets.iter().all(|offset| offset.abs() <= REACH)
            && offsets.iter().map(|offset| offset * offset).sum::<i64>() <= REACH * REACH
    }

    pub fn overlaps(&self, block: BlockPos) -> bool {
        let (feet, floor) = (self.record.pos, EntityPos::standing_in(block));
        let near = |offset: i64| offset.abs() < HALF_WIDTH + EntityPos::UNIT / 2;
        near(floor.x - feet.x)
            && near(floor.z - feet.z)
            && (1 - EntityPos::UNIT..HEIGHT).contains(&(floor.y - feet.y))
    }

    pub fn correct(&mut self, pos: BlockPos) {
        if pos.is_in_world() && self.corrections.push_back(pos).is_err() {
            self.corrections.pop_front();
            self.correct(pos);
        }
    }
}
