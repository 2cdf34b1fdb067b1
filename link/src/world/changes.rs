//! The blocks that differ from generated terrain, in the toolkit's memory.

use std::collections::BTreeMap;

use tinore_core::world::LEAF_CHANGES;
use tinore_schemas::{
    BlockBox, BlockPos, BlockState, ChangePacker, ChunkKey, Dimension, LocalChange,
    MalformedChanges, PackedChanges, WorldPart,
};

/// The most packed changes in one part of a file, whose length has to fit 16 bits.
pub(crate) const FILE_PART_ROOM: usize = 60_000;

/// Block changes, four bytes each, in the order of a whole world.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// Each list is ascending, with a position at most once, and is not empty.
    chunks: BTreeMap<ChunkKey, Vec<LocalChange>>,
}

impl Changes {
    /// Takes each chunk's changes in any order. Of two at one position, the later holds.
    pub(crate) fn from_unsorted(mut chunks: BTreeMap<ChunkKey, Vec<LocalChange>>) -> Self {
        for changes in chunks.values_mut() {
            changes.reverse();
            changes.sort_by_key(|change| change.at());
            changes.dedup_by_key(|change| change.at());
        }
        Self { chunks }
    }

    pub fn count(&self) -> u64 {
        self.chunks.values().map(|changes| changes.len() as u64).sum()
    }

    pub fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    /// How many leaves a store takes for these, when it packs them as a restore does.
    pub fn leaf_count(&self) -> u64 {
        let leaves = self.chunks.values().map(|changes| changes.len().div_ceil(LEAF_CHANGES));
        leaves.sum::<usize>() as u64
    }

    /// Takes in the changes of other chunks.
    pub(crate) fn append(&mut self, mut other: Self) {
        self.chunks.append(&mut other.chunks);
    }

    /// One chunk's changes, ascending.
    pub fn in_chunk(&self, chunk: ChunkKey) -> &[LocalChange] {
        self.chunks.get(&chunk).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, dimension: Dimension, pos: BlockPos) -> Option<BlockState> {
        self.finder()(dimension, pos)
    }

    /// As [`Changes::get`], and quicker for places that come a chunk at a time.
    pub(crate) fn finder(&self) -> impl FnMut(Dimension, BlockPos) -> Option<BlockState> {
        let (mut last, mut changes) = (None, &[][..]);
        move |dimension, pos| {
            let (chunk, at) = (ChunkKey::new(dimension, pos.chunk()), pos.local()?);
            if last.replace(chunk) != Some(chunk) {
                changes = self.in_chunk(chunk);
            }
            let index = changes.binary_search_by_key(&at, |change| change.at()).ok()?;
            Some(changes[index].state())
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Dimension, BlockPos, BlockState)> {
        self.in_chunks(|_| true)
    }

    /// The changes of the chunks that `is_wanted` accepts.
    pub fn in_chunks(
        &self,
        is_wanted: impl Fn(ChunkKey) -> bool,
    ) -> impl Iterator<Item = (Dimension, BlockPos, BlockState)> {
        self.chunks.iter().filter(move |&(&chunk, _)| is_wanted(chunk)).flat_map(
            |(chunk, changes)| {
                changes.iter().map(|it| (chunk.dimension, chunk.pos.block(it.at()), it.state()))
            },
        )
    }

    /// `None` is generated terrain. A position outside the world is left alone.
    pub fn set(&mut self, dimension: Dimension, pos: BlockPos, change: Option<BlockState>) {
        let (chunk, Some(at)) = (ChunkKey::new(dimension, pos.chunk()), pos.local()) else {
            return;
        };
        let changes = self.chunks.entry(chunk).or_default();
        match change {
            Some(state) => insert(changes, LocalChange::new(at, state)),
            None => changes.retain(|change| change.at() != at),
        }
        if changes.is_empty() {
            self.chunks.remove(&chunk);
        }
    }

    /// Makes a chunk's list as long as its changes. A shrink in place would leave a useless gap.
    pub(crate) fn trim(&mut self, chunk: ChunkKey) {
        if let Some(list) = self.chunks.get_mut(&chunk).filter(|it| it.capacity() > it.len()) {
            *list = list.to_vec();
        }
    }

    /// Drops the changes that `keep` refuses, of those in a box or else of all.
    pub(crate) fn retain_within(
        &mut self,
        region: Option<(Dimension, BlockBox)>,
        mut keep: impl FnMut(Dimension, BlockPos, BlockState) -> bool,
    ) {
        self.chunks.retain(|chunk, changes| {
            if region.is_none_or(|(of, area)| of == chunk.dimension && area.touches(chunk.pos)) {
                changes.retain(|change| {
                    let pos = chunk.pos.block(change.at());
                    region.is_some_and(|(_, area)| !area.contains(pos))
                        || keep(chunk.dimension, pos, change.state())
                });
            }
            !changes.is_empty()
        });
    }

    pub(crate) fn add_packed(
        &mut self,
        chunk: ChunkKey,
        packed: PackedChanges<'_>,
    ) -> Result<(), MalformedChanges> {
        if !chunk.pos.is_in_world() {
            return Err(MalformedChanges);
        }
        if !packed.0.is_empty() {
            let changes = self.chunks.entry(chunk).or_default();
            for change in packed.iter() {
                insert(changes, change?);
            }
        }
        Ok(())
    }

    /// Visits the changes as parts that each pack into `room` bytes, with the number in each.
    pub(crate) fn visit_parts<E>(
        &self,
        room: usize,
        mut visit: impl FnMut(WorldPart<'_>, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut buffer = vec![0; room.max(ChangePacker::MAX_BYTES_EACH)];
        for (&chunk, changes) in &self.chunks {
            let mut rest = changes.as_slice();
            while !rest.is_empty() {
                let mut packer = ChangePacker::new(&mut buffer);
                let count = rest.iter().take_while(|&&change| packer.push(change)).count();
                visit(WorldPart::Changes { chunk, changes: packer.finish() }, count)?;
                rest = &rest[count..];
            }
        }
        Ok(())
    }
}

fn insert(changes: &mut Vec<LocalChange>, change: LocalChange) {
    if changes.last().is_none_or(|last| last.at() < change.at()) {
        return changes.push(change);
    }
    match changes.binary_search_by_key(&change.at(), |change| change.at()) {
        Ok(index) => changes[index] = change,
        Err(index) => changes.insert(index, change),
    }
}
