//! Whole games in memory: the server, clients that speak its protocol, and a clock that jumps.

mod admin;
mod admin_port;
mod bot;
mod building;
#[path = "../support/chunk.rs"]
pub mod chunk;
mod commands;
mod connections;
mod digging;
mod fluids;
mod follow;
mod history;
mod mobs;
mod ores;
mod placing;
mod readings;
mod sim;
mod storage;
mod streaming;
#[path = "../support/mod.rs"]
pub mod support;
mod survival;
mod windows;
mod workshop;
mod yard;
