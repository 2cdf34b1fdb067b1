//! A copy of a world's changes, read in short steps and then kept fresh by way of the history.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use tinore_schemas::admin::{Deed, HistoryEntry, ReadCursor, ReadScope, Stream};
use tinore_schemas::{BlockBox, ChunkKey, Dimension, WorldPart, WorldParts};

use crate::compare::BlockDifference;
use crate::{Changes, Client, LinkError};

/// A step ends after this long, so that other requests get their turn on a slow link.
const STEP_TIME: Duration = Duration::from_millis(100);
/// It also ends with this many differences, which bounds its memory on a fast one.
const STEP_DIFFERENCES: usize = 8192;

/// A box, or with `None` the whole world.
type Region = Option<(Dimension, BlockBox)>;

#[derive(Default)]
pub struct Mirror {
    changes: Changes,
    /// `None` until the first step.
    marks: Option<Marks>,
    /// What has to be read again. The first is being read, as far as `cursor`, and holds `seen`.
    stale: VecDeque<Region>,
    cursor: Option<ReadCursor>,
    seen: Changes,
    own_edit: Option<Vec<(Dimension, BlockBox)>>,
}

/// How far the history has been read.
struct Marks {
    ends: [u64; 3],
    /// A restore starts the numbers again, which shows as another entry under this one's number.
    last_by_admin: Option<HistoryEntry>,
}

impl Mirror {
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// Whether the next step has reading to go on with.
    pub fn is_behind(&self) -> bool {
        self.marks.is_none() || !self.stale.is_empty()
    }

    /// How many changes have been read, while the whole world is being read.
    pub fn progress(&self) -> Option<u64> {
        (self.stale.front() == Some(&None)).then(|| self.seen.count())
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
            self.read_page(client, region, differences)?;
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
                        let area = chunk.or_insert(BlockBox::between(pos, pos));
                        area.min = BlockBox::between(area.min, pos).min;
                        area.max = BlockBox::between(area.max, pos).max;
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

    fn read_page(
        &mut self,
        client: &mut Client,
        region: Region,
        differences: &mut Vec<BlockDifference>,
    ) -> Result<(), LinkError> {
        let (dimension, area) = region.unzip();
        let (parts, next) = client.page(ReadScope::Changes { dimension, area }, self.cursor)?;
        for part in WorldParts(&parts).iter() {
            let Ok(WorldPart::Changes { chunk, changes }) = part else {
                return Err(LinkError::Garbled);
            };
            self.seen.add_packed(chunk, changes).map_err(|_| LinkError::Garbled)?;
            for change in changes.iter().flatten() {
                let (of, pos) = (chunk.dimension, chunk.pos.block(change.at()));
                let (old, new) = (self.changes.get(of, pos), Some(change.state()));
                if old != new {
                    self.changes.set(of, pos, new);
                    differences.push((of, pos, old, new));
                }
            }
        }
        self.cursor = next;
        if next.is_none() {
            let seen = std::mem::take(&mut self.seen);
            self.changes.retain_within(region, |of, pos, state| {
                let is_there = seen.get(of, pos).is_some();
                differences.extend((!is_there).then_some((of, pos, Some(state), None)));
                is_there
            });
            self.stale.pop_front();
        }
        Ok(())
    }
}
