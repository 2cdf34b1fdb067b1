//! One dimension of a world as maps read it: generated terrain with the changes laid over it.

use rayon::prelude::*;
use tinore_core::terrain::{Canvas, Generator, Painter};
use tinore_link::Changes;
use tinore_schemas::{
    BlockBox, BlockPos, BlockState, ChunkKey, Dimension, LocalChange, LocalPos, MAX_Y, MIN_Y,
    SECTIONS,
};

use crate::Grid;

/// Up to this many blocks to a cell, painting whole chunks is faster than asking for blocks.
const PAINTED_STEP: u32 = 4;
/// A column that is asked for block by block ends at this much air above the ground or a tree.
const AIR_GAP: i32 = 7;

pub struct World<'a, G> {
    pub generator: &'a G,
    pub dimension: Dimension,
    pub changes: &'a Changes,
}

impl<G: Generator + Sync> World<'_, G> {
    pub fn block(&self, pos: BlockPos) -> BlockState {
        let generated = || self.generator.block_at(self.dimension, pos);
        self.changes.get(self.dimension, pos).unwrap_or_else(generated)
    }

    /// The height of the generated ground.
    pub fn ground(&self, x: i32, z: i32) -> i32 {
        self.generator.surface_height(self.dimension, x, z)
    }

    pub fn sea_level(&self) -> i32 {
        self.generator.sea_level(self.dimension)
    }

    /// The highest y of a column, up to `ceiling`, that is not air.
    pub fn top(&self, x: i32, z: i32, ceiling: i32) -> Option<i32> {
        let top = self.columns(Grid::of_column(x, z), MIN_Y, |column| column.top(ceiling))[0];
        (top >= MIN_Y).then_some(top)
    }

    /// The changes within a grid, each with the index of its cell.
    pub(crate) fn changes_in(
        &self,
        grid: Grid,
    ) -> impl Iterator<Item = (usize, BlockPos, BlockState)> {
        let [min, max] = grid.corners().map(|[x, z]| BlockPos::new(x, 0, z));
        let here = self.changes.in_chunks(move |chunk| {
            chunk.dimension == self.dimension && BlockBox { min, max }.touches(chunk.pos)
        });
        here.filter_map(move |(_, pos, state)| {
            let (column, row) = grid.cell_of(pos.x, pos.z)?;
            Some((row * grid.columns() + column, pos, state))
        })
    }

    /// What `read` makes of each cell's column, in rows.
    pub(crate) fn columns<T: Clone + Send>(
        &self,
        grid: Grid,
        blank: T,
        read: impl Fn(&mut Column<'_, G>) -> T + Sync,
    ) -> Vec<T> {
        let mut cells = vec![blank; grid.columns() * grid.rows()];
        let runs = |cells: usize, at: &dyn Fn(usize) -> i32| {
            let places: Vec<_> = (0..cells).map(at).collect();
            places.chunk_by(|a, b| a >> 4 == b >> 4).map(<[i32]>::to_vec).collect::<Vec<_>>()
        };
        let (across, down) =
            (runs(grid.columns(), &|i| grid.x(i)), runs(grid.rows(), &|i| grid.z(i)));
        let (width, mut rest) = (grid.columns(), cells.as_mut_slice());
        let band = |zs: &Vec<i32>| rest.split_off_mut(..zs.len() * width);
        let bands: Vec<_> = down.iter().filter_map(band).collect();

        bands.into_par_iter().zip(&down).for_each(|(band, zs)| {
            let (mut first, mut sections) = (0, Vec::new());
            for xs in &across {
                let key = ChunkKey::new(self.dimension, BlockPos::new(xs[0], 0, zs[0]).chunk());
                let mut read_chunk = |painter: Option<&dyn Painter>| {
                    let mut painted = painter.map(|painter| Painted::new(painter, &mut sections));
                    // Most columns have no changes, and need not search the chunk's for each block.
                    let (changes, mut changed) = (self.changes.in_chunk(key), [0u16; 16]);
                    for pos in changes.iter().map(|it| key.pos.block(it.at())) {
                        changed[pos.z as usize % 16] |= 1 << (pos.x & 15);
                    }
                    for (row, &z) in zs.iter().enumerate() {
                        for (cell, &x) in band[row * width + first..].iter_mut().zip(xs) {
                            let generated_top = match &painted {
                                Some(painted) => painted.top,
                                None => self.probe_top(x, z),
                            };
                            let painted = painted.as_mut().map(Painted::reborrow);
                            let is_changed = changed[z as usize % 16] & (1 << (x & 15)) != 0;
                            let changes = if is_changed { changes } else { &[] };
                            *cell = read(&mut Column {
                                world: self,
                                x,
                                z,
                                generated_top,
                                changes,
                                painted,
                            });
                        }
                    }
                };
                match grid.steps()[0] <= PAINTED_STEP {
                    true => self.generator.with_painter(key, |painter| read_chunk(Some(painter))),
                    false => read_chunk(None),
                }
                first += xs.len();
            }
        });
        cells
    }

    /// A y with no generated block above it.
    fn probe_top(&self, x: i32, z: i32) -> i32 {
        // Its ground is the floor of a cavern.
        if self.dimension == Dimension::TheNether {
            return MAX_Y;
        }
        let mut top = self.ground(x, z).max(self.sea_level() - 1);
        let is_there = |&y: &i32| {
            self.generator.block_at(self.dimension, BlockPos::new(x, y, z)) != BlockState::AIR
        };
        while let Some(y) = (top + 1..=MAX_Y.min(top + AIR_GAP)).find(is_there) {
            top = y;
        }
        top
    }
}

/// A chunk whose sections are painted from the top, as far down as they are read.
struct Painted<'a> {
    painter: &'a dyn Painter,
    /// From the first that is not empty. `None` for one that a canvas cannot hold.
    sections: &'a mut Vec<Option<Canvas>>,
    top: i32,
}

impl<'a> Painted<'a> {
    fn new(painter: &'a dyn Painter, sections: &'a mut Vec<Option<Canvas>>) -> Self {
        let is_empty = |section| Canvas::painted(painter, section).is_some_and(|it| it.is_empty());
        let used = (0..SECTIONS).rfind(|&section| !is_empty(section)).map_or(0, |last| last + 1);
        sections.clear();
        Self { painter, sections, top: MIN_Y + 16 * used as i32 - 1 }
    }

    fn reborrow(&mut self) -> Painted<'_> {
        Painted { painter: self.painter, sections: self.sections, top: self.top }
    }

    #[inline]
    fn block(&mut self, BlockPos { x, y, z }: BlockPos) -> Option<BlockState> {
        let below_top = (self.top - y) as usize / 16;
        while self.sections.len() <= below_top {
            let section = (self.top - MIN_Y) as usize / 16 - self.sections.len();
            self.sections.push(Canvas::painted(self.painter, section));
        }
        self.sections[below_top].as_ref().map(|canvas| canvas.get(x, y, z))
    }
}

/// The blocks above one another at one place.
pub(crate) struct Column<'a, G> {
    world: &'a World<'a, G>,
    x: i32,
    z: i32,
    generated_top: i32,
    changes: &'a [LocalChange],
    painted: Option<Painted<'a>>,
}

impl<G: Generator> Column<'_, G> {
    /// The highest y, up to `ceiling`, that is not air; or one below the world.
    pub fn top(&mut self, ceiling: i32) -> i32 {
        let changed = self.changes.last().map_or(MIN_Y, |change| change.at().y());
        let highest = self.generated_top.max(changed).min(ceiling);
        (MIN_Y..=highest).rfind(|&y| self.block(y) != BlockState::AIR).unwrap_or(MIN_Y - 1)
    }

    /// `y` must be within the world's height.
    #[inline]
    pub fn block(&mut self, y: i32) -> BlockState {
        let (pos, at) = (BlockPos::new(self.x, y, self.z), LocalPos::new(self.x, y, self.z));
        if let Ok(index) = self.changes.binary_search_by_key(&at, |change| change.at()) {
            return self.changes[index].state();
        }
        if y > self.generated_top {
            return BlockState::AIR;
        }
        let painted = self.painted.as_mut().and_then(|painted| painted.block(pos));
        painted.unwrap_or_else(|| self.world.generator.block_at(self.world.dimension, pos))
    }
}
