//! How long digs take, and what they yield.

use tinore_core::data::blocks::*;
use tinore_core::data::{Mining, State, drops, items};
use tinore_core::wire::Clientbound;
use tinore_schemas::{BlockState, GameMode, Item};

use crate::sim::*;
use crate::workshop::*;

#[test]
fn digs_take_as_many_ticks_as_in_the_game() {
    for (block, item, ticks, harvests) in [
        (STONE, items::AIR, 150, false),
        (STONE, items::WOODEN_PICKAXE, 23, true),
        (STONE, items::DIAMOND_AXE, 150, false),
        (DIRT, items::AIR, 15, true),
        (OAK_LOG, items::STONE_AXE, 15, true),
        (IRON_ORE, items::WOODEN_PICKAXE, 150, false),
        (IRON_ORE, items::STONE_PICKAXE, 23, true),
        (DIAMOND_ORE, items::GOLDEN_PICKAXE, 25, false),
        (DIAMOND_ORE, items::IRON_PICKAXE, 15, true),
        (OBSIDIAN, items::DIAMOND_PICKAXE, 188, true),
        (OAK_LEAVES, items::SHEARS, 0, true),
        (COBWEB, items::IRON_SWORD, 8, true),
        (SNOW, items::AIR, 10, false),
    ] {
        let mining = Mining::of(block.block(), item);
        assert_eq!((mining.ticks, mining.harvests), (ticks, harvests), "{block:?} with {item:?}");
    }
}

#[test]
fn chance_drops_come_at_the_rates_of_the_game() {
    use proptest::prelude::Rng;
    let mut rng = seeded(3);
    let mut yield_of = |block: BlockState, tool: Item, item: Item| {
        let rolls =
            (0..20_000).flat_map(|_| drops(block, tool, |n| (rng.next_u32() % u32::from(n)) as u8));
        rolls.filter(|stack| stack.item == item).map(|it| f64::from(it.count)).sum::<f64>()
            / 20_000.0
    };
    for (block, tool, item, mean) in [
        (OAK_LEAVES, items::AIR, items::OAK_SAPLING, 0.05),
        (OAK_LEAVES, items::AIR, items::APPLE, 0.005),
        (BIRCH_LEAVES, items::AIR, items::APPLE, 0.0),
        (OAK_LEAVES, items::SHEARS, items::OAK_LEAVES, 1.0),
        (OAK_LEAVES, items::SHEARS, items::OAK_SAPLING, 0.0),
        (GRAVEL, items::AIR, items::FLINT, 0.1),
        (GRAVEL, items::AIR, items::GRAVEL, 0.9),
        (SHORT_GRASS, items::AIR, items::WHEAT_SEEDS, 0.125),
        (LAPIS_ORE, items::IRON_PICKAXE, items::LAPIS_LAZULI, 6.5),
    ] {
        let found = yield_of(block, tool, item);
        assert!((found - mean).abs() <= mean / 4.0, "{found} of {item:?} from {block:?}");
    }
}

#[test]
fn a_dig_that_is_too_quick_or_never_begun_is_refused() {
    let mut shop = Workshop::new();
    let (pos, alex) = (at(2, -1, 0), shop.alex);
    for ticks in [0, 40] {
        shop.dig_for(pos, ticks);
        assert_eq!((shop.block(pos), shop[alex].block(pos)), (STONE, STONE));
    }
    shop[alex].dig_step(0, at(3, -1, 0));
    shop.run(SECOND * 8);
    shop[alex].dig_step(2, pos);
    shop.run(TICK);
    assert_eq!(shop.block(pos), STONE);
    shop.dig_for(pos, 150);
    assert_eq!((shop.block(pos), shop.count(items::COBBLESTONE)), (AIR, 0));
}

#[test]
fn lag_is_forgiven_but_gives_no_lasting_speed() {
    let mut shop = Workshop::new();
    shop.fill(at(2, 0, -2), at(2, 0, 2), DIRT);
    (-2..=2).for_each(|z| shop.dig_for(at(2, 0, z), 0));
    assert!((1..=2).contains(&shop.count(items::DIRT)));
}

#[test]
fn a_tool_needs_its_tier_and_wears_out() {
    let mut shop = Workshop::new();
    let pos = at(2, 0, 0);
    for (tool, ore) in [(items::WOODEN_PICKAXE, 0), (items::STONE_PICKAXE, 1)] {
        shop.hold(tool, 1);
        shop.set(pos, IRON_ORE);
        shop.dig(pos);
        assert_eq!((shop.block(pos), shop.count(items::RAW_IRON)), (AIR, ore));
    }
    shop.hold(items::GOLDEN_PICKAXE, 1);
    for _ in 0..32 {
        assert_eq!(shop.held().item, items::GOLDEN_PICKAXE);
        shop.set(pos, STONE);
        shop.dig(pos);
    }
    assert_eq!((shop.count(items::GOLDEN_PICKAXE), shop.count(items::COBBLESTONE)), (0, 32));
}

#[test]
fn in_creative_mode_anything_breaks_at_once_and_drops_nothing() {
    let mut shop = Workshop::new();
    let alex = shop.alex;
    shop.set_game_mode(GameMode::Creative);
    for block in [OAK_LOG, BEDROCK] {
        shop.set(at(2, 0, 0), block);
        shop[alex].dig_step(0, at(2, 0, 0));
        shop.run(TICK);
        assert_eq!(shop.block(at(2, 0, 0)), AIR);
    }
    assert!(shop[alex].inventory.iter().all(|stack| stack.is_empty()));
}

#[test]
fn only_others_are_shown_the_block_breaking() {
    let mut shop = Workshop::new();
    let (alex, sam) = (shop.alex, shop.join("Sam"));
    shop[sam].go([16.5, 120.0, 16.5]);
    shop.set(at(2, 0, 0), DIRT);
    shop.dig(at(2, 0, 0));
    let shown = [alex, sam].map(|bot| shop[bot].packets.contains(&Clientbound::WorldEvent));
    assert_eq!(shown, [false, true]);
}

#[test]
fn what_loses_its_support_drops_and_sand_falls() {
    let mut shop = Workshop::new();
    shop.fill(at(2, 0, 0), at(2, 1, 0), DIRT);
    shop.fill(at(2, 2, 0), at(2, 4, 0), SAND);
    shop.fill(at(2, 5, 0), at(2, 7, 0), CACTUS);
    shop.hold(items::TORCH, 1);
    shop.touch(at(2, 1, 0), face::NORTH, 0.5);
    shop.dig(at(2, 0, 0));
    assert_eq!(shop.block(at(2, 1, -1)).block(), WALL_TORCH.block());
    shop.dig(at(2, 1, 0));
    shop.run(SECOND * 2);
    let column: Vec<_> = (0..8).map(|y| shop.block(at(2, y, 0))).collect();
    assert_eq!(column, [SAND, SAND, SAND, AIR, AIR, AIR, AIR, AIR]);

    let alex = shop.alex;
    for spot in [[16.5, 120.0, 13.5], [16.5, 123.0, 14.5]] {
        shop[alex].go(spot);
        shop.run(SECOND * 3);
    }
    assert_eq!([items::TORCH, items::CACTUS].map(|item| shop.count(item)), [1, 3]);
}

#[test]
fn in_creative_mode_a_sword_breaks_nothing() {
    let mut shop = Workshop::new();
    shop.hold(items::IRON_SWORD, 1);
    shop.set_game_mode(GameMode::Creative);
    shop.dig(at(1, -1, 0));
    assert_eq!(shop.block(at(1, -1, 0)), STONE);
}
