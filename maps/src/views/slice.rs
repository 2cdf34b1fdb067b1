//! The blocks in one plane, level or upright.

use rayon::prelude::*;
use tinore_core::terrain::Generator;
use tinore_schemas::{BlockPos, BlockState, Dimension};

use super::kinds::Kinds;
use super::{Drawing, Key, Layer, Tiled, Values, color_legend};
use crate::color::{Rgb, rgb};
use crate::paint::{Form, Look, VOID};
use crate::{Grid, World};

const SKY: Rgb = rgb(0xC8E2F4);
const CAVE: Rgb = rgb(0x2A1A14);

pub(crate) struct Slice {
    width: usize,
    sky: Rgb,
    /// Each block, and whether it is a hollow in the ground.
    cells: Vec<(BlockState, bool)>,
}

impl Slice {
    /// `place` gives the block for a cell's two coordinates.
    pub fn sample(
        world: &World<impl Generator + Sync>,
        grid: Grid,
        place: impl Fn([i32; 2]) -> BlockPos + Sync,
    ) -> Self {
        let width = grid.columns();
        let cell = |index| {
            let pos = place([grid.x(index % width), grid.z(index / width)]);
            let state = world.block(pos);
            (state, Look::of(state).form == Form::Clear && pos.y < world.ground(pos.x, pos.z))
        };
        let sky = if world.dimension == Dimension::Overworld { SKY } else { VOID };
        Self { width, sky, cells: (0..width * grid.rows()).into_par_iter().map(cell).collect() }
    }

    fn states(&self) -> impl Iterator<Item = BlockState> {
        self.cells.iter().map(|&(state, _)| state)
    }
}

impl Tiled for Slice {
    type Cell = (BlockState, bool);

    fn cells(&mut self) -> &mut Vec<Self::Cell> {
        &mut self.cells
    }

    fn set_grid(&mut self, grid: Grid) {
        self.width = grid.columns();
    }
}

impl Layer for Slice {
    fn symbols(&self) -> Drawing<u8> {
        Kinds::count(self.states()).symbols(self.width, self.states())
    }

    fn colors(&self) -> Drawing<Rgb> {
        let cave = if self.sky == SKY { CAVE } else { self.sky };
        let color = |&(state, is_cave): &(BlockState, bool)| match Look::of(state) {
            _ if is_cave => cave,
            Look { form: Form::Clear, .. } => self.sky,
            Look { paint, .. } => paint.rgb(),
        };
        let cells: Vec<_> = self.cells.iter().map(color).collect();
        let mut blocks = color_legend(self.states());
        for (sample, meaning) in [(self.sky, "air"), (CAVE, "cave")] {
            blocks
                .keys
                .extend(cells.contains(&sample).then(|| Key { sample, meaning: meaning.into() }));
        }
        Drawing { width: self.width, cells, legend: vec![blocks] }
    }

    fn values(&self) -> Option<Values<'_>> {
        Some(Kinds::count(self.states()).values(self.width, self.states()))
    }
}
