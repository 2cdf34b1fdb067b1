//! The Changes page: the blocks that differ from terrain, their history, and ways to take them back.

mod actions;
mod draw;
mod edits;
mod entry;
mod files;
mod query;
mod reading;
mod state;

use self::actions::{Action, KEYS, act, react};
use self::state::State;
use crate::page::{Moves, Needs, Page, Tab};

pub const PAGE: Page<State, Action> = Page {
    tab: Tab { digit: '5', title: "Changes", needs: Needs::Target, moves: Moves::List("select") },
    keys: KEYS,
    act,
    react,
    draw: draw::draw,
};
