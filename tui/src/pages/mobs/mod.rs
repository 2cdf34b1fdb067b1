//! The mobs page: the server's mob table, with every field in words.

mod actions;
mod draw;
mod state;

use self::actions::Action;
use self::state::State;
use crate::keys::key;
use crate::page::{Moves, Needs, Page, Scene, Tab};
use crate::widgets::with_table_keys;

pub const PAGE: Page<State, Action> = Page {
    tab: Tab { digit: '4', title: "Mobs", needs: Needs::Target, moves: Moves::List("select") },
    keys: with_table_keys!(
        Action::Table,
        [
            key("m Enter", "map", Action::ShowOnMap).when(has_selection),
            key("x Delete", "remove", Action::Remove).writes().when(has_selection),
        ]
    ),
    act: actions::act,
    react: actions::react,
    draw: draw::draw,
};

fn has_selection(state: &State, _: &Scene) -> bool {
    state.table.selected().is_some()
}
