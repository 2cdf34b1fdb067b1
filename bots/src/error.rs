//! Why a client did not get in, or did not stay.

use std::io;

use tinore_core::wire::Malformed;

pub(crate) type Result<T = ()> = std::result::Result<T, BotError>;

#[derive(Debug, thiserror::Error)]
pub enum BotError {
    #[error("cannot connect: {0}; check that the server runs, and that this is its game port")]
    Unreachable(io::Error),
    /// The server's own words, which may hold any character.
    #[error("{0}")]
    SentAway(String),
    #[error(
        "the server hung up without a reason; check that it runs, and that this is its game port"
    )]
    Closed,
    #[error("the connection failed: {0}")]
    Broken(#[from] io::Error),
    #[error("the server did not answer in time")]
    Silent,
    #[error("the server sent what is not Minecraft 1.21.8; check that this is its game port")]
    Malformed,
    #[error("the server checks accounts, and bots have none; set its online-mode to false")]
    NeedsAccount,
}

impl From<Malformed> for BotError {
    fn from(_: Malformed) -> Self {
        Self::Malformed
    }
}
