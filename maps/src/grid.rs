//! Which columns of the world a map shows.

use std::num::NonZeroU32;
use std::ops::Range;

use tinore_schemas::WORLD_BORDER;

/// The most cells in a map: 8,192 x 8,192.
pub const MAX_CELLS: u64 = 1 << 26;

/// A rectangle of columns within the world, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub(crate) x: [i32; 2],
    pub(crate) z: [i32; 2],
}

impl Area {
    pub(crate) const WORLD: Self =
        Self { x: [-WORLD_BORDER, WORLD_BORDER - 1], z: [-WORLD_BORDER, WORLD_BORDER - 1] };

    /// Takes corners in either order. Returns `None` if one is outside the world.
    pub fn between([x1, z1]: [i32; 2], [x2, z2]: [i32; 2]) -> Option<Self> {
        let is_inside = [x1, z1, x2, z2].iter().all(|n| (-WORLD_BORDER..WORLD_BORDER).contains(n));
        is_inside.then(|| Self { x: [x1.min(x2), x1.max(x2)], z: [z1.min(z2), z1.max(z2)] })
    }

    /// What `columns` by `rows` cells show with the middle one on `center`, which must be in the
    /// world. Cells beyond the border are left off.
    pub fn around([x, z]: [i32; 2], [columns, rows]: [u32; 2], scale: Scale) -> Self {
        let span = |middle: i32, cells: u32, step: u32| {
            let reach = |cells: u32, to_border: u32| (cells.min(to_border / step) * step) as i32;
            [
                middle - reach(cells / 2, middle.abs_diff(-WORLD_BORDER)),
                middle + reach(cells.saturating_sub(1) / 2, middle.abs_diff(WORLD_BORDER - 1)),
            ]
        };
        let [step_x, step_z] = scale.steps();
        Self { x: span(x, columns, step_x), z: span(z, rows, step_z) }
    }

    /// The finest scale, from `scale` up, at which the numbers of columns and rows are accepted.
    pub fn finest_scale(self, scale: Scale, accepts: impl Fn([u32; 2]) -> bool) -> Scale {
        let at = |blocks| Scale { blocks, ..scale };
        let (mut finest, mut coarsest) = (scale.blocks, Scale::MAX_BLOCKS);
        while finest < coarsest {
            let middle = finest.midpoint(coarsest);
            match accepts(self.cells(at(middle))) {
                true => coarsest = middle,
                false => finest = middle + 1,
            }
        }
        at(finest)
    }

    fn cells(self, scale: Scale) -> [u32; 2] {
        let [step_x, step_z] = scale.steps();
        [(self.x, step_x), (self.z, step_z)].map(|([from, to], step)| to.abs_diff(from) / step + 1)
    }
}

/// How many blocks a cell stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    blocks: u32,
    /// How many times taller than wide a cell is drawn.
    aspect: u32,
}

impl Scale {
    /// The whole world in one cell.
    const MAX_BLOCKS: u32 = 2 * WORLD_BORDER as u32;

    /// For square cells.
    pub fn square(blocks: NonZeroU32) -> Self {
        Self { blocks: blocks.get().min(Self::MAX_BLOCKS), aspect: 1 }
    }

    /// For characters, which are twice as tall as wide. `blocks` is their width.
    pub fn character(blocks: NonZeroU32) -> Self {
        Self { aspect: 2, ..Self::square(blocks) }
    }

    /// Blocks from one cell to the next, along x and along z.
    pub fn steps(self) -> [u32; 2] {
        [self.blocks, self.blocks * self.aspect]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a map of {columns} x {rows} cells is over the limit of {limit}")]
pub struct TooLarge {
    pub columns: u32,
    pub rows: u32,
    pub limit: &'static str,
    /// The finest scale at which the same area fits.
    pub scale_that_fits: u32,
}

/// An area cut into cells, in rows from north to south. A cell shows its north-west column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    area: Area,
    scale: Scale,
}

impl Grid {
    pub fn new(area: Area, scale: Scale) -> Result<Self, TooLarge> {
        let fits = |[columns, rows]: [u32; 2]| u64::from(columns) * u64::from(rows) <= MAX_CELLS;
        Self::within(area, scale, "67,108,864 cells", fits)
    }

    /// `limit` says in words which numbers of columns and rows `fits` accepts.
    pub(crate) fn within(
        area: Area,
        scale: Scale,
        limit: &'static str,
        fits: impl Fn([u32; 2]) -> bool,
    ) -> Result<Self, TooLarge> {
        let cells @ [columns, rows] = area.cells(scale);
        if fits(cells) {
            Ok(Self { area, scale })
        } else {
            Err(TooLarge {
                columns,
                rows,
                limit,
                scale_that_fits: area.finest_scale(scale, fits).blocks,
            })
        }
    }

    pub(crate) fn of_column(x: i32, z: i32) -> Self {
        Self { area: Area { x: [x, x], z: [z, z] }, scale: Scale::square(NonZeroU32::MIN) }
    }

    /// Some of the cells that start at multiples of the scale, counted from 0, 0. Those that start
    /// outside `limits` are left off, but one is always kept.
    pub(crate) fn aligned(cells: [Range<i32>; 2], scale: Scale, limits: Area) -> Self {
        let [x, z] = [(0, limits.x), (1, limits.z)].map(|(axis, [low, high])| {
            let step = scale.steps()[axis] as i32;
            [cells[axis].start, cells[axis].end - 1]
                .map(|cell| cell.clamp(-(-low).div_euclid(step), high.div_euclid(step)) * step)
        });
        Self { area: Area { x, z }, scale }
    }

    /// Some of its columns and rows, at least one of each.
    pub(crate) fn part(&self, [columns, rows]: &[Range<usize>; 2]) -> Self {
        let x = [self.x(columns.start), self.x(columns.end - 1)];
        Self { area: Area { x, z: [self.z(rows.start), self.z(rows.end - 1)] }, ..*self }
    }

    pub fn area(&self) -> Area {
        self.area
    }

    /// From the first column of the first cell to the last of the last, as x and z.
    pub fn corners(&self) -> [[i32; 2]; 2] {
        let end =
            |last: i32, step: u32| last.saturating_add_unsigned(step - 1).min(WORLD_BORDER - 1);
        let [step_x, step_z] = self.steps();
        [
            [self.x(0), self.z(0)],
            [end(self.x(self.columns() - 1), step_x), end(self.z(self.rows() - 1), step_z)],
        ]
    }

    pub fn steps(&self) -> [u32; 2] {
        self.scale.steps()
    }

    pub fn columns(&self) -> usize {
        self.area.cells(self.scale)[0] as usize
    }

    pub fn rows(&self) -> usize {
        self.area.cells(self.scale)[1] as usize
    }

    pub fn x(&self, column: usize) -> i32 {
        self.area.x[0] + column as i32 * self.steps()[0] as i32
    }

    pub fn z(&self, row: usize) -> i32 {
        self.area.z[0] + row as i32 * self.steps()[1] as i32
    }

    /// The column and row of the cell that holds a place.
    pub fn cell_of(&self, x: i32, z: i32) -> Option<(usize, usize)> {
        let index = |at: i32, from: i32, step: u32, cells: usize| {
            let index = (at.abs_diff(from) / step) as usize;
            (at >= from && index < cells).then_some(index)
        };
        let [step_x, step_z] = self.steps();
        index(x, self.x(0), step_x, self.columns()).zip(index(z, self.z(0), step_z, self.rows()))
    }
}
