//! `tinore changes`: the blocks that differ from generated terrain.

mod edit;
mod entry;
mod history;
mod list;
mod load;
mod revert;
mod stats;

use serde_json::{Value, json};
use tinore_link::Client;
use tinore_link::dump::Format;
use tinore_link::editing::{Edited, Losses, Patch, UNDO_LIMIT, final_warning};

use crate::confirm::{Plan, confirm_with};
use crate::global::Global;
use crate::output::{count, note, report, usage_error};
use crate::progress;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the changes as a table, CSV or JSON
    List(list::Args),
    /// Show where the room for changes went, by block and by place
    Stats(stats::Args),
    /// Set one block
    Set(edit::SetArgs),
    /// Set every block of a box, or those of one kind
    Fill(edit::FillArgs),
    /// Turn the changes in a box back into generated terrain
    Remove(edit::RemoveArgs),
    /// Apply a CSV or JSON list of changes, all of it or none
    Load(load::Args),
    /// Show who changed what, and when
    History(history::Args),
    /// Take back players' edits, and leave what others built since
    Rollback(history::FilterArgs),
    /// Take back the last admin operation; a second undo puts it back
    Undo,
}

pub fn run(command: Command, global: &Global) -> anyhow::Result<()> {
    match command {
        Command::List(args) => list::run(args, global),
        Command::Stats(args) => stats::run(args, global),
        Command::Set(args) => edit::set(args, global),
        Command::Fill(args) => edit::fill(args, global),
        Command::Remove(args) => edit::remove(args, global),
        Command::Load(args) => load::run(args, global),
        Command::History(args) => history::run(args, global),
        Command::Rollback(args) => revert::rollback(args, global),
        Command::Undo => revert::undo(global),
    }
}

fn choose_format(format: Option<Format>, global: &Global) -> anyhow::Result<Format> {
    match (format, global.json) {
        (None | Some(Format::Json), true) => Ok(Format::Json),
        (Some(_), true) => Err(usage_error("--json and --format disagree; give one")),
        (format, false) => Ok(format.unwrap_or(Format::Table)),
    }
}

/// Comes before the question, and with `--yes` too.
pub(super) fn warn_if_final(blocks: u64) {
    if let Some(warning) = final_warning(blocks) {
        note!("{warning}");
    }
}

/// The plan of an edit that does `what` to that many blocks.
pub(super) fn plan_edit(what: String, blocks: u64, losses: Losses) -> Plan {
    let Losses { overwritten, emptied } = losses;
    let facts = json!({
        "blocks": blocks, "overwritten": overwritten, "emptied": emptied,
        "undoable": blocks <= UNDO_LIMIT,
    });
    Plan { words: losses.describe(&what), facts }
}

/// Gets leave to apply a patch. `what` takes the count of its blocks.
fn confirm_patch(
    client: &mut Client,
    patch: &Patch,
    what: impl Fn(String) -> String,
    global: &Global,
) -> anyhow::Result<bool> {
    let blocks = patch.changes.count();
    warn_if_final(blocks);
    confirm_with(global, || {
        let losses = progress::during(client, |it| it.losses_of(patch))?;
        Ok(plan_edit(what(count(blocks, "block")), blocks, losses))
    })
}

/// What an edit did, for scripts and for people.
pub(super) fn describe_edit(edited: Edited) -> (Value, String) {
    if let Some(warning) = edited.warning() {
        note!("{warning}");
    }
    (json!({ "changed": edited.changed, "emptied": edited.emptied }), edited.to_string())
}

fn report_edit(edited: Edited, global: &Global) -> anyhow::Result<()> {
    let (facts, words) = describe_edit(edited);
    report(global, &facts, words)
}
