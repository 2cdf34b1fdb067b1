//! Where mobs appear, how they move, and what they do.

use tinore_core::data::{Property, State, blocks, items, values};
use tinore_core::wire::Serverbound;
use tinore_schemas::admin::{Command, MobInfo, MobKind, Mood};
use tinore_schemas::*;

use crate::bot::varint;
use crate::sim::*;
use crate::yard::*;

const MIDNIGHT: Command<'_> = Command::SetTime(Ticks(18_000));

fn in_yard(sim: &mut Sim) -> Vec<MobInfo> {
    sim.mobs().into_iter().filter(|mob| mob.pos.block().y > 150).collect()
}

fn wall(sim: &mut Sim, around: BlockPos, radius: i32, height: i32, block: BlockState) {
    sim.fill(around.offset(-radius, 0, -radius), around.offset(radius, height - 1, radius), block);
    sim.fill(
        around.offset(1 - radius, 0, 1 - radius),
        around.offset(radius - 1, height, radius - 1),
        blocks::AIR,
    );
}

#[test]
fn animals_come_by_day_and_zombies_by_night_and_underground_and_all_go_when_left() {
    for (time, y, are_zombies) in [(6_000, 80.0, false), (18_000, 80.0, true), (6_000, 24.0, true)]
    {
        let mut sim = Sim::new();
        let alex = sim.join("Alex");
        sim.order(Command::SetGameMode(name("Alex"), GameMode::Creative));
        sim[alex].go([8.0, y, 8.0]);
        sim.order(Command::SetTime(Ticks(time)));
        sim.order(Command::RemoveMobs(None));
        for chunk in 1..8 {
            sim[alex].go([8.0 + 16.0 * f64::from(chunk), y, 8.0]);
            sim.run(TICK);
        }
        let mobs = sim.mobs();
        assert!(
            mobs.len() > 2 && mobs.iter().all(|mob| (mob.kind == MobKind::Zombie) == are_zombies),
            "{mobs:?}"
        );
        assert!(mobs.iter().all(|mob| (mob.pos.block().y < 40) == (y < 40.0)));

        sim[alex].go([8.0, y, 5000.0]);
        sim.run(SECOND * 2);
        assert!(sim.mobs().iter().all(|mob| mob.pos.block().z > 4000));
    }
}

#[test]
fn a_zombie_climbs_a_step_to_strike_but_a_wall_keeps_it_out() {
    for (height, is_reached) in [(1, true), (2, false)] {
        let mut sim = Sim::with_yard();
        let alex = sim.enter_yard("Alex", 0);
        sim.order(MIDNIGHT);
        wall(&mut sim, YARD, 1, height, blocks::STONE);
        sim.summon(MobKind::Zombie, YARD.offset(9, 5, 4));
        sim.run(SECOND * 25);
        assert_eq!(sim.has_logged("Alex was slain by Zombie"), is_reached);
        assert!(
            is_reached
                || sim[alex].health == 20 && in_yard(&mut sim)[0].pos.block().is_within(3, YARD)
        );
    }
}

#[test]
fn a_zombie_burns_by_day_unless_it_has_a_roof() {
    let mut sim = Sim::with_yard();
    sim.enter_yard("Alex", 0);
    for dx in [-6, 6] {
        wall(&mut sim, YARD.offset(dx, 0, 0), 1, 2, blocks::GLASS);
        sim.summon(MobKind::Zombie, YARD.offset(dx, 0, 0));
    }
    sim.put(YARD.offset(6, 4, 0), blocks::OAK_PLANKS);
    sim.run(SECOND * 3);
    assert_eq!(
        in_yard(&mut sim).iter().map(|mob| mob.is_burning).collect::<Vec<_>>(),
        [true, false]
    );
    sim.run(SECOND * 22);
    assert_eq!(in_yard(&mut sim).iter().map(|mob| mob.health).collect::<Vec<_>>(), [20]);
}

#[test]
fn animals_wander_in_small_steps_and_stay_inside_a_fence() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", -8);
    wall(&mut sim, YARD, 3, 1, blocks::OAK_FENCE);
    sim.summon(MobKind::Pig, YARD);
    let (pig, mut travelled) = (sim.entity_at(alex, EntityPos::standing_in(YARD).to_blocks()), 0.0);
    for _ in 0..1500 {
        let before = sim[alex].entities[&pig];
        sim.run(TICK);
        let after = sim[alex].entities[&pig];
        let step = (after[0] - before[0]).abs().max((after[2] - before[2]).abs());
        assert!(step <= 0.25 && after[1] == 200.0);
        travelled += step;
    }
    assert!(travelled > 10.0 && in_yard(&mut sim)[0].pos.block().is_within(2, YARD));
}

#[test]
fn a_sheep_is_sheared_once_panics_when_hit_and_leaves_mutton() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    wall(&mut sim, YARD, 3, 2, blocks::STONE);
    sim.hand("Alex", items::SHEARS, 1);
    sim.summon(MobKind::Sheep, YARD.offset(1, 0, 0));
    let sheep = sim.entity_at(alex, sim[alex].pos);
    for _ in 0..2 {
        sim[alex].send(Serverbound::UseEntity, &[&varint(sheep), &[0, 0, 0]]);
    }
    sim.attack(alex, sheep);
    assert!(
        (1..=3).contains(&sim[alex].count(items::WHITE_WOOL))
            && sim[alex].inventory[36].damage == 1
    );
    sim.run(SECOND);
    let MobInfo { health, mood, is_sheared, .. } = in_yard(&mut sim)[0];
    assert_eq!((health, mood, is_sheared), (7, Mood::Panicking, true));

    for _ in 0..7 {
        sim.attack(alex, sheep);
        sim.run(SECOND);
    }
    sim.run(SECOND);
    assert!(sim[alex].count(items::MUTTON) > 0 && !sim[alex].entities.contains_key(&sheep));
}

#[test]
fn a_zombie_cannot_strike_through_a_shut_door() {
    for is_open in [false, true] {
        let mut sim = Sim::with_yard();
        let alex = sim.enter_yard("Alex", 0);
        sim.order(MIDNIGHT);
        let door = blocks::OAK_DOOR.with(Property::Open, is_open);
        sim.put(YARD, door);
        sim.put(YARD.offset(0, 1, 0), door.with(Property::Half, values::UPPER));
        sim.summon(MobKind::Zombie, YARD.offset(0, 0, 1));
        sim.run(SECOND * 5);
        assert_eq!(sim[alex].health < 20, is_open);
    }
}

#[test]
fn animals_that_stray_from_their_chunks_do_not_multiply_without_end() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    sim.order(Command::SetGameMode(name("Alex"), GameMode::Creative));
    for _ in 0..20 {
        sim.order(MIDNIGHT);
        sim.order(Command::SetTime(Ticks(1_000)));
        sim.run(SECOND * 30);
    }
    let animals = sim.mobs().iter().filter(|mob| mob.kind != MobKind::Zombie).count();
    // Half of the table is left for zombies.
    assert!((3..=32).contains(&animals) && sim[alex].refusal.is_none(), "{animals}");
}
