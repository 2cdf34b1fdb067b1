//! The fleet page: a row for each target, which opens into it.

mod actions;
mod draw;
mod state;

use self::actions::Action;
use self::state::State;
use crate::keys::key;
use crate::page::{Moves, Needs, Page, Tab};
use crate::widgets::with_table_keys;

pub const PAGE: Page<State, Action> = Page {
    tab: Tab {
        digit: '9',
        title: "Fleet",
        needs: Needs::SeveralTargets,
        moves: Moves::List("select"),
    },
    keys: with_table_keys!(Action::Table, [key("Enter", "open", Action::Open)]),
    act: actions::act,
    react: actions::react,
    draw: draw::draw,
};
