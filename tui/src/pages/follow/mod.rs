//! The follow page: one player's surroundings, from above or as far as they can see.

mod actions;
mod cells;
mod draw;
mod state;

use tinore_schemas::admin::{ViewEnd, ViewMode};

use self::actions::Action;
use self::state::State;
use crate::keys::key;
use crate::page::{Moves, Needs, Page, Tab};

pub const PAGE: Page<State, Action> = Page {
    tab: Tab { digit: '7', title: "Follow", needs: Needs::Target, moves: Moves::List("player") },
    keys: &[
        key("v", "their sight", Action::See(ViewMode::Sight))
            .when(|state, _| state.mode != ViewMode::Sight),
        key("v", "from above", Action::See(ViewMode::Above))
            .when(|state, _| state.mode != ViewMode::Above),
        key("m", "show on map", Action::ShowOnMap)
            .when(|state, scene| state.frame(scene).is_some()),
        key("Enter", "take it back", Action::Resume)
            .when(|_, scene| scene.watch.view == Some(Err(ViewEnd::TakenOver))),
    ],
    act: actions::act,
    react: actions::react,
    draw: draw::draw,
};
