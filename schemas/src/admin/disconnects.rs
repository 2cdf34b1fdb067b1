//! Why connections end, and those that ended lately. They are kept apart from the log, so that
//! chat cannot bury them.

use postcard_schema::Schema;
use serde::{Deserialize, Serialize};

use crate::PlayerName;

/// Why a connection ended. Players read these words too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum CloseReason {
    #[error("the client left")]
    Quit,
    #[error("malformed packet")]
    MalformedPacket,
    #[error("oversized packet")]
    OversizedPacket,
    #[error("the client's protocol, {protocol}, is not supported")]
    UnsupportedVersion { protocol: i32 },
    #[error("a name is 1 to 16 letters, digits and underscores")]
    InvalidName,
    #[error("this server admits only its local network; its owner can set `public`")]
    NotLocal,
    #[error("banned by the server's owner")]
    Banned,
    #[error("not on this server's whitelist; its owner can add the name")]
    NotWhitelisted,
    #[error("kicked by the server's owner")]
    Kicked,
    #[error("the server is full")]
    ServerFull,
    #[error("the world has no room to remember another player")]
    NoRoomForPlayer,
    #[error("the same name logged in from elsewhere")]
    Replaced,
    #[error("timed out")]
    TimedOut,
    #[error("its place was needed for a new connection")]
    Evicted,
    #[error("the connection fell too far behind")]
    TooSlow,
    #[error("the server stopped")]
    ServerStopped,
    #[error("the world's storage failed")]
    StorageFailed,
    #[error("wrong admin key")]
    WrongKey,
    #[error("too many packets")]
    TooManyPackets,
    #[error("too many chat messages and commands")]
    TooMuchChat,
    #[error("oversized admin frame")]
    OversizedFrame,
    #[error("damaged or replayed admin frame")]
    DamagedFrame,
    #[error("too many failed admin handshakes")]
    TooManyHandshakes,
    #[error("the world's storage is busy; try again in a moment")]
    StorageBusy,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Disconnect {
    pub uptime_s: u32,
    /// `None` for a connection that never got to play.
    pub name: Option<PlayerName>,
    pub reason: CloseReason,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Disconnects {
    /// Oldest first.
    pub recent: heapless::Vec<Disconnect, 12>,
    totals: [u32; REASONS.len()],
}

/// The names of the [`CloseReason`]s in JSON, in their order.
const REASONS: [&str; 24] = [
    "quit",
    "malformed_packet",
    "oversized_packet",
    "unsupported_version",
    "invalid_name",
    "not_local",
    "banned",
    "not_whitelisted",
    "kicked",
    "server_full",
    "no_room_for_player",
    "replaced",
    "timed_out",
    "evicted",
    "too_slow",
    "server_stopped",
    "storage_failed",
    "wrong_key",
    "too_many_packets",
    "too_much_chat",
    "oversized_frame",
    "damaged_frame",
    "too_many_handshakes",
    "storage_busy",
];

/// Postcard starts a value with the number of its variant.
fn place(reason: CloseReason) -> Option<usize> {
    postcard::to_slice(&reason, &mut [0; 8]).ok()?.first().map(|&variant| variant.into())
}

const _: () = match CloseReason::SCHEMA.ty {
    postcard_schema::schema::DataModelType::Enum(variants) => {
        assert!(variants.len() == REASONS.len())
    }
    _ => unreachable!(),
};

impl Disconnects {
    /// How many strangers stay on a full list, however many players leave or strangers come.
    const STRANGERS: usize = 3;

    pub fn add(&mut self, disconnect: Disconnect) {
        if let Some(total) = place(disconnect.reason).and_then(|at| self.totals.get_mut(at)) {
            *total = total.saturating_add(1);
        }
        if self.recent.is_full() {
            let is_stranger = |it: &Disconnect| it.name.is_none();
            let strangers = self.recent.iter().chain([&disconnect]).filter(|it| is_stranger(it));
            let drops_stranger = strangers.count() > Self::STRANGERS;
            let oldest = self.recent.iter().position(|it| is_stranger(it) == drops_stranger);
            self.recent.remove(oldest.unwrap_or(0));
        }
        self.recent.push(disconnect).ok();
    }

    /// Every reason, with how often it was given since the server started.
    pub fn by_reason(&self) -> impl Iterator<Item = (&'static str, u32)> {
        REASONS.into_iter().zip(self.totals)
    }
}
