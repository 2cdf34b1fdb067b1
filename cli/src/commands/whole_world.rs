//! What the commands that read or write a whole world share.

use std::path::Path;

use serde_json::{Value, json};
use tinore_desktop::files::Existing;
use tinore_link::{Client, Snapshot, Target, backup};
use tinore_schemas::admin::StoreUsage;

use crate::output::{usage_error, warn_of_damage};
use crate::progress;

/// Lets go of the world before any question is asked.
pub fn read_world(target: &Target) -> anyhow::Result<Snapshot> {
    Ok(read_world_and_usage(target)?.0)
}

pub fn read_world_and_usage(target: &Target) -> anyhow::Result<(Snapshot, StoreUsage)> {
    let mut client = target.connect()?;
    let world = progress::during(&mut client, Client::snapshot)?;
    let usage = client.status()?.changes;
    warn_of_damage(&usage);
    Ok((world, usage))
}

pub fn check_destination(file: &Path) -> anyhow::Result<()> {
    if file == Path::new("-") {
        return Err(usage_error("this is written to a file; give its name"));
    }
    backup::check_destination(file).map_err(anyhow::Error::msg)
}

/// A file that appears while nobody is asked about it is kept.
pub fn existing(file: &Path) -> Existing {
    if file.symlink_metadata().is_ok() { Existing::Replace } else { Existing::Keep }
}

/// What a world holds, for scripts.
pub fn facts(world: &Snapshot) -> Value {
    json!({
        "seed": world.spec.seed,
        "generator": world.spec.generator,
        "changes": world.changes.count(),
        "containers": world.containers.len(),
        "players": world.players.len(),
    })
}
