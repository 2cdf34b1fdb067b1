//! Choosing a target.

use super::state::State;
use crate::page::{Context, Cue, Outcome};
use crate::widgets::Arrange;

#[derive(Clone, Copy)]
pub enum Action {
    Open,
    Table(Arrange),
}

pub fn act(state: &mut State, action: Action, cx: &mut Context<State>) -> Outcome {
    match action {
        Action::Open => state.table.selected().into_iter().for_each(|it| cx.open_target(it.index)),
        Action::Table(how) => how.apply(state, |state| &mut state.table, cx),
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
