//! A board spaces out its heavy work, and shares it fairly.

use std::time::Duration;

use tinore_core::Link;
use tinore_schemas::admin::*;

use crate::sim::*;

const VIEW: usize = 13 * 13;
/// Of about 1,300 bytes, one goes every 6.5 ms.
const CHUNKS_A_TICK: std::ops::RangeInclusive<usize> = 6..=10;
const MILLISECOND: Duration = Duration::from_millis(1);

fn paced() -> Sim {
    let sim = Sim::new();
    sim.is_paced.set(true);
    sim
}

fn start_joining(sim: &mut Sim, name: &str) -> BotId {
    let bot = sim.connect(Link::Game { peer: LOOPBACK });
    sim[bot].view_distance = 6;
    sim[bot].log_in(772, name);
    sim.run(Duration::ZERO);
    bot
}

#[test]
fn players_who_join_together_take_turns_at_a_few_chunks_a_tick() {
    let mut sim = paced();
    let bots = ["Alex", "Sam", "Kai"].map(|name| start_joining(&mut sim, name));
    let mut before = bots.map(|bot| sim[bot].chunks.len());
    for _ in 0..3 * VIEW / CHUNKS_A_TICK.start() {
        sim.run(TICK);
        let held = bots.map(|bot| sim[bot].chunks.len());
        assert!(held.iter().sum::<usize>() <= before.iter().sum::<usize>() + CHUNKS_A_TICK.end());
        assert!(held.iter().all(|count| count.abs_diff(held[0]) <= 2), "{held:?}");
        before = held;
    }
    assert_eq!(before, [VIEW; 3]);
}

#[test]
fn a_player_who_stalls_in_line_holds_up_nobody() {
    let mut sim = paced();
    let [alex, sam] = ["Alex", "Sam"].map(|name| start_joining(&mut sim, name));
    sim.run(TICK);
    sim[sam].appetite = 0;
    sim.run(TICK * (VIEW / CHUNKS_A_TICK.start()) as u32);
    assert_eq!(sim[alex].chunks.len(), VIEW);
    assert!(sim[sam].chunks.len() < *CHUNKS_A_TICK.end());
    sim[sam].appetite = usize::MAX;
    sim.run(SECOND * 2);
    assert_eq!(sim[sam].chunks.len(), VIEW);
}

#[test]
fn the_end_of_a_key_exchange_has_a_tick_without_chunks_on_either_side() {
    let mut sim = paced();
    let alex = start_joining(&mut sim, "Alex");
    let admin = sim.connect(Link::AdminTcp);
    let (_, greeting) = Handshake::greet(&KEY, [1; 32]).unwrap();
    sim[admin].outgoing = frame(&greeting);
    let by_millisecond = [(); 400].map(|()| {
        sim.run(MILLISECOND);
        (sim[alex].chunks.len(), !sim[admin].incoming.is_empty())
    });
    let answered = by_millisecond.iter().position(|&(_, is_answered)| is_answered).unwrap();
    let chunks = |at: usize| by_millisecond[at].0;
    assert_eq!(chunks(answered - 49), chunks(answered + 49));
    assert!(chunks(answered + 60) > chunks(answered), "and then chunks flow again");
}

#[test]
fn a_wrong_key_takes_no_turn() {
    let chunks_beside = |guesses: u8| {
        let mut sim = paced();
        let alex = start_joining(&mut sim, "Alex");
        for guess in 0..guesses {
            let stranger = sim.connect(Link::AdminTcp);
            let (_, greeting) = Handshake::greet(&AdminKey([100 + guess; 32]), [1; 32]).unwrap();
            sim[stranger].outgoing = frame(&greeting);
        }
        sim.run(TICK * 6);
        sim[alex].chunks.len()
    };
    assert_eq!(chunks_beside(3), chunks_beside(0));
}

#[test]
fn ticks_that_a_stall_held_up_are_all_made_but_not_at_once() {
    let mut sim = paced();
    start_joining(&mut sim, "Alex");
    // So that no question waits for its turn.
    let ticks = |sim: &mut Sim| {
        sim.is_paced.set(false);
        let count = sim.status().ticks.count;
        sim.is_paced.set(true);
        count
    };
    let before = ticks(&mut sim);
    sim.now = sim.now + TICK * 8;
    sim.run(TICK);
    assert_eq!(ticks(&mut sim) - before, 4);
    sim.run(TICK * 11);
    assert_eq!(ticks(&mut sim) - before, 20);
}
