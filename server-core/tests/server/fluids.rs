//! Water, lava and buckets.

use tinore_core::data::Property::{Level, Waterlogged};
use tinore_core::data::blocks::*;
use tinore_core::data::{State, Value, items};
use tinore_schemas::{BlockPos, BlockState, Item};

use crate::sim::*;
use crate::workshop::*;

fn pour(shop: &mut Workshop, bucket: Item, pos: BlockPos) {
    shop.hold(bucket, 1);
    shop.aim_at(pos);
    assert_eq!(shop.held().item, items::BUCKET);
}

fn on_floor(shop: &mut Workshop, fluid: BlockState) -> usize {
    shop.census(at(-12, 0, -12), at(12, 0, 12), fluid)
}

#[test]
fn a_bucket_spreads_into_a_diamond_and_leaves_no_trace_when_taken_back() {
    for (bucket, fluid, step, reach) in
        [(items::WATER_BUCKET, WATER, 1, 7), (items::LAVA_BUCKET, LAVA, 2, 3)]
    {
        let mut shop = Workshop::new();
        let changes = shop.status().changes.used;
        pour(&mut shop, bucket, at(2, 0, 2));
        assert_eq!(on_floor(&mut shop, fluid), 1);
        shop.run(SECOND * 10);
        for (dx, dz) in (-9..=9i32).flat_map(|dx| (-9..=9i32).map(move |dz| (dx, dz))) {
            let away = (dx.abs() + dz.abs()) as u8;
            let expected = if away <= reach { fluid.with(Level, Value(away * step)) } else { AIR };
            assert_eq!(shop.block(at(2 + dx, 0, 2 + dz)), expected, "at {dx} {dz}");
        }
        shop.aim_at(at(2, 0, 2));
        shop.run(SECOND * 20);
        assert_eq!((shop.held().item, shop.status().changes.used), (bucket, changes));
    }
}

#[test]
fn a_flow_goes_on_after_a_power_cut_and_after_another() {
    let mut shop = Workshop::new();
    pour(&mut shop, items::LAVA_BUCKET, at(4, 0, 0));
    shop.run(SECOND * 2);
    for _ in 0..2 {
        assert!((1..25).contains(&on_floor(&mut shop, LAVA)));
        shop.sim = shop.sim.after_power_cut();
        shop.order(tinore_schemas::admin::Command::Save);
    }
    shop.join("Sam");
    shop.run(SECOND * 10);
    assert_eq!(on_floor(&mut shop, LAVA), 25);
}

#[test]
fn water_makes_for_the_nearest_drop_and_washes_a_torch_away() {
    let mut shop = Workshop::new();
    shop.set(at(5, -1, 0), AIR);
    shop.set(at(3, 0, 0), TORCH);
    pour(&mut shop, items::WATER_BUCKET, at(2, 0, 0));
    shop.run(SECOND * 5);
    assert_eq!(on_floor(&mut shop, WATER), 4);
    assert_eq!(shop.block(at(5, -9, 0)), WATER.with(Level, Value(8)));
    let alex = shop.alex;
    shop[alex].go([17.5, 120.0, 14.5]);
    shop.run(SECOND);
    assert_eq!(shop.count(items::TORCH), 1);
}

#[test]
fn two_sources_make_a_third_and_a_stack_of_buckets_fills_one() {
    let mut shop = Workshop::new();
    pour(&mut shop, items::WATER_BUCKET, at(2, 0, -1));
    pour(&mut shop, items::WATER_BUCKET, at(2, 0, 1));
    shop.run(SECOND * 5);
    shop.hold(items::BUCKET, 3);
    shop.aim_at(at(2, 0, 0));
    shop.run(SECOND);
    assert_eq!([items::BUCKET, items::WATER_BUCKET].map(|item| shop.count(item)), [2, 1]);
    assert_eq!(shop.block(at(2, 0, 0)), WATER);
}

#[test]
fn a_slab_holds_water_and_a_bucket_aimed_at_nothing_stays_full() {
    let mut shop = Workshop::new();
    shop.set(at(1, 0, 1), OAK_SLAB);
    pour(&mut shop, items::WATER_BUCKET, at(1, 0, 1));
    assert_eq!(shop.block(at(1, 0, 1)), OAK_SLAB.with(Waterlogged, true));
    shop.aim_at(at(1, 0, 1));
    shop.aim_at(at(-9, 0, 0));
    assert_eq!((shop.block(at(1, 0, 1)), shop.held().item), (OAK_SLAB, items::WATER_BUCKET));
    assert_eq!(on_floor(&mut shop, WATER), 0);
}

#[test]
fn water_and_lava_make_obsidian_cobblestone_and_stone() {
    let mut shop = Workshop::new();
    shop.set(at(6, 0, 0), LAVA);
    pour(&mut shop, items::WATER_BUCKET, at(3, 0, 0));
    shop.run(SECOND * 3);
    assert_eq!(shop.block(at(6, 0, 0)), OBSIDIAN);

    let mut shop = Workshop::new();
    pour(&mut shop, items::LAVA_BUCKET, at(3, 0, 2));
    shop.run(SECOND * 6);
    pour(&mut shop, items::WATER_BUCKET, at(-1, 0, 2));
    shop.run(SECOND);
    assert_eq!(shop.block(at(0, 0, 2)), COBBLESTONE);

    let mut shop = Workshop::new();
    shop.fill(at(1, -3, -1), at(3, -2, 1), GLASS);
    shop.set(at(2, -2, 0), WATER);
    shop.set(at(2, -1, 0), AIR);
    pour(&mut shop, items::LAVA_BUCKET, at(3, 0, 0));
    shop.run(SECOND * 6);
    assert_eq!(shop.block(at(2, -2, 0)), STONE);
}

#[test]
fn what_an_admin_builds_stays_as_it_is() {
    let mut shop = Workshop::new();
    for (x, block) in [(2, WATER), (3, LAVA), (4, SAND), (5, TORCH), (6, OAK_FENCE), (7, STONE)] {
        shop.set(at(x, 3, 0), block);
    }
    let changes = shop.status().changes.used;
    shop.run(SECOND * 5);
    let row: Vec<_> = (2..=6).map(|x| shop.block(at(x, 3, 0))).collect();
    assert_eq!(row, [WATER, LAVA, SAND, TORCH, OAK_FENCE]);
    assert_eq!(shop.status().changes.used, changes);
}

/// Water from the top of a stepped pyramid wets all of it, and far more blocks move at once than
/// the agenda holds.
#[test]
fn a_flood_that_overflows_the_agenda_settles_and_drains_without_overrunning_a_client() {
    const STEPS: i32 = 22;
    let mut shop = Workshop::new();
    shop.fill(at(-12, -1, -12), at(12, -1, 12), AIR);
    let (low, high) = (at(-STEPS - 1, -STEPS - 1, -STEPS - 1), at(STEPS + 1, -STEPS, STEPS + 1));
    shop.fill(low, high, STONE);
    shop.fill(at(-STEPS, -STEPS, -STEPS), at(STEPS, -STEPS, STEPS), AIR);
    for step in 0..STEPS {
        for dx in -step..=step {
            let dz = step - dx.abs();
            shop.fill(at(dx, -1 - step, -dz), at(dx, -1 - step, dz), STONE);
        }
    }
    let (alex, changes) = (shop.alex, shop.status().changes.used);
    shop[alex].go([14.5, 122.0, 14.5]);
    shop.run(SECOND);
    let chunks = shop[alex].chunks_received.len();

    shop.hold(items::WATER_BUCKET, 1);
    shop.aim_at(at(0, 0, 0));
    shop.run(SECOND * 90);
    for (dx, dz) in (-STEPS..=STEPS).flat_map(|dx| (-STEPS..=STEPS).map(move |dz| (dx, dz))) {
        let away = dx.abs() + dz.abs();
        if (1..=STEPS).contains(&away) {
            let found = [1 - away, -away].map(|y| shop.block(at(dx, y, dz)).get(Level));
            assert_eq!(found, [Some(Value(1)), Some(Value(8))], "at {dx} {dz}");
        }
    }
    shop.assert_sees(alex, low, at(STEPS, 0, STEPS));

    shop.aim_at(at(0, 0, 0));
    shop.run(SECOND * 90);
    assert_eq!(shop.status().changes.used, changes);
    assert_eq!(shop[alex].chunks_received.len(), chunks);
}

#[test]
fn a_flood_stops_short_of_filling_the_store_and_says_so() {
    let mut shop = Workshop::new();
    let capacity = shop.status().changes.capacity;
    shop.leave_room_for(capacity / 10 + 20);
    pour(&mut shop, items::WATER_BUCKET, at(2, 0, 2));
    shop.run(SECOND * 10);
    assert_eq!(on_floor(&mut shop, WATER), 20);
    assert_eq!(shop.log.iter().filter(|line| line.contains("stopped spreading")).count(), 1);
    shop.aim_at(at(2, 0, 2));
    shop.run(SECOND * 10);
    assert_eq!(on_floor(&mut shop, WATER), 0);
}
