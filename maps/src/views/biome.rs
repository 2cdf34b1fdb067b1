//! The biome of every cell of a grid.

use rayon::prelude::*;
use tinore_core::data::Biome::{self, *};
use tinore_core::terrain::Generator;

use super::{Drawing, Group, Layer, Tiled, Values};
use crate::color::{Rgb, rgb};
use crate::{Grid, World};

/// Every biome, in the order of their ids.
pub const BIOMES: [Biome; 10] =
    [Plains, MangroveSwamp, Desert, SnowyPlains, Beach, Forest, Taiga, Ocean, NetherWastes, TheEnd];

fn style(biome: Biome) -> (u8, u32) {
    match biome {
        Plains => (b'"', 0x94C45E),
        MangroveSwamp => (b'%', 0x5E7040),
        Desert => (b':', 0xE6A850),
        SnowyPlains => (b'*', 0xF1F5FA),
        Beach => (b'.', 0xEFE2B0),
        Forest => (b'&', 0x3C8A3E),
        Taiga => (b'^', 0x2F7468),
        Ocean => (b'~', 0x2C68B0),
        NetherWastes => (b'#', 0x9C3B38),
        TheEnd => (b'o', 0xAE84B4),
    }
}

pub(crate) struct Biomes {
    width: usize,
    cells: Vec<Biome>,
}

impl Biomes {
    pub fn sample(world: &World<impl Generator + Sync>, grid: Grid) -> Self {
        let width = grid.columns();
        let biome = |cell| {
            world.generator.biome_at(world.dimension, grid.x(cell % width), grid.z(cell / width))
        };
        Self { width, cells: (0..width * grid.rows()).into_par_iter().map(biome).collect() }
    }

    fn draw<T>(&self, sample: impl Fn(Biome) -> T) -> Drawing<T> {
        let shown = BIOMES.into_iter().filter(|biome| self.cells.contains(biome));
        let legend = vec![Group::new("Biomes:", shown.map(|biome| (sample(biome), biome.name())))];
        Drawing {
            width: self.width,
            cells: self.cells.iter().copied().map(sample).collect(),
            legend,
        }
    }
}

impl Tiled for Biomes {
    type Cell = Biome;

    fn cells(&mut self) -> &mut Vec<Self::Cell> {
        &mut self.cells
    }

    fn set_grid(&mut self, grid: Grid) {
        self.width = grid.columns();
    }
}

impl Layer for Biomes {
    fn symbols(&self) -> Drawing<u8> {
        self.draw(|biome| style(biome).0)
    }

    fn colors(&self) -> Drawing<Rgb> {
        self.draw(|biome| rgb(style(biome).1))
    }

    fn values(&self) -> Option<Values<'_>> {
        let names = BIOMES.map(|biome| biome.name().into()).into();
        let cells = self.cells.iter().map(|&biome| biome as u16).collect();
        Some(Values::Names { width: self.width, names, cells })
    }
}
