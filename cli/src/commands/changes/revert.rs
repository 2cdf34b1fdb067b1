//! `tinore changes rollback` and `undo`: take back what players, or an admin, did.

use serde_json::{Value, json};
use tinore_link::editing::{Edited, Place, Reversal, Rollback, Undo, UndoLog};
use tinore_schemas::BlockPos;
use tinore_schemas::admin::Stream;

use super::describe_edit;
use super::entry::Entry;
use super::history::FilterArgs;
use crate::confirm::Plan;
use crate::global::Global;
use crate::output::{report, usage_error};
use crate::progress;

pub fn rollback(args: FilterArgs, global: &Global) -> anyhow::Result<()> {
    let filter = args.into_filter();
    if !filter.is_specific() {
        return Err(usage_error("say which edits to take back, with --player, --since or --box"));
    }
    let target = global.target()?;
    let mut client = target.connect()?;
    client.check_writable()?;
    let mut rollback = progress::during(&mut client, |it| Rollback::preview(it, filter))?;

    let lines = rollback.describe(&target);
    let facts = json!({
        "edits": rollback.edits, "approximate": rollback.approximate,
        "history_starts": rollback.shortfall.map(|it| it.start.to_rfc3339()),
    });
    if !plan(lines, facts.clone(), &rollback.reversal)
        .confirm_unless_empty(&rollback.reversal, global)?
    {
        return Ok(());
    }
    let log = UndoLog::of(&target);
    let edited = progress::during(&mut client, |it| rollback.apply(it, &log))?;
    report_done(edited, facts, &rollback.reversal, global)
}

pub fn undo(global: &Global) -> anyhow::Result<()> {
    let target = global.target()?;
    let (mut client, log) = (target.connect()?, UndoLog::of(&target));
    client.check_writable()?;
    let mut undo = progress::during(&mut client, |it| Undo::preview(it, &log))?;
    let lines = undo.describe(&target);
    let facts = json!({ "operation": Entry::new(undo.date, Stream::Admins, &undo.entry.deed) });
    if !plan(lines, facts.clone(), &undo.reversal).confirm_unless_empty(&undo.reversal, global)? {
        return Ok(());
    }
    let edited = progress::during(&mut client, |it| undo.apply(it, &log))?;
    report_done(edited, facts, &undo.reversal, global)
}

impl Plan {
    /// With nothing to change there is nothing to ask, but the plan still says why.
    fn confirm_unless_empty(&self, reversal: &Reversal, global: &Global) -> anyhow::Result<bool> {
        if global.dry_run || !reversal.patch.is_empty() {
            return self.confirm(global);
        }
        let mut facts = self.facts.clone();
        facts["changed"] = 0.into();
        let words = format_args!("Changed 0 blocks. The plan was to {}", self.words);
        report(global, &facts, words).map(|()| false)
    }
}

fn plan(lines: Vec<String>, mut facts: Value, reversal: &Reversal) -> Plan {
    facts["blocks"] = reversal.patch.changes.count().into();
    add_left_alone(reversal, &mut facts);
    Plan { words: lines.join("\n  "), facts }
}

fn report_done(
    edited: Edited,
    mut facts: Value,
    reversal: &Reversal,
    global: &Global,
) -> anyhow::Result<()> {
    let (outcome, words) = describe_edit(edited);
    facts["changed"] = outcome["changed"].clone();
    add_left_alone(reversal, &mut facts);
    let lines = [vec![words], reversal.left_alone()].concat();
    report(global, &facts, lines.join("\n"))
}

fn add_left_alone(reversal: &Reversal, facts: &mut Value) {
    let Reversal { changed_since, kept_containers: kept, .. } = reversal;
    facts["changed_since"] = (*changed_since).into();
    facts["kept_containers"] = kept.iter().map(place_to_json).collect();
}

fn place_to_json(&(dimension, BlockPos { x, y, z }): &Place) -> Value {
    json!({ "dimension": dimension, "x": x, "y": y, "z": z })
}
