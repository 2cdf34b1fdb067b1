//! The block that is seen from above in every cell of a grid.

use rayon::prelude::*;
use tinore_core::terrain::Generator;
use tinore_schemas::{BlockState, MIN_Y};

use super::kinds::Kinds;
use super::{Drawing, Layer, Tiled, Values, color_legend, slope};
use crate::color::{Rgb, lighten, mix};
use crate::paint::{Form, Ink, Look, Paint, VOID, at_depth};
use crate::world::Column;
use crate::{Grid, World};

/// What is higher is drawn lighter, so that gentle hills show too.
const USUAL_GROUND: i32 = 66;

#[derive(Clone, Copy)]
pub(crate) struct Top {
    state: BlockState,
    /// The height of what the eye comes to rest on, below water, glass and small plants.
    y: i16,
    color: Rgb,
    is_wet: bool,
}

impl Top {
    const NONE: Self =
        Self { state: BlockState::AIR, y: MIN_Y as i16 - 1, color: VOID, is_wet: false };

    fn of(column: &mut Column<impl Generator>, ceiling: i32) -> Self {
        let (mut top, mut water, mut over) = (Self::NONE, 0, None);
        let mut bed = None;
        for y in (MIN_Y..=column.top(ceiling)).rev() {
            let state = column.block(y);
            let Look { form, paint } = Look::of(state);
            if top.state == BlockState::AIR && form != Form::Clear {
                top.state = state;
            }
            match form {
                Form::Clear => {}
                Form::Water => water += 1,
                Form::Glass | Form::Speck => over = over.or(Some(paint)),
                Form::Solid | Form::Cover => {
                    (top.y, bed) = (y as i16 - i16::from(form == Form::Cover), Some(paint));
                    break;
                }
            }
        }
        top.is_wet = water > 0;
        top.color =
            at_depth(bed.map_or(VOID, |bed| Ink::new(bed).under_water(top.is_wet).rgb()), water);
        if let Some(paint) = over {
            top.color = mix(top.color, paint.rgb(), if paint == Paint::Herb { 35 } else { 60 });
        }
        top
    }
}

pub(crate) struct Tops {
    width: usize,
    cells: Vec<Top>,
}

impl Tops {
    /// Leaves out what is above `ceiling`.
    pub fn sample(world: &World<impl Generator + Sync>, grid: Grid, ceiling: i32) -> Self {
        let mut cells = world.columns(grid, Top::NONE, |column| Top::of(column, ceiling));
        // A building would be lost between the sampled columns of a coarse map.
        if grid.steps() != [1, 1] {
            for (cell, pos, state) in world.changes_in(grid) {
                let Look { form, paint } = Look::of(state);
                let lowest = i32::from(cells[cell].y).max(world.sea_level() - 1);
                if form != Form::Clear && (lowest..=ceiling).contains(&pos.y) {
                    cells[cell] = Top { state, y: pos.y as i16, color: paint.rgb(), is_wet: false };
                }
            }
        }
        Self { width: grid.columns(), cells }
    }

    fn states(&self) -> impl Iterator<Item = BlockState> {
        self.cells.iter().map(|top| top.state)
    }
}

impl Tiled for Tops {
    type Cell = Top;

    fn cells(&mut self) -> &mut Vec<Self::Cell> {
        &mut self.cells
    }

    fn set_grid(&mut self, grid: Grid) {
        self.width = grid.columns();
    }
}

impl Layer for Tops {
    fn symbols(&self) -> Drawing<u8> {
        Kinds::count(self.states()).symbols(self.width, self.states())
    }

    fn colors(&self) -> Drawing<Rgb> {
        let shaded = |(index, top): (usize, &Top)| {
            let north = self.cells[index.checked_sub(self.width).unwrap_or(index)];
            let west = self.cells[index - usize::from(index % self.width > 0)];
            let strength = if top.color == VOID {
                0
            } else if top.is_wet {
                1
            } else {
                5
            };
            let rise = (i32::from(top.y) - USUAL_GROUND).clamp(-20, 12);
            lighten(top.color, strength * (7 * slope(top.y, north.y, west.y) + rise) / 6)
        };
        let cells = self.cells.par_iter().enumerate().map(shaded).collect();
        Drawing { width: self.width, cells, legend: vec![color_legend(self.states())] }
    }

    fn values(&self) -> Option<Values<'_>> {
        Some(Kinds::count(self.states()).values(self.width, self.states()))
    }
}
