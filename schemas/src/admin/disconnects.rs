//! The connections that ended lately, kept apart from the log so that chat cannot bury them.

use postcard_schema::Schema;
use serde::{Deserialize, Serialize};

use super::CloseReason;
use crate::PlayerName;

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

/// As in JSON. [`place`] gives each reason's.
const REASONS: [&str; 23] = [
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
