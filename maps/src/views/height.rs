//! The height of the ground in every cell of a grid.

use std::ops::RangeInclusive;

use rayon::prelude::*;
use tinore_core::terrain::{Generator, NO_GROUND};
use tinore_schemas::Dimension;

use super::{Drawing, Group, Layer, STEEPEST, Tiled, Values, slope};
use crate::Grid;
use crate::color::{Rgb, lighten, ramp};
use crate::paint::VOID;

/// Deep to shallow, and low to high.
const WATER: &[u8] = b".~";
const LAND: &[u8] = b"-:=+*#%&";
const WATER_COLORS: &[u32] = &[0x1A4A8C, 0x2F7CBE, 0x6DBBE0];
const NETHER_COLORS: &[u32] = &[0x3E1A22, 0x9C3B38, 0xF0A860];
const END_COLORS: &[u32] = &[0x6A548C, 0xB8A8A8, 0xF0F0C0];
const LAND_COLORS: &[u32] = &[0x4E9A58, 0x8DBA62, 0xDCD288, 0xC29A5E, 0x94705A, 0xF0EEEA];
/// Colours span at least this many blocks, so that a meadow does not look like a mountain range.
const LEAST_SPAN: i32 = 20;
/// Rows that one thread samples together, sharing the work that they have in common.
const BAND: usize = 32;

pub struct Heights {
    grid: Grid,
    dimension: Dimension,
    sea_level: i32,
    cells: Vec<i16>,
}

impl Heights {
    /// The generated ground, below any water, plants and snow.
    pub fn sample(generator: &(impl Generator + Sync), dimension: Dimension, grid: Grid) -> Self {
        let mut cells = vec![0; grid.columns() * grid.rows()];
        let (x, width) = (grid.x(0), grid.columns());
        if grid.steps() == [1, 1] {
            cells.par_chunks_mut(width * BAND).enumerate().for_each(|(band, rows)| {
                generator.surface_area(dimension, x, grid.z(band * BAND), width, rows);
            });
        } else {
            cells.par_chunks_mut(width).enumerate().for_each(|(index, row)| {
                generator.surface_row(dimension, x, grid.z(index), grid.steps()[0] as i32, row);
            });
        }
        Self { grid, dimension, sea_level: generator.sea_level(dimension), cells }
    }

    /// From north to south, each from west to east.
    pub fn rows(&self) -> impl Iterator<Item = &[i16]> + Clone {
        self.cells.chunks(self.grid.columns())
    }

    /// From the lowest to the highest, with columns that have no ground.
    pub fn range(&self) -> RangeInclusive<i16> {
        let cells = || self.cells.iter().copied();
        cells().fold(i16::MAX, i16::min)..=cells().fold(i16::MIN, i16::max)
    }

    /// From the lowest ground to the highest; empty if there is none.
    pub fn ground(&self) -> RangeInclusive<i32> {
        let or_none = |&y: &i16| if y > NO_GROUND as i16 { y } else { i16::MAX };
        let lowest = self.cells.iter().map(or_none).fold(i16::MAX, i16::min);
        lowest.into()..=self.cells.iter().copied().fold(i16::MIN, i16::max).into()
    }

    /// The heights of the sea bed, and those of the land.
    fn zones(&self) -> [RangeInclusive<i32>; 2] {
        let (lowest, highest) = self.ground().into_inner();
        [lowest..=highest.min(self.sea_level - 1), lowest.max(self.sea_level)..=highest]
    }
}

/// A symbol, and the lowest height that it stands for.
type Band = (u8, i32);

/// Shares heights out among symbols as evenly as whole numbers allow.
fn bands(symbols: &[u8], heights: RangeInclusive<i32>) -> Vec<Band> {
    let span = heights.clone().count();
    let used = symbols.len().min(span);
    let band = |index: usize| (symbols[index], heights.start() + (index * span / used) as i32);
    (0..used).map(band).collect()
}

fn legend<T>(water: &[Band], land: &[Band], sample: impl Fn(Band) -> T) -> Vec<Group<T>> {
    let group = |heading, bands: &[Band]| {
        Group::new(heading, bands.iter().map(|&band| (sample(band), band.1)))
    };
    vec![group("Land from y:", land), group("Sea bed from y:", water)]
}

impl Tiled for Heights {
    type Cell = i16;

    fn cells(&mut self) -> &mut Vec<Self::Cell> {
        &mut self.cells
    }

    fn set_grid(&mut self, grid: Grid) {
        self.grid = grid;
    }
}

impl Layer for Heights {
    fn symbols(&self) -> Drawing<u8> {
        let [water, land] = self.zones();
        let (water, land) = (bands(WATER, water), bands(LAND, land));
        let symbol = |&height: &i16| {
            let band = water.iter().chain(&land).rfind(|&&(_, from)| from <= height.into());
            band.map_or(b' ', |&(symbol, _)| symbol)
        };
        let cells = self.cells.iter().map(symbol).collect();
        Drawing { width: self.grid.columns(), cells, legend: legend(&water, &land, |band| band.0) }
    }

    fn colors(&self) -> Drawing<Rgb> {
        let [water, land] = self.zones();
        let stops = [LAND_COLORS, NETHER_COLORS, END_COLORS][self.dimension as usize];
        let deepest = (self.sea_level - water.start()).max(LEAST_SPAN / 2);
        let color = |y: i32, slope: i32| match y {
            ..=NO_GROUND => VOID,
            _ if y < self.sea_level => {
                lighten(ramp(WATER_COLORS, deepest + y + 1 - self.sea_level, deepest), slope)
            }
            _ => {
                let span = (land.end() - land.start()).max(LEAST_SPAN);
                lighten(ramp(stops, y - land.start(), span), 4 * slope)
            }
        };
        let shades = |y| std::array::from_fn(|index| color(y, index as i32 - STEEPEST));
        let table: Vec<[Rgb; 2 * STEEPEST as usize + 1]> =
            (NO_GROUND..=*land.end()).map(shades).collect();

        let width = self.grid.columns();
        let mut cells = vec![[0; 3]; self.cells.len()];
        cells.par_chunks_mut(width).enumerate().for_each(|(index, pixels)| {
            let [north, row] =
                [index.saturating_sub(1), index].map(|at| &self.cells[at * width..][..width]);
            let mut west = row[0];
            for ((pixel, &here), &north) in pixels.iter_mut().zip(row).zip(north) {
                let shade = (slope(here, north, west) + STEEPEST) as usize;
                *pixel = table[(i32::from(here) - NO_GROUND).max(0) as usize][shade];
                west = here;
            }
        });
        let (water, land) = (bands(WATER, water.clone()), bands(LAND, land.clone()));
        Drawing { width, cells, legend: legend(&water, &land, |band| color(band.1, 0)) }
    }

    fn values(&self) -> Option<Values<'_>> {
        Some(Values::Heights(self))
    }
}
