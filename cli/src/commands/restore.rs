//! `tinore restore`: puts a backup in the place of a world, or makes a new world of it.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use serde_json::{Value, json};
use tinore_core::terrain::Builtin;
use tinore_desktop::files::{Existing, write_whole};
use tinore_desktop::{Draft, Folder, storage};
use tinore_link::backup::restoring::{Replacement, keep, keeping, keeping_place};
use tinore_link::compare::Tally;
use tinore_link::editing::UndoLog;
use tinore_link::words::describe_world;
use tinore_link::{Client, LinkError, Snapshot, Target, backup, create_world, overwrite_world};
use tinore_schemas::{BlockBox, Dimension, Profile};

use super::backup::facts;
use super::changes::{describe_edit, plan_edit, warn_if_final};
use super::status::{describe_spec, warn_of_damage};
use crate::confirm::Plan;
use crate::global::Global;
use crate::output::{count, report};
use crate::{args, progress};

#[derive(clap::Args, Default)]
pub struct Args {
    /// A file that `tinore backup` wrote
    pub file: PathBuf,
    /// Where to keep a backup of the world that is replaced [default: backups in the world's
    /// folder; for HOST:PORT, beside FILE]
    #[arg(long, value_name = "DIR")]
    pub keep_in: Option<PathBuf>,
    /// The capacities of a world that this creates [default: desktop]
    #[arg(long, value_parser = args::profile())]
    pub profile: Option<Profile>,
    /// What `import` found in the file, for its JSON.
    #[arg(skip)]
    pub import: Option<Value>,
    /// Restore only the blocks and containers in this box
    #[arg(long = "box", value_name = "X1,Y1,Z1,X2,Y2,Z2", conflicts_with = "profile")]
    #[arg(allow_hyphen_values = true, value_parser = args::parse_box)]
    pub area: Option<BlockBox>,
    /// The box's dimension [default: overworld]
    #[arg(long, value_parser = args::dimension(), requires = "area")]
    pub dimension: Option<Dimension>,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    let target = global.target()?;
    let world = backup::read(&args.file)?;
    match args.area {
        Some(area) => restore_box(&args, &world, area, &target, global),
        None => put(&args, &world, &target, global),
    }
}

/// Makes `world` the target's world.
pub fn put(args: &Args, world: &Snapshot, target: &Target, global: &Global) -> anyhow::Result<()> {
    match target {
        Target::Folder(folder) if !folder.has_world() => create(args, world, folder, global),
        _ => replace(args, world, target, global),
    }
}

impl Args {
    fn keep_in(&self, target: &Target) -> PathBuf {
        self.keep_in.clone().unwrap_or_else(|| keeping_place(target, &self.file))
    }

    fn with_findings(&self, mut facts: Value) -> Value {
        if let Some(import) = &self.import {
            facts["import"] = import.clone();
        }
        facts
    }
}

fn create(args: &Args, world: &Snapshot, folder: &Folder, global: &Global) -> anyhow::Result<()> {
    let (contents, facts) = (describe_world(world), args.with_findings(facts(world)));
    if global.dry_run {
        Draft::check(folder)?;
        return Plan { words: format!("create {folder} with {contents}."), facts }.show(global);
    }
    let profile = args.profile.unwrap_or_default();
    create_world(folder, &world.spec, profile, |client| upload(client, world))?;
    report(global, &facts, format_args!("Created {folder}: {contents}."))
}

/// Replaces a store that cannot be opened. No backup can be made of it, so its bytes are kept.
fn rescue(args: &Args, new: &Snapshot, folder: &Folder, global: &Global) -> anyhow::Result<()> {
    let (lock, store) = (folder.lock()?, folder.store_path());
    let is_damaged = lock.open_copy::<Builtin>().is_err_and(|error| error.is_damage());
    ensure!(is_damaged, "another command has just replaced {folder}; run this one again");
    let keep_in = args.keep_in.clone().unwrap_or_else(|| folder.backups_path());
    let words = format!(
        "replace {folder}, which is too damaged to open, with {}.\n  Its file goes into {}.",
        describe_world(new),
        keep_in.display(),
    );
    let plan = Plan { words, facts: json!({ "damaged": true, "after": facts(new) }) };
    if !plan.confirm(global)? {
        return Ok(());
    }
    let profile = args.profile.or_else(|| storage::profile_of(&store).ok()).unwrap_or_default();
    let mut kept = PathBuf::new();
    overwrite_world(lock, &new.spec, profile, |client| {
        upload(client, new)?;
        let copy = |path: &Path| write_whole(path, &std::fs::read(&store)?, Existing::Keep);
        kept = keep(&keep_in, "damaged", copy)?;
        anyhow::Ok(())
    })?;
    report_restored(args, folder, new, &kept, global)
}

fn upload(client: &mut Client, world: &Snapshot) -> anyhow::Result<()> {
    client.check_room(world)?;
    progress::during(client, |client| client.restore(world))?;
    Ok(())
}

fn replace(args: &Args, new: &Snapshot, target: &Target, global: &Global) -> anyhow::Result<()> {
    let mut client = match (target.connect(), target) {
        (Err(LinkError::Folder(error)), Target::Folder(folder)) if error.is_damage() => {
            return rescue(args, new, folder, global);
        }
        (client, _) => client?,
    };
    client.check_writable()?;
    args::check_profile(args.profile, client.info()?.profile)?;
    client.check_room(new)?;
    let keep_in = args.keep_in(target);

    let mut old = progress::during(&mut client, Client::snapshot)?;
    warn_of_damage(&client.status()?.changes);
    if !plan(args, &old, new, target, &keep_in).confirm(global)? {
        return Ok(());
    }
    if !global.yes {
        // People may have played while the question waited.
        old = progress::during(&mut client, Client::snapshot)?;
    }
    let restore = || progress::during(&mut client, |client| client.restore(new));
    let (_, kept) = keeping(old, &keep_in, restore)?;
    report_restored(args, target, new, &kept, global)
}

fn restore_box(
    args: &Args,
    source: &Snapshot,
    area: BlockBox,
    target: &Target,
    global: &Global,
) -> anyhow::Result<()> {
    let mut client = target.connect()?;
    client.check_writable()?;
    let (spec, keep_in) = (client.info()?.spec, args.keep_in(target));
    ensure!(
        spec == source.spec,
        "the backup's terrain ({}) is not that of {target} ({}); to copy its changes all the \
         same, use `tinore changes list --box` and `tinore changes load`",
        describe_spec(&source.spec),
        describe_spec(&spec),
    );
    let copy = |it: &mut Client| it.plan_copying(source, args.dimension.unwrap_or_default(), area);
    let patch = progress::during(&mut client, copy)?;
    let (blocks, BlockBox { min, max }) = (patch.changes.count(), area);
    warn_if_final(blocks);
    let containers = count(patch.containers.len() as u64, "container");
    let what = format!("{} and {containers} from {min} to {max}", count(blocks, "block"));
    let losses = progress::during(&mut client, |it| it.losses_of(&patch))?;
    let mut plan = plan_edit(format!("restore {what} in {target}"), blocks, losses);
    plan.words += &format!("\n  A backup of the present world goes into {}.", keep_in.display());
    if !plan.confirm(global)? {
        return Ok(());
    }
    let (old, log) = (progress::during(&mut client, Client::snapshot)?, UndoLog::of(target));
    let apply = || progress::during(&mut client, |it| it.apply_planned(&log, patch, copy));
    let (edited, kept) = keeping(old, &keep_in, apply)?;
    let ((mut facts, words), kept) = (describe_edit(edited), kept.display());
    facts["kept"] = kept.to_string().into();
    report(global, &facts, format_args!("{words}\nThe old world is in {kept}."))
}

fn report_restored(
    args: &Args,
    target: impl Display,
    new: &Snapshot,
    kept: &Path,
    global: &Global,
) -> anyhow::Result<()> {
    let (mut facts, kept) = (args.with_findings(facts(new)), kept.display());
    facts["kept"] = kept.to_string().into();
    let verb = if args.import.is_some() { "Imported into" } else { "Restored" };
    let words = format!("{verb} {target}: {}.\nThe old world is in {kept}.", describe_world(new));
    report(global, &facts, words)
}

fn plan(args: &Args, old: &Snapshot, new: &Snapshot, target: &Target, keep_in: &Path) -> Plan {
    let source = if args.import.is_some() { "the imported world" } else { "the backup" };
    let it = Replacement::between(old, new);
    let (lines, Tally { added, altered, removed }) =
        (it.describe(target, source, keep_in), it.changes);
    let facts = json!({
        "now": facts(old), "after": facts(new), "players_forgotten": it.players_forgotten,
        "added": added, "altered": altered, "removed": removed,
        "containers_altered": it.containers_altered, "players_altered": it.players_altered,
    });
    Plan { words: lines.join("\n  "), facts: args.with_findings(facts) }
}
