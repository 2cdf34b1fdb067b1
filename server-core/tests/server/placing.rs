//! Placing blocks, and using those that have a use.

use tinore_core::data::Property::*;
use tinore_core::data::blocks::*;
use tinore_core::data::values::*;
use tinore_core::data::{State, items, placed_block};
use tinore_core::wire::{Clientbound, Serverbound};
use tinore_schemas::admin::Command;
use tinore_schemas::{Item, PlayerName, Ticks};

use crate::sim::*;
use crate::workshop::*;

const LOOKING_EAST: f32 = -90.0;

#[test]
fn blocks_are_turned_by_the_click_and_the_look() {
    let mut shop = Workshop::new();
    let post = at(3, 1, 0);
    shop.set(post, STONE);
    shop.look(LOOKING_EAST, 10.0);
    let (side, top, bottom) = (at(2, 1, 0), at(3, 2, 0), at(3, 0, 0));
    for (item, pos, height, expected) in [
        (items::OAK_LOG, side, 0.5, OAK_LOG.with(Axis, X)),
        (items::OAK_STAIRS, side, 0.8, OAK_STAIRS.with(Facing, EAST).with(Half, TOP)),
        (items::OAK_STAIRS, top, 1.0, OAK_STAIRS.with(Facing, EAST)),
        (items::OAK_SLAB, bottom, 0.0, OAK_SLAB.with(Type, TOP)),
        (items::OAK_SLAB, side, 0.2, OAK_SLAB),
        (items::TORCH, side, 0.5, WALL_TORCH.with(Facing, WEST)),
        (items::TORCH, top, 1.0, TORCH),
        (items::LADDER, side, 0.5, LADDER.with(Facing, WEST)),
        (items::CHEST, top, 1.0, CHEST.with(Facing, WEST)),
        (items::FURNACE, side, 0.5, FURNACE.with(Facing, WEST)),
        (items::OAK_TRAPDOOR, side, 0.8, OAK_TRAPDOOR.with(Facing, WEST).with(Half, TOP)),
        (items::LANTERN, bottom, 0.0, LANTERN.with(Hanging, true)),
        (items::STONE_BUTTON, top, 1.0, STONE_BUTTON.with(Facing, EAST).with(Face, FLOOR)),
        (items::LADDER, top, 1.0, AIR),
        (items::POPPY, top, 1.0, AIR),
    ] {
        let face = [(side, face::WEST), (top, face::TOP), (bottom, face::BOTTOM)];
        shop.hold(item, 2);
        shop.touch(post, face.iter().find(|row| row.0 == pos).unwrap().1, height);
        let left = 1 + u8::from(expected == AIR);
        assert_eq!((shop.block(pos), shop.held().count), (expected, left), "{item:?}");
        shop.set(pos, AIR);
    }
}

#[test]
fn every_block_item_can_be_placed_on_something() {
    let mut shop = Workshop::new();
    shop.look(LOOKING_EAST, 10.0);
    shop.set(at(3, 0, 1), STONE);
    for item in (0..Item::COUNT).map(Item).filter(|&item| placed_block(item).is_some()) {
        let columns =
            [[DIRT, AIR, AIR], [FARMLAND, AIR, STONE], [ICE, AIR, AIR], [DIRT, WATER, AIR]];
        let is_placed = columns.into_iter().any(|column| {
            (-1..).zip(column).for_each(|(y, block)| shop.set(at(3, y, 0), block));
            shop.put(item, at(3, 0, 0)) != column[1]
        });
        assert!(is_placed && shop.held().is_empty(), "{item:?}");
        shop.fill(at(3, 0, 0), at(4, 1, 0), AIR);
    }
}

#[test]
fn two_slabs_make_a_double_slab_that_drops_two() {
    let mut shop = Workshop::new();
    shop.put(items::OAK_SLAB, at(2, 0, 0));
    assert_eq!(shop.put(items::OAK_SLAB, at(2, 1, 0)), AIR);
    assert_eq!(shop.block(at(2, 0, 0)), OAK_SLAB.with(Type, DOUBLE));
    shop.dig(at(2, 0, 0));
    assert_eq!(shop.count(items::OAK_SLAB), 2);
}

#[test]
fn only_thin_blocks_go_where_a_player_stands() {
    let mut shop = Workshop::new();
    shop.set(at(0, 0, 1), STONE);
    assert_eq!((shop.put(items::DIRT, at(0, 0, 0)), shop.held().count), (AIR, 1));
    assert_eq!(shop.put(items::LADDER, at(0, 0, 0)), LADDER.with(Facing, NORTH));
}

#[test]
fn fences_panes_walls_and_stairs_follow_their_neighbours() {
    let mut shop = Workshop::new();
    shop.set(at(2, 0, 2), STONE);
    for (item, block, joined, apart) in [
        (items::OAK_FENCE, OAK_FENCE, TRUE, FALSE),
        (items::GLASS_PANE, GLASS_PANE, TRUE, FALSE),
        (items::COBBLESTONE_WALL, COBBLESTONE_WALL, LOW, NONE),
    ] {
        shop.put(item, at(2, 0, 0));
        let middle = shop.put(item, at(2, 0, 1));
        assert_eq!([North, South, East].map(|it| middle.get(it).unwrap()), [joined, joined, apart]);
        assert_eq!(shop.block(at(2, 0, 0)), block.with(South, joined));
        shop.dig(at(2, 0, 1));
        assert_eq!(shop.block(at(2, 0, 0)), block);
        shop.set(at(2, 0, 0), AIR);
    }
    shop.look(LOOKING_EAST, 0.0);
    shop.put(items::OAK_STAIRS, at(2, 0, -2));
    shop.look(0.0, 0.0);
    shop.put(items::OAK_STAIRS, at(3, 0, -2));
    assert_eq!(shop.block(at(2, 0, -2)).get(Shape), Some(OUTER_RIGHT));
}

#[test]
fn a_block_of_two_halves_comes_and_goes_whole_for_one_item() {
    for (item, other) in
        [(items::OAK_DOOR, at(1, 1, 1)), (items::RED_BED, at(1, 0, 2)), (items::LILAC, at(1, 1, 1))]
    {
        let (mut shop, pos) = (Workshop::new(), at(1, 0, 1));
        shop.set(at(1, -1, 1), DIRT);
        shop.set(other, GLASS);
        assert_eq!((shop.put(item, pos), shop.count(item)), (AIR, 1));
        shop.set(other, AIR);
        for dug in [pos, other] {
            assert_eq!(shop.put(item, pos).block(), placed_block(item).unwrap().block());
            assert_eq!(shop.block(other).block(), shop.block(pos).block());
            shop.dig(dug);
            shop.run(SECOND);
            assert_eq!((shop.block(pos), shop.block(other), shop.count(item)), (AIR, AIR, 1));
        }
    }
}

#[test]
fn a_store_with_room_for_half_a_door_takes_none_of_it() {
    let mut shop = Workshop::new();
    shop.leave_room_for(1);
    assert_eq!((shop.put(items::OAK_DOOR, at(2, 0, 0)), shop.held().count), (AIR, 1));
    assert!(shop[shop.alex].messages.last().unwrap().contains("no room for more changes"));
    assert_eq!(shop.put(items::DIRT, at(2, 0, 0)), DIRT);
}

#[test]
fn wooden_doors_trapdoors_and_gates_open_and_shut() {
    let mut shop = Workshop::new();
    for item in [items::OAK_DOOR, items::OAK_TRAPDOOR, items::OAK_FENCE_GATE, items::IRON_DOOR] {
        shop.put(item, at(2, 0, 0));
        for is_open in [item != items::IRON_DOOR, false] {
            shop.use_on(at(2, 0, 0));
            assert!(shop.block(at(2, 0, 0)).is(Open, is_open));
            assert!(!shop.block(at(2, 1, 0)).is(Open, !is_open));
        }
        shop.fill(at(2, 0, 0), at(2, 1, 0), AIR);
    }
}

#[test]
fn a_block_opens_its_window_unless_the_player_sneaks() {
    for block in [CRAFTING_TABLE, FURNACE, CHEST] {
        for is_sneaking in [false, true] {
            let mut shop = Workshop::new();
            shop.set(at(2, 0, 0), block);
            shop.send(Serverbound::PlayerInput, &[&[u8::from(is_sneaking) << 5]]);
            let is_placed = shop.put(items::DIRT, at(2, 1, 0)) == DIRT;
            let has_opened = shop[shop.alex].packets.contains(&Clientbound::OpenWindow);
            assert_eq!((is_placed, has_opened), (is_sneaking, !is_sneaking));
        }
    }
}

#[test]
fn a_bed_sets_the_spawn_point_and_skips_only_the_night() {
    let mut shop = Workshop::new();
    shop.put(items::RED_BED, at(2, 0, 0));
    shop.use_on(at(2, 0, 0));
    assert!(shop.status().day_time.0 < 1000);
    shop.order(Command::SetTime(Ticks(15_000)));
    shop.use_on(at(2, 0, 1));
    assert!((24_000..24_100).contains(&shop.status().day_time.0));
    shop.run(SECOND * 2);
    let name = PlayerName::new("Alex").unwrap();
    let record = shop.server.world_mut().load_player(&name).unwrap().unwrap();
    assert_eq!(record.bed, Some(at(2, 0, 1)));
}

#[test]
fn seeds_become_bone_meal_and_that_makes_a_tree() {
    let mut shop = Workshop::new();
    shop.set(at(-2, 0, 0), COMPOSTER);
    shop.hold(items::WHEAT_SEEDS, 64);
    while shop.count(items::BONE_MEAL) == 0 {
        assert!(!shop.held().is_empty());
        shop.use_on(at(-2, 0, 0));
    }
    assert!(shop.held().count <= 57 && shop.block(at(-2, 0, 0)) == COMPOSTER);

    shop.set(at(3, -1, 2), DIRT);
    shop.put(items::BIRCH_SAPLING, at(3, 0, 2));
    shop.hold(items::BONE_MEAL, 30);
    (0..30).for_each(|_| shop.use_on(at(3, 0, 2)));
    assert!((1..=28).contains(&shop.held().count));
    assert!((4..=6).contains(&shop.census(at(3, 0, 2), at(3, 9, 2), BIRCH_LOG)));
    assert_eq!(shop.census(at(0, 0, -1), at(6, 9, 5), BIRCH_LEAVES), 49);
    let alex = shop.alex;
    shop.assert_sees(alex, at(0, 0, -1), at(6, 9, 5));
}

#[test]
fn wheat_ripens_on_tilled_ground_with_bone_meal() {
    let mut shop = Workshop::new();
    shop.set(at(2, -1, 0), GRASS_BLOCK);
    shop.put(items::WOODEN_HOE, at(2, 0, 0));
    assert_eq!(shop.put(items::WHEAT_SEEDS, at(2, 0, 0)), WHEAT);
    shop.hold(items::BONE_MEAL, 4);
    (0..4).for_each(|_| shop.use_on(at(2, 0, 0)));
    shop.dig(at(2, 0, 0));
    assert_eq!(shop.count(items::WHEAT), 1);
}
