//! Where a world's changes are, and what they are.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tinore_core::data::Block;
use tinore_schemas::{BlockBox, BlockState, ChunkKey, Dimension};

use crate::{Client, LinkError};

/// Counts of changes, each list with the largest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub changes: u64,
    /// A block stands for all its states, by its default one.
    pub by_block: Vec<(BlockState, u64)>,
    pub by_dimension: Vec<(Dimension, u64)>,
    pub by_chunk: Vec<(ChunkKey, u64)>,
}

impl Client {
    pub fn stats(
        &mut self,
        dimension: Option<Dimension>,
        area: Option<BlockBox>,
    ) -> Result<Stats, LinkError> {
        let (mut states, mut chunks) = (vec![0; BlockState::COUNT.into()], Vec::new());
        self.visit_changes(dimension, area, |dimension, pos, state| {
            states[usize::from(state.0)] += 1;
            let chunk = ChunkKey::new(dimension, pos.chunk());
            match chunks.last_mut() {
                Some((last, count)) if *last == chunk => *count += 1,
                _ => chunks.push((chunk, 1)),
            }
            Ok::<_, LinkError>(())
        })?;
        let blocks = (0..BlockState::COUNT).map(|id| Block::of(BlockState(id)).default_state());
        Ok(Stats {
            changes: states.iter().sum(),
            by_block: ranked(blocks.zip(states)),
            by_dimension: ranked(chunks.iter().map(|&(chunk, count)| (chunk.dimension, count))),
            by_chunk: ranked(chunks.into_iter()),
        })
    }
}

fn ranked<K: Ord>(counts: impl Iterator<Item = (K, u64)>) -> Vec<(K, u64)> {
    let mut sums = BTreeMap::new();
    counts.filter(|it| it.1 > 0).for_each(|(key, count)| *sums.entry(key).or_insert(0) += count);
    let mut ranked: Vec<_> = sums.into_iter().collect();
    ranked.sort_by_key(|&(_, count)| Reverse(count));
    ranked
}
