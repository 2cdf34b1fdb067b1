//! `tinore backup`: writes a world to one file, or to a series of them.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::ensure;
use indicatif::HumanBytes;
use serde_json::json;
use tinore_link::backup::rotation::{Rotated, Rotation};
use tinore_link::words::describe_world;
use tinore_link::{LinkError, Snapshot, backup};

use super::whole_world::{check_destination, existing, facts, read_world, read_world_and_usage};
use crate::confirm::{Plan, confirm_file};
use crate::global::Global;
use crate::output::{note, printable, report};

/// How soon a backup of a series is tried again, if its interval is longer.
const RETRY: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Args {
    /// The file to write, such as monday.tinore; with --every or --keep, a folder
    file: PathBuf,
    /// Go on, with a backup this often, such as 30m or 1h
    #[arg(long, value_name = "TIME", value_parser = parse_interval)]
    every: Option<Duration>,
    /// Delete all but the newest N backups that this command made of the target
    #[arg(long, value_name = "N")]
    keep: Option<NonZeroUsize>,
    /// Stop after this many backups
    #[arg(long, value_name = "N", requires = "every")]
    count: Option<NonZeroU64>,
}

fn parse_interval(text: &str) -> Result<Duration, String> {
    let interval = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    if interval < Duration::from_secs(1) { Err("give 1s or more".into()) } else { Ok(interval) }
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    if args.every.is_some() || args.keep.is_some() {
        return rotate(args, global);
    }
    let file = args.file;
    check_destination(&file)?;
    let (target, name) = (global.target_to_read()?, file.display());
    let world = read_world(&target)?;
    let (contents, mut facts) = (describe_world(&world), facts(&world));
    facts["file"] = name.to_string().into();

    let (existing, plan) = (existing(&file), format!("a backup of {target}: {contents}."));
    if !confirm_file(&file, existing, &plan, &facts, global)? {
        return Ok(());
    }
    let bytes = backup::write(&file, &world, existing)?;
    facts["bytes"] = bytes.into();
    report(global, &facts, format_args!("Wrote {name} ({}): {contents}.", HumanBytes(bytes)))
}

fn rotate(args: Args, global: &Global) -> anyhow::Result<()> {
    let (target, folder) = (global.target_to_read()?, args.file.display());
    let is_file = args.file.exists() && !args.file.is_dir();
    ensure!(!is_file, "{folder} is a file; with --every or --keep, name a folder");
    if global.dry_run {
        let kept = args.keep.map_or("all of them".into(), |keep| format!("the newest {keep}"));
        let words = format!("write backups of {target} into {folder}, and keep {kept}.");
        let facts = json!({ "folder": folder.to_string(), "keep": args.keep });
        return Plan { words, facts }.show(global);
    }
    let rotation = Rotation::new(&args.file, &target, args.keep);
    let (mut made, wanted) = (0, args.count.map_or(u64::MAX, u64::from));
    loop {
        let start = Instant::now();
        let attempt = read_world_and_usage(&target)
            .and_then(|(world, usage)| Ok((rotation.add(&world, usage.damaged > 0)?, world)));
        let pause = match (attempt, args.every) {
            (Ok((rotated, world)), every) => {
                report_rotated(&rotated, &world, global)?;
                made += 1;
                let Some(every) = every.filter(|_| made < wanted) else { return Ok(()) };
                every.saturating_sub(start.elapsed())
            }
            // A first failure that waiting cannot cure is a mistake in the command.
            (Err(error), Some(every))
                if made > 0 || error.downcast_ref().is_some_and(LinkError::is_passing) =>
            {
                let (cause, pause) = (printable(&format!("{error:#}")), every.min(RETRY));
                note!("warning: no backup, and another try in {} s: {cause}", pause.as_secs());
                pause
            }
            (Err(error), _) => return Err(error),
        };
        std::thread::sleep(pause);
    }
}

fn report_rotated(rotated: &Rotated, world: &Snapshot, global: &Global) -> anyhow::Result<()> {
    let (name, size, mut facts) = (rotated.file.display(), HumanBytes(rotated.bytes), facts(world));
    let deleted: Vec<_> = rotated.deleted.iter().map(|path| path.display().to_string()).collect();
    let mut words = format!("Wrote {name} ({size}): {}.", describe_world(world));
    words.extend(deleted.iter().map(|path| format!("\nDeleted {path}.")));
    (facts["file"], facts["bytes"]) = (name.to_string().into(), rotated.bytes.into());
    facts["deleted"] = deleted.into();
    if let Some(spared) = rotated.spared.as_deref().map(Path::display) {
        words += &format!("\n{spared} is the last from before the damage, and is kept for good.");
        facts["spared"] = spared.to_string().into();
    }
    report(global, &facts, words)
}
