//! Finding a mob, and removing it.

use tinore_schemas::admin::MobInfo;

use super::state::State;
use crate::format;
use crate::page::{Context, Cue, Outcome};
use crate::widgets::Arrange;

#[derive(Clone, Copy)]
pub enum Action {
    ShowOnMap,
    Remove,
    Table(Arrange),
}

pub fn act(state: &mut State, action: Action, cx: &mut Context<State>) -> Outcome {
    match (action, state.table.selected().map(|row| row.mob)) {
        (Action::ShowOnMap, Some(mob)) => cx.show_on_map(mob.dimension, mob.pos.block()),
        (Action::Remove, Some(mob)) => remove(mob, cx),
        (Action::ShowOnMap | Action::Remove, None) => {}
        (Action::Table(how), _) => how.apply(state, |state| &mut state.table, cx),
    }
    Ok(())
}

fn remove(mob: MobInfo, cx: &mut Context<State>) {
    let (kind, place) = (mob.kind.name(), format::place(mob.dimension, mob.pos));
    let lines = vec![format!("The {kind} at {place} will vanish, and drop nothing.")];
    cx.confirm(format!("Remove this {kind}?"), lines, "remove it", move |_, cx| {
        cx.write(
            move |client| Ok(client.remove_mob(&mob)?),
            move |_, result, cx| result.map(|()| cx.say(format!("Removed the {kind}."))),
        );
        Ok(())
    });
}

pub fn react(state: &mut State, cue: Cue, cx: &mut Context<State>) -> Outcome {
    match cue {
        Cue::Shown | Cue::Reading => state.refresh(cx.scene.watch),
        cue => state.table.react(cue),
    }
    Ok(())
}
