//! The page's keys, and what they start.

use tinore_link::history::Filter;
use tinore_link::names::{block_name, block_names, parse_block, without_namespace};
use tinore_schemas::{BlockBox, Dimension};

use super::query::{Query, parse_terms};
use super::state::{History, State};
use super::{edits, files, reading};
use crate::keys::{Binding, key};
use crate::page::{Context, Cue, Outcome, Scene};
use crate::widgets::Prompt;

const TERMS_HINT: &str = "player:NAME since:2h radius:10 box:X1,Y1,Z1,X2,Y2,Z2 dimension:NAME";

#[derive(Clone, Copy)]
pub enum Action {
    Back,
    Filter,
    Sort,
    Reverse,
    History,
    LookUp,
    ShowOnMap,
    Edit,
    Remove,
    RemoveAll,
    Undo,
    RollBack,
    BackUp,
    Restore,
}

pub const KEYS: &[Binding<State, Action>] = &[
    key("Esc", "back", Action::Back).when(can_go_back),
    key("/", "filter", Action::Filter),
    key("Enter", "history", Action::History).when(has_entry),
    key("e", "edit", Action::Edit).writes().when(has_entry),
    key("x Delete", "remove", Action::Remove).writes().when(has_entry),
    key("u", "undo", Action::Undo).writes(),
    key("r", "roll back", Action::RollBack).writes(),
    key("m", "map", Action::ShowOnMap).when(has_place),
    key("s", "sort", Action::Sort),
    key("S", "reverse", Action::Reverse).quiet(),
    key("X", "remove all shown", Action::RemoveAll).writes().when(has_entry),
    key("L", "look up edits", Action::LookUp),
    key("b", "back up", Action::BackUp),
    key("R", "restore", Action::Restore).writes(),
];

fn can_go_back(state: &State, _: &Scene) -> bool {
    state.history.is_some() || !state.table.filter().is_empty()
}

fn has_entry(state: &State, _: &Scene) -> bool {
    state.entry().is_some()
}

fn has_place(state: &State, _: &Scene) -> bool {
    state.place().is_some()
}

pub fn act(state: &mut State, action: Action, cx: &mut Context<State>) -> Outcome {
    let (entry, place) = (state.entry(), state.place());
    match (action, &mut state.history) {
        (Action::Back, Some(_)) => state.history = None,
        (Action::Back, None) => set_filter(state, "", cx)?,
        (Action::Sort, Some(history)) => history.table.sort_next(),
        (Action::Sort, None) => state.table.sort_next(),
        (Action::Reverse, Some(history)) => history.table.reverse(),
        (Action::Reverse, None) => state.table.reverse(),
        (Action::Filter, history) => {
            let text = history.as_ref().map_or(state.table.filter(), |it| it.table.filter());
            let mut prompt = Prompt::new("filter").starting_with(text).live();
            if history.is_none() {
                let hint = "blocks, a dimension, and X,Y,Z or X1,Y1,Z1,X2,Y2,Z2";
                let dimensions = Dimension::ALL.map(Dimension::name);
                prompt = prompt.hint(hint).completing(move |line| complete(line, &dimensions));
            }
            cx.ask(prompt, set_filter);
        }
        (Action::History, _) => {
            reading::check_has_history(cx)?;
            let Some((dimension, pos)) = place else { return Ok(()) };
            let area = Some(BlockBox::of_block(pos));
            let filter = Filter { dimension: Some(dimension), area, ..Filter::default() };
            reading::look_up(filter, format!("History of {pos}"), None, cx);
        }
        (Action::LookUp, _) => {
            reading::check_has_history(cx)?;
            cx.ask(ask_terms("look up", &cx.scene), move |_, text, cx| {
                let (filter, title) = (parse_terms(text, place)?, format!("Edits: {text}"));
                reading::look_up(filter, title, Some((text.into(), place)), cx);
                Ok(())
            });
        }
        (Action::RollBack, history) => {
            let (terms, place) =
                history.as_ref().and_then(History::terms).unwrap_or((String::new(), place));
            let prompt = ask_terms("roll back", &cx.scene).starting_with(&terms);
            cx.ask(prompt, move |_, text, cx| edits::roll_back(parse_terms(text, place)?, cx));
        }
        (Action::ShowOnMap, _) => place.into_iter().for_each(|(of, pos)| cx.show_on_map(of, pos)),
        (Action::Edit, _) => {
            let Some(entry) = entry else { return Ok(()) };
            let hint = format!("in place of {} at {}", block_name(entry.state), entry.place().1);
            let prompt = Prompt::new("block").hint(hint).completing(|line| complete(line, &[]));
            cx.ask(prompt, move |_, text, cx| edits::set(entry.place(), parse_block(text)?, cx));
        }
        (Action::Remove, _) => edits::remove(entry.into_iter(), cx)?,
        (Action::RemoveAll, _) if state.loading.is_some() => {
            return Err("the list is still being read; wait until it is whole".into());
        }
        (Action::RemoveAll, _) => edits::remove(state.table.shown().copied(), cx)?,
        (Action::Undo, _) => edits::undo(cx)?,
        (Action::BackUp, _) => files::ask_where_to_back_up(cx),
        (Action::Restore, _) => files::ask_what_to_restore(cx)?,
    }
    reading::update_detail(state, cx);
    Ok(())
}

pub fn react(state: &mut State, cue: Cue, cx: &mut Context<State>) -> Outcome {
    match (cue, &mut state.history) {
        (Cue::Hidden, _) => {
            cx.scene.replica.stop_listening();
            state.table.put_away();
            return Ok(());
        }
        (Cue::Shown | Cue::Reconnected, _) => {
            if cue == Cue::Shown {
                reading::fill_table(state, cx);
            }
            state.detail = None;
            reading::follow(cx);
        }
        (_, Some(history)) => history.table.react(cue),
        (_, None) => state.table.react(cue),
    }
    reading::update_detail(state, cx);
    Ok(())
}

fn set_filter(state: &mut State, text: &str, cx: &mut Context<State>) -> Outcome {
    if let Some(history) = &mut state.history {
        history.table.set_filter(text);
    } else {
        let query = Query::parse(text)?;
        state.table.set_test(text, move |entry| query.matches(entry.place(), entry.state));
        reading::update_detail(state, cx);
    }
    Ok(())
}

/// In lower case, and empty after a space.
fn last_word(line: &str) -> String {
    line.rsplit(' ').next().unwrap_or_default().to_lowercase()
}

/// The blocks, and the names in `more`, that start with the last word or else hold it.
fn complete(line: &str, more: &[&'static str]) -> Vec<String> {
    let word = last_word(line);
    let word = without_namespace(&word);
    let names = more.iter().copied().chain(block_names().map(|(name, _)| name));
    let mut names: Vec<_> = names.filter(|name| !word.is_empty() && name.contains(word)).collect();
    names.sort_by_key(|name| !name.starts_with(word));
    names.into_iter().map(String::from).collect()
}

fn ask_terms(label: &str, scene: &Scene) -> Prompt {
    let online = scene.watch.players.iter().map(|player| format!("player:{}", player.name));
    let dimensions = Dimension::ALL.map(|it| format!("dimension:{}", it.name()));
    let spans = ["10m", "1h", "1d"].map(|span| format!("since:{span}"));
    let terms: Vec<_> = online.chain(spans).chain(dimensions).collect();
    Prompt::new(label).hint(TERMS_HINT).completing(move |line| {
        let word = last_word(line);
        terms.iter().filter(|term| term.to_lowercase().starts_with(&word)).cloned().collect()
    })
}
