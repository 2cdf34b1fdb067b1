//! The files that hold what admins' edits replaced. A board has no room for that, so the toolkit
//! keeps it, under a name that only the world's history at that moment gives.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use tinore_desktop::files::{Existing, write_whole};
use tinore_schemas::admin::{Anchor, HistoryEntry, Refusal, Stream};
use tinore_schemas::{BlockBox, Dimension, WorldSpec};

use super::{Edited, Patch};
use crate::{Client, LinkError, Target, saved};

/// The most blocks in an edit that can be undone.
pub const UNDO_LIMIT: u64 = 10_000_000;

const FOLDER: &str = "undo";
const EXTENSION: &str = "undo1";
const MAX_BYTES: u64 = 1 << 30;
/// Only a world's last record is of use, but boards share one folder.
const KEPT_IN_WORLD: usize = 2;
const KEPT_BY_TOOLKIT: usize = 32;

/// Where the undo records of one target are.
#[derive(Clone, Debug)]
pub struct UndoLog {
    world: Option<PathBuf>,
    toolkit: Option<PathBuf>,
}

pub(super) enum Operation<'a> {
    Fill(Dimension, BlockBox),
    Load(&'a Patch),
}

/// Where a world's history stood before an edit.
pub(super) struct Mark {
    name: String,
    anchor: Option<Anchor>,
    players_from: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Record<P> {
    /// Of the run in which the edit was made, which tells two worlds of one seed apart.
    pub anchor: Option<Anchor>,
    /// Players' edits from this number on came later.
    pub players_from: u64,
    /// The box of a fill. Any other edit is `after`.
    pub fill: Option<(Dimension, BlockBox)>,
    pub after: P,
    /// The changes and containers that it covered.
    pub before: P,
}

/// The name of the record for the admins' entry that follows `previous`.
pub(super) fn record_name(spec: &WorldSpec, previous: Option<&HistoryEntry>) -> String {
    let id = crc32fast::hash(&postcard::to_vec(&(spec, previous)).unwrap_or_default());
    format!("{}-{id:08x}.{EXTENSION}", previous.map_or(0, |it| it.number + 1))
}

impl Client {
    pub(super) fn mark(&mut self) -> Result<Mark, LinkError> {
        let last = self.history_end(Stream::Admins)?.saturating_sub(1);
        let previous = self.history(Stream::Admins, last)?.entries.pop();
        Ok(Mark {
            name: record_name(&self.info()?.spec, previous.as_ref()),
            anchor: self.calendar()?.0.pop(),
            players_from: self.history_end(Stream::Players)?,
        })
    }
}

impl UndoLog {
    /// Records go into a world's folder, or for any other target among the toolkit's own files.
    pub fn of(target: &Target) -> Self {
        let world = match target {
            Target::Folder(folder) => Some(folder.undo_path()),
            _ => None,
        };
        Self { world, toolkit: saved::toolkit_folder().map(|path| path.join(FOLDER)) }
    }

    /// Written before the edit, so that one whose command was interrupted can be undone too.
    pub(super) fn save(
        &self,
        mark: &Mark,
        operation: Operation<'_>,
        before: &Patch,
    ) -> PendingRecord {
        let nothing = Patch::default();
        let (fill, after, blocks) = match operation {
            Operation::Fill(dimension, area) => (Some((dimension, area)), &nothing, area.volume()),
            Operation::Load(patch) => (None, patch, patch.changes.count()),
        };
        let (folder, kept) = match (&self.world, &self.toolkit) {
            _ if blocks == 0 && after.is_empty() || blocks > UNDO_LIMIT => {
                return PendingRecord(Ok(None));
            }
            (Some(folder), _) => (folder, KEPT_IN_WORLD),
            (_, Some(folder)) => (folder, KEPT_BY_TOOLKIT),
            _ => {
                return PendingRecord(Err(io::Error::other(format!(
                    "set {}",
                    saved::FOLDER_VARIABLE
                ))));
            }
        };
        let path = folder.join(&mark.name);
        let write = || {
            let [after, before] = [after, before].map(|it| it.to_bytes().map_err(io::Error::other));
            let Mark { anchor, players_from, .. } = *mark;
            let record = Record { anchor, players_from, fill, after: after?, before: before? };
            let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(&postcard::to_vec(&record).map_err(io::Error::other)?)?;
            fs::create_dir_all(folder)?;
            write_whole(&path, &encoder.finish()?, Existing::Replace)
        };
        let written = write().map_err(|it| io::Error::other(format!("{}: {it}", folder.display())));
        if written.is_ok() {
            prune(folder, &path, kept);
        }
        PendingRecord(written.map(|()| Some(path)))
    }

    /// The readable records of that name.
    pub(super) fn find(&self, name: &str) -> impl Iterator<Item = Record<Patch>> {
        self.world.iter().chain(&self.toolkit).filter_map(move |folder| {
            let (file, mut bytes) = (fs::File::open(folder.join(name)).ok()?, Vec::new());
            GzDecoder::new(file).take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
            let Record::<&[u8]> { anchor, players_from, fill, after, before } =
                postcard::from_bytes(&bytes).ok()?;
            let (after, before) = (Patch::from_bytes(after)?, Patch::from_bytes(before)?);
            Some(Record { anchor, players_from, fill, after, before })
        })
    }
}

/// Keeps `newest`, and that many of the records before it. What cannot be deleted only takes room.
fn prune(folder: &Path, newest: &Path, kept: usize) {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut records: Vec<_> = paths
        .filter(|path| path != newest && path.extension().is_some_and(|it| it == EXTENSION))
        .filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path)))
        .collect();
    records.sort();
    for (_, path) in records.iter().rev().skip(kept) {
        fs::remove_file(path).ok();
    }
}

/// A record whose edit has yet to be made.
pub(super) struct PendingRecord(io::Result<Option<PathBuf>>);

impl PendingRecord {
    /// Deletes the record if its edit surely left no entry in the history.
    pub fn settle(
        self,
        changed: Result<u64, LinkError>,
        emptied: u64,
        has_containers: bool,
    ) -> Result<Edited, LinkError> {
        let is_void = match &changed {
            Ok(changed) => *changed == 0 && !has_containers,
            Err(LinkError::Refused(refusal)) => *refusal != Refusal::Storage,
            Err(_) => false,
        };
        if let (true, Ok(Some(path))) = (is_void, &self.0) {
            fs::remove_file(path).ok();
        }
        Ok(Edited { changed: changed?, emptied, unsaved: self.0.err() })
    }
}
