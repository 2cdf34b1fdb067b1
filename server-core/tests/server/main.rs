//! Whole games in memory: the server, clients that speak its protocol, and a clock that jumps.

mod admin;
mod admin_port;
mod bad_link;
mod bot;
mod building;
#[path = "../support/chunk.rs"]
pub mod chunk;
mod commands;
mod connections;
mod digging;
mod fields;
mod fluids;
mod follow;
mod ground;
mod history;
mod limits;
mod mobs;
mod network;
mod ores;
mod pace;
#[path = "../support/packets.rs"]
mod packets;
mod placing;
mod players;
mod readings;
mod script;
mod sim;
mod simulation;
mod storage;
mod strangers;
mod streaming;
#[path = "../support/mod.rs"]
pub mod support;
mod survival;
mod windows;
mod workshop;
mod yard;
