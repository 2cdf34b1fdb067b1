//! The owner's console commands, once the toolkit has turned their words into values.

use postcard_schema::Schema;
use serde::{Deserialize, Serialize};

use super::MobKind;
use crate::{Dimension, EntityPos, GameMode, Item, PlayerName, Reason, Rotation, Ticks};

/// A player's name must match in case, except on the whitelist and among the bans.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum Command<'a> {
    Say(&'a str),
    /// All of the items or none, to a player who is online or remembered.
    Give {
        name: PlayerName,
        item: Item,
        count: u16,
    },
    Teleport {
        name: PlayerName,
        dimension: Dimension,
        pos: EntityPos,
        rotation: Option<Rotation>,
    },
    SetTime(Ticks),
    AddTime(Ticks),
    SetGameMode(PlayerName, GameMode),
    Summon {
        kind: MobKind,
        dimension: Dimension,
        pos: EntityPos,
    },
    Kill(PlayerName),
    /// Those of one kind, or all of them. They drop nothing.
    RemoveMobs(Option<MobKind>),
    /// As a [`MobInfo`](super::MobInfo) names it. It drops nothing.
    RemoveMob {
        slot: u16,
        generation: u16,
    },
    Kick(PlayerName, Reason),
    /// `None` pardons.
    SetBan(PlayerName, Option<Reason>),
    SetWhitelisted(PlayerName, bool),
    /// Deletes a player who is offline.
    Forget(PlayerName),
    Save,
    /// The server shuts down once it has answered.
    Stop,
}

impl Command<'_> {
    /// The most bytes in [`Self::Say`], which must fit a board's inbox.
    pub const MAX_SAY: usize = 512;
}
