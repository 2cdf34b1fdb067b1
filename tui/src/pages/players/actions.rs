//! Commands on the selected player, and the readings that only this page needs.

use std::time::Duration;

use tinore_link::{Client, LinkError};

use super::state::{Row, State};
use crate::commands::{self, Echo};
use crate::page::{Context, Cue, Outcome};
use crate::widgets::{Arrange, Prompt};

/// Each reading can be a few hundred bytes, which a serial line feels.
const POLL_EVERY: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub enum Action {
    Kick,
    Ban,
    Teleport,
    Give,
    ShowOnMap,
    ToggleOffline,
    TurnInventory,
    Table(Arrange),
}

pub fn act(state: &mut State, action: Action, cx: &mut Context<State>) -> Outcome {
    const REASON: &str = "a reason for them to read, or just Enter";
    match action {
        Action::Kick => ask(state, "kick", REASON, cx),
        Action::Ban => ask(state, "ban", REASON, cx),
        Action::Teleport => ask(state, "teleport", "X Y Z, or a player; ~ is where they are", cx),
        Action::Give => ask(state, "give", "an item, and how many", cx),
        Action::ShowOnMap => {
            if let Some(row) = state.table.selected() {
                cx.show_on_map(row.dimension, row.pos.block());
            }
        }
        Action::ToggleOffline => {
            (state.lists_offline, state.remembered_among) = (!state.lists_offline, None);
            refresh(state, cx);
        }
        Action::TurnInventory => state.inventory_part += 1,
        Action::Table(how) => how.apply(state, |state| &mut state.table, cx),
    }
    follow_selection(state, cx);
    Ok(())
}

/// Asks for the rest of a command whose first word after its name is the selected player.
fn ask(state: &State, command: &str, hint: &str, cx: &mut Context<State>) {
    let Some(row) = state.table.selected() else { return };
    let start = format!("{command} {} ", row.name);
    let prompt = commands::completing(Prompt::new(start.trim()).hint(hint), start.clone(), cx);
    cx.ask(prompt, move |state, rest, cx| {
        commands::run(&format!("{start}{rest}"), Echo::StatusLine, cx)?;
        // Reading afresh shows a gift at once.
        poll(state, cx);
        Ok(())
    });
}

pub fn react(state: &mut State, cue: Cue, cx: &mut Context<State>) -> Outcome {
    match cue {
        Cue::Shown | Cue::Reconnected => {
            state.remembered_among = None;
            refresh(state, cx);
            poll(state, cx);
        }
        Cue::Reading => refresh(state, cx),
        cue => state.table.react(cue),
    }
    follow_selection(state, cx);
    Ok(())
}

/// Those who are offline change only as players come and go, so they are read only then.
fn refresh(state: &mut State, cx: &mut Context<State>) {
    state.refresh(&cx.scene);
    let online = Some(cx.scene.watch.players.iter().map(|it| it.name.clone()).collect());
    let is_linked = cx.scene.watch.fault.is_none();
    if is_linked && state.wants_offline(&cx.scene) && state.remembered_among != online {
        state.remembered_among = online;
        cx.read(
            |client| Ok(client.all_players()?),
            |state, players, cx| {
                state.remembered = players?.into_iter().map(Row::offline).collect();
                state.remembered.sort_by_cached_key(Row::sort_name);
                state.refresh(&cx.scene);
                follow_selection(state, cx);
                Ok(())
            },
        );
    }
}

fn follow_selection(state: &mut State, cx: &mut Context<State>) {
    if state.table.selected().map(|row| &row.name) != state.polled.as_ref() {
        state.inventory_part = 0;
        poll(state, cx);
    }
}

fn poll(state: &mut State, cx: &mut Context<State>) {
    cx.stop_polls();
    state.polled = state.table.selected().map(|row| row.name.clone());
    if let Some(name) = state.polled.clone() {
        let read = news(move |client| client.player(&name));
        cx.poll(POLL_EVERY, read, |state, record, _| {
            state.record = Some(record);
            Ok(())
        });
    }
    cx.poll(POLL_EVERY, news(Client::disconnects), |state, disconnects, _| {
        state.disconnects = disconnects;
        Ok(())
    });
}

/// Gives a reading only when it differs from the one before.
fn news<T: Clone + PartialEq>(
    read: impl Fn(&mut Client) -> Result<T, LinkError>,
) -> impl FnMut(&mut Client) -> Result<Option<T>, LinkError> {
    let mut last = None;
    move |client| {
        let now = read(client)?;
        Ok((last.replace(now.clone()).as_ref() != Some(&now)).then_some(now))
    }
}
