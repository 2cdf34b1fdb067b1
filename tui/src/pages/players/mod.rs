//! The players page: who is here, what they carry, and who left and why.

mod actions;
mod draw;
mod inventory;
mod state;

use self::actions::Action;
use self::state::State;
use crate::keys::key;
use crate::page::{Moves, Needs, Page, Scene, Tab};
use crate::widgets::with_table_keys;

pub const PAGE: Page<State, Action> = Page {
    tab: Tab { digit: '3', title: "Players", needs: Needs::Target, moves: Moves::List("select") },
    keys: with_table_keys!(
        Action::Table,
        [
            key("x", "kick", Action::Kick).writes().when(is_online),
            key("b", "ban", Action::Ban).writes().when(has_selection),
            key("t", "teleport", Action::Teleport).writes().when(is_online),
            key("i", "give", Action::Give).writes().when(has_selection),
            key("m Enter", "map", Action::ShowOnMap).when(has_selection),
            key("a", "all", Action::ToggleOffline)
                .when(|state, scene| scene.is_live() && !state.lists_offline),
            key("a", "online", Action::ToggleOffline)
                .when(|state, scene| scene.is_live() && state.lists_offline),
            key("]", "more of the inventory", Action::TurnInventory).quiet().when(has_selection),
        ]
    ),
    act: actions::act,
    react: actions::react,
    draw: draw::draw,
};

fn has_selection(state: &State, _: &Scene) -> bool {
    state.table.selected().is_some()
}

fn is_online(state: &State, _: &Scene) -> bool {
    state.table.selected().is_some_and(|row| row.online.is_some())
}
