//! A column of cubes, kept as runs, since most of it is rock or air.

use tinore_schemas::BlockState;

#[derive(Clone, Default)]
pub(super) struct Pillar {
    height: u16,
    /// Where each run starts, from the floor up.
    runs: Box<[(u16, BlockState)]>,
}

impl Pillar {
    pub fn height(&self) -> usize {
        self.height.into()
    }

    /// Air above the last cube.
    #[inline]
    pub fn get(&self, index: usize) -> BlockState {
        if index >= self.height() {
            return BlockState::AIR;
        }
        // Lines of sight come from above, and seldom go deep.
        let run = self.runs.iter().rfind(|&&(start, _)| usize::from(start) <= index);
        run.map_or(BlockState::AIR, |&(_, state)| state)
    }

    pub fn set(&mut self, index: usize, state: BlockState) {
        let cubes = 0..self.height().max(index + 1);
        *self = cubes.map(|at| if at == index { state } else { self.get(at) }).collect();
    }
}

impl FromIterator<BlockState> for Pillar {
    fn from_iter<I: IntoIterator<Item = BlockState>>(cubes: I) -> Self {
        let (mut height, mut runs) = (0, Vec::with_capacity(32));
        for state in cubes {
            if runs.last().is_none_or(|&(_, last)| last != state) {
                runs.push((height, state));
            }
            height += 1;
        }
        Self { height, runs: runs[..].into() }
    }
}
