//! Keeps the server's view in step with the selected player, the mode and the pane.

use tinore_schemas::admin::{ViewEnd, ViewMode, ViewRequest};

use super::{State, draw};
use crate::page::{Context, Cue, Outcome};

#[derive(Clone, Copy)]
pub enum Action {
    See(ViewMode),
    ShowOnMap,
    Resume,
}

pub fn act(state: &mut State, action: Action, cx: &mut Context<State>) -> Outcome {
    match action {
        Action::See(mode) => state.mode = mode,
        Action::Resume => state.asked = None,
        Action::ShowOnMap => {
            if let Some(frame) = state.frame(&cx.scene) {
                cx.show_on_map(frame.window.dimension, frame.window.centre);
            }
        }
    }
    ask_if_needed(state, cx);
    Ok(())
}

pub fn react(state: &mut State, cue: Cue, cx: &mut Context<State>) -> Outcome {
    let watch = cx.scene.watch;
    match cue {
        Cue::Hidden => {
            // If the link is down, the view has ended with it.
            if state.asked.take().is_some() {
                cx.read(|client| Ok(client.follow(None)?), |_, _, _| Ok(()));
            }
            return Ok(());
        }
        Cue::Reconnected => state.asked = None,
        _ => state.players.react(cue),
    }
    let mut names: Vec<_> = watch.players.iter().map(|player| player.name.clone()).collect();
    if !state.is_online(&cx.scene) {
        names.extend(state.players.selected().cloned());
    } else if watch.view == Some(Err(ViewEnd::Offline))
        && watch.status.uptime_ms != state.asked_at_ms
    {
        state.asked = None;
    }
    state.players.set_rows(names);
    ask_if_needed(state, cx);
    Ok(())
}

fn ask_if_needed(state: &mut State, cx: &mut Context<State>) {
    let (width, height) = draw::window_size(cx.scene.area);
    let name = state.players.selected().cloned();
    let wanted = name.map(|name| ViewRequest { name, mode: state.mode, width, height });
    if wanted != state.asked && cx.scene.is_live() && cx.scene.watch.fault.is_none() {
        (state.asked, state.asked_at_ms) = (wanted.clone(), cx.scene.watch.status.uptime_ms);
        cx.read(|client| Ok(client.follow(wanted)?), |_, result, _| result);
    }
}
