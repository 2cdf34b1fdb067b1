//! Every narrow clock and counter, across its wrap. `docs/development.md` has those out of reach.

use std::time::Duration;

use tinore_core::Link;
use tinore_core::data::{blocks, items};
use tinore_core::wire::Serverbound;
use tinore_schemas::admin::*;
use tinore_schemas::*;

use super::run::{MILLIS_WRAP, aged};
use crate::sim::*;
use crate::yard::{YARD, name};

fn yard_aged(age: u64) -> Sim {
    let mut sim = aged("flat", 1, Ticks(age));
    sim.fill(YARD.offset(-4, -1, -4), YARD.offset(4, -1, 4), blocks::STONE);
    sim
}

#[test]
fn ticks_keep_alives_whispers_and_digs_go_on_as_32_bits_of_milliseconds_and_of_seconds_run_out() {
    for wrap in [MILLIS_WRAP, Duration::from_secs(1 << 32)] {
        let mut sim = yard_aged(0);
        sim.run(wrap - SECOND * 5);
        let (alex, sam) = (sim.enter_yard("Alex", 0), sim.enter_yard("Sam", 2));
        for second in 1..=45 {
            sim.put(YARD.offset(0, 0, 2), blocks::DIRT);
            sim[sam].command("msg Alex hello");
            sim.dig_for(alex, YARD.offset(0, 0, 2), 18);
            assert_eq!((sim.status().ticks.per_second, sim[alex].count(items::DIRT)), (20, second));
            assert_eq!(sim[alex].messages.pop().unwrap(), "Sam whispers to you: hello");
        }
    }
}

#[test]
fn a_stack_lies_five_minutes_and_blows_land_as_the_age_passes_16_32_and_64_bits() {
    for wrap in [1 << 16, 1 << 32, 0u64] {
        let mut sim = yard_aged(wrap.wrapping_sub(30));
        let (alex, sam) = (sim.enter_yard("Alex", 0), sim.enter_yard("Sam", 2));
        sim.hand("Alex", items::DIAMOND, 1);
        sim[alex].dig_step(3, YARD);
        let target = sim.entity_at(alex, sim[sam].pos);
        (0..40).for_each(|_| sim.attack(alex, target));
        let blows = sim[sam]
            .packets
            .iter()
            .filter(|&&it| it == tinore_core::wire::Clientbound::DamageEvent);
        assert_eq!(blows.count(), 4, "{wrap}");
        sim.hang_up(sam);
        sim.run(SECOND * 297);
        assert_eq!(sim.on_ground().len(), 1);
        sim.run(SECOND * 2);
        assert_eq!(sim.on_ground(), []);
    }
}

#[test]
fn windows_work_as_their_ids_and_revisions_start_again() {
    let mut sim = yard_aged(0);
    let (alex, chest) = (sim.enter_yard("Alex", 0), YARD.offset(2, 0, 0));
    sim.put(chest, blocks::CRAFTING_TABLE);
    sim.hand("Alex", items::DIAMOND, 1);
    let (mut ids, mut wraps) = (Vec::new(), 0);
    while wraps == 0 || ids.len() < 250 {
        let revision = sim[alex].revision;
        sim.open(alex, chest);
        ids.push(sim[alex].window.as_ref().unwrap().0);
        sim.clicks(alex, &[(37, 0, 1)]);
        assert_eq!(sim[alex].window.as_ref().unwrap().1[1].item, items::DIAMOND);
        sim[alex].close_window();
        sim.run(TICK);
        assert_eq!(sim[alex].inventory[36].item, items::DIAMOND);
        wraps += u32::from(sim[alex].revision < revision);
    }
    assert!(ids.into_iter().zip((1..=100).cycle()).all(|(id, expected)| id == expected));
}

#[test]
fn a_closed_connection_stays_closed_as_its_place_runs_out_of_generations() {
    let mut sim = yard_aged(0);
    let open = |sim: &mut Sim| sim.server.handle_open(sim.now, Link::AdminTrusted).unwrap();
    let mut last = open(&mut sim);
    for _ in 0..70_000 {
        sim.server.handle_close(sim.now, last);
        let next = open(&mut sim);
        assert!(next != last && next.index() == last.index());
        assert_eq!(sim.server.poll_transmit(sim.now, last, &mut [0]), tinore_core::Transmit::Close);
        last = next;
    }
}

#[test]
fn a_mob_is_told_from_the_one_before_as_its_place_runs_out_of_generations() {
    let mut sim = yard_aged(0);
    let (kind, dimension, pos) = (MobKind::Pig, Dimension::Overworld, EntityPos::standing_in(YARD));
    let mut order = |command| sim.ask(Request::Command(command), |_| ());
    for generation in (0..=u16::MAX).chain(0..2) {
        order(Command::Summon { kind, dimension, pos }).unwrap();
        if generation == 0 {
            let before = Command::RemoveMob { slot: 0, generation: u16::MAX };
            assert_eq!(order(before), Err(Refusal::MobIsGone));
        }
        order(Command::RemoveMob { slot: 0, generation }).unwrap();
    }
}

#[test]
fn a_view_loses_no_frame_as_its_parts_run_out_of_numbers() {
    let mut sim = yard_aged(0);
    let alex = sim.enter_yard("Alex", 0);
    let request = ViewRequest { name: name("Alex"), mode: ViewMode::Sight, width: 3, height: 3 };
    sim.ask(Request::Follow(Some(request)), |_| ()).unwrap();
    let (mut replica, mut parts) = (Replica::default(), 0);
    for yaw in [0f32, 90.0].into_iter().cycle().take(66_000) {
        sim[alex].send(Serverbound::Look, &[&yaw.to_be_bytes(), &[0, 0, 0, 0, 1]]);
        sim.run(TICK * 2);
        for message in sim.view_messages.drain(..) {
            let Ok(ToToolkit::Event(Event::View(part))) = postcard::from_bytes(&message) else {
                panic!("the view ended")
            };
            replica.apply(&part).unwrap();
            parts += 1;
        }
    }
    assert!(parts > 1 << 16, "{parts}");
}
