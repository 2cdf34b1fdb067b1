//! Readings and keys go in; the screen that comes out is compared with a snapshot or read.

mod changes;
mod console;
mod fleet;
mod follow;
mod frame;
mod mobs;
mod overview;
mod players;
mod rig;
mod sample;
mod timing;
mod world;
