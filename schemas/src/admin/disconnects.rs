//! Why connections end, and those that ended lately. They are kept apart from the log, so that
//! chat cannot bury them.

use postcard_schema::Schema;
use postcard_schema::schema::{DataModelType, Variant};
use serde::{Deserialize, Serialize};

use crate::PlayerName;

/// Why a connection ended. Players read these words too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema, thiserror::Error)]
pub enum CloseReason {
    #[error("the client left")]
    #[serde(rename = "quit")]
    Quit,
    #[error("malformed packet")]
    #[serde(rename = "malformed_packet")]
    MalformedPacket,
    #[error("oversized packet")]
    #[serde(rename = "oversized_packet")]
    OversizedPacket,
    #[error("the client's protocol, {protocol}, is not supported")]
    #[serde(rename = "unsupported_version")]
    UnsupportedVersion { protocol: i32 },
    #[error("a name is 1 to 16 letters, digits and underscores")]
    #[serde(rename = "invalid_name")]
    InvalidName,
    #[error("this server admits only its local network; its owner can set `public`")]
    #[serde(rename = "not_local")]
    NotLocal,
    #[error("banned by the server's owner")]
    #[serde(rename = "banned")]
    Banned,
    #[error("not on this server's whitelist; its owner can add the name")]
    #[serde(rename = "not_whitelisted")]
    NotWhitelisted,
    #[error("kicked by the server's owner")]
    #[serde(rename = "kicked")]
    Kicked,
    #[error("the server is full")]
    #[serde(rename = "server_full")]
    ServerFull,
    #[error("the world has no room to remember another player")]
    #[serde(rename = "no_room_for_player")]
    NoRoomForPlayer,
    #[error("the same name logged in from elsewhere")]
    #[serde(rename = "replaced")]
    Replaced,
    #[error("timed out")]
    #[serde(rename = "timed_out")]
    TimedOut,
    #[error("its place was needed for a new connection")]
    #[serde(rename = "evicted")]
    Evicted,
    #[error("the connection fell too far behind")]
    #[serde(rename = "too_slow")]
    TooSlow,
    #[error("the server stopped")]
    #[serde(rename = "server_stopped")]
    ServerStopped,
    #[error("the world's storage failed")]
    #[serde(rename = "storage_failed")]
    StorageFailed,
    #[error("wrong admin key")]
    #[serde(rename = "wrong_key")]
    WrongKey,
    #[error("too many packets")]
    #[serde(rename = "too_many_packets")]
    TooManyPackets,
    #[error("too many chat messages and commands")]
    #[serde(rename = "too_much_chat")]
    TooMuchChat,
    #[error("oversized admin frame")]
    #[serde(rename = "oversized_frame")]
    OversizedFrame,
    #[error("damaged or replayed admin frame")]
    #[serde(rename = "damaged_frame")]
    DamagedFrame,
    #[error("too many failed admin handshakes")]
    #[serde(rename = "too_many_handshakes")]
    TooManyHandshakes,
    #[error("the world's storage is busy; try again in a moment")]
    #[serde(rename = "storage_busy")]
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

const REASONS: &[&Variant] = match CloseReason::SCHEMA {
    DataModelType::Enum { variants, .. } => variants,
    _ => unreachable!(),
};

/// Postcard starts a value with the number of its variant.
fn place(reason: CloseReason) -> Option<usize> {
    postcard::to_slice(&reason, &mut [0; 8]).ok()?.first().map(|&variant| variant.into())
}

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
        REASONS.iter().map(|reason| reason.name).zip(self.totals)
    }
}
