//! Where a viewport looks, and the way from blocks to its pixels and back. None of it samples.

use std::num::NonZeroU32;
use std::ops::RangeInclusive;

use tinore_schemas::{BlockBox, BlockPos, Dimension, MAX_Y, MIN_Y, WORLD_BORDER};

use crate::iso::{TALLEST_CUBE, Window, level};
use crate::layout::ISO_MARGIN;
use crate::plane::Plane;
use crate::text::Page;
use crate::{Area, Cut, Grid, Scale, View};

/// Cubes by which an isometric window may stray before its volume follows.
pub(super) const SLACK: i32 = 10;
/// The most cubes by which a volume is set off from the middle, towards the ground that is seen there.
pub(super) const MOST_OFFSET: i32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Camera {
    pub view: View,
    pub dimension: Dimension,
    /// The dimension's.
    pub sea_level: i32,
    /// Within the world.
    pub center: BlockPos,
    /// A cell is two to the power of this many blocks wide. Below 0, cubes are drawn larger.
    pub level: i32,
    pub cut: Cut,
    /// At least one character each way.
    pub page: Page,
    /// Half-blocks in colour, or else characters.
    pub is_colored: bool,
    /// Puts an isometric scene in shadow.
    pub is_dimmed: bool,
}

impl Camera {
    /// The levels that a view has.
    pub fn levels(view: View) -> RangeInclusive<i32> {
        match view {
            View::Iso => -2..=14,
            View::Slice => 0..=4,
            _ => 0..=18,
        }
    }

    /// Blocks across a cell or a cube.
    pub fn blocks(&self) -> u32 {
        1 << self.level.max(0)
    }

    /// Blocks from the bottom of a cube to its top.
    pub fn cube_height(&self) -> u32 {
        self.blocks().min(TALLEST_CUBE)
    }

    /// Rows of pixels in a line of text.
    pub fn rows_per_line(&self) -> i32 {
        1 + i32::from(self.is_colored || self.view == View::Iso)
    }

    /// In pixels.
    pub fn size(&self) -> [i32; 2] {
        [self.page.columns as i32, self.page.lines as i32 * self.rows_per_line()]
    }

    /// In a view from above, the y at which looking starts.
    pub fn ceiling(&self) -> i32 {
        self.plane().ceiling()
    }

    /// Where a block is, which may be outside the page. An upright slice has only those near it.
    pub fn pixel_of(&self, pos: BlockPos) -> Option<[i32; 2]> {
        if self.view == View::Iso {
            let (cube, middle) = (self.cube(pos), self.cube(self.center));
            let [x, y] = self
                .window(BlockPos::default())
                .pixel_of(cube.offset(-middle.x, -middle.y, -middle.z));
            return Some([x, y - self.zoom() / 2]);
        }
        let (at, first) = (self.cell(self.plane().place(pos)?), self.first_cell());
        Some([0, 1].map(|i| at[i] - first[i]))
    }

    /// The block that is some pixels from another, in the plane of the view and within the world.
    pub fn shifted(&self, pos: BlockPos, [right, down]: [i32; 2]) -> BlockPos {
        let [across, along] = self.scale().steps().map(|step| step as i32);
        let [dx, dy, dz] = match self.plane() {
            _ if self.view == View::Iso => {
                [2 * down + right, 0, 2 * down - right].map(|it| it / (2 * self.zoom()) * across)
            }
            Plane::Level(_) => [right * across, 0, down * along],
            Plane::AtX(_) => [0, -down * along, right * across],
            Plane::AtZ(_) => [right * across, -down * along, 0],
        };
        nearest_in_world(pos.offset(dx, dy, dz))
    }

    /// A box with every change that can come into the picture.
    pub fn reach(&self) -> BlockBox {
        let [a, b] = if self.view == View::Iso {
            let blocks = (self.volume_radius() + MOST_OFFSET + SLACK + 1) * self.blocks() as i32;
            [-blocks, blocks].map(|by| nearest_in_world(self.center.offset(by, 0, by)))
        } else {
            self.grid().corners().map(|corner| self.plane().block(corner))
        };
        BlockBox::between(BlockPos { y: MIN_Y, ..a }, BlockPos { y: MAX_Y, ..b })
    }

    /// The cells of a view other than the isometric one.
    pub fn grid(&self) -> Grid {
        let (first, size) = (self.first_cell(), self.size());
        let limits = match self.plane() {
            Plane::Level(_) => Area::WORLD,
            _ => Area { z: [-MAX_Y, -MIN_Y], ..Area::WORLD },
        };
        Grid::aligned([0, 1].map(|i| first[i]..first[i] + size[i]), self.scale(), limits)
    }

    /// The pixel of the grid's first cell: 0, 0 except at the edges of the world.
    pub(super) fn grid_origin(&self) -> [i32; 2] {
        let (grid, first) = (self.grid(), self.first_cell());
        let cell = self.cell([grid.x(0), grid.z(0)]);
        [0, 1].map(|i| cell[i] - first[i])
    }

    pub(super) fn plane(&self) -> Plane {
        Plane::of(self.view, self.cut, self.dimension, self.center.z)
    }

    pub(super) fn scale(&self) -> Scale {
        let blocks = NonZeroU32::new(self.blocks()).unwrap_or(NonZeroU32::MIN);
        if self.rows_per_line() == 1 { Scale::character(blocks) } else { Scale::square(blocks) }
    }

    /// A block's cube, counted from x 0, z 0.
    pub(super) fn cube(&self, pos: BlockPos) -> BlockPos {
        let [x, z] = self.cell([pos.x, pos.z]);
        BlockPos::new(x, level(pos.y, self.sea_level, self.blocks()), z)
    }

    pub(super) fn window(&self, middle: BlockPos) -> Window {
        Window::around(middle, self.size(), self.zoom())
    }

    /// Cubes from the middle of an isometric volume to its sides.
    pub(super) fn volume_radius(&self) -> i32 {
        let [width, height] = self.size();
        (width / 2 + height) / (2 * self.zoom()) + (ISO_MARGIN / self.cube_height()) as i32 + SLACK
    }

    fn zoom(&self) -> i32 {
        2 << (-self.level).max(0)
    }

    fn cell(&self, at: [i32; 2]) -> [i32; 2] {
        let steps = self.scale().steps();
        [0, 1].map(|i| at[i].div_euclid(steps[i] as i32))
    }

    fn first_cell(&self) -> [i32; 2] {
        let BlockPos { x, y, z } = self.center;
        let middle = self.cell(match self.plane() {
            Plane::Level(_) => [x, z],
            Plane::AtX(_) => [z, -y],
            Plane::AtZ(_) => [x, -y],
        });
        [0, 1].map(|i| middle[i] - self.size()[i] / 2)
    }
}

pub fn nearest_in_world(BlockPos { x, y, z }: BlockPos) -> BlockPos {
    let [x, z] = [x, z].map(|at| at.clamp(-WORLD_BORDER, WORLD_BORDER - 1));
    BlockPos::new(x, y.clamp(MIN_Y, MAX_Y), z)
}
