//! tinore on a microcontroller: the tasks that drive the core, written once for every board.

#![no_std]
#![no_main]

mod announce;
mod app;
mod board;
mod hub;
mod link;
mod network;
mod partition;
mod reset;
mod serial;
mod settings;
mod stack;
mod tcp;
mod wifi;
mod world;

/// All that differs between boards. Each has the same items, and hands over to [`app::run`].
#[cfg_attr(feature = "esp", path = "boards/esp/mod.rs")]
#[cfg_attr(feature = "qemu", path = "boards/qemu/mod.rs")]
mod chip;
