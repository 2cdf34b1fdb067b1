//! The server over a store that is nearly full, slow or damaged.

use tinore_core::data::{blocks, items};
use tinore_schemas::admin::{BulkKind, CloseReason, Command, Refusal, Reply, Request};
use tinore_schemas::*;

use crate::sim::*;
use crate::yard::{YARD, name};

const CORNER: BlockPos = BlockPos::new(1600, 100, 1600);

/// Lets each sync take a tick, in which the server does all else that it can.
fn ask_with_slow_disk(sim: &mut Sim, request: Request<'_>, mut each_tick: impl FnMut(&mut Sim)) {
    sim.is_disk_stuck = true;
    sim.request(request);
    for _ in 0..200 {
        each_tick(sim);
        sim.run(TICK);
        if sim.has_reply() {
            sim.is_disk_stuck = false;
            return sim.reply(|_| ()).unwrap().unwrap();
        } else if let Some(barrier) = sim.server.poll_barrier() {
            sim.server.handle_barrier(sim.now, barrier);
        }
    }
    panic!("no reply in ten seconds");
}

/// Makes 196,608 changes, and then alters every leaf of them in loads of many sizes.
fn load_over_a_nearly_full_world(sim: &mut Sim, mut each_tick: impl FnMut(&mut Sim)) {
    sim.fill(CORNER, CORNER.offset(63, 47, 63), blocks::GLASS);
    for (state, step) in [blocks::SAND, blocks::DIRT].into_iter().cycle().zip(1..=16) {
        // Uses up the free sectors, and brings the live ones round to the log's tail.
        for other in [blocks::GLASS, blocks::BRICKS].repeat(48 + step) {
            sim.fill(CORNER.offset(64, 0, 0), CORNER.offset(79, 15, 15), other);
        }
        sim.ask(Request::Begin(BulkKind::Load), |_| ()).unwrap();
        // Any save of play is still being synced when compaction begins.
        sim.is_disk_stuck = true;
        each_tick(sim);
        sim.run(SECOND);
        for (x, z) in (0..4).flat_map(|x| (0..4).map(move |z| (16 * x, 16 * z))) {
            let mut parts = Vec::new();
            for pos in (0..48).step_by(step).map(|y| CORNER.offset(x, y, z)) {
                let edit =
                    WorldPart::Edit { dimension: Dimension::Overworld, pos, change: Some(state) };
                parts.extend_from_slice(postcard::to_slice(&edit, &mut [0; 32]).unwrap());
            }
            ask_with_slow_disk(sim, Request::Stage(WorldParts(&parts)), &mut each_tick);
        }
        ask_with_slow_disk(sim, Request::Apply, &mut each_tick);
        assert_eq!(sim.block(CORNER), state);
    }
}

#[test]
fn loads_on_a_slow_disk_never_keep_play_from_being_saved() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    let mut x = 0.5;
    load_over_a_nearly_full_world(&mut sim, |sim| {
        x = (x + 1.0) % 16.0;
        sim[alex].go([x, 90.0, 0.0]);
    });
    sim.run(SECOND * 2);
    assert!(!sim.has_logged("storage failed"));
    let mut sim = sim.after_power_cut();
    let alex = sim.join("Alex");
    assert_eq!(sim[alex].pos[0], x);
}

#[test]
fn loads_that_wait_for_a_commit_get_it_with_nobody_online() {
    let mut waits = 0;
    load_over_a_nearly_full_world(&mut Sim::new(), |sim| {
        let world = sim.server.world();
        waits += u32::from(world.wants_commit() && !world.needs_maintenance());
    });
    assert!(waits > 0);
}

#[test]
fn an_open_upload_gives_way_before_a_leaving_player_loses_anything() {
    let mut sim = Sim::new();
    sim.fill(CORNER, CORNER.offset(63, 47, 63), blocks::GLASS);
    let alex = sim.join("Alex");
    sim.ask(Request::Begin(BulkKind::Load), |_| ()).unwrap();
    // The saves of many minutes of play, until the store has lapped its flash or refuses them.
    for x in 0..40_000 {
        let pos = EntityPos::standing_in(BlockPos::new(x, 70, 0));
        let record = PlayerRecord::newcomer(PlayerName::new("Sam").unwrap(), pos);
        let world = sim.server.world_mut();
        assert_eq!(world.save_player(&record).and_then(|()| world.commit()).map(drop), Ok(()));
        if x % 20 == 0 {
            sim.run(TICK);
            sim.status();
        }
    }
    assert_eq!(sim.ask(Request::Apply, |_| ()), Err(Refusal::Full));
    sim[alex].go([3.5, 90.0, 0.0]);
    sim.run(TICK);
    sim.hang_up(alex);
    sim.run(TICK);
    let mut sim = sim.after_power_cut();
    let alex = sim.join("Alex");
    assert_eq!(sim[alex].pos[0], 3.5);
}

/// Joins, and leaves with a block of dirt.
fn visit_and_dig(sim: &mut Sim, name: &str) {
    let bot = sim.join(name);
    let pos = sim[bot].feet().offset(2, 1, 0);
    sim.fill(pos, pos, blocks::DIRT);
    sim.dig_for(bot, pos, 15);
    sim.hang_up(bot);
}

#[test]
fn an_empty_handed_player_gives_way_and_then_a_newcomer_is_told_why_not() {
    let mut sim = Sim::new();
    (0..63).for_each(|number| visit_and_dig(&mut sim, &format!("Owner{number}")));
    let idler = sim.join("Idler");
    let is_refused = |sim: &mut Sim, name| {
        let bot = sim.try_to_join(name, LOOPBACK);
        sim[bot].refusal.as_ref().is_some_and(|why| why.contains("no room to remember"))
    };
    assert!(is_refused(&mut sim, "Early"));
    sim.hang_up(idler);
    visit_and_dig(&mut sim, "Heir");
    assert!(is_refused(&mut sim, "Late") && is_refused(&mut sim, "Idler"));

    let mut sim = sim.after_power_cut();
    for name in (0..63).map(|number| format!("Owner{number}")).chain(["Heir".into()]) {
        let bot = sim.join(&name);
        assert_eq!(sim[bot].count(items::DIRT), 1, "{name}");
        sim.hang_up(bot);
    }
}

#[test]
fn the_owner_is_told_of_damage_and_the_rest_is_served() {
    let mut sim = Sim::new();
    sim.fill(CORNER, CORNER.offset(15, 15, 15), blocks::GLASS);
    assert!(!sim.has_logged("damaged"));
    sim.flash.flip_bits(10_000, 1);
    let mut sim = sim.after_power_cut();
    let usage = sim.status().changes;
    assert_eq!((usage.damaged, usage.used), (1, 4096 - 512));
    assert!(sim.has_logged("damaged"), "{:?}", sim.log);
    sim.join("Alex");
}

/// No sector is reused before a sync, so the saves of a long stall use them all up.
fn stall_until_no_save_fits(sim: &mut Sim) {
    sim.is_disk_stuck = true;
    let world = sim.server.world_mut();
    let mut record = PlayerRecord::newcomer(name("Sam"), EntityPos::standing_in(YARD));
    while world.save_player(&record).and_then(|()| world.commit()).is_ok() {
        record.pos.x += 1;
    }
}

#[test]
fn a_command_that_finds_no_room_for_its_save_waits_for_it_and_is_done_once() {
    let mut sim = Sim::new();
    stall_until_no_save_fits(&mut sim);
    sim.request(Request::Command(Command::AddTime(Ticks(500))));
    sim.run(SECOND * 5);
    assert!(!sim.has_reply());
    sim.is_disk_stuck = false;
    assert_eq!(sim.reply(|_| ()), Some(Ok(())));
    assert!(!sim.has_logged("storage failed"));
    assert_eq!(sim.after_power_cut().status().day_time, Ticks(500));
}

#[test]
fn a_command_whose_save_never_finds_room_is_answered_with_a_failure() {
    let mut sim = Sim::new();
    stall_until_no_save_fits(&mut sim);
    let add = Request::Command(Command::AddTime(Ticks(500)));
    assert_eq!(sim.ask(add, |_| ()), Err(Refusal::Storage));
}

#[test]
fn a_shutdown_waits_for_the_last_commit_though_a_later_save_found_no_room() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    sim.is_disk_stuck = true;
    sim.hang_up(alex);
    stall_until_no_save_fits(&mut sim);
    sim.request(Request::Command(Command::AddTime(Ticks(500))));
    sim.server.handle_shutdown(sim.now);
    assert!(!sim.server.is_stopped());
    sim.is_disk_stuck = false;
    sim.run(SECOND);
    assert!(sim.server.is_stopped());
}

#[test]
fn a_newcomer_is_asked_to_come_back_while_the_store_has_no_room() {
    let mut sim = Sim::new();
    stall_until_no_save_fits(&mut sim);
    let early = sim.try_to_join("Alex", LOOPBACK);
    assert_eq!(sim[early].refusal, Some(CloseReason::StorageBusy.to_string()));
    sim.is_disk_stuck = false;
    sim.run(SECOND);
    sim.join("Alex");
}

#[test]
fn a_player_who_leaves_while_the_store_has_no_room_is_saved_once_it_has() {
    for shuts_down in [false, true] {
        let mut sim = Sim::with_yard();
        let alex = sim.enter_yard("Alex", 0);
        sim.hand("Alex", items::DIAMOND, 1);
        stall_until_no_save_fits(&mut sim);
        sim[alex].dig_step(3, YARD);
        sim.run(TICK);
        sim.hang_up(alex);
        let back = sim.try_to_join("Alex", LOOPBACK);
        assert_eq!(sim[back].refusal, Some(CloseReason::StorageBusy.to_string()));
        let read = |reply: Reply<'_>| matches!(reply, Reply::Player(it) if !it.owns_anything());
        assert_eq!(sim.ask(Request::Player(name("Alex")), read), Ok(true));
        if shuts_down {
            sim.server.handle_shutdown(sim.now);
            assert!(!sim.server.is_stopped());
        }
        sim.is_disk_stuck = false;
        sim.run(SECOND);
        assert_eq!(sim.server.is_stopped(), shuts_down);

        let mut sim = sim.after_power_cut();
        assert_eq!(sim.on_ground(), [ItemStack::new(items::DIAMOND, 1)]);
        let alex = sim.join("Alex");
        assert_eq!(sim[alex].count(items::DIAMOND), 0);
    }
}

#[test]
fn the_owner_is_first_warned_at_eighty_percent_and_only_once_there() {
    let (mut sim, mut corner, mut permille) = (Sim::new(), CORNER, 0);
    while permille < 820 {
        let height = if permille < 750 { 15 } else { 0 };
        sim.fill(corner, corner.offset(15, height, 15), blocks::GLASS);
        corner = if corner.y < 280 {
            corner.offset(0, height + 1, 0)
        } else {
            corner.offset(16, -180, 0)
        };
        permille = sim.status().changes.full_permille;
        let warnings: Vec<_> = sim.log.iter().filter(|line| line.ends_with("% full")).collect();
        let expected = ["the world's store is 80% full"];
        assert_eq!(warnings, expected[..usize::from(permille >= 800)], "at {permille}");
    }
}
