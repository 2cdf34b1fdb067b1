//! Edits of the world. Each is previewed, and recorded in the log of `tinore changes undo`.

use tinore_link::editing::{Edited, Losses, Patch, Place, Reversal, Rollback, Undo, UndoLog};
use tinore_link::editing::{bounds, final_warning};
use tinore_link::history::Filter;
use tinore_link::names::block_name;
use tinore_link::words::count;
use tinore_link::{Changes, Client, LinkError, Target};
use tinore_schemas::{BlockBox, BlockState, Dimension};

use super::entry::Entry;
use super::reading::follow;
use super::state::State;
use crate::page::{Context, Outcome};

/// What an edit did.
struct Done {
    edited: Edited,
    /// Where a bulk edit lay. The history tells that of any other.
    bounds: Option<Vec<(Dimension, BlockBox)>>,
    remarks: Vec<String>,
}

impl Done {
    fn reversing(edited: Edited, reversal: &Reversal) -> Self {
        Self { edited, bounds: Some(reversal.patch.bounds()), remarks: reversal.left_alone() }
    }
}

/// The target, and its name as the dashboard shows it.
pub fn target(cx: &Context<State>) -> Outcome<(Target, String)> {
    Ok((cx.scene.target.ok_or("there is no world")?.clone(), cx.scene.watch.name.clone()))
}

/// Makes a sentence of the first line of a plan.
pub fn announce(mut lines: Vec<String>) -> Vec<String> {
    lines[0].insert_str(0, "This will ");
    lines
}

/// It asks only if items would be lost.
pub fn set((dimension, pos): Place, block: BlockState, cx: &mut Context<State>) -> Outcome {
    let area = BlockBox::of_block(pos);
    let work = move |client: &mut Client, log: &UndoLog| {
        let edited = client.fill_undoably(log, dimension, area, block)?;
        Ok(Done { edited, bounds: None, remarks: Vec::new() })
    };
    let preview = move |client: &mut Client| Ok(client.losses_of_fill(dimension, area, block)?);
    cx.read(preview, move |_, losses: Outcome<Losses>, cx| {
        let losses = losses?;
        if losses.emptied == 0 {
            return carry_out("Editing", work, cx);
        }
        let plan = losses.describe(&format!("set {pos} to {}", block_name(block)));
        cx.confirm("Replace the container?", announce(vec![plan]), "replace", move |_, cx| {
            carry_out("Editing", work, cx)
        });
        Ok(())
    });
    Ok(())
}

/// What is built while the question waits is not among `entries`, and so it stays.
pub fn remove(entries: impl Iterator<Item = Entry>, cx: &mut Context<State>) -> Outcome {
    let (mut entries, (_, name)): (Vec<_>, _) = (entries.collect(), target(cx)?);
    let preview = move |client: &mut Client| {
        // As a chunk holds them, so that each is added at the end of its list.
        entries.sort_unstable_by_key(|it| (it.y(), it.z(), it.x()));
        let mut listed = Patch::default();
        for entry in &entries {
            listed.changes.set(entry.dimension(), entry.place().1, Some(entry.state));
        }
        let what = match entries[..] {
            [one] => format!("the {} at {}", block_name(one.state), one.place().1),
            _ => count(entries.len() as u64, "block"),
        };
        let boxes = bounds(entries.iter().map(|entry| entry.place()));
        let patch = plan_removal(client, &listed.changes)?;
        let what = format!("turn {what} in {name} back into terrain");
        let mut lines = vec![client.losses_of(&patch)?.describe(&what)];
        for (of, BlockBox { min, max }) in boxes.iter().filter(|_| entries.len() > 1) {
            lines.push(format!("They lie from {min} to {max} in {}.", of.name()));
        }
        lines.extend(final_warning(patch.changes.count()));
        Ok((lines, patch, listed.changes))
    };
    cx.long_read("Previewing", preview, |_, preview, cx| {
        let (lines, patch, listed) = preview?;
        let work = move |client: &mut Client, log: &UndoLog| {
            let edited = client.apply_planned(log, patch, |it| plan_removal(it, &listed))?;
            Ok(Done { edited, bounds: Some(bounds_of(&listed)), remarks: Vec::new() })
        };
        cx.confirm("Remove?", announce(lines), "remove", |_, cx| carry_out("Removing", work, cx));
        Ok(())
    });
    Ok(())
}

fn bounds_of(changes: &Changes) -> Vec<(Dimension, BlockBox)> {
    bounds(changes.iter().map(|(dimension, pos, _)| (dimension, pos)))
}

fn plan_removal(client: &mut Client, listed: &Changes) -> Result<Patch, LinkError> {
    let is_listed = |(dimension, pos), state| listed.get(dimension, pos) == Some(state);
    client.plan_removing_where(&bounds_of(listed), is_listed)
}

pub fn undo(cx: &mut Context<State>) -> Outcome {
    let (target, name) = target(cx)?;
    let preview = move |client: &mut Client| Ok(Undo::preview(client, &UndoLog::of(&target))?);
    cx.long_read("Previewing", preview, move |_, undo, cx| {
        let mut undo = undo?;
        let lines = unless_idle(undo.describe(name), &undo.reversal)?;
        let work = move |client: &mut Client, log: &UndoLog| {
            Ok(Done::reversing(undo.apply(client, log)?, &undo.reversal))
        };
        cx.confirm("Undo?", lines, "undo", |_, cx| carry_out("Undoing", work, cx));
        Ok(())
    });
    Ok(())
}

pub fn roll_back(filter: Filter, cx: &mut Context<State>) -> Outcome {
    let (_, name) = target(cx)?;
    let preview = |client: &mut Client| Ok(Rollback::preview(client, filter)?);
    cx.long_read("Previewing", preview, move |_, rollback, cx| {
        let mut rollback = rollback?;
        let lines = unless_idle(rollback.describe(name), &rollback.reversal)?;
        let work = move |client: &mut Client, log: &UndoLog| {
            Ok(Done::reversing(rollback.apply(client, log)?, &rollback.reversal))
        };
        cx.confirm("Roll back?", lines, "roll back", |_, cx| carry_out("Rolling back", work, cx));
        Ok(())
    });
    Ok(())
}

/// With nothing to change there is nothing to ask, but the plan still says why.
fn unless_idle(plan: Vec<String>, reversal: &Reversal) -> Outcome<Vec<String>> {
    match reversal.patch.is_empty() {
        true => Err(format!("Nothing would change. The plan was to {}", plan.join(" ")).into()),
        false => Ok(announce(plan)),
    }
}

fn carry_out(
    label: &str,
    work: impl FnOnce(&mut Client, &UndoLog) -> Result<Done, LinkError> + Send + 'static,
    cx: &mut Context<State>,
) -> Outcome {
    let (log, replica) = (UndoLog::of(&target(cx)?.0), cx.scene.replica.clone());
    let work = move |client: &mut Client| {
        // Held throughout, so that the mirror meets the edit and its bounds together.
        let mut mirror = replica.hold();
        let mut done = work(client, &log)?;
        if let Some(bounds) = done.bounds.take().filter(|_| done.edited.changed > 0) {
            mirror.note_edit(bounds);
        }
        Ok(done)
    };
    cx.long_write(label, work, |state, done, cx| {
        follow(cx);
        let Done { edited, remarks, .. } = done?;
        (state.detail, state.history) = (None, None);
        let words = [vec![edited.to_string()], remarks].concat().join(" ");
        if let Some(warning) = edited.warning() {
            return Err(format!("{words} {warning}").into());
        }
        cx.say(words);
        Ok(())
    });
    Ok(())
}
