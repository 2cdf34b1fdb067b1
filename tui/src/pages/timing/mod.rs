//! The timing page: where the server's time goes, and its slowest recent ticks.

mod draw;
mod state;

use std::time::Duration;

pub use self::state::State;
use crate::page::{Context, Cue, Moves, Needs, Outcome, Page, Tab};

pub const PAGE: Page<State, ()> = Page {
    tab: Tab { digit: '2', title: "Timing", needs: Needs::Target, moves: Moves::None },
    keys: &[],
    act: |_, _, _| Ok(()),
    react,
    draw: draw::draw,
};

fn react(_: &mut State, cue: Cue, cx: &mut Context<State>) -> Outcome {
    if cue == Cue::Shown {
        cx.poll(
            Duration::from_secs(1),
            |client| client.timing().map(Some),
            |state, timing, _| {
                state.record(timing);
                Ok(())
            },
        );
    }
    Ok(())
}
