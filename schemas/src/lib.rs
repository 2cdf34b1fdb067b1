//! Every message and stored record that the server and the toolkit share.

#![no_std]

mod access;
pub mod admin;
mod changes;
mod geometry;
mod ids;
pub mod layout;
mod parts;
mod records;
mod slots;

pub use access::{AccessRecord, Reason};
pub use changes::{ChangePacker, LocalChange, MalformedChanges, PackedChanges};
pub use geometry::{
    BlockBox, BlockPos, ChunkKey, ChunkPos, Dimension, EntityPos, LocalPos, MAX_Y, MIN_Y, Rotation,
    SECTIONS, WORLD_BORDER,
};
pub use ids::{BlockState, Item, ItemStack, PlayerName, Ticks};
pub use parts::{WorldPart, WorldParts};
pub use records::{
    CONTAINER_SLOTS, ContainerRecord, GameMode, GeneratorName, GeneratorOptions, GroundItem,
    GroundPage, INVENTORY_SLOTS, Motd, PlayerRecord, Profile, Settings, WorldSpec, WorldState,
};
