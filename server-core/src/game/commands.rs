//! What players can type after a slash, and the private mail that answers it. No command here
//! changes the world: names are not verified, so a name can carry no power.

use serde::{Deserialize, Serialize};
use tinore_schemas::PlayerName;

use super::{Game, PlayerId};
use crate::Platform;
use crate::wire::{CHAT_LIMIT, Grammar};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verb {
    Help,
    List,
    Whisper,
}

const VERBS: [(&str, Verb); 5] = [
    ("help", Verb::Help),
    ("list", Verb::List),
    ("msg", Verb::Whisper),
    ("tell", Verb::Whisper),
    ("w", Verb::Whisper),
];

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

/// Every command's name and arguments.
pub(crate) fn grammar() -> impl ExactSizeIterator<Item = (&'static str, Grammar)> + Clone {
    VERBS.into_iter().map(|(name, verb)| match verb {
        Verb::Help | Verb::List => (name, Grammar::Bare),
        Verb::Whisper => (name, Grammar::PlayerAndText),
    })
}

fn verb(word: &str) -> Option<Verb> {
    VERBS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, verb)| verb)
}

fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(' ');
    text.split_once(' ').map_or((text, ""), |(word, rest)| (word, rest.trim_matches(' ')))
}

impl<P: Platform> Game<P> {
    pub(super) fn run_command(&mut self, id: PlayerId, line: &str) {
        let (word, rest) = split_word(line);
        let answer = match verb(word) {
            _ if line.encode_utf16().count() > CHAT_LIMIT => Contents::TooLong,
            None => Contents::UnknownCommand,
            Some(Verb::Help) => Contents::Help,
            Some(Verb::List) => Contents::List,
            Some(Verb::Whisper) => match self.whisper(id, rest) {
                Ok(()) => return,
                Err(answer) => answer,
            },
        };
        self.post([id, id], answer);
    }

    fn whisper(&mut self, id: PlayerId, line: &str) -> Result<(), Contents<'static>> {
        let (typed, text) = split_word(line);
        let typed = PlayerName::new(typed).filter(|_| !text.is_empty());
        let typed = typed.ok_or(Contents::WhisperUsage)?;
        let hearer = self.find_hearer(&typed).ok_or(Contents::NotOnline(typed))?;
        if let [Some(from), Some(to)] =
            [id, hearer].map(|id| self.player(id).map(|player| player.record.name.clone()))
        {
            self.post([id, hearer], Contents::Whisper { from, to, text });
        }
        Ok(())
    }

    /// Case matters only when it tells two players apart.
    fn find_hearer(&self, typed: &PlayerName) -> Option<PlayerId> {
        let mut alike = self.players().filter(|(_, it)| it.record.name.matches(typed.as_str()));
        let only = alike.next().filter(|_| alike.next().is_none());
        only.map(|(id, _)| id).or_else(|| self.find_player(typed))
    }

    /// Always answers, since a client may wait for it.
    pub(super) fn complete(&mut self, player: PlayerId, id: i32, text: &str) {
        let line = text.strip_prefix('/').unwrap_or(text);
        let (among, typed) = match line.split_once(' ') {
            None => (Choices::Commands, line),
            Some((word, rest)) if verb(word) == Some(Verb::Whisper) => (Choices::Players, rest),
            Some(_) => (Choices::Nothing, ""),
        };
        let could_match = typed.is_empty() || PlayerName::new(typed).is_some();
        let (among, typed) = if could_match { (among, typed) } else { (Choices::Nothing, "") };
        let start = (text.encode_utf16().count() - typed.len()) as u16;
        self.post([player, player], Contents::Suggestions { id, start, typed, among });
    }

    pub fn suggestions(&self, among: Choices, typed: &str) -> impl Iterator<Item = &str> {
        let commands = VERBS.iter().map(|&(name, _)| (Choices::Commands, name));
        let players = self.players().map(|(_, it)| (Choices::Players, it.record.name.as_str()));
        commands.chain(players).filter_map(move |(kind, name)| {
            let fits = kind == among && name.get(..typed.len())?.eq_ignore_ascii_case(typed);
            fits.then_some(name)
        })
    }

    fn post(&mut self, readers: [PlayerId; 2], contents: Contents<'_>) {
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
