//! Readings and keys go in; the screen that comes out is compared with a snapshot or read.

mod changes;
mod follow;
mod frame;
mod overview;
mod rig;
mod sample;
mod timing;
mod world;
