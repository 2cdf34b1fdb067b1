//! Generated terrain: the interface that every generator implements, and the ones that ship.

mod bareiron;
mod builtin;
mod canvas;
mod cells;
mod classic;
mod contours;
mod density;
mod dimensions;
mod end;
mod flat;
mod heights;
mod hills;
mod landscape;
mod mask;
mod nether;
mod noise;
mod options;
mod oreless;
mod painter;
mod palette;
mod spawn;
mod waves;

use core::ops::Range;

use tinore_schemas::{
    BlockPos, BlockState, ChunkKey, Dimension, GeneratorName, LocalChange, LocalPos, MIN_Y,
    WorldSpec,
};

pub use self::bareiron::Bareiron;
pub use self::builtin::Builtin;
pub use self::canvas::Canvas;
pub(crate) use self::canvas::Planes;
pub use self::dimensions::{ARRIVAL, AllDimensions};
pub use self::mask::Mask;
pub(crate) use self::mask::nibble_table;
pub(crate) use self::noise::sine;
pub(crate) use self::oreless::Oreless;
pub use self::oreless::rock_around;
use self::painter::BlockByBlock;
pub use self::painter::Painter;
use crate::data::{Biome, blocks, emits_light};

/// The surface height of a column that has no ground.
pub const NO_GROUND: i32 = MIN_Y - 1;

/// `snowy=true` comes just before the default state.
const SNOWY_GRASS: BlockState = BlockState(blocks::GRASS_BLOCK.0 - 1);

/// A rule that gives every position its block.
///
/// A world stores only its differences from this rule, so the answers may depend on nothing but
/// the [`WorldSpec`] and the position, and may never change once worlds exist.
///
/// Three methods make a working generator. The others are there to be made faster.
pub trait Generator: Sized {
    fn for_world(spec: &WorldSpec) -> Result<Self, SpecError>;

    fn block_at(&self, dimension: Dimension, pos: BlockPos) -> BlockState;

    /// The y of the top block of ground, below any water, plants and snow; or [`NO_GROUND`].
    fn surface_height(&self, dimension: Dimension, x: i32, z: i32) -> i32;

    fn biome_at(&self, dimension: Dimension, _x: i32, _z: i32) -> Biome {
        default_biome(dimension)
    }

    /// Ground below this height is under water. By default none is.
    fn sea_level(&self, _dimension: Dimension) -> i32 {
        MIN_Y
    }

    /// Where a new player's feet go: on dry land in the overworld, with two free blocks.
    fn spawn(&self) -> BlockPos {
        spawn::nearest_dry_land(self)
    }

    /// The first block that gives light among some cells of a chunk, by [`LocalPos::index`].
    fn first_light(&self, key: ChunkKey, cells: Range<u32>) -> Option<LocalChange> {
        let block = |at| LocalChange::new(at, self.block_at(key.dimension, key.pos.block(at)));
        cells.filter_map(LocalPos::from_index).map(block).find(|block| emits_light(block.state()))
    }

    /// The columns of a chunk that may have ore at `y`: all that do, and the fewer others the better.
    fn ore_columns(&self, _key: ChunkKey, _y: i32) -> Mask {
        Mask::FULL
    }

    /// Prepares a chunk and lends its painter to `job`.
    ///
    /// By default that asks [`Self::block_at`] 98,304 times. A painter that works in layers is
    /// hundreds of times faster.
    fn with_painter<R>(&self, key: ChunkKey, job: impl FnOnce(&dyn Painter) -> R) -> R {
        job(&BlockByBlock(self, key))
    }

    /// The surface heights of the columns `x`, `x + step` and so on, all at `z`.
    fn surface_row(&self, dimension: Dimension, x: i32, z: i32, step: i32, row: &mut [i16]) {
        sample_row(self, dimension, x, z, step, row);
    }

    /// The surface heights of every column from `x`, `z` on, in rows of `width` from north to south.
    fn surface_area(&self, dimension: Dimension, x: i32, z: i32, width: usize, rows: &mut [i16]) {
        for (z, row) in (z..).zip(rows.chunks_mut(width)) {
            self.surface_row(dimension, x, z, 1, row);
        }
    }
}

fn default_biome(dimension: Dimension) -> Biome {
    match dimension {
        Dimension::Overworld => Biome::Plains,
        Dimension::TheNether => Biome::NetherWastes,
        Dimension::TheEnd => Biome::TheEnd,
    }
}

/// What is under and over terrain that starts at y = 0.
fn bedrock_or_air(y: i32) -> BlockState {
    if (MIN_Y..0).contains(&y) { blocks::BEDROCK } else { BlockState::AIR }
}

fn sample_row(
    generator: &impl Generator,
    dimension: Dimension,
    mut x: i32,
    z: i32,
    step: i32,
    row: &mut [i16],
) {
    for height in row {
        *height = generator.surface_height(dimension, x, z) as i16;
        x = x.wrapping_add(step);
    }
}

/// Why a [`WorldSpec`] describes no terrain.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SpecError {
    #[error("there is no generator named {0:?}; choose from {names:?}", names = Builtin::NAMES)]
    UnknownGenerator(GeneratorName),
    #[error("the generator {0:?} has no options; leave them out")]
    TakesNoOptions(GeneratorName),
    /// For a generator's own complaint, which should name the option and what it accepts.
    #[error("{0}")]
    BadOption(&'static str),
}

/// The blocks of one chunk that differ from generated terrain.
pub trait ChunkChanges {
    /// Bit `s` is set if section `s` may have changes.
    fn sections(&mut self) -> u32;

    /// Shows the changes of one section in ascending order, in any number of slices.
    fn visit(&mut self, section: usize, visitor: &mut dyn FnMut(&[LocalChange]));
}

/// Changes in ascending order, one to a position.
impl ChunkChanges for &[LocalChange] {
    fn sections(&mut self) -> u32 {
        let (mut rest, mut sections) = (*self, 0);
        while let Some(first) = rest.first() {
            sections |= 1 << first.at().section();
            rest = &rest[rest.partition_point(|c| c.at().section() <= first.at().section())..];
        }
        sections
    }

    fn visit(&mut self, section: usize, visitor: &mut dyn FnMut(&[LocalChange])) {
        let rest = &self[self.partition_point(|change| change.at().section() < section)..];
        visitor(&rest[..rest.partition_point(|change| change.at().section() == section)]);
    }
}
