//! A copy of a world's changes, read in short steps and then kept fresh by way of the history.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::{Duration, Instant};

use tinore_schemas::admin::{Deed, HistoryEntry, ReadCursor, ReadScope, Stream};
use tinore_schemas::{BlockBox, ChunkKey, Dimension, PackedChanges, WorldPart, WorldParts};

use crate::compare::BlockDifference;
use crate::{Changes, Client, LinkError};

/// A step ends after this long, so that other requests get their turn on a slow link.
const STEP_TIME: Duration = Duration::from_millis(100);
/// It also ends with this many differences, which bounds its memory on a fast one.
const STEP_DIFFERENCES: usize = 4096;

/// A box, or with `None` the whole world.
type Region = Option<(Dimension, BlockBox)>;

/// A mirror's changes, for any thread to read. They are never locked while the link is waited for.
#[derive(Clone, Default)]
pub struct SharedChanges(Arc<RwLock<Changes>>);

impl SharedChanges {
    pub fn read(&self) -> RwLockReadGuard<'_, Changes> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Changes> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub struct Mirror {
    changes: SharedChanges,
    /// `None` until the first step.
    marks: Option<Marks>,
    /// What has to be read again. The first is being read.
    stale: VecDeque<Region>,
    reading: Option<Reading>,
    own_edit: Option<Vec<(Dimension, BlockBox)>>,
}

/// How far a region has been read.
#[derive(Default)]
struct Reading {
    /// The packed changes of the last page that are still to be taken in.
    parts: VecDeque<(ChunkKey, Vec<u8>)>,
    next_page: Option<ReadCursor>,
    count: u64,
    /// Tells at the end what has gone. Nothing can have, from a copy that began empty.
    seen: Option<Changes>,
}

/// How far the history has been read.
struct Marks {
    ends: [u64; 3],
    /// A restore starts the numbers again, which shows as another entry under this one's number.
    last_by_admin: Option<HistoryEntry>,
}

impl Mirror {
    pub fn changes(&self) -> SharedChanges {
        self.changes.clone()
    }

    /// Whether the next step has reading to go on with.
    pub fn is_behind(&self) -> bool {
        self.marks.is_none() || !self.stale.is_empty()
    }

    /// How many changes have been read, while the whole world is being read.
    pub fn progress(&self) -> Option<u64> {
        (self.stale.front() == Some(&None)).then(|| self.reading.as_ref().map_or(0, |it| it.count))
    }

    /// Says where a bulk edit that was just made lies. The history does not, and so it would
    /// cost a reading of the whole world.
    pub fn note_edit(&mut self, bounds: Vec<(Dimension, BlockBox)>) {
        self.own_edit = Some(bounds);
    }

    /// Reads on, or looks for edits. What changed in the copy is added to `differences`, oldest
    /// first, also when the step fails; it may then be tried again on a new link.
    pub fn step(
        &mut self,
        client: &mut Client,
        differences: &mut Vec<BlockDifference>,
    ) -> Result<(), LinkError> {
        let start = Instant::now();
        if self.stale.is_empty() {
            self.look_for_edits(client)?;
        }
        while let Some(&region) = self.stale.front() {
            self.read_part(client, region, differences)?;
            if start.elapsed() >= STEP_TIME || differences.len() >= STEP_DIFFERENCES {
                break;
            }
        }
        Ok(())
    }

    fn look_for_edits(&mut self, client: &mut Client) -> Result<(), LinkError> {
        if let Some(regions) = self.edited_regions(client)? {
            self.stale.extend(regions.into_iter().map(Some));
            return Ok(());
        }
        let mut ends = [0; 3];
        for (end, stream) in ends.iter_mut().zip(Stream::ALL) {
            *end = client.history_end(stream)?;
        }
        let admins_end = ends[Stream::Admins as usize];
        let admins = client.history(Stream::Admins, admins_end.saturating_sub(1))?;
        let last_by_admin = admins.entries.into_iter().find(|it| it.number < admins_end);
        self.marks = Some(Marks { ends, last_by_admin });
        self.stale.push_back(None);
        Ok(())
    }

    /// Where the world was edited since the marks, which move on. `None` is anywhere.
    fn edited_regions(
        &mut self,
        client: &mut Client,
    ) -> Result<Option<Vec<(Dimension, BlockBox)>>, LinkError> {
        let Some(Marks { ends, last_by_admin }) = &self.marks else { return Ok(None) };
        let mut marks = Marks { ends: *ends, last_by_admin: last_by_admin.clone() };
        let (mut own_edit, mut regions) = (self.own_edit.take(), Vec::new());
        let mut by_chunk = BTreeMap::new();
        for (end, stream) in marks.ends.iter_mut().zip(Stream::ALL) {
            let last = last_by_admin.as_ref().filter(|_| stream == Stream::Admins);
            let history = client.history(stream, last.map_or(*end, |last| last.number))?;
            let is_continued = last.is_none() || history.entries.first() == last;
            if !is_continued || !(history.first..=history.end).contains(end) {
                return Ok(None);
            }
            for entry in &history.entries[usize::from(last.is_some())..] {
                match entry.deed {
                    Deed::Edit { dimension, pos, .. } => {
                        let chunk = by_chunk.entry(ChunkKey::new(dimension, pos.chunk()));
                        let area = chunk.or_insert(BlockBox::of_block(pos));
                        *area = area.union(BlockBox::of_block(pos));
                    }
                    Deed::Fill { dimension, area, .. } => regions.push((dimension, area)),
                    Deed::Load { .. } => match own_edit.take() {
                        Some(bounds) => regions.extend(bounds),
                        None => return Ok(None),
                    },
                    Deed::Restore { .. } => return Ok(None),
                }
            }
            *end = history.end;
            if stream == Stream::Admins {
                marks.last_by_admin = history.entries.last().cloned();
            }
        }
        regions.extend(by_chunk.into_iter().map(|(chunk, area)| (chunk.dimension, area)));
        self.marks = Some(marks);
        Ok(Some(regions))
    }

    fn read_part(
        &mut self,
        client: &mut Client,
        region: Region,
        differences: &mut Vec<BlockDifference>,
    ) -> Result<(), LinkError> {
        let reading = self.reading.get_or_insert_with(|| Reading {
            seen: (self.changes.read().chunk_count() > 0).then(Changes::default),
            ..Reading::default()
        });
        if reading.parts.is_empty() {
            reading.turn_page(client, region)?;
        }
        let mut changes = self.changes.write();
        if let Some((chunk, packed)) = reading.parts.pop_front() {
            for change in PackedChanges(&packed).iter().flatten() {
                let (of, pos) = (chunk.dimension, chunk.pos.block(change.at()));
                let (old, new) = (changes.get(of, pos), Some(change.state()));
                if old != new {
                    changes.set(of, pos, new);
                    differences.push((of, pos, old, new));
                }
                reading.seen.iter_mut().for_each(|seen| seen.set(of, pos, new));
                reading.count += 1;
            }
            changes.trim(chunk);
        }
        if reading.parts.is_empty() && reading.next_page.is_none() {
            if let Some(seen) = self.reading.take().and_then(|it| it.seen) {
                changes.retain_within(region, |of, pos, state| {
                    let is_there = seen.get(of, pos).is_some();
                    differences.extend((!is_there).then_some((of, pos, Some(state), None)));
                    is_there
                });
            }
            self.stale.pop_front();
        }
        Ok(())
    }
}

impl Reading {
    fn turn_page(&mut self, client: &mut Client, region: Region) -> Result<(), LinkError> {
        let (dimension, area) = region.unzip();
        let (page, next) = client.page(ReadScope::Changes { dimension, area }, self.next_page)?;
        let parts = WorldParts(&page).iter().map(|part| match part {
            Ok(WorldPart::Changes { chunk, changes })
                if chunk.pos.is_in_world() && changes.iter().all(|it| it.is_ok()) =>
            {
                Ok((chunk, changes.0.to_vec()))
            }
            _ => Err(LinkError::Garbled),
        });
        (self.parts, self.next_page) = (parts.collect::<Result<_, _>>()?, next);
        Ok(())
    }
}
