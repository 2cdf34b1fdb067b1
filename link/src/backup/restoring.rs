//! The safeguards of a restore: the check for room, its plan, and the copy of the old world.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use tinore_desktop::files::{Existing, parent};
use tinore_schemas::admin::Refusal;
use tinore_schemas::{GroundPage, PlayerName};

use super::file_time;
use crate::compare::{Tally, differing, differing_settings};
use crate::words::{count, describe_spec, describe_world};
use crate::{Client, LinkError, Snapshot, Target, backup};

#[derive(Debug, thiserror::Error)]
pub enum RestoreError {
    #[error(
        "the backup has {}, and there is room for {}; restore it to a desktop world",
        count(*.needed, .noun),
        count(*.capacity, .noun)
    )]
    NoRoom { needed: u64, capacity: u32, noun: &'static str },
    #[error(
        "nothing was restored, as the present world could not be kept: {0}; choose a place with \
         `tinore restore --keep-in`"
    )]
    NotKept(io::Error),
    #[error("{cause}. The world is wholly old or wholly new. The old one is in {}", kept.display())]
    Interrupted { cause: LinkError, kept: PathBuf },
    #[error(transparent)]
    Link(#[from] LinkError),
}

impl Client {
    /// The server has the last word; this spares a long upload that is sure to be refused.
    pub fn check_room(&mut self, world: &Snapshot) -> Result<(), RestoreError> {
        let room = self.status()?.changes;
        let ground = GroundPage::capacity(self.info()?.profile) as u32;
        let needs = [
            (world.changes.count(), room.capacity, "change"),
            (world.changes.chunk_count() as u64, room.chunk_capacity, "changed chunk"),
            (world.changes.leaf_count(), room.chunk_capacity, "chunk page"),
            (world.players.len() as u64, room.player_capacity, "player"),
            (world.access.len() as u64, room.name_capacity, "whitelisted or banned name"),
            (world.containers.len() as u64, room.container_capacity, "container"),
            (world.on_ground().count() as u64, ground, "dropped stack"),
        ];
        match needs.into_iter().find(|&(needed, capacity, _)| needed > capacity.into()) {
            Some((needed, capacity, noun)) => Err(RestoreError::NoRoom { needed, capacity, noun }),
            None => Ok(()),
        }
    }
}

/// Where the old world goes when `file` replaces it, unless the owner names a place.
pub fn keeping_place(target: &Target, file: &Path) -> PathBuf {
    match target {
        Target::Folder(folder) => folder.backups_path(),
        _ => parent(file).to_owned(),
    }
}

/// Has the present world written under a name that tells the time, in UTC.
pub fn keep(
    folder: &Path,
    extension: &str,
    write: impl FnOnce(&Path) -> io::Result<()>,
) -> Result<PathBuf, RestoreError> {
    let path = folder.join(format!("before-restore-{}.{extension}", file_time()));
    let named = |cause| io::Error::other(format!("{}: {cause}", folder.display()));
    let made = std::fs::create_dir_all(folder).map_err(named);
    made.and_then(|()| write(&path)).map_err(RestoreError::NotKept)?;
    Ok(path)
}

/// Does `work` once `old` is safe in a file, and returns that file too.
pub fn keeping<T>(
    old: Snapshot,
    keep_in: &Path,
    work: impl FnOnce() -> Result<T, LinkError>,
) -> Result<(T, PathBuf), RestoreError> {
    let back_up = move |path: &Path| backup::write(path, &old, Existing::Keep).map(drop);
    let kept = keep(keep_in, backup::EXTENSION, |path| back_up(path).map_err(io::Error::other))?;
    match work() {
        Ok(done) => Ok((done, kept)),
        Err(error @ LinkError::Refused(refusal)) if refusal != Refusal::Storage => {
            // The world is as it was, so its copy is only clutter.
            std::fs::remove_file(&kept).ok();
            Err(error.into())
        }
        Err(cause) => Err(RestoreError::Interrupted { cause, kept }),
    }
}

/// What putting `new` in the place of `old` comes to.
pub struct Replacement<'a> {
    old: &'a Snapshot,
    new: &'a Snapshot,
    pub changes: Tally,
    pub containers_altered: usize,
    pub players_altered: usize,
    pub players_forgotten: Vec<&'a PlayerName>,
}

impl<'a> Replacement<'a> {
    pub fn between(old: &'a Snapshot, new: &'a Snapshot) -> Self {
        let players = differing(&old.players, &new.players);
        let known = players.iter().filter(|(_, old, _)| old.is_some());
        Self {
            old,
            new,
            changes: Tally::between(&old.changes, &new.changes),
            containers_altered: differing(&old.containers, &new.containers).len(),
            players_altered: known.clone().filter(|(.., new)| new.is_some()).count(),
            players_forgotten: known.filter(|(.., new)| new.is_none()).map(|it| it.0).collect(),
        }
    }

    /// The plan, which follows "This will". `source` says where the new world is from.
    pub fn describe(&self, target: impl Display, source: &str, keep_in: &Path) -> Vec<String> {
        let Self { old, new, changes: Tally { added, altered, removed }, .. } = *self;
        let mut lines = vec![
            format!("replace {target} with {source}."),
            format!("now:     {}", describe_world(old)),
            format!("after:   {}", describe_world(new)),
            format!("changes: {added} added, {altered} altered, {removed} removed"),
        ];
        if old.spec != new.spec {
            let (old, new) = (describe_spec(&old.spec), describe_spec(&new.spec));
            lines.push(format!("terrain: from {old} to {new}"));
        }
        if let containers @ 1.. = self.containers_altered as u64 {
            lines.push(format!("items:   other contents in {}", count(containers, "container")));
        }
        if let players @ 1.. = self.players_altered {
            lines.push(format!("players: {players} with another inventory, place or state"));
        }
        if let players @ 1.. = self.players_forgotten.len() {
            lines.push(format!("players: {players} not in {source}, and will start afresh"));
        }
        if old.access != new.access {
            let (old, new) = (describe_access(old), describe_access(new));
            lines.push(format!("access:  from {old} to {new}"));
        }
        for (key, old, new) in differing_settings(&old.state.settings, &new.state.settings) {
            lines.push(format!("setting: {key} from {old} to {new}"));
        }
        lines.push(format!("A backup of the present world goes into {}.", keep_in.display()));
        lines
    }
}

fn describe_access(world: &Snapshot) -> String {
    let whitelisted = world.access.values().filter(|record| record.whitelisted).count();
    let banned = world.access.values().filter(|record| record.ban.is_some()).count();
    format!("{whitelisted} whitelisted and {banned} banned")
}
