//! The blocks of an area, and what a line of sight meets among them.

use tinore_core::terrain::Generator;
use tinore_schemas::{BlockPos, BlockState, MAX_Y, MIN_Y};

use super::geometry::{Depth, Face, Triangle, mirrored};
use super::pillar::{Pillar, Runs};
use crate::paint::{Form, Look, Paint};
use crate::reuse::carry_over;
use crate::{Area, Grid, Heights, World};

/// How much is shown below the lowest ground or change.
const BASE: i32 = 10;
/// The most blocks that a cube stands for in height. With more, land would look flat.
pub(crate) const TALLEST_CUBE: u32 = 4;

/// The cubes of a scene. A cube's x and z count cells of the grid. At a scale of one, it is a
/// block and has that block's y.
#[derive(Clone)]
pub struct Volume {
    grid: Grid,
    size: [i32; 2],
    /// Cubes start at this y, so that shores stay shores at any scale.
    sea_level: i32,
    /// Of the cubes: the lowest y, and one that none is above.
    floor: i32,
    top: i32,
    /// Each from the floor up to its last cube.
    columns: Vec<Pillar>,
    runs: Runs,
}

/// What one triangle shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sight {
    /// The nearest solid block, and its face that is seen.
    pub solid: Option<(BlockPos, Face, BlockState)>,
    /// Snow or a plant on that face.
    pub lying: Option<BlockState>,
    /// How many blocks of water are in front of it.
    pub water: u16,
    /// The nearest glass in front of it.
    pub glass: Option<Paint>,
}

impl Volume {
    /// Leaves out what is above `ceiling`. The grid's cells must be square.
    pub fn load(world: &World<impl Generator + Sync>, grid: Grid, ceiling: i32) -> Self {
        let (size, sea_level) = ([0, 0], world.sea_level());
        let mut volume = Self {
            grid,
            size,
            sea_level,
            floor: 0,
            top: 0,
            columns: Vec::new(),
            runs: Runs::new(),
        };
        volume.floor = volume.level(MIN_Y.max(lowest(world, grid, ceiling) - BASE));
        let columns = volume.sample(world, grid, ceiling);
        volume.holding(grid, columns)
    }

    /// The volume of another grid of the same cells. Only new and `stale` columns are sampled.
    pub(crate) fn moved(
        mut self,
        world: &World<impl Generator + Sync>,
        grid: Grid,
        ceiling: i32,
        stale: &[Area],
    ) -> Self {
        if self.level(MIN_Y.max(lowest(world, grid, ceiling) - 1)) < self.floor {
            drop(self);
            return Self::load(world, grid, ceiling);
        }
        let old = (self.grid, std::mem::take(&mut self.columns));
        let mut columns = carry_over(old, grid, stale, |part| self.sample(world, part, ceiling));
        self.runs.sweep(&mut columns);
        self.holding(grid, columns)
    }

    fn holding(self, grid: Grid, columns: Vec<Pillar>) -> Self {
        let size = [grid.columns(), grid.rows()].map(|cells| cells as i32);
        let tallest = columns.iter().map(Pillar::height).fold(1, usize::max);
        Self { grid, size, top: self.floor + tallest as i32 - 1, columns, ..self }
    }

    fn sample(
        &mut self,
        world: &World<impl Generator + Sync>,
        grid: Grid,
        ceiling: i32,
    ) -> Vec<Pillar> {
        let (floor, step, sea_level) = (self.floor, self.cube_height(), self.sea_level);
        let (width, adder) = (self.grid.steps()[0], self.runs.adder());
        world.columns(grid, Pillar::default(), |column| {
            let mut top = column.top(ceiling);
            // A coarse cube takes its highest block, which must not be a flower.
            let mut form = |y| Look::of(column.block(y)).form;
            while step > 1 && top >= MIN_Y && form(top) == Form::Speck {
                top -= 1;
            }
            let cover =
                (step > 1 && top > MIN_Y && form(top) == Form::Cover).then(|| column.block(top));
            top -= i32::from(cover.is_some());
            let last = if top < MIN_Y { floor - 1 } else { level(top, sea_level, width) };
            let highest_in = |level| top.min(sea_level + (level - sea_level + 1) * step - 1);
            adder.add((floor..=last).map(|level| column.block(highest_in(level))).chain(cover))
        })
    }

    pub(crate) fn grid(&self) -> Grid {
        self.grid
    }

    /// How many blocks high a cube is.
    pub fn cube_height(&self) -> i32 {
        self.grid.steps()[0].min(TALLEST_CUBE) as i32
    }

    fn level(&self, y: i32) -> i32 {
        level(y, self.sea_level, self.grid.steps()[0])
    }

    /// The cube that holds a block of the world, if that is within the area.
    pub fn cube_of(&self, pos: BlockPos) -> Option<BlockPos> {
        let (x, z) = self.grid.cell_of(pos.x, pos.z)?;
        Some(BlockPos::new(x as i32, self.level(pos.y.clamp(MIN_Y, MAX_Y)), z as i32))
    }

    /// The lowest and the highest corner of a box that holds every cube.
    pub fn bounds(&self) -> [BlockPos; 2] {
        [
            BlockPos::new(0, self.floor, 0),
            BlockPos::new(self.size[0] - 1, self.top, self.size[1] - 1),
        ]
    }

    #[inline]
    fn column(&self, BlockPos { x, z, .. }: BlockPos) -> Option<usize> {
        let [width, length] = self.size;
        ((0..width).contains(&x) && (0..length).contains(&z)).then(|| (z * width + x) as usize)
    }

    /// Air outside the bounds.
    #[inline]
    pub fn get(&self, cube: BlockPos) -> BlockState {
        let index = (cube.y - self.floor) as usize;
        self.column(cube).map_or(BlockState::AIR, |at| self.runs.get(self.columns[at], index))
    }

    /// A cube outside the area or below the floor is left alone.
    pub fn set(&mut self, cube: BlockPos, state: BlockState) {
        if let (Some(at), Ok(index)) = (self.column(cube), usize::try_from(cube.y - self.floor)) {
            self.columns[at] = self.runs.with(self.columns[at], index, state);
            self.top = self.top.max(cube.y);
            self.runs.sweep(&mut self.columns);
        }
    }

    /// The depths, nearest first, at which a triangle's line may be among the cubes, if their x
    /// starts at `west`.
    fn depths(&self, triangle: Triangle, west: i32) -> impl Iterator<Item = Depth> {
        let (a, b, [width, length]) = (triangle.a - west, triangle.b, self.size);
        let (lowest, highest) =
            (self.floor.max(-a - 1).max(-b - 1), self.top.min(width - a).min(length - b));
        (3 * lowest..3 * highest + 3).rev()
    }

    pub(super) fn sight(&self, triangle: Triangle) -> (Depth, Sight) {
        let mut sight = Sight::default();
        for depth in self.depths(triangle, 0) {
            let (cube, face) = triangle.face_at(depth);
            let state = self.get(cube);
            if state == BlockState::AIR {
                continue;
            }
            let Look { form, paint } = Look::of(state);
            match form {
                Form::Water => sight.water += 1,
                Form::Glass => sight.glass = sight.glass.or(Some(paint)),
                Form::Clear | Form::Cover | Form::Speck => {}
                Form::Solid => {
                    let above = (face == Face::Top).then(|| self.get(cube.offset(0, 1, 0)));
                    sight.lying =
                        above.filter(|&it| matches!(Look::of(it).form, Form::Cover | Form::Speck));
                    sight.solid = Some((cube, face, state));
                    return (depth, sight);
                }
            }
        }
        (Depth::MIN, sight)
    }

    /// The depth of the first solid block in one of the sun's triangles.
    pub(super) fn sunlit_depth(&self, triangle: Triangle) -> Depth {
        let is_solid = |&depth: &Depth| {
            let state = self.get(mirrored(triangle.face_at(depth).0));
            state != BlockState::AIR && Look::of(state).form == Form::Solid
        };
        self.depths(triangle, -self.size[0]).find(is_solid).unwrap_or(Depth::MIN)
    }
}

/// The y of the cubes, `width` blocks wide, that hold blocks at `y`.
pub(crate) fn level(y: i32, sea_level: i32, width: u32) -> i32 {
    sea_level + (y - sea_level).div_euclid(width.min(TALLEST_CUBE) as i32)
}

/// The lowest ground, change or cut in a grid.
fn lowest(world: &World<impl Generator + Sync>, grid: Grid, ceiling: i32) -> i32 {
    let ground = Heights::sample(world.generator, world.dimension, grid).ground();
    let changed = world.changes_in(grid).map(|(_, pos, _)| pos.y);
    changed.fold(ceiling.min(*ground.start()), i32::min)
}
