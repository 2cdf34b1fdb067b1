//! Puts the log into words for a player: chat, news, whispers and the answers to commands.

use core::fmt::{self, Write};

use tinore_schemas::admin::LogEvent;

use crate::Platform;
use crate::feed::Cursor;
use crate::game::{Contents, Game, Letter, Line, MAX_LOG_ENTRY, PlayerId};
use crate::wire::{CHAT_LIMIT, Packets, Sent};

const HELP: &str = "/help: show this\n\
    /list: show who is online\n\
    /msg <player> <message>: whisper to one player (also /tell and /w)\n\
    The server's owner has more commands, in a terminal: tinore exec";

/// Sends the lines from `cursor` on.
pub(super) fn sync<P: Platform>(
    id: PlayerId,
    cursor: &mut Cursor,
    game: &mut Game<P>,
    out: &mut Packets<'_>,
) -> Sent {
    while *cursor < game.log.head() {
        let mut buffer = [0; MAX_LOG_ENTRY];
        let Ok((line, next)) = game.log.read(*cursor, &mut buffer) else {
            if game.player(id).is_some_and(|player| player.unread.is_some()) {
                out.message("Your connection fell behind, and you missed some messages.")?;
            }
            *cursor = game.log.oldest();
            continue;
        };
        let entry = match line {
            Line::Public(entry) => entry,
            Line::Private(letter) => {
                deliver(&letter, id, game, out)?;
                *cursor = next;
                continue;
            }
        };
        match entry.event {
            LogEvent::Announced { text } => out.message(format_args!("[Server] {text}"))?,
            LogEvent::Chat { name, text } => {
                out.message(format_args!("<{name}> {}", Unformatted(text)))?;
            }
            LogEvent::Joined { name } => out.message(format_args!("{name} joined the game"))?,
            LogEvent::Left { name, .. } => out.message(format_args!("{name} left the game"))?,
            LogEvent::Died { name, of } => out.message(format_args!("{name} {of}"))?,
            LogEvent::Restored { .. } => out.message("The world was restored from a backup.")?,
            _ => {}
        }
        *cursor = next;
    }
    if let Some(player) = game.player_mut(id) {
        player.unread = None;
    }
    Ok(())
}

/// Sends one packet, or none if the letter is for others.
fn deliver<P: Platform>(
    letter: &Letter<'_>,
    id: PlayerId,
    game: &Game<P>,
    out: &mut Packets<'_>,
) -> Sent {
    match &letter.contents {
        Contents::Whisper { from, text, .. } if letter.is_to(id) => {
            out.message(format_args!("{from} whispers to you: {}", Unformatted(text)))
        }
        _ if !letter.is_from(id) => Ok(()),
        Contents::Whisper { to, text, .. } => {
            out.message(format_args!("You whisper to {to}: {}", Unformatted(text)))
        }
        Contents::Help => out.message(HELP),
        Contents::List => out.message(Roll(game)),
        Contents::UnknownCommand => out.message("This server has no such command. Try /help."),
        Contents::WhisperUsage => out.message("Write it as /msg <player> <message>."),
        Contents::NotOnline(name) => out.message(format_args!("{name} is not online. Try /list.")),
        Contents::TooLong => {
            out.message(format_args!("A command may have {CHAT_LIMIT} characters."))
        }
        &Contents::Suggestions { id, start, typed, among } => {
            out.suggestions(id, start, typed.len(), || game.suggestions(among, typed))
        }
    }
}

/// Who is online, in the words that bots know from the game.
struct Roll<'a, P: Platform>(&'a Game<P>);

impl<P: Platform> fmt::Display for Roll<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stats = self.0.player_stats();
        write!(f, "There are {} of a max of {} players online:", stats.online, stats.max)?;
        self.0.players().enumerate().try_for_each(|(place, (_, player))| {
            write!(f, "{} {}", if place == 0 { "" } else { "," }, player.record.name)
        })
    }
}

/// Chat with the game's formatting codes disarmed: `§c` is shown as `&c`, not as red.
struct Unformatted<'a>(&'a str);

impl fmt::Display for Unformatted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_code =
            |c: char| matches!(c.to_ascii_lowercase(), '0'..='9' | 'a'..='f' | 'k'..='o' | 'r');
        let mut pieces = self.0.split('§');
        f.write_str(pieces.next().unwrap_or_default())?;
        pieces.try_for_each(|piece| {
            f.write_char(if piece.starts_with(is_code) { '&' } else { '§' })?;
            f.write_str(piece)
        })
    }
}
