//! Puts a world from a file in the place of a target's, or makes a new world of it.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use serde_json::{Value, json};
use tinore_core::terrain::Builtin;
use tinore_desktop::files::{Existing, write_whole};
use tinore_desktop::{Draft, Folder, storage};
use tinore_link::backup::restoring::{Replacement, keep, keeping, keeping_place};
use tinore_link::compare::Tally;
use tinore_link::words::describe_world;
use tinore_link::{Client, LinkError, Snapshot, Target, create_world, overwrite_world};
use tinore_schemas::Profile;

use super::whole_world::facts;
use crate::args::check_profile;
use crate::confirm::Plan;
use crate::global::Global;
use crate::output::{report, warn_of_damage};
use crate::progress;

/// Where the new world is from, and the options that go with it.
pub struct Source {
    pub file: PathBuf,
    pub keep_in: Option<PathBuf>,
    pub profile: Option<Profile>,
    /// What `import` found in the file, for its JSON. A backup has none.
    pub import: Option<Value>,
}

impl Source {
    /// Where the old world goes.
    pub fn keep_in(&self, target: &Target) -> PathBuf {
        self.keep_in.clone().unwrap_or_else(|| keeping_place(target, &self.file))
    }

    fn with_findings(&self, mut facts: Value) -> Value {
        if let Some(import) = &self.import {
            facts["import"] = import.clone();
        }
        facts
    }
}

/// Makes `world` the target's world.
pub fn put(
    source: &Source,
    world: &Snapshot,
    target: &Target,
    global: &Global,
) -> anyhow::Result<()> {
    match target {
        Target::Folder(folder) if !folder.has_world() => create(source, world, folder, global),
        _ => replace(source, world, target, global),
    }
}

fn create(
    source: &Source,
    world: &Snapshot,
    folder: &Folder,
    global: &Global,
) -> anyhow::Result<()> {
    let (contents, facts) = (describe_world(world), source.with_findings(facts(world)));
    if global.dry_run {
        Draft::check(folder)?;
        return Plan { words: format!("create {folder} with {contents}."), facts }.show(global);
    }
    let profile = source.profile.unwrap_or_default();
    create_world(folder, &world.spec, profile, |client| upload(client, world))?;
    report(global, &facts, format_args!("Created {folder}: {contents}."))
}

/// Replaces a store that cannot be opened. No backup can be made of it, so its bytes are kept.
fn rescue(source: &Source, new: &Snapshot, folder: &Folder, global: &Global) -> anyhow::Result<()> {
    let (lock, store) = (folder.lock()?, folder.store_path());
    let is_damaged = lock.open_copy::<Builtin>().is_err_and(|error| error.is_damage());
    ensure!(is_damaged, "another command has just replaced {folder}; run this one again");
    let keep_in = source.keep_in.clone().unwrap_or_else(|| folder.backups_path());
    let words = format!(
        "replace {folder}, which is too damaged to open, with {}.\n  Its file goes into {}.",
        describe_world(new),
        keep_in.display(),
    );
    let plan = Plan { words, facts: json!({ "damaged": true, "after": facts(new) }) };
    if !plan.confirm(global)? {
        return Ok(());
    }
    let profile = source.profile.or_else(|| storage::profile_of(&store).ok()).unwrap_or_default();
    let mut kept = PathBuf::new();
    overwrite_world(lock, &new.spec, profile, |client| {
        upload(client, new)?;
        let copy = |path: &Path| write_whole(path, &std::fs::read(&store)?, Existing::Keep);
        kept = keep(&keep_in, "damaged", copy)?;
        anyhow::Ok(())
    })?;
    report_restored(source, folder, new, &kept, global)
}

fn upload(client: &mut Client, world: &Snapshot) -> anyhow::Result<()> {
    client.check_room(world)?;
    progress::during(client, |client| client.restore(world))?;
    Ok(())
}

fn replace(
    source: &Source,
    new: &Snapshot,
    target: &Target,
    global: &Global,
) -> anyhow::Result<()> {
    let mut client = match (target.connect(), target) {
        (Err(LinkError::Folder(error)), Target::Folder(folder)) if error.is_damage() => {
            return rescue(source, new, folder, global);
        }
        (client, _) => client?,
    };
    client.check_writable()?;
    check_profile(source.profile, client.info()?.profile)?;
    client.check_room(new)?;
    let keep_in = source.keep_in(target);

    let mut old = progress::during(&mut client, Client::snapshot)?;
    warn_of_damage(&client.status()?.changes);
    if !plan(source, &old, new, target, &keep_in).confirm(global)? {
        return Ok(());
    }
    if !global.yes {
        // People may have played while the question waited.
        old = progress::during(&mut client, Client::snapshot)?;
    }
    let restore = || progress::during(&mut client, |client| client.restore(new));
    let (_, kept) = keeping(old, &keep_in, restore)?;
    report_restored(source, target, new, &kept, global)
}

fn report_restored(
    source: &Source,
    target: impl Display,
    new: &Snapshot,
    kept: &Path,
    global: &Global,
) -> anyhow::Result<()> {
    let (mut facts, kept) = (source.with_findings(facts(new)), kept.display());
    facts["kept"] = kept.to_string().into();
    let verb = if source.import.is_some() { "Imported into" } else { "Restored" };
    let words = format!("{verb} {target}: {}.\nThe old world is in {kept}.", describe_world(new));
    report(global, &facts, words)
}

fn plan(source: &Source, old: &Snapshot, new: &Snapshot, target: &Target, keep_in: &Path) -> Plan {
    let name = if source.import.is_some() { "the imported world" } else { "the backup" };
    let replacement = Replacement::between(old, new);
    let (lines, Tally { added, altered, removed }) =
        (replacement.describe(target, name, keep_in), replacement.changes);
    let facts = json!({
        "now": facts(old), "after": facts(new),
        "players_forgotten": replacement.players_forgotten,
        "added": added, "altered": altered, "removed": removed,
        "containers_altered": replacement.containers_altered,
        "players_altered": replacement.players_altered,
    });
    Plan { words: lines.join("\n  "), facts: source.with_findings(facts) }
}
