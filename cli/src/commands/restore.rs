//! `tinore restore`: puts a backup, or one box of it, in the place of what a world has.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use tinore_link::backup::restoring::keeping;
use tinore_link::editing::UndoLog;
use tinore_link::words::describe_spec;
use tinore_link::{Client, Snapshot, Target, backup};
use tinore_schemas::{BlockBox, Dimension, Profile};

use super::changes::{describe_edit, plan_edit, warn_if_final};
use super::replace::{self, Source};
use crate::global::Global;
use crate::output::{count, report, warn_of_damage};
use crate::{args, progress};

#[derive(clap::Args)]
pub struct Args {
    /// A file that `tinore backup` wrote
    file: PathBuf,
    /// Where to keep a backup of the world that is replaced [default: backups in the world's
    /// folder; for HOST:PORT, beside FILE]
    #[arg(long, value_name = "DIR")]
    keep_in: Option<PathBuf>,
    /// The capacities of a world that this creates [default: desktop]
    #[arg(long, value_parser = args::profile())]
    profile: Option<Profile>,
    /// Restore only the blocks and containers in this box
    #[arg(long = "box", value_name = "X1,Y1,Z1,X2,Y2,Z2", conflicts_with = "profile")]
    #[arg(allow_hyphen_values = true, value_parser = args::parse_box)]
    area: Option<BlockBox>,
    /// The box's dimension [default: overworld]
    #[arg(long, value_parser = args::dimension(), requires = "area")]
    dimension: Option<Dimension>,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    let Args { file, keep_in, profile, area, dimension } = args;
    let (target, world) = (global.target()?, backup::read(&file)?);
    let source = Source { file, keep_in, profile, import: None };
    match area {
        Some(area) => {
            let place = (dimension.unwrap_or_default(), area);
            restore_box(&world, place, &source.keep_in(&target), &target, global)
        }
        None => replace::put(&source, &world, &target, global),
    }
}

fn restore_box(
    source: &Snapshot,
    (dimension, area): (Dimension, BlockBox),
    keep_in: &Path,
    target: &Target,
    global: &Global,
) -> anyhow::Result<()> {
    let mut client = target.connect()?;
    client.check_writable()?;
    let spec = client.info()?.spec;
    ensure!(
        spec == source.spec,
        "the backup's terrain ({}) is not that of {target} ({}); to copy its changes all the \
         same, use `tinore changes list --box` and `tinore changes load`",
        describe_spec(&source.spec),
        describe_spec(&spec),
    );
    let copy = |it: &mut Client| it.plan_copying(source, dimension, area);
    let patch = progress::during(&mut client, copy)?;
    warn_of_damage(&client.status()?.changes);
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
    let (edited, kept) = keeping(old, keep_in, apply)?;
    let ((mut facts, words), kept) = (describe_edit(edited), kept.display());
    facts["kept"] = kept.to_string().into();
    report(global, &facts, format_args!("{words}\nThe old world is in {kept}."))
}
