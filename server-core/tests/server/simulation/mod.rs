//! A seeded simulation of the whole server: players, an owner, bad connections and power cuts.
//! `cargo xtask simulate` runs it for a day.

mod acts;
mod audit;
mod backup;
mod clocks;
mod events;
mod ledger;
mod owner;
mod people;
mod run;
pub mod scenery;

use std::hint::black_box;
use std::time::Duration;

use tinore_core::Link;
use tinore_core::data::{blocks, items};
use tinore_core::world::Author;
use tinore_schemas::admin::BulkKind;
use tinore_schemas::*;

use self::ledger::Worth;
use self::run::{HOUR, Run};
use crate::sim::*;

fn setting(variable: &str) -> Option<u64> {
    Some(std::env::var(variable).ok()?.parse().expect("a whole number"))
}

#[test]
fn nothing_is_lost_doubled_leaked_or_shown_wrongly() {
    let seed = setting("TINORE_SIMULATE_SEED").unwrap_or(1);
    let mut run = Run::new(seed);
    run.last(HOUR * setting("TINORE_SIMULATE_HOURS").unwrap_or(0) as u32);
    let hours = |time: Duration| time.div_duration_f64(HOUR);
    let erases = run.sim.flash.traffic().erases;
    println!(
        "{}seed {seed}: {:.1} hours, {:.1} of them with players, {:.1} player-hours, {erases} erases",
        run.events,
        hours(run.elapsed),
        hours(run.populated),
        hours(run.played),
    );
}

#[test]
fn the_same_seed_gives_the_same_run_and_another_seed_another() {
    let [first, again, other] = [4, 4, 7].map(|seed| {
        let mut run = Run::new(seed);
        run.spell();
        (run.sim.flash.bytes(), run.events.to_string())
    });
    assert!(first == again && first.0 != other.0 && first.1 != other.1);
}

/// A run with a player, whose audit has just passed.
fn sound_run() -> Run {
    let mut run = Run::new(1);
    run.arrive("Ada");
    run.audit();
    run
}

/// Changes a block behind the game's back.
fn tamper(run: &mut Run, pos: BlockPos, state: BlockState) {
    let world = run.sim.server.world_mut();
    world.set_block(Dimension::Overworld, pos, state, Author::Nature, 0).unwrap();
}

#[test]
#[should_panic(expected = "Ada's pockets")]
fn a_stale_slot_is_noticed() {
    let mut run = sound_run();
    let bot = run.people[0].bot;
    run.sim[bot].inventory[20] = ItemStack::new(items::DIAMOND, 1);
    run.audit();
}

#[test]
#[should_panic(expected = "doubled slime: 9 too many")]
fn a_doubled_item_is_noticed() {
    let mut run = sound_run();
    tamper(&mut run, BlockPos::new(900, 200, 900), blocks::SLIME_BLOCK);
    run.audit();
}

#[test]
#[should_panic(expected = "lost pearls: 1, of which 0 may have expired")]
fn a_lost_item_is_noticed() {
    let mut run = sound_run();
    let promised = Worth::of_stacks([ItemStack::new(items::ENDER_PEARL, 5)]);
    run.ledger.settled = run.ledger.settled.plus(promised);
    run.sim.hand("Ada", items::ENDER_PEARL, 4);
    run.audit();
}

#[test]
#[should_panic(expected = "blocks differ")]
fn a_block_that_a_client_was_not_told_of_is_noticed() {
    let mut run = sound_run();
    let pos = run.spawn.offset(20, 50, -20);
    tamper(&mut run, pos, blocks::STONE);
    run.audit();
}

#[test]
#[should_panic(expected = "leaked a connection")]
fn a_connection_that_is_never_closed_is_noticed() {
    let mut run = sound_run();
    run.sim.connect(Link::AdminTrusted);
    run.retake_every_place();
}

#[test]
#[should_panic(expected = "leaked players")]
fn a_player_who_stays_is_noticed() {
    let mut run = sound_run();
    run.sim.try_to_join("Ghost", LOOPBACK);
    run.retake_every_place();
}

#[test]
#[should_panic(expected = "leaked a job")]
fn a_job_that_nobody_owns_is_noticed() {
    let mut run = sound_run();
    run.sim.server.world_mut().begin_upload(BulkKind::Load).unwrap();
    run.retake_every_place();
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "overflow")]
fn an_overflow_is_noticed() {
    black_box(black_box(u32::MAX) + 1);
}
