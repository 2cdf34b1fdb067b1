//! What maps show in their cells, and the legends that explain it.

mod biome;
mod height;
mod iso;
mod kinds;
mod slice;
mod top;

use std::io::{self, Write};

pub use self::biome::BIOMES;
pub(crate) use self::biome::Biomes;
pub use self::height::Heights;
pub use self::kinds::{block_symbols, color_legend};
pub(crate) use self::slice::Slice;
pub(crate) use self::top::Tops;
use crate::Grid;
use crate::color::Rgb;

/// What one symbol or colour means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key<T> {
    pub sample: T,
    pub meaning: String,
}

/// A part of a legend, which starts a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group<T> {
    pub heading: &'static str,
    pub keys: Vec<Key<T>>,
}

impl<T> Group<T> {
    pub(crate) fn new(
        heading: &'static str,
        keys: impl IntoIterator<Item = (T, impl ToString)>,
    ) -> Self {
        let key =
            |(sample, meaning): (T, _)| Key { sample, meaning: ToString::to_string(&meaning) };
        Self { heading, keys: keys.into_iter().map(key).collect() }
    }
}

/// Cells as ASCII symbols or as colours, in rows from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drawing<T> {
    pub width: usize,
    pub cells: Vec<T>,
    pub legend: Vec<Group<T>>,
}

/// Cells as data, in rows from the top.
pub enum Values<'a> {
    Heights(&'a Heights),
    /// Each cell is an index into `names`.
    Names {
        width: usize,
        names: Vec<String>,
        cells: Vec<u16>,
    },
}

impl Values<'_> {
    /// A line for each row, with no header.
    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Heights(heights) => {
                let (lowest, highest) = heights.range().into_inner();
                let fields = (lowest..=highest).map(|height| height.to_string());
                write_rows(heights.rows(), fields, |height| height.abs_diff(lowest), out)
            }
            Self::Names { width, names, cells } => {
                write_rows(cells.chunks(*width), names.iter().cloned(), |index| index, out)
            }
        }
    }
}

/// There are few values and many cells, so each is turned into text once.
fn write_rows<'a, T: Copy + 'a>(
    rows: impl Iterator<Item = &'a [T]>,
    fields: impl Iterator<Item = String>,
    index: impl Fn(T) -> u16,
    out: &mut impl Write,
) -> io::Result<()> {
    let fields: Vec<_> = fields.map(|field| field + ",").collect();
    let mut line = Vec::new();
    for row in rows {
        line.clear();
        row.iter().for_each(|&cell| line.extend(fields[usize::from(index(cell))].bytes()));
        line.pop();
        line.push(b'\n');
        out.write_all(&line)?;
    }
    Ok(())
}

/// The sampled cells of one view.
pub(crate) trait Layer: Send {
    fn symbols(&self) -> Drawing<u8>;
    fn colors(&self) -> Drawing<Rgb>;
    fn values(&self) -> Option<Values<'_>>;
}

/// A layer that is nothing but a value for each cell, so that it can be pieced together.
pub(crate) trait Tiled: Layer {
    type Cell;

    fn cells(&mut self) -> &mut Vec<Self::Cell>;
    /// Says which grid the cells are now those of.
    fn set_grid(&mut self, grid: Grid);
}

/// Slopes steeper than this look alike.
const STEEPEST: i32 = 4;

/// How far a cell rises above its neighbours to the north and west, where the light comes from.
#[inline]
fn slope(here: i16, north: i16, west: i16) -> i32 {
    (2 * i32::from(here) - i32::from(north) - i32::from(west)).clamp(-STEEPEST, STEEPEST)
}
