//! The toolkit's end of the admin link, and the files that it reads and writes.
//!
//! A [`Target`] names a world, connecting to it gives a [`Client`], and a [`Snapshot`] is a whole
//! world in memory.

// Reaching a world.
mod client;
mod connection;
mod error;
pub mod saved;
pub mod serial;
mod target;

// Working on it.
pub mod console;
pub mod editing;
pub mod history;
mod world;

// Files.
pub mod backup;
pub mod bareiron;
pub mod dump;
pub mod schematic;

// What people type and read.
pub mod names;
pub mod typed;
pub mod words;

pub use client::{
    Client, Event, Follower, LogLine, Mirror, Mode, Phase, Progress, SharedChanges, Stats,
    Surroundings, Terrain,
};
pub use connection::Transport;
pub use error::LinkError;
pub use target::{DEFAULT_FOLDER, KEY_VARIABLE, Target, create_world, overwrite_world, read_store};
pub use world::{Changes, Containers, Snapshot, compare};
