//! Choosing a target.

use super::state::State;
use crate::page::{Context, Cue, Outcome};

#[derive(Clone, Copy)]
pub enum Action {
    Open,
    Filter,
    Unfilter,
    Sort,
    Reverse,
}

pub fn act(state: &mut State, action: Action, cx: &mut Context<State>) -> Outcome {
    match action {
        Action::Open => state.table.selected().into_iter().for_each(|it| cx.open_target(it.index)),
        Action::Filter => cx.filter(state, |state| &mut state.table),
        Action::Unfilter => state.table.set_filter(""),
        Action::Sort => state.table.sort_next(),
        Action::Reverse => state.table.reverse(),
    }
    Ok(())
}

pub fn react(state: &mut State, cue: Cue, cx: &mut Context<State>) -> Outcome {
    match cue {
        Cue::Shown => {
            state.refresh(cx.scene.fleet);
            state.table.select(|row| row.index == cx.scene.index);
        }
        Cue::Reading => state.refresh(cx.scene.fleet),
        Cue::Click(at) if state.table.is_on_selection(at) => return act(state, Action::Open, cx),
        cue => state.table.react(cue),
    }
    Ok(())
}
