//! Takes in a load or a restore from a peer, checking every part as it is staged.

use embedded_storage::nor_flash::NorFlash;
use tinore_schemas::admin::{BulkKind, Refusal};
use tinore_schemas::{
    BlockPos, BlockState, ChunkKey, ContainerRecord, Dimension, GroundPage, LocalPos, PlayerRecord,
    Settings, WorldPart,
};

use super::job::{BYTES_PER_CHANGE, Job, Phase, Task};
use super::{World, access, players};
use crate::Memory;
use crate::store::{Key, StoreError};
use crate::terrain::Generator;

const HOTBAR_SLOTS: u8 = 9;

/// A part's place in the order of a whole world. Each must be above the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Start,
    Spec,
    State,
    Change(ChunkKey, LocalPos),
    Container(Dimension, BlockPos),
    Ground(u8),
    /// Players and listed names come in any order.
    Players,
}

pub(super) struct Upload<G> {
    pub kind: BulkKind,
    /// The new world's, once a restore has brought its spec.
    pub generator: Option<G>,
    place: Place,
    /// The first and the last chunk that a load has touched.
    chunks: Option<(ChunkKey, ChunkKey)>,
}

impl<G> Upload<G> {
    pub fn holds(&self, chunk: ChunkKey) -> bool {
        self.chunks.is_some_and(|(first, last)| (first..=last).contains(&chunk))
    }

    pub fn ends_with_containers(&self) -> bool {
        matches!(self.place, Place::Container(..))
    }

    fn advance(&mut self, to: Place) -> Result<(), Refusal> {
        let is_allowed = match (self.kind, to) {
            (BulkKind::Load, _) => matches!(to, Place::Change(..) | Place::Container(..)),
            (BulkKind::Restore, _) => to == Place::Spec || self.place != Place::Start,
        };
        if !is_allowed || to <= self.place && to != Place::Players {
            return Err(Refusal::Malformed);
        }
        self.place = to;
        Ok(())
    }

    fn touch(&mut self, chunk: ChunkKey) -> Result<(), Refusal> {
        if self.kind == BulkKind::Load {
            let (first, last) = self.chunks.unwrap_or((chunk, chunk));
            self.chunks = Some((first.min(chunk), last.max(chunk)));
        }
        if chunk.pos.is_in_world() { Ok(()) } else { Err(Refusal::OutsideWorld) }
    }
}

impl<M: Memory, F: NorFlash, G: Generator> World<M, F, G> {
    pub fn begin_upload(&mut self, kind: BulkKind) -> Result<(), Refusal> {
        let upload = Upload { kind, generator: None, place: Place::Start, chunks: None };
        self.begin_job(Job::new(Task::Upload(upload), 0), kind == BulkKind::Restore)
    }

    /// Whether parts of this encoded size can be staged now. If not, the store has noted the
    /// demand, and commits, barriers, maintenance and growth will meet it.
    pub fn can_stage(&mut self, bytes: usize) -> bool {
        let Some(Job { task: Task::Upload(upload), phase: Phase::Staging, .. }) = &self.job else {
            return true;
        };
        // A packed change is at least a byte, and at least two if it moves on to another leaf.
        let bytes = u32::try_from(bytes).unwrap_or(u32::MAX);
        let rewritten = if upload.kind == BulkKind::Load { bytes / 2 } else { 0 };
        self.store.reserve(bytes.saturating_mul(BYTES_PER_CHANGE + 1), rewritten)
    }

    /// Takes the upload's next part. A refusal ends the upload.
    pub fn stage(&mut self, part: &WorldPart) -> Result<(), Refusal> {
        let mut job = self.job.take_if(|job| !job.is_running()).ok_or(Refusal::Malformed)?;
        let staged = match &mut job.task {
            Task::Upload(upload) => self.stage_part(upload, part, &mut job.changed),
            Task::Fill(_) => Err(Refusal::Malformed),
        };
        self.job = Some(job);
        staged.inspect_err(|_| self.end_job())
    }

    /// Whether an open upload holds room that play is about to need for its saves.
    pub fn is_upload_in_the_way(&self) -> bool {
        self.job.as_ref().is_some_and(|job| !job.is_running()) && self.store.is_starved_by_job()
    }

    /// Does nothing to an upload that has been applied, or to a fill.
    pub fn abort_upload(&mut self) {
        if self.job.as_ref().is_some_and(|job| !job.is_running()) {
            self.end_job();
        }
    }

    /// Turns the upload into a job with steps.
    pub fn apply_upload(&mut self, time: u32) -> Result<(), Refusal> {
        let job = self.job.as_mut().filter(|job| !job.is_running()).ok_or(Refusal::Malformed)?;
        if let Task::Upload(Upload { kind: BulkKind::Restore, generator: None, .. }) = job.task {
            self.end_job();
            return Err(Refusal::Malformed);
        }
        (job.phase, job.time) = (Phase::Staged, time);
        Ok(())
    }

    fn stage_part(
        &mut self,
        upload: &mut Upload<G>,
        part: &WorldPart,
        changed: &mut u32,
    ) -> Result<(), Refusal> {
        match part {
            WorldPart::Spec(spec) => {
                upload.advance(Place::Spec)?;
                upload.generator = Some(G::for_world(spec).or(Err(Refusal::UnknownGenerator))?);
                Ok(Key::SPECS.into_iter().try_for_each(|key| self.store.stage_value(key, spec))?)
            }
            WorldPart::State(state) => {
                upload.advance(Place::State)?;
                if !Settings::VIEW_DISTANCES.contains(&state.settings.view_distance) {
                    return Err(Refusal::Malformed);
                }
                Ok(self.store.stage_value(Key::STATE, state)?)
            }
            WorldPart::Changes { chunk, changes } => {
                upload.touch(*chunk)?;
                changes.iter().try_for_each(|change| {
                    let change = change.or(Err(Refusal::Malformed))?;
                    self.stage_uploaded(upload, *chunk, change.at(), Some(change.state()), changed)
                })
            }
            &WorldPart::Edit { dimension, pos, change } => {
                let chunk = ChunkKey::new(dimension, pos.chunk());
                let at = pos.local().ok_or(Refusal::OutsideWorld)?;
                if change.is_some_and(|state| !state.exists()) {
                    return Err(Refusal::Malformed);
                }
                upload.touch(chunk)?;
                self.stage_uploaded(upload, chunk, at, change, changed)
            }
            WorldPart::Container(container) => self.stage_container(upload, container),
            WorldPart::Ground(page) if page.is_valid() => {
                upload.advance(Place::Ground(page.number))?;
                if page.number >= GroundPage::count(self.profile()) {
                    return Err(Refusal::Full);
                }
                Ok(self.store.stage_value(Key::ground(page.number), page)?)
            }
            WorldPart::Ground(_) => Err(Refusal::Malformed),
            WorldPart::Access(record) => {
                upload.advance(Place::Players)?;
                Ok(self.store.stage_value(access::key_of(&record.name), record)?)
            }
            WorldPart::Player(player) => {
                upload.advance(Place::Players)?;
                self.stage_player(player)
            }
        }
    }

    fn stage_uploaded(
        &mut self,
        upload: &mut Upload<G>,
        chunk: ChunkKey,
        at: LocalPos,
        state: Option<BlockState>,
        changed: &mut u32,
    ) -> Result<(), Refusal> {
        upload.advance(Place::Change(chunk, at))?;
        if let Some(generator) = &upload.generator {
            let terrain = generator.block_at(chunk.dimension, chunk.pos.block(at));
            self.store.stage_change(chunk, at, state.filter(|&state| state != terrain))?;
        } else {
            *changed = changed.saturating_add(self.stage_block(chunk, at, state)?.into());
        }
        Ok(())
    }

    fn stage_container(
        &mut self,
        upload: &mut Upload<G>,
        container: &ContainerRecord,
    ) -> Result<(), Refusal> {
        let ContainerRecord { dimension, pos, .. } = *container;
        pos.local().ok_or(Refusal::OutsideWorld)?;
        upload.advance(Place::Container(dimension, pos))?;
        upload.touch(ChunkKey::new(dimension, pos.chunk()))?;
        Ok(self.store.stage_value(Key::container(dimension, pos), container)?)
    }

    /// Of two records of one player, the later holds.
    fn stage_player(&mut self, player: &PlayerRecord) -> Result<(), Refusal> {
        if player.selected >= HOTBAR_SLOTS {
            return Err(Refusal::Malformed);
        }
        let mut parts = players::parts(player);
        let staged: Result<(), StoreError> =
            parts.try_for_each(|(key, part)| self.store.stage_value(key, &part));
        Ok(staged?)
    }
}
