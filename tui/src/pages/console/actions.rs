//! Scrolling, searching, and running commands.

use super::state::State;
use crate::commands::{self, Echo};
use crate::page::{Context, Cue, Move, Outcome};
use crate::widgets::{Prompt, WHEEL_ROWS};

#[derive(Clone, Copy)]
pub enum Action {
    Command,
    Say,
    Search,
    NextView,
    ShowAll,
}

pub fn act(state: &mut State, action: Action, cx: &mut Context<State>) -> Outcome {
    match action {
        Action::Command => {
            let prompt = Prompt::new("command").hint("`help` lists them").staying();
            let prompt = commands::completing(prompt, String::new(), cx);
            cx.ask(prompt, |state, line, cx| run(state, "", line, cx));
        }
        Action::Say => {
            let prompt = Prompt::new("say").hint("to all players").staying();
            cx.ask(prompt, |state, text, cx| run(state, "say ", text, cx));
        }
        Action::Search => {
            cx.ask(Prompt::new("search").starting_with(&state.sought).live(), |state, text, _| {
                (state.sought, state.lowest) = (text.to_lowercase(), None);
                Ok(())
            });
        }
        Action::NextView => (state.view, state.lowest) = (state.view.next(), None),
        // The lowest row stays, so that what was found is seen among its neighbours.
        Action::ShowAll => {
            let rows = state.rows(cx.scene.watch);
            let lowest = rows[..state.end(&rows)].last().filter(|_| !state.sought.is_empty());
            *state = State { lowest: lowest.map(|row| row.number), ..State::default() };
        }
    }
    Ok(())
}

fn run(state: &mut State, start: &str, typed: &str, cx: &mut Context<State>) -> Outcome {
    if !typed.is_empty() {
        commands::run(&format!("{start}{typed}"), Echo::Nowhere, cx)?;
        // The answer must not be hidden.
        *state = State::default();
    }
    Ok(())
}

pub fn react(state: &mut State, cue: Cue, cx: &mut Context<State>) -> Outcome {
    // Half a screen, since a row may take several lines.
    let page = cx.scene.area.height as isize / 2;
    let by = match cue {
        Cue::Move(Move::Up) => -1,
        Cue::Move(Move::Down) => 1,
        Cue::Move(Move::PageUp) => -page,
        Cue::Move(Move::PageDown) => page,
        Cue::Move(Move::Home) => isize::MIN,
        Cue::Move(Move::End) => isize::MAX,
        Cue::Wheel(Move::Up, _) => -WHEEL_ROWS.cast_signed(),
        Cue::Wheel(..) => WHEEL_ROWS.cast_signed(),
        _ => return Ok(()),
    };
    let rows = state.rows(cx.scene.watch);
    state.set_end(&rows, state.end(&rows).saturating_add_signed(by));
    Ok(())
}
