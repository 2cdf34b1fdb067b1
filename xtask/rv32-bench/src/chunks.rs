//! The cost of generated terrain: whole chunk packets, and single blocks.

use core::fmt::Display;

use tinore_core::terrain::Generator;
use tinore_core::wire::Version;
use tinore_core::wire::chunk::{ChunkScratch, MIN_PACKET_ROOM, write_chunk, write_remainder};
use tinore_schemas::{BlockPos, ChunkKey, ChunkPos, Dimension, WorldSpec};

use crate::{Tally, pins, report};

/// The seed on which Bareiron was measured.
pub const SEED: i64 = 0xA103_DE6C;
/// Neither the Huffman code nor anything else was tuned on these.
const UNSEEN_SEEDS: core::ops::Range<i64> = 900_000..901_000;

pub fn spec(seed: i64) -> WorldSpec {
    WorldSpec { seed, generator: "bareiron".try_into().unwrap(), options: Default::default() }
}

/// The chunks from -2, -2 to 2, 2.
pub fn spawn_chunks() -> impl Iterator<Item = ChunkKey> {
    (0..25).map(|n| ChunkKey::new(Dimension::Overworld, ChunkPos::new(n % 5 - 2, n / 5 - 2)))
}

pub fn measure() {
    for (name, options, dimension, pinned) in pins::PINS {
        assert!(pins::hash(name, options, dimension) == pinned, "{name} differs on rv32");
    }
    let scattered = || UNSEEN_SEEDS.map(|seed| (seed, scattered_chunk(seed)));
    packets("chunk", "bareiron", spawn_chunks().map(|key| (SEED, key)));
    packets_in(775, "chunk_775", "bareiron", spawn_chunks().map(|key| (SEED, key)));
    packets_in(775, "chunk_classic_775", "classic", scattered());
    packets("chunk_elsewhere", "bareiron", scattered());
    single_blocks("block_at", "bareiron", 5);
    for name in ["classic", "hills", "density", "waves", "flat"] {
        packets(format_args!("chunk_{name}"), name, scattered());
        single_blocks(format_args!("block_at_{name}"), name, 23);
    }
    for dimension in [Dimension::TheNether, Dimension::TheEnd] {
        let chunks = scattered().map(|(seed, key)| (seed, ChunkKey { dimension, ..key }));
        packets(format_args!("chunk_{}", dimension.name()), "classic", chunks);
    }
}

/// Somewhere within 32,000 blocks of the origin.
fn scattered_chunk(seed: i64) -> ChunkKey {
    let [x, z] = [7_919, 104_729].map(|prime| (seed * prime % 4_001) as i32 - 2_000);
    ChunkKey::new(Dimension::Overworld, ChunkPos::new(x, z))
}

fn packets(name: impl Display, generator: &str, chunks: impl Iterator<Item = (i64, ChunkKey)>) {
    packets_in(772, name, generator, chunks);
}

fn packets_in(
    protocol: i32,
    name: impl Display,
    generator: &str,
    chunks: impl Iterator<Item = (i64, ChunkKey)>,
) {
    let version = Version::of(protocol).unwrap();
    let (mut scratch, mut out) = (ChunkScratch::new(), [0; MIN_PACKET_ROOM]);
    let (mut instructions, mut bytes) = (Tally::default(), Tally::default());
    let mut overflows = 0;
    for (seed, key) in chunks {
        let terrain = pins::terrain(seed, generator, "");
        let (len, remainder) = instructions.count(|| {
            let changes = &mut &[][..];
            let (len, mut rest) =
                write_chunk(version, &terrain, key, changes, &mut scratch, &mut out);
            let lights = write_remainder(
                version,
                &terrain,
                key,
                changes,
                &mut rest,
                &mut scratch,
                &mut out[len..],
            );
            (len + lights, rest)
        });
        overflows += u32::from(!remainder.is_empty());
        bytes.add(len as u32);
    }
    report(format_args!("past_one_outbox.{name}"), overflows);
    for (group, tally) in [("rv32_instructions", instructions), ("wire_bytes", bytes)] {
        report(format_args!("{group}.{name}"), tally.mean());
        report(format_args!("{group}.{name}_worst"), tally.most);
    }
}

/// Every `step`th column of the spawn chunks, from y = 0 to 95: above and below is quicker.
fn single_blocks(name: impl Display, generator: &str, step: usize) {
    let terrain = pins::terrain(SEED, generator, "");
    let mut instructions = Tally::default();
    for (x, z) in (0..80 * 80).step_by(step).map(|column| (column % 80 - 32, column / 80 - 32)) {
        for y in 0..96 {
            instructions.count(|| terrain.block_at(Dimension::Overworld, BlockPos::new(x, y, z)));
        }
    }
    report(format_args!("rv32_instructions.{name}"), instructions.mean());
    report(format_args!("rv32_instructions.{name}_worst"), instructions.most);
}
