//! Columns of cubes, kept as runs, since most of each is rock or air.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use tinore_schemas::BlockState;

/// Room for this many runs is so large that the allocator takes it straight from the system, where
/// it costs nothing until it is used, and can be given back.
const ROOM: usize = 1 << 20;

/// Where a run starts, counted from the floor, and what it is made of.
type Run = (u16, BlockState);

/// One column's place among the [`Runs`].
#[derive(Clone, Copy, Default)]
pub(super) struct Pillar {
    first: u32,
    runs: u16,
    height: u16,
}

impl Pillar {
    pub fn height(&self) -> usize {
        self.height.into()
    }

    fn range(self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.runs)
    }
}

/// The runs of all columns in one list. Lists of their own would take twice the memory, and every
/// thread that made some would keep it.
#[derive(Clone)]
pub(super) struct Runs(Vec<Run>);

impl Runs {
    pub fn new() -> Self {
        Self(Vec::with_capacity(ROOM))
    }

    /// Air above the last cube.
    #[inline]
    pub fn get(&self, pillar: Pillar, index: usize) -> BlockState {
        if index >= pillar.height() {
            return BlockState::AIR;
        }
        // Lines of sight come from above, and seldom go deep.
        let run = self.0[pillar.range()].iter().rfind(|&&(start, _)| usize::from(start) <= index);
        run.map_or(BlockState::AIR, |&(_, state)| state)
    }

    /// A column that differs from `pillar` in one cube.
    pub fn with(&mut self, pillar: Pillar, index: usize, state: BlockState) -> Pillar {
        let cube = |at| if at == index { state } else { self.get(pillar, at) };
        let cubes: Vec<_> = (0..pillar.height().max(index + 1)).map(cube).collect();
        self.adder().add(cubes.into_iter())
    }

    pub fn adder(&mut self) -> Adder<'_> {
        Adder(Mutex::new(&mut self.0))
    }

    /// Drops the runs of all other columns, once they are an eighth of the list.
    pub fn sweep(&mut self, pillars: &mut [Pillar]) {
        if pillars.iter().map(|it| usize::from(it.runs)).sum::<usize>() * 8 > self.0.len() * 7 {
            return;
        }
        let (mut order, mut end) = (Vec::from_iter(0..pillars.len() as u32), 0);
        order.sort_unstable_by_key(|&at| pillars[at as usize].first);
        for at in order {
            let pillar = &mut pillars[at as usize];
            self.0.copy_within(pillar.range(), end);
            pillar.first = end as u32;
            end = pillar.range().end;
        }
        self.0.truncate(end);
    }
}

impl Drop for Runs {
    /// Once glibc has freed a large block, it keeps all smaller ones. It does not after a shrink.
    fn drop(&mut self) {
        self.0.clear();
        self.0.shrink_to(1);
    }
}

/// Takes columns from several threads at once.
pub(super) struct Adder<'a>(Mutex<&'a mut Vec<Run>>);

impl Adder<'_> {
    pub fn add(&self, cubes: impl Iterator<Item = BlockState>) -> Pillar {
        let (mut height, mut runs) = (0, Vec::with_capacity(32));
        for state in cubes {
            if runs.last().is_none_or(|&(_, last)| last != state) {
                runs.push((height, state));
            }
            height += 1;
        }
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let first = all.len() as u32;
        all.extend(&runs);
        Pillar { first, runs: runs.len() as u16, height }
    }
}
