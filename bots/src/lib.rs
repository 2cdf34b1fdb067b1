//! Minecraft clients that play over the game protocol, on tinore or any other offline-mode server.
//!
//! A [`Client`] is one player, to be steered and measured. A [`Crowd`] is many, who steer
//! themselves. Clients share their chunks, so all those of one [`Atlas`] live on one thread.

mod client;
mod crowd;
mod error;
mod ground;
mod life;

pub use client::{Client, Tally};
pub use crowd::{Crowd, Mishap, Report, Stop};
pub use error::BotError;
pub use ground::Atlas;
pub use life::{Pace, Spot, Sprint};

/// Runs clients on this thread. `work` may start more of them with `tokio::task::spawn_local`.
pub fn block_on<T>(work: impl Future<Output = T>) -> std::io::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(tokio::task::LocalSet::new().block_on(&runtime, work))
}
