//! The console page: the log and the chat, and a command line.

mod actions;
mod draw;
mod state;

use self::actions::Action;
use self::state::State;
use crate::keys::key;
use crate::page::{Moves, Needs, Page, Tab};

pub const PAGE: Page<State, Action> = Page {
    tab: Tab { digit: '8', title: "Console", needs: Needs::Target, moves: Moves::List("scroll") },
    keys: &[
        key("Enter :", "command", Action::Command),
        key("t", "chat", Action::Say).writes().when(|_, scene| scene.is_live()),
        key("/", "search", Action::Search),
        key("v", "view", Action::NextView),
        key("Esc", "show all", Action::ShowAll).when(|state, _| state.is_narrowed()),
    ],
    act: actions::act,
    react: actions::react,
    draw: draw::draw,
};
