//! Private lines of the log, and the room that speech must leave so that none is overwritten unread.

use serde::{Deserialize, Serialize};
use tinore_schemas::PlayerName;

use super::{Game, PlayerId};
use crate::Platform;

/// How long speech waits for somebody who does not fetch their mail.
const PATIENCE_MS: u32 = 1000;
/// What a line of the log takes besides its text.
const LINE_BYTES: usize = 64;
/// Kept for lines that cannot wait, and for players who have been quiet.
const SPARE_BYTES: usize = 320;

/// A line of the log that is for one or two players alone.
#[derive(Serialize, Deserialize)]
pub(crate) struct Letter<'a> {
    /// Player slots. A newcomer reads no line from before they came, so a slot is enough.
    readers: [u16; 2],
    #[serde(borrow)]
    pub contents: Contents<'a>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Contents<'a> {
    Whisper {
        from: PlayerName,
        to: PlayerName,
        text: &'a str,
    },
    Help,
    List,
    UnknownCommand,
    WhisperUsage,
    NotOnline(PlayerName),
    TooLong,
    /// For the word at `start`. What begins with `typed` is found when the letter is read.
    Suggestions {
        id: i32,
        start: u16,
        typed: &'a str,
        among: Choices,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Choices {
    Commands,
    Players,
    Nothing,
}

impl Letter<'_> {
    /// Whether the letter answers what this player typed.
    pub fn is_from(&self, id: PlayerId) -> bool {
        self.readers[0] == id.0
    }

    pub fn is_to(&self, id: PlayerId) -> bool {
        self.readers[1] == id.0
    }
}

/// The oldest letter that a player has yet to be sent: the low bits of its place and its time.
#[derive(Clone, Copy)]
pub(crate) struct Unread {
    place: u32,
    since_ms: u32,
}

impl<P: Platform> Game<P> {
    pub(super) fn post(&mut self, readers: [PlayerId; 2], contents: Contents<'_>) {
        let unread = self.unread_from_now();
        for reader in readers {
            if let Some(player) = self.player_mut(reader) {
                player.unread.get_or_insert(unread);
            }
        }
        self.log.push_letter(Letter { readers: readers.map(|id| id.0), contents });
    }

    fn unread_from_now(&self) -> Unread {
        Unread { place: self.log.head().0 as u32, since_ms: self.uptime_ms() as u32 }
    }

    /// Whether `text` can be logged with no loss to a player who keeps up.
    pub fn has_room_to_say(&self, text: &str, is_talkative: bool) -> bool {
        let len = text.len() + LINE_BYTES + if is_talkative { SPARE_BYTES } else { 0 };
        self.log.fresh_bytes() + len as u64 <= self.log.capacity() as u64 && !self.would_bury(len)
    }

    /// Whether logging `text` could overwrite a letter whose reader is about to fetch it.
    pub fn would_bury_mail(&self, text: &str) -> bool {
        self.would_bury(text.len() + LINE_BYTES + SPARE_BYTES)
    }

    fn would_bury(&self, len: usize) -> bool {
        let now = self.unread_from_now();
        let room = self.log.capacity().saturating_sub(len);
        self.players().filter_map(|(_, player)| player.unread).any(|unread| {
            now.since_ms.wrapping_sub(unread.since_ms) < PATIENCE_MS
                && now.place.wrapping_sub(unread.place) as usize > room
        })
    }
}
