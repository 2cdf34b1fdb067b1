//! Readings from a server. Field names are also the names in the toolkit's JSON.

use postcard_schema::Schema;
use serde::{Deserialize, Serialize};

use super::BoardStatus;
use crate::{
    BlockPos, Dimension, EntityPos, GameMode, PlayerName, Profile, Rotation, Settings, Ticks,
    WorldSpec,
};

/// What seldom changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct WorldInfo {
    pub spec: WorldSpec,
    pub profile: Profile,
    /// As the owner set them; [`Status`] has the limits in force.
    pub settings: Settings,
    pub spawn: BlockPos,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Status {
    pub uptime_ms: u64,
    /// Ticks played so far.
    pub age: Ticks,
    pub day_time: Ticks,
    pub view_distance: u8,
    pub changes: StoreUsage,
    pub players: PlayerStats,
    pub mobs: MobStats,
    pub ticks: TickStats,
    pub traffic: Traffic,
    pub job: Option<JobProgress>,
    pub board: Option<BoardStatus>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct StoreUsage {
    /// Block changes.
    pub used: u32,
    pub capacity: u32,
    /// Chunks that have changes.
    pub chunks: u32,
    pub chunk_capacity: u32,
    /// Thousandths of whichever limit is nearest.
    pub full_permille: u16,
    /// What `chunk_capacity` limits: a chunk takes one, and another for every few hundred changes.
    pub leaves: u32,
    pub containers: u32,
    pub container_capacity: u32,
    /// Players that the world remembers.
    pub players: u32,
    pub player_capacity: u32,
    /// Names that are whitelisted or banned.
    pub names: u32,
    pub name_capacity: u32,
    /// Of the flash or file. What is free includes the room kept for a restore.
    pub bytes_used: u32,
    pub bytes_free: u32,
    /// Wear. NOR flash is rated for 100,000.
    pub erases_per_sector: u32,
    /// Records found damaged, and skipped, since the world was opened.
    pub damaged: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct PlayerStats {
    pub online: u16,
    pub max: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct MobStats {
    pub alive: u16,
    pub capacity: u16,
}

/// The last five seconds of ticks. A tick's time is all of the server's work in its 50 ms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct TickStats {
    /// Ticks stop while nobody is online and no job runs.
    pub paused: bool,
    pub per_second: u8,
    pub p50_us: u32,
    pub p99_us: u32,
    pub max_us: u32,
    /// Since the server started.
    pub count: u64,
}

/// Totals for the game port since the server started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Traffic {
    pub bytes_in: u64,
    pub bytes_out: u64,
    pub chunks_sent: u64,
    /// Connections that were closed for a fault or turned away.
    pub rejected: u32,
}

/// How far a fill, load or restore has come, in units of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct JobProgress {
    pub done: u64,
    pub total: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct PlayerInfo {
    pub name: PlayerName,
    pub dimension: Dimension,
    pub pos: EntityPos,
    pub health: u8,
    pub food: u8,
    pub ping_ms: u16,
    pub protocol: u16,
    pub game_mode: GameMode,
    pub rotation: Rotation,
    pub backlog: Backlog,
}

/// What a player's connection has yet to take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Backlog {
    /// In their view, and not sent.
    pub chunks: u16,
    /// Written, and waiting for room in the socket.
    pub bytes: u16,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct PlayerPage {
    pub players: heapless::Vec<PlayerInfo, 8>,
    /// The `from` of the next page, if there is one.
    pub next: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum MobKind {
    #[serde(rename = "chicken")]
    Chicken,
    #[serde(rename = "cow")]
    Cow,
    #[serde(rename = "pig")]
    Pig,
    #[serde(rename = "sheep")]
    Sheep,
    #[serde(rename = "zombie")]
    Zombie,
}

impl MobKind {
    pub const ALL: [Self; 5] = [Self::Chicken, Self::Cow, Self::Pig, Self::Sheep, Self::Zombie];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Chicken => "chicken",
            Self::Cow => "cow",
            Self::Pig => "pig",
            Self::Sheep => "sheep",
            Self::Zombie => "zombie",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct MobInfo {
    /// The place in the mob table.
    pub slot: u16,
    /// Tells the mobs that have had this place apart.
    pub generation: u16,
    pub kind: MobKind,
    pub dimension: Dimension,
    pub pos: EntityPos,
    pub rotation: Rotation,
    pub health: u8,
    pub mood: Mood,
    pub is_burning: bool,
    pub is_sheared: bool,
}

/// What a mob is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum Mood {
    #[default]
    #[serde(rename = "resting")]
    Resting,
    #[serde(rename = "wandering")]
    Wandering,
    #[serde(rename = "chasing")]
    Chasing,
    /// Between one blow and the next.
    #[serde(rename = "striking")]
    Striking,
    /// Knocked back, and safe from blows meanwhile.
    #[serde(rename = "reeling")]
    Reeling,
    #[serde(rename = "panicking")]
    Panicking,
    #[serde(rename = "dying")]
    Dying,
}

impl Mood {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Resting => "resting",
            Self::Wandering => "wandering",
            Self::Chasing => "chasing",
            Self::Striking => "striking",
            Self::Reeling => "reeling",
            Self::Panicking => "panicking",
            Self::Dying => "dying",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct MobPage {
    pub mobs: heapless::Vec<MobInfo, 16>,
    /// The `from` of the next page; `None` ends the table.
    pub next: Option<u16>,
}
