//! A row of the table, and how the rows take in what has changed.

use std::sync::LazyLock;

use tinore_link::Changes;
use tinore_link::compare::BlockDifference;
use tinore_link::editing::Place;
use tinore_link::names::block_names;
use tinore_schemas::{BlockPos, BlockState, Dimension, MIN_Y, WORLD_BORDER};

use crate::widgets::Table;

/// For each state, its block's place in the alphabet.
static RANKS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let mut ranks = vec![0; BlockState::COUNT.into()];
    for ((_, states), rank) in block_names().zip(0..) {
        ranks[states.start().0.into()..=states.end().0.into()].fill(rank);
    }
    ranks
});

/// One change, in ten bytes. The table's order, before it is sorted, is by dimension, x, z and y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(Rust, packed(2))]
pub struct Entry {
    place: u64,
    pub state: BlockState,
}

/// Where a number lies in a packed place: its lowest bit, how many it has, and its least value.
struct Field(u32, u32, i32);

const DIMENSION: Field = Field(62, 2, 0);
const X: Field = Field(36, 26, -WORLD_BORDER);
const Z: Field = Field(10, 26, -WORLD_BORDER);
const Y: Field = Field(0, 10, MIN_Y);

fn pack((dimension, BlockPos { x, y, z }): Place) -> u64 {
    let put = |Field(shift, _, least), value: i32| ((value - least) as u64) << shift;
    put(DIMENSION, dimension as i32) | put(X, x) | put(Z, z) | put(Y, y)
}

impl Entry {
    pub fn new(place: Place, state: BlockState) -> Self {
        Self { place: pack(place), state }
    }

    fn get(&self, Field(shift, bits, least): Field) -> i32 {
        ((self.place >> shift) & ((1 << bits) - 1)) as i32 + least
    }

    pub fn dimension(&self) -> Dimension {
        Dimension::ALL[self.get(DIMENSION) as usize]
    }

    pub fn x(&self) -> i32 {
        self.get(X)
    }

    pub fn y(&self) -> i32 {
        self.get(Y)
    }

    pub fn z(&self) -> i32 {
        self.get(Z)
    }

    pub fn place(self) -> Place {
        (self.dimension(), BlockPos::new(self.x(), self.y(), self.z()))
    }

    pub fn is_at_same_place(&self, other: &Self) -> bool {
        self.place == other.place
    }

    /// Orders blocks by their names.
    pub fn rank(&self) -> i32 {
        let block = RANKS.get(usize::from(self.state.0)).copied().unwrap_or(0);
        i32::from(block) << 16 | i32::from(self.state.0)
    }
}

/// Puts all changes into an empty list, ascending. They come by chunk and then by height, so two
/// passes do in place of a sort, which would take longer than a key may.
pub fn list(changes: &Changes, rows: &mut Vec<Entry>) {
    changes.iter().for_each(|(of, pos, state)| rows.push(Entry::new((of, pos), state)));
    let mut spare = Vec::new();
    for strip in rows.chunk_by_mut(|a, b| (a.place ^ b.place) >> (X.0 + 4) == 0) {
        for chunk in strip.chunk_by_mut(|a, b| a.z() >> 4 == b.z() >> 4) {
            order_in_chunk(chunk, Z, &mut spare);
        }
        order_in_chunk(strip, X, &mut spare);
    }
}

/// A stable sort by the last four bits of a coordinate.
fn order_in_chunk(rows: &mut [Entry], Field(shift, ..): Field, spare: &mut Vec<Entry>) {
    let digit = |row: &Entry| (row.place >> shift) as usize % 16;
    let (mut starts, mut count) = ([0; 16], 0);
    rows.iter().for_each(|row| starts[digit(row)] += 1);
    starts.iter_mut().for_each(|start| count += std::mem::replace(start, count));
    spare.clear();
    spare.extend_from_slice(rows);
    for row in spare {
        rows[starts[digit(row)]] = *row;
        starts[digit(row)] += 1;
    }
}

/// The table may have some of the differences already, so only each place's last block counts.
pub fn take_in(table: &mut Table<Entry>, differences: &[BlockDifference]) {
    let mut last: Vec<_> = differences.iter().rev().map(|it| (pack((it.0, it.1)), it.3)).collect();
    last.sort_by_key(|it| it.0);
    last.dedup_by_key(|it| it.0);
    let rows = table.rows();
    let row_at = |place| Some(rows[rows.binary_search_by_key(&place, |row| row.place).ok()?]);
    let removed = last.iter().filter_map(|it| row_at(it.0)).collect();
    let added = last.iter().filter_map(|&(place, state)| Some(Entry { place, state: state? }));
    table.merge(removed, added.collect());
}

#[cfg(test)]
mod tests {
    use tinore_schemas::MAX_Y;

    use super::*;

    #[test]
    fn changes_are_listed_in_the_order_of_a_sort() {
        let (mut changes, mut rows) = (Changes::default(), Vec::new());
        for n in 0..20_000 {
            let pos = BlockPos::new(n * 7 % 71 - 35, n * 11 % 101 - 60, n * 13 % 67 - 33);
            changes.set(Dimension::ALL[n as usize % 3], pos, Some(BlockState(1)));
        }
        list(&changes, &mut rows);
        let mut sorted: Vec<_> = changes.iter().map(|it| Entry::new((it.0, it.1), it.2)).collect();
        sorted.sort_by_key(|it| (it.dimension(), it.x(), it.z(), it.y()));
        assert_eq!(rows, sorted);
    }

    #[test]
    fn rows_keep_the_corners_of_the_world_and_differences_may_come_twice() {
        let (low, high, block) = (-WORLD_BORDER, WORLD_BORDER - 1, Some(BlockState(1)));
        let corners = [BlockPos::new(low, MAX_Y, high), BlockPos::new(high, MIN_Y, low)];
        let places = Dimension::ALL.map(|of| corners.map(|pos| (of, pos))).concat();
        let mut differences: Vec<_> = places.iter().map(|it| (it.0, it.1, None, block)).collect();
        differences.push((places[0].0, places[0].1, block, None));
        let mut table = Table::new(&[], Entry::is_at_same_place);
        for _ in 0..2 {
            take_in(&mut table, &differences);
            assert_eq!(table.shown().map(|it| it.place()).collect::<Vec<_>>(), places[1..]);
        }
    }
}
