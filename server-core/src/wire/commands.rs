//! The graph of commands that a client may type, and suggestions for a half-typed one.

use super::writer::Sent;
use super::{Clientbound, Packets};

// A node's flags.
const ROOT: u8 = 0;
const LITERAL: u8 = 1;
const ARGUMENT: u8 = 2;
const EXECUTABLE: u8 = 4;

// The properties of the string parser, and of the entity parser.
const TO_END_OF_LINE: u8 = 2;
const ONE_PLAYER: u8 = 1 | 2;

// Places in the graph. The commands share their arguments.
const TEXT_NODE: u8 = 0;
const PLAYER_NODE: u8 = 1;
const FIRST_COMMAND: i32 = 2;

/// What follows a command's name.
#[derive(Clone, Copy)]
pub(crate) enum Grammar {
    Bare,
    /// The client completes the name from its tab list. The text is a plain string, since the
    /// client would sign an argument of the message type.
    PlayerAndText,
}

impl Packets<'_> {
    pub fn commands(
        &mut self,
        commands: impl ExactSizeIterator<Item = (&'static str, Grammar)>,
    ) -> Sent {
        let ids = &self.version.ids;
        let root = FIRST_COMMAND + commands.len() as i32;
        self.send(Clientbound::DeclareCommands, |w| {
            w.varint(root + 1);
            w.u8(ARGUMENT | EXECUTABLE).varint(0);
            w.string("message").varint(ids.string_parser).varint(TO_END_OF_LINE);
            w.u8(ARGUMENT).varint(1).varint(TEXT_NODE);
            w.string("player").varint(ids.entity_parser).u8(ONE_PLAYER);
            for (name, grammar) in commands {
                match grammar {
                    Grammar::Bare => w.u8(LITERAL | EXECUTABLE).varint(0),
                    Grammar::PlayerAndText => w.u8(LITERAL).varint(1).varint(PLAYER_NODE),
                }
                .string(name);
            }
            w.u8(ROOT).varint(root - FIRST_COMMAND);
            (FIRST_COMMAND..root).fold(w, |w, child| w.varint(child)).varint(root)
        })
    }

    /// Each match would replace `len` characters from `start` on.
    pub fn suggestions<'m, I: Iterator<Item = &'m str>>(
        &mut self,
        id: i32,
        start: u16,
        len: usize,
        matches: impl Fn() -> I,
    ) -> Sent {
        let has_tooltip = false;
        self.send(Clientbound::TabComplete, |w| {
            w.varint(id).varint(start).varint(len as i32).varint(matches().count() as i32);
            matches().fold(w, |w, word| w.string(word).bool(has_tooltip))
        })
    }
}
