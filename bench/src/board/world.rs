//! The board's world: 200,000 changes around the spawn point, in a log that is due for compaction.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tinore_core::terrain::{Builtin, Generator};
use tinore_core::world::SECTOR_BYTES;
use tinore_link::Target;
use tinore_schemas::{BlockPos, Dimension, layout};
use xtask::shell;

use super::machine::FLASH;
use crate::harness::{BLOCKS, Bench, SEED};

/// One in every other chunk of a square of 64 x 64 chunks, so half of what a player sees is built on.
const HUTS: i32 = 2_000;
const HUTS_A_ROW: i32 = 32;
/// Five by five, and four high.
const HUT_BLOCKS: i32 = 100;
pub const CHANGES: u32 = (HUTS * HUT_BLOCKS) as u32;
/// Compaction starts below 32, which play reaches within seconds, and then has to copy every hut.
const BLANK_SECTORS: usize = 37;
/// Of one chunk: as many as the store has room for. Four fill a sector.
const SCRATCH_LAYERS: usize = 18;

pub struct World<'a> {
    pub bench: Bench<'a>,
    terrain: Builtin,
    pub spawn: BlockPos,
}

impl<'a> World<'a> {
    pub fn create(tinore: &'a Path) -> Result<Self> {
        let bench = Bench::with_options(tinore, "--profile esp32c3")?;
        let info = Target::resolve(Some(&bench.path().join("world")), None)?.connect()?.info()?;
        let terrain = Builtin::for_world(&info.spec)?;
        let world = Self { bench, terrain, spawn: info.spawn };

        world.build_huts()?;
        world.use_up_the_log()?;
        world.write_flash_image()?;
        Ok(world)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.bench.path().join(name)
    }

    /// Runs `tinore` beside the world.
    pub fn run(&self, line: &str) -> Result<()> {
        shell::output(&mut self.bench.command(line)).map(drop)
    }

    /// The first place above the ground or the sea.
    pub fn surface(&self, x: i32, z: i32) -> BlockPos {
        let ground = self.terrain.surface_height(Dimension::Overworld, x, z);
        BlockPos::new(x, ground.max(self.terrain.sea_level(Dimension::Overworld)) + 1, z)
    }

    /// Writes a flash image that holds the world, whose file has a partition's format and size.
    fn write_flash_image(&self) -> Result<()> {
        let mut image = vec![0xFF; layout::WORLD.offset as usize];
        image.extend(self.store()?);
        Ok(fs::write(self.path(FLASH), image)?)
    }

    /// How many sectors of that image the board has written since.
    pub fn rewritten_sectors(&self) -> Result<usize> {
        let (before, image) = (self.store()?, fs::read(self.path(FLASH))?);
        let after = image[layout::WORLD.offset as usize..].chunks(SECTOR_BYTES);
        Ok(before.chunks(SECTOR_BYTES).zip(after).filter(|(old, new)| old != new).count())
    }

    fn store(&self) -> Result<Vec<u8>> {
        fs::read(self.path("world/world.store")).context("the world has no store")
    }

    fn blank_sectors(&self) -> Result<usize> {
        let is_blank = |sector: &&[u8]| sector.iter().all(|&byte| byte == sector[0]);
        Ok(self.store()?.chunks(SECTOR_BYTES).filter(is_blank).count())
    }

    /// Fills a box in the sky over and over, and lastly with air. A load would not do: it makes
    /// room for its worst case, by compacting.
    fn use_up_the_log(&self) -> Result<()> {
        let area = |layers| format!("0 200 0 15 {} 15", 199 + layers);
        let mut blocks = BLOCKS.iter().cycle();
        while let spare @ 1.. = self.blank_sectors()?.saturating_sub(BLANK_SECTORS)
            && let Some(block) = blocks.next()
        {
            let area = area((2 * spare).min(SCRATCH_LAYERS));
            self.run(&format!("changes fill {area} {block} -t world --yes"))?;
        }
        self.run(&format!("changes fill {} air -t world --yes", area(SCRATCH_LAYERS)))
    }

    fn build_huts(&self) -> Result<()> {
        let mut random = fastrand::Rng::with_seed(SEED);
        let mut file = BufWriter::new(File::create(self.path("changes.csv"))?);
        writeln!(file, "x,y,z,block")?;
        let centre = self.spawn.chunk();
        for hut in 0..HUTS {
            let (row, column) = (hut / HUTS_A_ROW, hut % HUTS_A_ROW);
            let x = (centre.x - HUTS_A_ROW + row) * 16 + hut * 7 % 11;
            let z = (centre.z - HUTS_A_ROW + 2 * column + row % 2) * 16 + hut * 5 % 12;
            let corner = self.surface(x, z);
            for cell in 0..HUT_BLOCKS {
                let BlockPos { x, y, z } = corner.offset(cell % 5, cell / 25, cell / 5 % 5);
                writeln!(file, "{x},{y},{z},{}", BLOCKS[random.usize(..BLOCKS.len())])?;
            }
        }
        file.flush()?;
        self.run("changes load changes.csv -t world --yes")
    }
}
