//! Maps of a world. A [`Request`] says what to show of a [`World`], and the [`Map`] that it gives
//! can be had as characters, as a [`Picture`] or as values. [`iso::Scene`] is the isometric view
//! that can be edited and scrolled, and a [`viewport::Viewport`] is any view that is moved about.
//! Nothing here reads from a terminal or asks about one.

pub mod color;
mod grid;
pub mod iso;
mod layout;
mod map;
mod marks;
mod materials;
pub mod paint;
mod picture;
mod plane;
mod reuse;
pub mod seeds;
pub mod text;
pub mod viewport;
mod views;
mod world;

pub use grid::{Area, Grid, MAX_CELLS, Scale, TooLarge};
pub use layout::{Cut, Medium, Place, Request, View};
pub use map::Map;
pub use marks::{Mark, SPAWN, Sign};
pub use picture::Picture;
pub use views::{BIOMES, Drawing, Group, Heights, Key, Values, block_symbols, color_legend};
pub use world::World;
