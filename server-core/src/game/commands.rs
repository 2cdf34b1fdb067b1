//! What players can type after a slash. No command here changes the world: names are not verified,
//! so a name can carry no power.

use tinore_schemas::PlayerName;

use super::mail::{Choices, Contents};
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
}
