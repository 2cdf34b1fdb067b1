//! Which chunks and entities a client is sent, however slowly it reads.

use std::collections::HashSet;

use tinore_core::data::blocks;
use tinore_core::wire::{Clientbound, Serverbound};
use tinore_schemas::{ChunkPos, EntityPos, Profile};

use crate::bot::{Bot, prefixed};
use crate::sim::*;

fn square(centre: ChunkPos, radius: i32) -> HashSet<ChunkPos> {
    let row = |dz| (-radius..=radius).map(move |dx| ChunkPos::new(centre.x + dx, centre.z + dz));
    (-radius..=radius).flat_map(row).collect()
}

fn held(bot: &Bot) -> HashSet<ChunkPos> {
    bot.chunks.keys().copied().collect()
}

fn step(bot: &mut Bot, dx: f64, dz: f64) {
    let [x, y, z] = bot.pos;
    bot.go([x + dx, y, z + dz]);
}

#[test]
fn a_join_follows_the_order_that_the_game_needs() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    use Clientbound::*;
    assert_eq!(sim[alex].packets[..4], [Login, Position, GameStateChange, UpdateViewPosition]);
}

#[test]
fn the_view_is_the_smaller_distance_and_fills_nearest_first() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    let centre = sim[alex].feet().chunk();
    for (wanted, given) in [(4, 4), (32, 6), (0, 2)] {
        sim[alex].send(Serverbound::Settings, &[&prefixed(b"en"), &[wanted; 8]]);
        sim[alex].chunks_received.clear();
        sim.run(TICK);
        assert_eq!(held(&sim[alex]), square(centre, given));
        let distance = |chunk: &ChunkPos| (chunk.x - centre.x).pow(2) + (chunk.z - centre.z).pow(2);
        assert!(sim[alex].chunks_received.is_sorted_by_key(distance));
    }
}

#[test]
fn a_walk_sends_only_what_is_missing() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    for (dx, dz, new_chunks) in
        [(0.25, 0.0, 0), (16.0, 0.0, 5), (-16.0, -16.0, 9), (512.0, 0.0, 25), (-2e7, 0.0, 25)]
    {
        sim[alex].chunks_received.clear();
        step(&mut sim[alex], dx, dz);
        sim.run(TICK);
        assert_eq!(sim[alex].chunks_received.len(), new_chunks);
        assert_eq!(held(&sim[alex]), square(sim[alex].feet().chunk(), 2));
    }
}

#[test]
fn seven_stalled_clients_do_not_delay_one_that_reads() {
    let mut sim = Sim::new();
    let reader = sim.join("Reader");
    let stalled: Vec<_> = (0..7).map(|number| sim.join(&format!("Stalled{number}"))).collect();
    let home = sim[reader].feet();
    for (number, &bot) in stalled.iter().enumerate() {
        // Each stops in the middle of a different chunk's packet.
        sim[bot].appetite = 300;
        step(&mut sim[bot], 16.0 * number as f64, 48.0);
    }
    sim.run(Default::default());
    stalled.iter().for_each(|&bot| sim[bot].appetite = 0);

    for _ in 0..20 {
        step(&mut sim[reader], 0.0, 16.0);
        sim.run(Default::default());
        assert_eq!(held(&sim[reader]), square(sim[reader].feet().chunk(), 2));
        // More edits than the server remembers, in the chunks that the others are waiting for.
        sim.fill(home.offset(0, 20, 48), home.offset(60, 20, 48), blocks::GLASS);
        sim.fill(home.offset(0, 20, 48), home.offset(59, 20, 48), blocks::AIR);
        sim.run(TICK * 10);
    }

    stalled.iter().for_each(|&bot| sim[bot].appetite = usize::MAX);
    sim.run(TICK);
    for bot in stalled {
        let feet = sim[bot].feet();
        assert_eq!(held(&sim[bot]), square(feet.chunk(), 2));
        sim.assert_sees(bot, feet.offset(-32, -3, -2), feet.offset(32, 22, 2));
    }
}

#[test]
fn a_client_that_never_reads_again_is_dropped_with_a_reason() {
    let mut sim = Sim::new();
    let (alex, sam) = (sim.join("Alex"), sim.join("Sam"));
    sim[sam].appetite = 0;
    sim.run(SECOND * 50);
    assert!(sim.has_logged("Sam was disconnected: timed out"));
    assert_eq!((sim[sam].id, sim[alex].tab_list.len()), (None, 1));
}

#[test]
fn fast_and_slow_clients_end_up_with_every_entity_where_the_server_has_it() {
    let mut sim = Sim::new();
    let (fast, slow) = (sim.join("Fast"), sim.join("Slow"));
    let mut walker = sim.join("Walker");
    sim[slow].appetite = 9;
    for tick in 0..400 {
        step(&mut sim[walker], if tick % 50 == 0 { 9.0 } else { -0.203_125 }, 0.015_625);
        if tick % 90 == 0 {
            sim.hang_up(walker);
            walker = sim.join(["Walker", "Other"][tick / 90 % 2]);
        }
        sim.run(TICK);
    }
    sim[slow].appetite = usize::MAX;
    sim.run(TICK);

    let mobs = sim.mobs();
    let in_view = |pos: &EntityPos| sim[fast].chunks.contains_key(&pos.block().chunk());
    let mobs: Vec<_> =
        mobs.iter().map(|mob| mob.pos).filter(in_view).map(EntityPos::to_blocks).collect();
    assert!(!mobs.is_empty());
    for bot in [fast, slow] {
        let seen: Vec<_> = sim[bot].entities.values().collect();
        assert!(mobs.iter().chain([&sim[walker].pos]).all(|pos| seen.contains(&pos)));
        assert_eq!((seen.len(), sim[bot].tab_list.len()), (mobs.len() + 2, 3));
    }
}

#[test]
fn a_player_who_stands_still_sees_whoever_enters_or_leaves_their_view() {
    for profile in [Profile::Esp32c3, Profile::Desktop] {
        let mut sim = Sim::under(profile, "classic");
        let (still, walker) = (sim.join("Still"), sim.join("Walker"));
        let mut counts = HashSet::new();
        for (east, south) in [(16.0, 0.0), (-16.0, 0.0), (0.0, 16.0), (0.0, -16.0)].repeat(3) {
            for _ in 0..4 {
                step(&mut sim[walker], east, south);
                sim.run(SECOND * 2);
                let mobs = sim.mobs().into_iter().map(|mob| (mob.pos.block(), mob.pos.to_blocks()));
                let all = mobs.chain([(sim[walker].feet(), sim[walker].pos)]);
                let in_view: Vec<_> =
                    all.filter(|(feet, _)| sim[still].chunks.contains_key(&feet.chunk())).collect();
                let seen: Vec<_> = sim[still].entities.values().collect();
                assert!(in_view.iter().all(|(_, pos)| seen.contains(&pos)));
                assert_eq!(seen.len(), in_view.len());
                counts.insert(seen.len());
            }
        }
        assert!(counts.len() > 2, "too few came and went: {counts:?}");
    }
}

#[test]
fn a_client_that_answers_no_keep_alive_gets_its_view_at_once_or_after_ten_times_its_login() {
    for (login, waits) in [(TICK, false), (TICK * 2, true)] {
        let mut sim = Sim::new();
        let alex = sim.connect(tinore_core::Link::Game { peer: LOOPBACK });
        (sim[alex].ignores_keep_alives, sim[alex].appetite) = (true, 0);
        sim[alex].log_in(772, "Alex");
        sim.run(login);
        sim[alex].appetite = usize::MAX;
        sim.run(login * 8);
        assert!(!sim[alex].chunks.is_empty());
        assert_eq!(sim[alex].chunks.len() < 25, waits);
        sim.run(login * 4);
        assert_eq!(sim[alex].chunks.len(), 25);
    }
}

#[test]
fn a_name_that_comes_back_in_an_earlier_slot_is_removed_before_it_is_shown_again() {
    use Clientbound::{EntityDestroy, SpawnEntity};
    let mut sim = Sim::of("flat");
    let [first, viewer, _] = ["First", "Viewer", "Sam"].map(|name| sim.join(name));
    sim.hang_up(first);
    sim.run(TICK * 2);
    sim[viewer].packets.clear();
    sim.join("Sam");
    let packets = sim[viewer].packets.iter().copied();
    let seen: Vec<_> = packets.filter(|it| [EntityDestroy, SpawnEntity].contains(it)).collect();
    assert_eq!(seen[..2], [EntityDestroy, SpawnEntity]);
}
