//! A row of the table, and how the rows take in what has changed.

use std::sync::LazyLock;

use tinore_link::compare::BlockDifference;
use tinore_link::editing::Place;
use tinore_link::names::block_names;
use tinore_schemas::{BlockPos, BlockState, Dimension};

use crate::widgets::Table;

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

pub fn take_in(table: &mut Table<Entry>, differences: &[BlockDifference]) {
    let entries = |side: fn(&BlockDifference) -> Option<BlockState>| {
        differences.iter().filter_map(|it| Some(Entry::new((it.0, it.1), side(it)?))).collect()
    };
    table.merge(entries(|it| it.2), entries(|it| it.3));
}
