//! Eight players at view distance 6 share 1 Mbit/s, with 100 ms of delay each way and stalls.

use std::f64::consts::TAU;

use tinore_core::wire::{Clientbound, Serverbound, VERSIONS, Version};
use tinore_schemas::admin::{Reply, Request};

use crate::bot::Bot;
use crate::network::*;
use crate::sim::*;

const PLAYERS: usize = 8;
const STALL_MS: u64 = 3_000;
/// After a stall, what piled up has this long to clear.
const RECOVERY_MS: u64 = 2_000;
const SPRINT_A_TICK: f64 = 0.28;
const SPEAK_EVERY_MS: u64 = 250;

/// The worst of a game, in milliseconds. Delays count only outside a stall and its recovery.
#[derive(Debug, Default)]
struct Worst {
    join: u64,
    chat: u64,
    keep_alive: u64,
    /// In all, on a chunk that the player did not hold.
    without_ground: u64,
}

fn stands(bot: &Bot) -> bool {
    bot.packets.contains(&Clientbound::Position) && bot.chunks.contains_key(&bot.feet().chunk())
}

/// Players of all versions join at intervals and sprint apart for 40 s, talking. Then they stand until they
/// have their whole view.
fn play(sockets: Sockets, join_every_ms: u64) -> Worst {
    let stalls = [18_000, 26_000, 34_000];
    let is_calm = |from: u64, to: u64| {
        stalls.iter().all(|&start| to < start || from > start + STALL_MS + RECOVERY_MS)
    };
    let (mut net, mut worst) = (Network::new(Sim::of("classic"), sockets), Worst::default());
    let (mut has_ground, mut lines_heard, mut lines_said) = ([false; PLAYERS], [0; PLAYERS], 0);
    let all_in_ms = PLAYERS as u64 * join_every_ms + 3_000;
    net.now_ms = 0;
    let has_view = |peer: &Peer| peer.bot.chunks.len() == 13 * 13;
    for now in 0.. {
        if now > 45_000 && net.peers.iter().all(has_view) {
            break;
        }
        assert!(now < 90_000, "a view never filled");
        while net.peers.len() < PLAYERS && now >= net.peers.len() as u64 * join_every_ms {
            let number = net.peers.len();
            net.connect(&format!("Player{number}"), &VERSIONS[number % VERSIONS.len()], false);
        }
        if stalls.contains(&now) {
            net.stall = now..now + STALL_MS;
        }
        net.step();
        for (number, Peer { bot, .. }) in net.peers.iter_mut().enumerate() {
            if !has_ground[number] {
                has_ground[number] = stands(bot);
                worst.join = worst.join.max(now - number as u64 * join_every_ms);
                continue;
            }
            worst.without_ground += u64::from(!bot.chunks.contains_key(&bot.feet().chunk()));
            if now % 50 == number as u64 * 6 {
                if now < 40_000 {
                    let (dx, dz) = (TAU * number as f64 / PLAYERS as f64).sin_cos();
                    let [x, _, z] = bot.pos;
                    bot.go([x + dx * SPRINT_A_TICK, 150.0, z + dz * SPRINT_A_TICK]);
                }
                bot.send(Serverbound::TickEnd, &[]);
            }
            if now < 42_000
                && now % (SPEAK_EVERY_MS * PLAYERS as u64) == number as u64 * SPEAK_EVERY_MS
            {
                bot.chat(&format!("said at {now}"));
                lines_said += usize::from(now >= all_in_ms);
            }
            for line in bot.messages.drain(..) {
                let Some((_, said)) = line.split_once("said at ") else { continue };
                let said = said.parse().unwrap();
                lines_heard[number] += usize::from(said >= all_in_ms);
                worst.chat = worst.chat.max(if is_calm(said, now) { now - said } else { 0 });
            }
        }
        if now % 100 == 0 {
            let mut next = Some(0);
            while let Some(from) = next {
                let page = ask!(net.sim, Request::Players { from }, Reply::Players).unwrap();
                let pings = page.players.iter().map(|player| u64::from(player.ping_ms));
                // A reading stays until the next answer, which under load is less than 1 s away.
                let pings = pings.filter(|&ping| is_calm(now.saturating_sub(ping + 1_000), now));
                (worst.keep_alive, next) = (pings.fold(worst.keep_alive, u64::max), page.next);
            }
            net.wake_all();
        }
    }
    assert_eq!(net.sim.status().players.online, 8, "{:?}", net.sim.log);
    assert_eq!(lines_heard, [lines_said; PLAYERS]);
    println!(
        "sockets of {sockets:?}, a join every {join_every_ms} ms: {worst:?}, over at {} ms",
        net.now_ms
    );
    worst
}

fn assert_playable(sockets: Sockets) {
    for worst in [0, 2_000].map(|join_every_ms| play(sockets, join_every_ms)) {
        assert!(worst.join <= 2_000 && worst.without_ground == 0, "{worst:?}");
        // One view of chunks alone would hold the link for 1.7 s.
        assert!((2 * DELAY_MS..1_000).contains(&worst.chat), "{worst:?}");
        assert!((2 * DELAY_MS..1_000).contains(&worst.keep_alive), "{worst:?}");
    }
}

#[test]
fn eight_play_on_a_bad_link_through_a_board_s_sockets() {
    assert_playable(BOARD_SOCKETS);
}

#[test]
fn eight_play_on_a_bad_link_through_a_desktop_s_sockets() {
    assert_playable(DESKTOP_SOCKETS);
}

#[test]
fn one_player_far_away_gets_most_of_the_link() {
    let mut net = Network::new(Sim::of("classic"), DESKTOP_SOCKETS);
    net.connect("Alex", &VERSIONS[0], false);
    (0..4_000).for_each(|_| net.step());
    assert_eq!(net.peers[0].bot.chunks.len(), 13 * 13);
}

/// Until the last of eight alike, who all join at once, has ground.
fn join_ms(sockets: Sockets, version: &Version, lacks_core_pack: bool) -> u64 {
    let mut net = Network::new(Sim::of("classic"), sockets);
    let start = net.now_ms;
    for number in 0..PLAYERS {
        net.connect(&format!("Player{number}"), version, lacks_core_pack);
    }
    while !net.peers.iter().all(|peer| stands(&peer.bot)) && net.now_ms < start + 5_000 {
        net.step();
    }
    net.now_ms - start
}

#[test]
fn ground_comes_within_two_seconds_but_for_26_1_without_the_core_pack() {
    for sockets in [BOARD_SOCKETS, DESKTOP_SOCKETS] {
        for version in VERSIONS {
            let [with, without] = [false, true].map(|lacks| join_ms(sockets, version, lacks));
            println!("sockets of {sockets:?}, {version:?}: {with} ms with, {without} ms without");
            // 26.1's registries in full and its tags are 12.5 KB, and miss the target of 2 s.
            let most_without = if version.protocol == 775 { 2_600 } else { 2_000 };
            assert!(with <= 2_000 && without <= most_without, "{version:?}");
        }
    }
}

#[test]
fn a_route_that_turns_slower_for_good_is_not_taken_for_a_queue_for_good() {
    let mut net = Network::new(Sim::of("classic"), DESKTOP_SOCKETS);
    net.delay_ms = 10;
    net.connect("Alex", &VERSIONS[0], false);
    (0..4_000).for_each(|_| net.step());
    net.delay_ms = 60;
    let mut last_view_ms = 0;
    for x in [1_000.0, 2_000.0] {
        let (start, sent) = (net.now_ms, net.peers[0].bot.chunks_received.len());
        net.peers[0].bot.go([x, 150.0, 0.0]);
        while net.peers[0].bot.chunks_received.len() < sent + 13 * 13 && net.now_ms < 90_000 {
            net.step();
        }
        last_view_ms = net.now_ms - start;
    }
    println!("a view on a route that turned slower: {last_view_ms} ms");
    assert!(last_view_ms < 4_000, "{last_view_ms} ms");
}
