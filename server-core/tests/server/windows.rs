//! Clicks in inventories, crafting tables, furnaces and chests.

use std::collections::BTreeMap;

use proptest::prelude::RngExt;
use tinore_core::data::{blocks, items, recipes, stack_size};
use tinore_core::wire::{Clientbound, Serverbound};
use tinore_schemas::admin::{BulkKind, Command, Request};
use tinore_schemas::*;

use crate::sim::*;
use crate::yard::*;

const OUTSIDE: i16 = -999;

fn stack(item: Item, count: u8) -> ItemStack {
    ItemStack::new(item, count)
}

fn upper(sim: &Sim, bot: BotId) -> &[ItemStack] {
    &sim[bot].window.as_ref().unwrap().1
}

/// Every item that is saved anywhere: in pockets, in the chest and on the ground.
fn census(sim: &mut Sim) -> BTreeMap<Item, u32> {
    let mut stacks = sim.on_ground();
    let world = sim.server.world_mut();
    stacks.extend(
        world.container(Dimension::Overworld, BESIDE).unwrap().iter().flat_map(|chest| chest.slots),
    );
    for player in ["Alex", "Sam"] {
        stacks.extend(world.load_player(&name(player)).unwrap().unwrap().inventory);
    }
    let mut counts = BTreeMap::new();
    for stack in stacks.into_iter().filter(|stack| !stack.is_empty()) {
        assert!(stack.count <= stack_size(stack.item));
        *counts.entry(stack.item).or_default() += u32::from(stack.count);
    }
    counts
}

#[test]
fn random_clicks_by_two_players_at_one_chest_conserve_every_item() {
    for seed in 0..3 {
        let (mut sim, mut random) = (Sim::with_yard(), seeded(seed));
        sim.put(BESIDE, blocks::CHEST);
        let players = ["Alex", "Sam"];
        let mut bots = players.map(|player| sim.enter_yard(player, 0));
        // None of these can be crafted into anything.
        for (item, count) in
            [(items::DIRT, 700), (items::EGG, 70), (items::IRON_HELMET, 4), (items::SHIELD, 3)]
        {
            players.iter().for_each(|player| sim.hand(player, item, count));
        }
        let before = census(&mut sim);

        for round in 0..3000 {
            let who = random.random_range(0..2);
            let (bot, slot) = (bots[who], random.random_range(-1..64));
            match random.random_range(0..200) {
                0 => {
                    sim.hang_up(bot);
                    bots[who] = sim.join(players[who]);
                }
                1 if round % 4 == 0 => {
                    sim = sim.after_power_cut();
                    bots = players.map(|player| sim.join(player));
                }
                1..4 => sim[bot].close_window(),
                4..14 if sim[bot].window.is_none() => sim[bot].place_on(BESIDE),
                14..17 => sim[bot].click(OUTSIDE, round as u8 % 2, 0),
                17..30 => {
                    let button = 4 * random.random_range(0..3);
                    sim[bot].click(OUTSIDE, button, 5);
                    (0..5).for_each(|step| sim[bot].click(slot + step, button + 1, 5));
                    sim[bot].click(OUTSIDE, button + 2, 5);
                }
                30..50 => sim[bot].click(slot, [0, 3, 8, 40][round % 4], 2),
                other => sim[bot].click(
                    slot,
                    round as u8 % 2,
                    [0, 0, 0, 0, 1, 1, 3, 4, 6, 7][other % 10],
                ),
            }
            // Often no time passes, so that the next click is made on an out-of-date view.
            if random.random_bool(0.5) {
                sim.run(TICK);
            }
            if round % 100 == 0 {
                assert_eq!(census(&mut sim), before, "seed {seed}, round {round}");
                for (bot, player) in bots.into_iter().zip(players) {
                    let world = sim.server.world_mut();
                    let saved = world.load_player(&name(player)).unwrap().unwrap().inventory;
                    let chest = world.container(Dimension::Overworld, BESIDE).unwrap();
                    assert_eq!(sim[bot].inventory[9..45], saved[9..45]);
                    if let Some(((_, shown), chest)) = sim[bot].window.as_ref().zip(chest) {
                        assert_eq!(shown[..], chest.slots);
                    }
                }
            }
        }
    }
}

#[test]
fn each_click_does_what_it_does_in_the_game() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    sim.hand("Alex", items::DIRT, 11);
    sim.hand("Alex", items::IRON_BOOTS, 1);
    let drag = |button: u8, slots: [i16; 2]| {
        vec![
            (OUTSIDE, button, 5),
            (slots[0], button + 1, 5),
            (slots[1], button + 1, 5),
            (OUTSIDE, button + 2, 5),
        ]
    };
    let steps: [(Vec<_>, &[(usize, u8)]); 11] = [
        (vec![(36, 1, 0)], &[(36, 5), (46, 6)]),
        (vec![(9, 1, 0)], &[(9, 1), (36, 5), (46, 5)]),
        (drag(0, [10, 11]), &[(9, 1), (10, 2), (11, 2), (36, 5), (46, 1)]),
        (vec![(20, 0, 6)], &[(46, 11)]),
        (drag(4, [12, 13]), &[(12, 1), (13, 1), (46, 9)]),
        (vec![(12, 0, 0)], &[(12, 10), (13, 1)]),
        (vec![(12, 4, 2)], &[(13, 1), (40, 10)]),
        (vec![(13, 0, 1)], &[(40, 11)]),
        (vec![(40, 40, 2)], &[(45, 11)]),
        (vec![(45, 0, 4)], &[(45, 10)]),
        (vec![(45, 0, 0), (5, 0, 0), (OUTSIDE, 1, 0), (37, 2, 3)], &[(46, 9)]),
    ];
    for (clicks, expected) in steps {
        sim.clicks(alex, &clicks);
        let slots =
            sim[alex].inventory.iter().enumerate().filter(|(_, stack)| stack.item == items::DIRT);
        assert_eq!(
            slots.map(|(slot, stack)| (slot, stack.count)).collect::<Vec<_>>(),
            expected,
            "{clicks:?}"
        );
    }
    sim.clicks(alex, &[(37, 0, 1)]);
    assert_eq!(sim[alex].inventory[8], stack(items::IRON_BOOTS, 1));
    assert_eq!(sim.on_ground(), [stack(items::DIRT, 2)]);
}

#[test]
fn a_survival_client_cannot_claim_items_and_a_creative_one_can() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    for (mode, stone) in [(GameMode::Survival, 0), (GameMode::Creative, 64)] {
        sim.order(Command::SetGameMode(name("Alex"), mode));
        sim[alex].send(Serverbound::SetCreativeSlot, &[&[0, 36, 99, items::STONE.0 as u8, 0, 0]]);
        sim.run(TICK);
        assert_eq!(sim[alex].count(items::STONE), stone);
    }
}

#[test]
fn recipes_match_shifted_mirrored_and_of_mixed_woods() {
    let craft = |side, pattern: &str| {
        let cell = |letter| match letter {
            'o' => stack(items::OAK_PLANKS, 1),
            'b' => stack(items::BIRCH_PLANKS, 5),
            's' => stack(items::STICK, 1),
            'w' => stack(items::STRIPPED_SPRUCE_WOOD, 1),
            'c' => stack(items::CHARCOAL, 1),
            'r' => stack(items::RED_DYE, 1),
            'l' => stack(items::LIME_WOOL, 1),
            _ => ItemStack::EMPTY,
        };
        recipes::craft(&pattern.chars().map(cell).collect::<Vec<_>>(), side)
    };
    for (side, pattern, made) in [
        (2, "obbo", Some(stack(items::CRAFTING_TABLE, 1))),
        (3, "....ob.bo", Some(stack(items::CRAFTING_TABLE, 1))),
        (3, "ob.os..s.", Some(stack(items::WOODEN_AXE, 1))),
        (3, ".bo.so.s.", Some(stack(items::WOODEN_AXE, 1))),
        (2, "...w", Some(stack(items::SPRUCE_PLANKS, 4))),
        (2, ".c.s", Some(stack(items::TORCH, 4))),
        (3, "l.......r", Some(stack(items::RED_WOOL, 1))),
        (2, ".s.c", None),
        (3, "ob.bo...s", None),
        (2, "....", None),
    ] {
        assert_eq!(craft(side, pattern), made, "{pattern}");
    }
}

#[test]
fn a_table_crafts_all_that_fits_and_gives_back_the_rest() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    sim.put(BESIDE, blocks::CRAFTING_TABLE);
    sim.hand("Alex", items::OAK_PLANKS, 7);
    sim.open(alex, BESIDE);
    sim.clicks(alex, &[(37, 1, 0), (3, 0, 0), (37, 0, 0), (6, 0, 0)]);
    assert_eq!(upper(&sim, alex)[0], stack(items::STICK, 4));
    sim.clicks(alex, &[(0, 0, 1)]);
    assert_eq!(sim[alex].count(items::STICK), 12);

    sim.hang_up(alex);
    let mut sim = sim.after_power_cut();
    let alex = sim.join("Alex");
    assert_eq!((sim[alex].count(items::STICK), sim[alex].count(items::OAK_PLANKS)), (12, 1));
}

#[test]
fn a_furnace_smelts_exactly_what_its_fuel_pays_for() {
    for (fuel, count, smelted, left) in [
        (items::COAL, 1, 8, ItemStack::EMPTY),
        (items::OAK_PLANKS, 3, 4, ItemStack::EMPTY),
        (items::STICK, 5, 2, stack(items::STICK, 1)),
        (items::LAVA_BUCKET, 1, 20, stack(items::BUCKET, 1)),
    ] {
        let mut sim = Sim::with_yard();
        let alex = sim.enter_yard("Alex", 0);
        sim.put(BESIDE, blocks::FURNACE);
        sim.hand("Alex", items::RAW_IRON, 20);
        sim.hand("Alex", fuel, count);
        sim.open(alex, BESIDE);
        // One ore at first, and the rest after a restart: the heat that is left over must last.
        sim.clicks(alex, &[(31, 0, 1), (30, 0, 0), (0, 1, 0), (30, 0, 0)]);
        sim.hang_up(alex);
        let mut sim = sim.after_power_cut();
        let alex = sim.join("Alex");
        sim.open(alex, BESIDE);
        sim.clicks(alex, &[(30, 0, 1)]);
        assert_eq!(upper(&sim, alex)[1..], [left, stack(items::IRON_INGOT, smelted)]);
        assert_eq!(upper(&sim, alex)[0].count, 20 - smelted);
    }
}

#[test]
fn a_broken_chest_closes_its_window_and_spills_what_it_held() {
    let mut sim = Sim::with_yard();
    let (alex, sam) = (sim.enter_yard("Alex", 3), sim.enter_yard("Sam", -3));
    sim.put(BESIDE, blocks::CHEST);
    sim.hand("Alex", items::DIAMOND, 5);
    sim.open(alex, BESIDE);
    sim.open(sam, BESIDE);
    sim.clicks(alex, &[(54, 0, 1)]);
    sim.run(TICK);
    assert_eq!(upper(&sim, sam)[0], stack(items::DIAMOND, 5));

    sim.order(Command::SetGameMode(name("Alex"), GameMode::Creative));
    sim[alex].dig(BESIDE);
    sim.run(TICK);
    sim.clicks(sam, &[(0, 0, 1)]);
    assert_eq!((&sim[sam].window, sim[sam].count(items::DIAMOND)), (&None, 0));
    assert_eq!(sim.on_ground(), [stack(items::DIAMOND, 5)]);
}

#[test]
fn a_refused_swap_with_the_off_hand_is_corrected() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    sim.put(BESIDE, blocks::CHEST);
    sim.hand("Alex", items::DIAMOND, 5);
    sim.clicks(alex, &[(36, 40, 2)]);
    sim.open(alex, BESIDE);
    sim.put(BESIDE, blocks::AIR);
    // The client has not yet heard that the chest is gone, and foresees the swap.
    sim[alex].window = Some((1, vec![ItemStack::EMPTY; 27]));
    sim[alex].inventory[45] = ItemStack::EMPTY;
    let revision = crate::bot::varint(sim[alex].revision);
    sim[alex].send(Serverbound::WindowClick, &[&[1], &revision, &[0, 0, 40, 2, 0, 0]]);
    sim.run(TICK);
    assert_eq!(sim[alex].inventory[45], stack(items::DIAMOND, 5));
}

#[test]
fn a_creative_client_hears_of_its_own_change_only_if_the_server_kept_something_else() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    sim.order(Command::SetGameMode(name("Alex"), GameMode::Creative));
    let stone = items::STONE.0 as u8;
    let unbreakable = [1, stone, 1, 0, 4, 0];
    for (item, is_told) in [(&[5, stone, 0, 0][..], false), (&[0], false), (&unbreakable, true)] {
        sim[alex].packets.clear();
        sim[alex].send(Serverbound::SetCreativeSlot, &[&[0, 36], item]);
        sim.run(TICK);
        assert_eq!(sim[alex].packets.contains(&Clientbound::SetSlot), is_told);
    }
}

#[test]
fn a_slot_that_is_sent_while_the_client_closes_its_window_is_sent_again() {
    let mut sim = Sim::with_yard();
    sim.put(BESIDE, blocks::CHEST);
    let alex = sim.enter_yard("Alex", 0);
    sim.open(alex, BESIDE);
    sim[alex].close_window();
    let on_its_way = std::mem::take(&mut sim[alex].outgoing);
    sim.hand("Alex", items::DIAMOND, 3);
    assert_eq!(sim[alex].count(items::DIAMOND), 0);
    sim.feed(alex, &on_its_way);
    assert_eq!(sim[alex].count(items::DIAMOND), 3);
}

#[test]
fn a_window_that_opens_while_the_client_closes_another_does_not_stay_as_a_ghost() {
    let mut sim = Sim::with_yard();
    sim.put(BESIDE, blocks::CHEST);
    let alex = sim.enter_yard("Alex", 0);
    sim[alex].close_window();
    let on_its_way = std::mem::take(&mut sim[alex].outgoing);
    sim.open(alex, BESIDE);
    sim.feed(alex, &on_its_way);
    assert_eq!(sim[alex].window, None);
}

#[test]
fn a_refused_click_is_corrected_though_the_client_closes_its_window_at_once() {
    let mut sim = Sim::with_yard();
    sim.put(BESIDE, blocks::CHEST);
    let alex = sim.enter_yard("Alex", 0);
    sim.hand("Alex", items::DIAMOND, 5);
    sim.open(alex, BESIDE);
    // A load holds the chest's chunk.
    let edit = WorldPart::Edit { dimension: Dimension::Overworld, pos: YARD, change: None };
    sim.ask(Request::Begin(BulkKind::Load), |_| ()).unwrap();
    sim.stage(&edit);
    sim[alex].inventory[36] = ItemStack::EMPTY;
    sim[alex].click(54, 0, 1);
    let click = std::mem::take(&mut sim[alex].outgoing);
    sim[alex].close_window();
    let close = std::mem::replace(&mut sim[alex].outgoing, click);
    sim.run(TICK);
    assert_eq!(sim[alex].count(items::DIAMOND), 0);
    sim.feed(alex, &close);
    assert_eq!(sim[alex].inventory[36], stack(items::DIAMOND, 5));
}
