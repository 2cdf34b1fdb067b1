//! The server's log, as values: the toolkit turns them into words.

use core::fmt;

use postcard_schema::Schema;
use serde::{Deserialize, Serialize};

use super::{Address, CloseReason, Escaped, ResetCause, WifiFault};
use crate::PlayerName;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct LogEntry<'a> {
    pub uptime_ms: u64,
    #[serde(borrow)]
    pub event: LogEvent<'a>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum LogEvent<'a> {
    #[serde(rename = "joined")]
    Joined { name: PlayerName },
    #[serde(rename = "left")]
    Left { name: PlayerName, reason: CloseReason },
    /// A connection was closed before it became a player or an admin.
    #[serde(rename = "rejected")]
    Rejected { reason: CloseReason },
    #[serde(rename = "chat")]
    Chat { name: PlayerName, text: &'a str },
    #[serde(rename = "died")]
    Died { name: PlayerName, of: Harm },
    /// The owner spoke to all players.
    #[serde(rename = "announced")]
    Announced { text: &'a str },
    #[serde(rename = "edited")]
    Edited { blocks: u64 },
    #[serde(rename = "restored")]
    Restored { changes: u64 },
    #[serde(rename = "store_nearly_full")]
    StoreNearlyFull { percent: u8 },
    #[serde(rename = "store_damaged")]
    StoreDamaged { records: u32 },
    #[serde(rename = "storage_failed")]
    StorageFailed,
    #[serde(rename = "board_started")]
    BoardStarted { cause: ResetCause },
    /// What ended the board's last run.
    #[serde(rename = "panicked")]
    Panicked { message: &'a str },
    #[serde(rename = "wifi_up")]
    WifiUp { address: Address },
    #[serde(rename = "wifi_down")]
    WifiDown { cause: WifiFault },
    #[serde(rename = "flow_stopped")]
    FlowStopped { percent: u8 },
}

impl LogEvent<'_> {
    /// Whether the owner should look into it.
    pub fn is_trouble(&self) -> bool {
        match self {
            Self::BoardStarted { cause } => cause.is_trouble(),
            Self::Panicked { .. } | Self::WifiDown { .. } | Self::FlowStopped { .. } => true,
            Self::StoreNearlyFull { .. } | Self::StoreDamaged { .. } | Self::StorageFailed => true,
            _ => false,
        }
    }
}

/// Safe for a terminal: control characters in chat are written as escapes.
impl fmt::Display for LogEvent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Joined { name } => write!(f, "{name} joined"),
            Self::Left { name, reason: CloseReason::Quit } => write!(f, "{name} left"),
            Self::Left { name, reason } => write!(f, "{name} was disconnected: {reason}"),
            Self::Rejected { reason } => write!(f, "closed a connection: {reason}"),
            Self::Chat { name, text } => write!(f, "<{name}> {}", Escaped(text)),
            Self::Died { name, of } => write!(f, "{name} {of}"),
            Self::Announced { text } => write!(f, "[Server] {}", Escaped(text)),
            Self::Edited { blocks: 1 } => write!(f, "an admin changed 1 block"),
            Self::Edited { blocks } => write!(f, "an admin changed {blocks} blocks"),
            Self::Restored { changes } => write!(f, "restored a world with {changes} changes"),
            Self::StoreNearlyFull { percent } => write!(f, "the world's store is {percent}% full"),
            Self::StoreDamaged { records } => {
                write!(f, "damaged records skipped: {records}; check the world against a backup")
            }
            Self::StorageFailed => write!(f, "the world's storage failed; changes are not saved"),
            Self::BoardStarted { cause } => write!(f, "the board started after {cause}"),
            Self::Panicked { message } => write!(f, "the firmware panicked: {}", Escaped(message)),
            Self::WifiUp { address } => write!(f, "Wi-Fi is up, at {address}"),
            Self::WifiDown { cause } => write!(f, "Wi-Fi is down: {cause}"),
            Self::FlowStopped { percent } => {
                write!(f, "fluids have stopped spreading, since the store is {percent}% full")
            }
        }
    }
}

/// What hurts a player. It displays as the end of a death message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema, thiserror::Error)]
pub enum Harm {
    #[error("fell from a high place")]
    #[serde(rename = "fall")]
    Fall,
    #[error("tried to swim in lava")]
    #[serde(rename = "lava")]
    Lava,
    #[error("was pricked to death")]
    #[serde(rename = "cactus")]
    Cactus,
    #[error("drowned")]
    #[serde(rename = "drowning")]
    Drowning,
    #[error("fell out of the world")]
    #[serde(rename = "void")]
    Void,
    #[error("starved to death")]
    #[serde(rename = "starving")]
    Starving,
    #[error("was slain by Zombie")]
    #[serde(rename = "zombie")]
    Zombie,
    #[error("was slain by {0}")]
    #[serde(rename = "player")]
    Player(PlayerName),
    #[error("was killed")]
    #[serde(rename = "command")]
    Command,
}
