//! The whole tinore server as a state machine, with no I/O, no allocator and no clock of its own.
//!
//! A driver opens a [`world::World`], lends it and its memory to a [`Server`], and moves bytes.

#![no_std]

mod admin;
mod client;
pub mod data;
mod feed;
mod game;
mod memory;
mod outbox;
mod pace;
mod platform;
mod rate;
mod server;
mod store;
pub mod terrain;
mod time;
pub mod wire;
pub mod world;

pub use game::offline_uuid;
pub use memory::{Borrowed, Memory, OwnedMemory};
pub use platform::{Platform, WorldOf};
pub use server::{
    BOARD_RAM, BoardBuffers, BoardServerMemory, ConnId, Full, Link, Options, Server, ServerMemory,
    Transmit, most_players,
};
pub use time::Instant;
pub use world::Barrier;
