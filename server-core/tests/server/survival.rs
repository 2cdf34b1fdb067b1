//! Falls, hazards, hunger, blows and deaths.

use tinore_core::data::{blocks, items};
use tinore_core::wire::{Clientbound, Serverbound};
use tinore_schemas::admin::Command;
use tinore_schemas::*;

use crate::sim::*;
use crate::yard::*;

/// Rises through the air, and comes down where it was, three blocks to a packet.
fn drop_from(sim: &mut Sim, bot: BotId, blocks: u8) {
    let [x, y, z] = sim[bot].pos;
    for height in (1..=blocks).rev().step_by(3) {
        sim[bot].fly([x, y + f64::from(height), z]);
    }
    sim[bot].go([x, y, z]);
    sim.run(Default::default());
}

fn pace(sim: &mut Sim, bot: BotId, blocks: u32) {
    for step in 0..blocks {
        let [x, y, z] = sim[bot].pos;
        sim[bot].go([x + [1.0, -1.0][step as usize % 2], y, z]);
    }
    sim.run(Default::default());
}

fn respawn(sim: &mut Sim, bot: BotId) {
    sim[bot].send(Serverbound::ClientCommand, &[&[0]]);
    sim.run(TICK);
}

#[test]
fn a_fall_hurts_past_three_blocks_unless_it_ends_in_water() {
    for (blocks, landing, health) in [
        (3, blocks::AIR, 20),
        (10, blocks::AIR, 13),
        (40, blocks::WATER, 20),
        (40, blocks::TALL_SEAGRASS, 20),
        (9, blocks::TWISTING_VINES, 20),
    ] {
        let mut sim = Sim::with_yard();
        let alex = sim.enter_yard("Alex", 0);
        sim.put(YARD, landing);
        drop_from(&mut sim, alex, blocks);
        assert_eq!(sim[alex].health, health);
    }
}

#[test]
fn whoever_leaves_during_a_fall_returns_at_its_top_or_under_what_they_fell_past() {
    for (roof, height) in [(blocks::AIR, 30.0), (blocks::STONE, 9.0)] {
        let mut sim = Sim::with_yard();
        let alex = sim.enter_yard("Alex", 0);
        sim.put(YARD.offset(0, 12, 0), roof);
        let [x, y, z] = sim[alex].pos;
        for up in [30.0, 1.0] {
            sim[alex].fly([x, y + up, z]);
        }
        sim.run(TICK);
        sim.hang_up(alex);
        let alex = sim.join("Alex");
        assert_eq!(sim[alex].pos, [x, y + height, z]);
    }
}

#[test]
fn a_death_is_announced_spills_the_pockets_and_ends_at_the_spawn_point() {
    let mut sim = Sim::with_yard();
    let sam = sim.join("Sam");
    let (spawn, alex) = (sim[sam].pos, sim.enter_yard("Alex", 0));
    sim.hand("Alex", items::DIAMOND, 70);
    drop_from(&mut sim, alex, 30);
    sim.run(SECOND * 3);
    assert_eq!(sim[sam].messages.last().unwrap(), "Alex fell from a high place");
    assert_eq!(sim.on_ground().iter().map(|stack| stack.count).sum::<u8>(), 70);
    respawn(&mut sim, alex);
    assert_eq!((sim[alex].health, sim[alex].pos, sim[alex].count(items::DIAMOND)), (20, spawn, 0));
    assert!(sim[sam].entities.values().any(|&pos| pos == spawn));
}

#[test]
fn lava_cactus_water_and_the_void_kill_all_but_creative_players() {
    for (block, seconds, message) in [
        (blocks::LAVA, 4, "tried to swim in lava"),
        (blocks::CACTUS, 16, "was pricked to death"),
        (blocks::WATER, 32, "drowned"),
        (blocks::KELP_PLANT, 32, "drowned"),
    ] {
        let mut sim = Sim::with_yard();
        let (alex, sam) = (sim.enter_yard("Alex", 0), sim.enter_yard("Sam", 0));
        sim.order(Command::SetGameMode(name("Sam"), GameMode::Creative));
        sim.fill(YARD, YARD.offset(0, 1, 0), block);
        sim.run(SECOND * seconds / 2);
        assert!(sim[alex].health > 0, "{message}");
        sim.run(SECOND * seconds / 2);
        assert!(sim.has_logged(&format!("Alex {message}")) && sim[sam].health == 20, "{message}");

        sim[sam].go([0.0, -200.0, 0.0]);
        sim.run(SECOND * 4);
        assert!(sim.has_logged("Sam fell out of the world"));
    }
}

#[test]
fn sprinting_doubles_hunger() {
    let food_after = |action: u8| {
        let mut sim = Sim::with_yard();
        let alex = sim.enter_yard("Alex", 0);
        pace(&mut sim, alex, 400);
        sim[alex].send(Serverbound::EntityAction, &[&[1, action, 0]]);
        pace(&mut sim, alex, 400);
        sim[alex].food
    };
    assert_eq!((food_after(2), food_after(1)), (15, 10));
}

#[test]
fn the_starving_weaken_and_food_heals_them() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    pace(&mut sim, alex, 2000);
    sim.run(SECOND * 100);
    assert_eq!((sim[alex].food, sim[alex].health), (0, 1));

    sim.hand("Alex", items::RABBIT_STEW, 1);
    sim.hand("Alex", items::COOKED_BEEF, 3);
    for (key, food) in [(0, 10), (1, 18)] {
        sim[alex].select(key);
        sim[alex].send(Serverbound::UseItem, &[&[0; 10]]);
        sim.run(SECOND);
        assert!(sim[alex].food < food);
        sim[alex].packets.clear();
        sim.run(TICK * 13);
        assert_eq!(sim[alex].food, food);
        let place = |kind| sim[alex].packets.iter().position(|&sent| sent == kind).unwrap();
        assert!(place(Clientbound::EntityStatus) < place(Clientbound::SetSlot));
    }
    assert_eq!((sim[alex].count(items::BOWL), sim[alex].count(items::COOKED_BEEF)), (1, 2));
    sim.run(SECOND * 20);
    assert_eq!(sim[alex].health, 6);
}

#[test]
fn a_punch_takes_half_a_second_to_heal_whenever_it_lands() {
    for delay in 0..10 {
        let mut sim = Sim::with_yard();
        let (alex, sam) = (sim.enter_yard("Alex", 0), sim.enter_yard("Sam", 2));
        sim.run(TICK * delay);
        let target = sim.entity_at(alex, sim[sam].pos);
        sim.attack(alex, target);
        sim.run(TICK * 9);
        assert_eq!(sim[sam].health, 19, "after {delay} ticks");
        sim.run(TICK * 12);
        assert_eq!(sim[sam].health, 20, "after {delay} ticks");
    }
}

#[test]
fn blows_follow_the_cooldown_the_armour_and_the_pvp_setting() {
    let mut sim = Sim::with_yard();
    let (alex, sam) = (sim.enter_yard("Alex", 0), sim.enter_yard("Sam", 2));
    // Too hungry to heal between blows.
    pace(&mut sim, sam, 800);
    sim.hand("Alex", items::DIAMOND_AXE, 1);
    let target = sim.entity_at(alex, sim[sam].pos);
    let damage = |sim: &mut Sim, ticks| {
        sim.run(TICK * ticks);
        let before = sim[sam].health;
        sim.attack(alex, target);
        before - sim[sam].health
    };
    assert_eq!([damage(&mut sim, 20), damage(&mut sim, 0), damage(&mut sim, 9)], [9, 0, 4]);
    assert!(sim[sam].packets.contains(&Clientbound::EntityVelocity));
    assert_eq!(sim[alex].inventory[36].damage, 4);

    for piece in [
        items::DIAMOND_HELMET,
        items::DIAMOND_CHESTPLATE,
        items::DIAMOND_LEGGINGS,
        items::DIAMOND_BOOTS,
    ] {
        sim.hand("Sam", piece, 1);
        sim.clicks(sam, &[(36, 0, 1)]);
    }
    // A fifth of nine, twice.
    assert_eq!([damage(&mut sim, 20), damage(&mut sim, 20)], [1, 2]);
    sim.configure(Settings { pvp: false, ..Settings::default() });
    assert_eq!(damage(&mut sim, 20), 0);
}

#[test]
fn a_jump_from_a_ledge_two_blocks_high_does_not_hurt() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    let [x, y, z] = sim[alex].pos;
    sim[alex].fly([x, y + 3.25, z]);
    sim[alex].go([x, y, z]);
    sim.run(Default::default());
    assert_eq!(sim[alex].health, 20);
}

#[test]
fn a_bed_at_the_end_of_a_tunnel_brings_its_sleeper_back_inside() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    sim.fill(YARD.offset(-1, 0, -1), YARD.offset(1, 5, 3), blocks::STONE);
    sim.fill(YARD, YARD.offset(0, 1, 2), blocks::AIR);
    sim.hand("Alex", items::RED_BED, 1);
    for clicked in [YARD.offset(0, -1, 1), YARD.offset(0, 0, 2)] {
        sim[alex].place_on(clicked);
        sim.run(TICK);
    }
    sim.order(Command::Kill(name("Alex")));
    respawn(&mut sim, alex);
    assert_eq!((sim[alex].health, sim[alex].feet()), (20, YARD));
}

#[test]
fn a_creative_player_goes_on_flying_in_another_dimension_and_after_a_rejoin() {
    const FLYING: u8 = 2;
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    let set_mode = |sim: &mut Sim, mode| sim.order(Command::SetGameMode(name("Alex"), mode));
    sim[alex].send(Serverbound::Abilities, &[&[FLYING]]);
    set_mode(&mut sim, GameMode::Creative);
    assert_eq!(sim[alex].abilities, 0x0D);

    sim[alex].send(Serverbound::Abilities, &[&[FLYING]]);
    let (dimension, pos) = (Dimension::ALL[2], EntityPos::standing_in(YARD));
    sim.order(Command::Teleport { name: name("Alex"), dimension, pos, rotation: None });
    assert!(sim[alex].packets.contains(&Clientbound::Respawn));
    assert_eq!(sim[alex].abilities, 0x0D | FLYING);

    sim.hang_up(alex);
    let alex = sim.join("Alex");
    assert_eq!(sim[alex].abilities, 0x0D | FLYING);
    set_mode(&mut sim, GameMode::Survival);
    assert_eq!(sim[alex].abilities, 0);
    set_mode(&mut sim, GameMode::Creative);
    assert_eq!(sim[alex].abilities, 0x0D);
}

#[test]
fn a_weapon_starts_to_charge_when_it_is_taken_up() {
    for (ticks, damage) in [(0, 2), (21, 9)] {
        let mut sim = Sim::with_yard();
        let (alex, sam) = (sim.enter_yard("Alex", 0), sim.enter_yard("Sam", 2));
        pace(&mut sim, sam, 800);
        sim[alex].select(1);
        sim.hand("Alex", items::DIAMOND_AXE, 1);
        sim.run(SECOND * 2);
        sim[alex].select(0);
        sim.run(TICK * ticks);
        sim.attack(alex, sim.entity_at(alex, sim[sam].pos));
        sim.run(TICK);
        assert_eq!(20 - sim[sam].health, damage);
    }
}

#[test]
fn milk_is_drunk_on_a_full_stomach_and_leaves_its_bucket() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    sim.hand("Alex", items::MILK_BUCKET, 1);
    sim[alex].send(Serverbound::UseItem, &[&[0; 10]]);
    sim.run(SECOND * 2);
    assert_eq!((sim[alex].inventory[36], sim[alex].food), (ItemStack::new(items::BUCKET, 1), 20));
}

#[test]
fn a_meal_ends_with_a_switch_to_another_stack_of_the_same_food() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    sim.hand("Alex", items::GOLDEN_APPLE, 70);
    for (key, left) in [(0, 69), (1, 69)] {
        sim[alex].send(Serverbound::UseItem, &[&[0; 10]]);
        sim.run(SECOND);
        sim[alex].select(key);
        sim.run(SECOND);
        assert_eq!(sim[alex].count(items::GOLDEN_APPLE), left);
    }
}

#[test]
fn a_flight_down_in_creative_mode_is_no_fall_once_that_mode_ends() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    let [x, y, z] = sim[alex].pos;
    sim.order(Command::SetGameMode(name("Alex"), GameMode::Creative));
    [40.0, 1.0].into_iter().for_each(|up| sim[alex].fly([x, y + up, z]));
    sim.run(TICK);
    sim.order(Command::SetGameMode(name("Alex"), GameMode::Survival));
    sim[alex].go([x, y, z]);
    sim.run(TICK);
    assert_eq!(sim[alex].health, 20);
}
