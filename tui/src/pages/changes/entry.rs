//! A row of the table, and how the rows take in what has changed.

use std::sync::LazyLock;

use tinore_link::compare::BlockDifference;
use tinore_link::editing::Place;
use tinore_link::names::block_names;
use tinore_schemas::{BlockPos, BlockState, Dimension};

/// For each state, its block's place in the alphabet.
static RANKS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let mut ranks = vec![0; BlockState::COUNT.into()];
    for ((_, states), rank) in block_names().zip(0..) {
        ranks[states.start().0.into()..=states.end().0.into()].fill(rank);
    }
    ranks
});

/// One change. The order of the fields is that of the table before it is sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub dimension: Dimension,
    pub x: i32,
    pub z: i32,
    pub y: i16,
    pub state: BlockState,
}

impl Entry {
    pub fn new((dimension, BlockPos { x, y, z }): Place, state: BlockState) -> Self {
        Self { dimension, x, z, y: y as i16, state }
    }

    pub fn place(self) -> Place {
        (self.dimension, BlockPos::new(self.x, self.y.into(), self.z))
    }

    /// Orders blocks by their names.
    pub fn rank(&self) -> i32 {
        let block = RANKS.get(usize::from(self.state.0)).copied().unwrap_or(0);
        i32::from(block) << 16 | i32::from(self.state.0)
    }
}

/// Keeps `rows` in order, without sorting them again.
pub fn take_in(rows: &mut Vec<Entry>, differences: &[BlockDifference]) {
    let sorted = |side: fn(&BlockDifference) -> Option<BlockState>| {
        let entry = |it: &BlockDifference| Some(Entry::new((it.0, it.1), side(it)?));
        let mut entries: Vec<_> = differences.iter().filter_map(entry).collect();
        entries.sort_unstable();
        entries
    };
    let (removed, added) = (sorted(|it| it.2), sorted(|it| it.3));
    // Merged from the back, so that each row moves once.
    let mut end = rows.len();
    rows.extend(&added);
    for (earlier, entry) in added.iter().enumerate().rev() {
        let index = rows[..end].partition_point(|other| other < entry);
        rows.copy_within(index..end, index + earlier + 1);
        rows[index + earlier] = *entry;
        end = index;
    }
    // Afterwards, since a place may change twice among the differences.
    let mut rest = removed.iter().peekable();
    if rest.peek().is_some() {
        rows.retain(|entry| rest.next_if_eq(&entry).is_none());
    }
}
