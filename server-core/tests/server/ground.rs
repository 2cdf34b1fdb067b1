//! Items on the ground.

use tinore_core::data::{blocks, items};
use tinore_core::wire::{Clientbound, Serverbound};
use tinore_schemas::admin::{BulkKind, Command, Refusal, Reply, Request};
use tinore_schemas::*;

use crate::sim::*;
use crate::yard::*;

/// Bows do not stack, so each takes a place of its own.
fn throw_bows(sim: &mut Sim, alex: BotId, count: usize) {
    for _ in 0..count {
        sim.hand("Alex", items::BOW, 1);
        sim.clicks(alex, &[(36, 0, 4)]);
    }
}

#[test]
fn a_dropped_item_outlasts_a_restart_but_not_five_minutes_or_lava() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    sim.hand("Alex", items::DIAMOND, 3);
    sim.clicks(alex, &[(36, 0, 4)]);
    sim.run(SECOND * 2);

    let mut sim = sim.after_power_cut();
    let alex = sim.join("Alex");
    let home = sim[alex].pos;
    sim[alex].go([home[0], home[1], home[2] + 2.0]);
    sim.run(SECOND * 2);
    assert_eq!((sim[alex].count(items::DIAMOND), sim.on_ground().len()), (3, 0));

    sim.clicks(alex, &[(36, 0, 4)]);
    sim.run(SECOND * 295);
    assert_eq!(sim.on_ground().len(), 1);
    sim.run(SECOND * 6);
    assert_eq!(sim.on_ground().len(), 0);

    sim.put(YARD.offset(0, -1, 4), blocks::LAVA);
    sim.clicks(alex, &[(36, 0, 4)]);
    sim.run(SECOND);
    assert_eq!((sim[alex].count(items::DIAMOND), sim.on_ground().len()), (1, 0));
}

#[test]
fn when_the_ground_is_full_nothing_more_is_dropped_and_nothing_is_lost() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    for _ in 0..3 {
        sim.hand("Alex", items::BOW, 36);
        (9..45).for_each(|slot| sim.clicks(alex, &[(slot, 0, 4)]));
    }
    assert_eq!((sim.on_ground().len(), sim[alex].count(items::BOW)), (96, 12));
    assert!(sim[alex].messages.last().unwrap().contains("Too many items"));
    sim.order(Command::SetGameMode(name("Alex"), GameMode::Creative));
    sim[alex].send(Serverbound::SetCreativeSlot, &[&[0xFF, 0xFF, 5, items::STONE.0 as u8, 0, 0]]);
    sim.run(TICK);
    assert_eq!(sim[alex].count(items::STONE), 5);
    sim.order(Command::Kill(name("Alex")));
    assert_eq!((sim[alex].health, sim[alex].count(items::BOW)), (0, 12));
}

#[test]
fn clients_are_reminded_where_an_item_lies_only_while_it_is_in_a_current() {
    for (block, reminders) in [(blocks::AIR, 0), (BlockState(blocks::WATER.0 + 2), 3)] {
        let mut sim = Sim::with_yard();
        let alex = sim.enter_yard("Alex", 0);
        sim.put(YARD.offset(0, 0, 2), block);
        sim.hand("Alex", items::DIAMOND, 1);
        sim.clicks(alex, &[(36, 0, 4)]);
        sim.run(SECOND);
        sim[alex].packets.clear();
        sim.run(SECOND * 6);
        let sent =
            sim[alex].packets.iter().filter(|&&kind| kind == Clientbound::SyncEntityPosition);
        assert_eq!(sent.count(), reminders);
    }
}

#[test]
fn water_that_would_wash_a_torch_onto_a_full_ground_is_refused_for_that_reason() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    throw_bows(&mut sim, alex, 96);
    sim.put(YARD, blocks::TORCH);
    sim.hand("Alex", items::WATER_BUCKET, 1);
    let straight_down = [0f32, 90.0].map(f32::to_be_bytes);
    sim[alex].send(Serverbound::UseItem, &[&[0, 1], straight_down.as_flattened()]);
    sim.run(TICK);
    assert!(sim[alex].messages.last().unwrap().contains("Too many items"));
    assert_eq!((sim.block(YARD), sim[alex].count(items::WATER_BUCKET)), (blocks::TORCH, 1));
}

#[test]
fn a_desktop_shows_saves_and_backs_up_1024_stacks() {
    let mut sim = Sim::under(Profile::Desktop, "flat");
    sim.fill(YARD.offset(-4, -1, -4), YARD.offset(4, -1, 4), blocks::STONE);
    let alex = sim.enter_yard("Alex", 0);
    throw_bows(&mut sim, alex, 1025);
    assert_eq!((sim.on_ground().len(), sim[alex].count(items::BOW)), (1024, 1));
    assert_eq!(sim[alex].entities.values().filter(|pos| pos[1] > 150.0).count(), 1024);

    let mut sim = sim.after_power_cut();
    let (mut cursor, mut stacks) = (None, 0);
    loop {
        let read = |reply: Reply<'_>| {
            let Reply::Page(page) = reply else { panic!("{reply:?}") };
            for part in page.parts.iter() {
                if let WorldPart::Ground(page) = part.unwrap() {
                    stacks += page.items.iter().flatten().count();
                }
            }
            page.next
        };
        cursor =
            sim.ask(Request::Read { scope: admin::ReadScope::Snapshot, cursor }, read).unwrap();
        if cursor.is_none() {
            return assert_eq!(stacks, 1024);
        }
    }
}

#[test]
fn a_board_refuses_a_world_with_more_on_the_ground_than_it_holds() {
    for (number, outcome) in [(5, Ok(())), (6, Err(Refusal::Full))] {
        let mut sim = Sim::new();
        sim.ask(Request::Begin(BulkKind::Restore), |_| ()).unwrap();
        let spec = sim.server.world().spec().clone();
        sim.stage(&WorldPart::Spec(spec));
        let (page, mut buffer) = (GroundPage { number, ..GroundPage::default() }, [0; 64]);
        let parts = WorldParts(postcard::to_slice(&WorldPart::Ground(page), &mut buffer).unwrap());
        assert_eq!(sim.ask(Request::Stage(parts), |_| ()), outcome);
    }
}
