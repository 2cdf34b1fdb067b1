//! The `bareiron` generator against Bareiron's recorded output, and against its rules written out
//! plainly.

#[path = "support/bareiron_model.rs"]
mod model;

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sha2::{Digest, Sha256};
use tinore_core::data::{Block, blocks};
use tinore_core::terrain::{Bareiron, Builtin, Generator, NO_GROUND, SpecError};
use tinore_schemas::Dimension::{Overworld, TheEnd, TheNether};
use tinore_schemas::{BlockPos, BlockState, MAX_Y, MIN_Y, WORLD_BORDER, WorldSpec};

const CHUNKS: &str = include_str!("../../tests/fixtures/bareiron/chunks.tsv");
const COLUMNS: &str = include_str!("../../tests/fixtures/bareiron/columns.tsv");
const PALETTE: &str = include_str!("../../tests/fixtures/bareiron/palette.tsv");

fn rows<const N: usize>(table: &str) -> Vec<[&str; N]> {
    let fields = |line| str::split(line, '\t').collect::<Vec<_>>().try_into().unwrap();
    table.lines().skip(1).map(fields).collect()
}

fn spec(seed: i64, generator: &str, options: &str) -> WorldSpec {
    let (generator, options) = (generator.try_into().unwrap(), options.try_into().unwrap());
    WorldSpec { seed, generator, options }
}

fn sha256(bytes: impl Iterator<Item = u8>) -> String {
    hex::encode(Sha256::digest(bytes.collect::<Vec<_>>()))
}

#[test]
fn every_recorded_chunk_is_reproduced() {
    let index_of: HashMap<BlockState, u8> = (rows(PALETTE).iter().rev())
        .map(|[index, _, _, state]| (BlockState(state.parse().unwrap()), index.parse().unwrap()))
        .collect();
    let chunks = rows(CHUNKS);
    assert_eq!(chunks.len(), 305);
    for row @ [seed, x, z, biome, heights, blocks] in chunks {
        let terrain = Bareiron::new(seed.parse().unwrap());
        let [x, z] = [x, z].map(|chunk| chunk.parse::<i32>().unwrap() * 16);
        let pos = |index: i32| BlockPos::new(x + index % 16, index / 256, z + index / 16 % 16);
        let height = |pos: BlockPos| terrain.surface_height(Overworld, pos.x, pos.z) as u8;
        let block = |pos| index_of[&terrain.block_at(Overworld, pos)];
        assert_eq!(terrain.biome_at(Overworld, x, z).name(), biome, "{row:?}");
        assert_eq!(sha256((0..256).map(pos).map(height)), heights, "{row:?}");
        assert_eq!(sha256((0..128 * 256).map(pos).map(block)), blocks, "{row:?}");
    }
}

#[test]
fn every_recorded_column_is_reproduced() {
    let state_of: HashMap<&str, BlockState> = (rows(PALETTE).iter())
        .map(|[_, name, _, state]| (*name, BlockState(state.parse().unwrap())))
        .collect();
    let columns = rows(COLUMNS);
    assert_eq!(columns.len(), 600);
    for row @ [seed, x, z, biome, height, runs] in columns {
        let terrain = Bareiron::new(seed.parse().unwrap());
        let [x, z, height] = [x, z, height].map(|number| number.parse::<i32>().unwrap());
        let recorded: Vec<_> = (runs.split(',').map(|run| run.split_once('*').unwrap()))
            .flat_map(|(name, count)| vec![state_of[name]; count.parse().unwrap()])
            .collect();
        let column: Vec<_> =
            (0..128).map(|y| terrain.block_at(Overworld, BlockPos::new(x, y, z))).collect();
        assert_eq!(column, recorded, "{row:?}");
        assert_eq!(terrain.surface_height(Overworld, x, z), height, "{row:?}");
        assert_eq!(terrain.biome_at(Overworld, x, z).name(), biome, "{row:?}");
    }
}

fn coordinate() -> impl Strategy<Value = i32> {
    prop_oneof![-2_000..2_000, -WORLD_BORDER..WORLD_BORDER, Just(WORLD_BORDER - 1)]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_cell_of_any_seed_follows_the_rules(seed: u32, x in coordinate(), z in coordinate()) {
        let terrain = Bareiron::new(seed);
        let (i, j) = (x.div_euclid(8), z.div_euclid(8));
        for (a, columns) in (0..).zip(model::cell(seed, i, j)) {
            for (b, column) in (0..).zip(columns) {
                for y in MIN_Y..=MAX_Y {
                    let pos = BlockPos::new(8 * i + a, y, 8 * j + b);
                    let expected = if y < 0 { blocks::BEDROCK } else { column[y as usize] };
                    prop_assert_eq!(terrain.block_at(Overworld, pos), expected, "at {}", pos);
                }
            }
        }
    }

    #[test]
    fn a_row_of_heights_equals_its_single_columns(
        seed: u32, x in coordinate(), z in coordinate(), step in 1..4, len in 0..70usize,
    ) {
        let terrain = Bareiron::new(seed);
        let mut row = vec![0; len];
        terrain.surface_row(Overworld, x, z, step, &mut row);
        for (n, height) in (0..).zip(row) {
            prop_assert_eq!(i32::from(height), model::height(seed, x + n * step, z));
        }
    }

    #[test]
    fn players_spawn_on_dry_land_with_room_to_stand(seed: u32) {
        let terrain = Bareiron::new(seed);
        let feet = terrain.spawn();
        let block = |dy| terrain.block_at(Overworld, feet.offset(0, dy, 0));
        prop_assert!(feet.y >= 64 && Block::of(block(-1)).is_solid());
        prop_assert!([blocks::AIR, blocks::SNOW, blocks::SHORT_GRASS, blocks::DEAD_BUSH].contains(&block(0)));
        prop_assert_eq!(block(1), blocks::AIR);
    }
}

#[test]
fn the_nether_and_the_end_are_empty() {
    let terrain = Bareiron::new(1);
    for dimension in [TheNether, TheEnd] {
        assert_eq!(terrain.surface_height(dimension, 3, 4), NO_GROUND);
        for y in MIN_Y..=MAX_Y {
            assert_eq!(terrain.block_at(dimension, BlockPos::new(3, y, 4)), BlockState::AIR);
        }
    }
}

#[test]
fn only_the_low_half_of_a_seed_counts() {
    let terrain = Builtin::for_world(&spec(-1, "bareiron", "")).unwrap();
    for x in 0..200 {
        assert_eq!(terrain.surface_height(Overworld, x, 0), model::height(u32::MAX, x, 0));
    }
}

#[test]
fn an_unknown_generator_or_option_is_refused() {
    let unknown = Builtin::for_world(&spec(1, "barreiron", "")).unwrap_err().to_string();
    assert!(unknown.contains("barreiron") && unknown.contains("bareiron"), "{unknown}");
    let option = Builtin::for_world(&spec(1, "bareiron", "depth=3"));
    assert!(matches!(option, Err(SpecError::TakesNoOptions(_))));
}
