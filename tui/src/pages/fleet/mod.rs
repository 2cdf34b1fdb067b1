//! The fleet page: a row for each target, which opens into it.

mod actions;
mod draw;
mod state;

use self::actions::Action;
use self::state::State;
use crate::keys::key;
use crate::page::{Moves, Needs, Page, Tab};

pub const PAGE: Page<State, Action> = Page {
    tab: Tab {
        digit: '9',
        title: "Fleet",
        needs: Needs::SeveralTargets,
        moves: Moves::List("select"),
    },
    keys: &[
        key("Enter", "open", Action::Open),
        key("/", "filter", Action::Filter),
        key("s", "sort", Action::Sort),
        key("S", "reverse the order", Action::Reverse).quiet(),
        key("Esc", "no filter", Action::Unfilter).when(|state, _| !state.table.filter().is_empty()),
    ],
    act: actions::act,
    react: actions::react,
    draw: draw::draw,
};
