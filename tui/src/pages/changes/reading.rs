//! What the page asks of the target: the changes, the selected one's details, and history.

use std::time::{Duration, Instant};

use tinore_link::compare::BlockDifference;
use tinore_link::dump::slot_count;
use tinore_link::history::{APPROXIMATE_NOTE, Filter, Found};
use tinore_link::{Client, Mode};
use tinore_schemas::BlockBox;
use tinore_schemas::admin::Deed;

use super::draw::HISTORY_COLUMNS;
use super::entry::{list, take_in};
use super::state::{Detail, History, State, Terms};
use crate::page::{Context, Cue, Move, Outcome};
use crate::replica::Standing;
use crate::widgets::Table;

const REFRESH: Duration = Duration::from_secs(1);
const BULK_NOTE: &str = "History has no place for a bulk edit, so each may have been elsewhere.";

/// Lists the replica's changes, and from then on takes in what happens to them.
pub fn fill_table(state: &mut State, cx: &Context<State>) {
    let post = cx.post();
    cx.scene.replica.listen(move |differences| {
        post.send(move |state, cx| take_differences(state, &differences, cx));
    });
    state.table.bring_out(|rows| list(&cx.scene.replica.changes.read(), rows));
}

fn take_differences(
    state: &mut State,
    differences: &[BlockDifference],
    cx: &mut Context<State>,
) -> Outcome {
    let table = &mut state.table;
    if !table.is_put_away() {
        let stays_at_top = state.loading.is_some() && table.selected() == table.shown().next();
        take_in(table, differences);
        if stays_at_top {
            table.react(Cue::Move(Move::Home));
        }
        update_detail(state, cx);
    }
    Ok(())
}

/// Takes a step of the replica now, and then one each second.
pub fn follow(cx: &mut Context<State>) {
    let (replica, mut is_first) = (cx.scene.replica.clone(), true);
    let read = move |client: &mut Client| {
        // With no step, an edit of this page's holds the mirror, and follows again when it is done.
        Ok(replica.step(client)?.filter(|it| std::mem::take(&mut is_first) || it.is_behind))
    };
    cx.stop_polls();
    cx.poll(REFRESH, read, |state, Standing { is_behind, progress }, cx| {
        state.loading = progress;
        if is_behind {
            follow(cx);
        }
        Ok(())
    });
}

/// One request at a time, so that scrolling never queues work on a slow link.
pub fn update_detail(state: &mut State, cx: &mut Context<State>) {
    let Some(entry) = state.entry().filter(|_| !state.is_reading_detail) else { return };
    let is_container = slot_count(entry.state) > 0;
    let is_fresh = |it: &Detail| {
        let may_differ = is_container && cx.scene.is_live() || it.facts.is_err();
        it.entry == entry && !(may_differ && it.read_at.elapsed() >= REFRESH)
    };
    if state.detail.as_ref().is_some_and(is_fresh) {
        return;
    }
    state.is_reading_detail = true;
    let read = move |client: &mut Client| {
        let (dimension, pos) = entry.place();
        let (terrain, area) = (client.block(dimension, pos)?.1, BlockBox::of_block(pos));
        let found = is_container.then(|| client.containers(Some(dimension), Some(area)));
        Ok((terrain, found.transpose()?.and_then(|all| all.into_values().next())))
    };
    cx.read(read, move |state, facts, cx| {
        let facts = facts.map_err(|error| error.to_string());
        state.detail = Some(Detail { entry, read_at: Instant::now(), facts });
        state.is_reading_detail = false;
        update_detail(state, cx);
        Ok(())
    });
}

pub fn check_has_history(cx: &Context<State>) -> Outcome {
    match cx.scene.watch.mode {
        Mode::Backup => Err("a backup holds no history; ask the world itself".into()),
        _ => Ok(()),
    }
}

/// Opens the history of one block, or with `terms` of whatever those asked for.
pub fn look_up(filter: Filter, title: String, terms: Option<Terms>, cx: &mut Context<State>) {
    let (is_one_block, has_place) = (terms.is_none(), filter.area.is_some());
    let search = move |client: &mut Client| Ok(client.search_history(&filter, is_one_block)?);
    cx.long_read("Reading the history", search, move |state, found, _| {
        let Found { mut rows, shortfalls } = found?;
        let mut notes: Vec<_> = shortfalls.iter().map(ToString::to_string).collect();
        if rows.iter().any(|row| row.0.is_approximate) {
            notes.push(APPROXIMATE_NOTE.into());
        }
        if has_place && rows.iter().any(|row| matches!(row.2, Deed::Load { .. })) {
            notes.push(BULK_NOTE.into());
        }
        rows.reverse();
        let mut table = Table::new(HISTORY_COLUMNS, PartialEq::eq);
        table.set_rows(rows);
        state.history = Some(History { title, terms, table, notes });
        Ok(())
    });
}
