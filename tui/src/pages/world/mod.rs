//! The World page: the map's views with what lives in them, the block editor, and the seed browser.

mod actions;
mod canvas;
mod draw;
mod editing;
mod painter;
mod picker;
mod places;
mod position;
mod seeds;
mod state;

use tinore_maps::View;

use self::actions::Action;
use self::seeds::Turn;
use self::state::State;
use crate::keys::key;
use crate::page::{Moves, Needs, Page, Scene, Tab};

pub const PAGE: Page<State, Action> = Page {
    tab: Tab {
        digit: '6',
        title: "World",
        needs: Needs::TargetOrSeed,
        moves: Moves::Plane("move"),
    },
    keys: &[
        key("v", "view", Action::View(1)),
        key("V", "previous view", Action::View(-1)).quiet(),
        key("Space Enter", "place", Action::Place).writes().when(is_editor),
        key("x Delete", "remove", Action::Remove).writes().when(is_editor),
        key("u", "undo", Action::Undo).writes().when(is_editor),
        key("b", "block", Action::Pick).writes().when(is_editor),
        key("i", "take this block", Action::Take).writes().when(is_editor).quiet(),
        key("n", "next seed", Action::Seed(Turn::By(1))).when(is_seed),
        key("N", "previous seed", Action::Seed(Turn::By(-1))).when(is_seed).quiet(),
        key("r", "random", Action::Seed(Turn::Random)).when(is_seed),
        key("s", "seed", Action::AskSeed).when(is_seed),
        key("t", "terrain", Action::Seed(Turn::Generator)).when(is_seed),
        key("+ =", "zoom in", Action::Zoom(-1)),
        key("-", "zoom out", Action::Zoom(1)),
        key("/", "go to", Action::GoTo),
        key("g Home", "go to spawn", Action::GoToSpawn).quiet(),
        key("G End", "next player", Action::NextPlayer).when(|it, at| !is_seed(it, at)).quiet(),
        key("> . PageUp", "raise", Action::Lift(1)).when(has_depth),
        key("< , PageDown", "lower", Action::Lift(-1)).when(has_depth),
        key("c", "cut", Action::Cut).when(|state, _| state.is_in(&[View::Top, View::Iso])),
        key("c", "turn", Action::Cut).when(|state, _| state.is_in(&[View::Slice])),
        key("d", "dimension", Action::Dimension),
        key("H Shift-Left", "pan left", Action::Pan([-1, 0])).quiet(),
        key("J Shift-Down", "pan down", Action::Pan([0, 1])).quiet(),
        key("K Shift-Up", "pan up", Action::Pan([0, -1])).quiet(),
        key("L Shift-Right", "pan right", Action::Pan([1, 0])).quiet(),
    ],
    act: actions::act,
    react: actions::react,
    draw: draw::draw,
};

fn is_editor(state: &State, scene: &Scene) -> bool {
    state.is_in(&[View::Iso]) && !is_seed(state, scene)
}

fn is_seed(_: &State, scene: &Scene) -> bool {
    scene.target.is_none()
}

fn has_depth(state: &State, _: &Scene) -> bool {
    state.map.as_ref().is_some_and(|map| !map.position.is_from_above())
}
