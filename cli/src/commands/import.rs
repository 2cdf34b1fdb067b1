//! `tinore import`: puts a Bareiron world in the place of a world, or makes a new world of it.

use std::path::PathBuf;

use anyhow::Context;
use serde_json::json;
use tinore_link::bareiron::{self, DEFAULT_SEED, Imported, Layout};
use tinore_link::{LinkError, Snapshot, Target};
use tinore_schemas::Profile;

use super::replace::{self, Source};
use crate::global::Global;
use crate::output::note;
use crate::{args, progress};

#[derive(clap::Args)]
pub struct Args {
    /// Bareiron's world.bin, or the game port of a Bareiron that was built to send dumps
    #[arg(value_name = "FILE|HOST:PORT")]
    source: PathBuf,
    /// The seed that Bareiron was built with, which its file lacks [default: 0xA103DE6C]
    #[arg(long, allow_hyphen_values = true, value_parser = args::parse_seed)]
    seed: Option<i64>,
    /// The sizes that it was built with, such as 20000,16,221 [default: worked out from the file]
    #[arg(long, value_name = "CHANGES,PLAYERS,RECORD")]
    layout: Option<Layout>,
    /// Where to keep a backup of the world that is replaced [default: backups in the world's
    /// folder; for other targets, beside FILE]
    #[arg(long, value_name = "DIR")]
    keep_in: Option<PathBuf>,
    /// The capacities of a world that this creates [default: desktop]
    #[arg(long, value_parser = args::profile())]
    profile: Option<Profile>,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    let (target, seed) = (global.target()?, args.seed.unwrap_or(DEFAULT_SEED));
    let Imported { mut world, layout, findings } =
        progress::showing(|listener| bareiron::read(&args.source, listener))
            .and_then(|file| bareiron::import(&file, seed, args.layout))
            .with_context(|| format!("nothing was imported from {}", args.source.display()))?;
    if args.seed.is_none() {
        note!("Using Bareiron's default seed, {seed:#X}; if yours has another, give --seed.");
    }
    if layout != Layout::DEFAULT {
        let Layout { entries, players, record_bytes } = layout;
        note!("This build has {entries} entries, and {players} players of {record_bytes} bytes.");
    }
    for finding in &findings {
        note!("{finding}");
    }
    keep_rules(&mut world, &target)?;
    let source = Source {
        file: args.source,
        keep_in: args.keep_in,
        profile: args.profile,
        import: Some(json!({ "layout": layout.to_string(), "findings": findings })),
    };
    replace::put(&source, &world, &target, global)
}

/// The file has no settings, whitelist or bans, so a world that is replaced keeps its own.
fn keep_rules(world: &mut Snapshot, target: &Target) -> Result<(), LinkError> {
    if matches!(target, Target::Folder(folder) if !folder.has_world()) {
        return Ok(());
    }
    let mut client = match target.connect() {
        Err(LinkError::Folder(error)) if error.is_damage() => return Ok(()),
        client => client?,
    };
    world.state.settings = client.info()?.settings;
    let listed = client.access_list()?.into_iter();
    world.access = listed.map(|record| (record.name.to_lowercase(), record)).collect();
    Ok(())
}
