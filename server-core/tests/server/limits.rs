//! Each limit of docs/limits.md on the game port, from just under and just over.

use std::time::Duration;

use tinore_core::data::{blocks, items};
use tinore_core::wire::{Clientbound, Serverbound};
use tinore_core::{Link, Transmit};
use tinore_schemas::Settings;
use tinore_schemas::admin::CloseReason;

use crate::bot::{Bot, Stage, handshake, prefixed, varint};
use crate::script::*;
use crate::sim::*;
use crate::yard::YARD;

const TOO_MANY_PACKETS: &str = "too many packets";
const TOO_MUCH_CHAT: &str = "too many chat messages and commands";
const REMOTE: Link =
    Link::Game { peer: std::net::IpAddr::V4(std::net::Ipv4Addr::new(203, 0, 113, 7)) };

/// A player who owes nothing for joining, and has no keep-alive to answer for some seconds.
fn rested() -> (Sim, BotId) {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    sim.run(SECOND * 2);
    (sim, alex)
}

fn tick_ends(bot: &mut Bot, count: usize) {
    (0..count).for_each(|_| bot.send(Serverbound::TickEnd, &[]));
}

/// A frame of an unknown packet, with this many bytes after its length.
fn unknown(len: usize) -> Vec<u8> {
    prefixed(&[vec![0, 0x7E], vec![1; len - 2]].concat())
}

#[test]
fn a_packet_may_have_1152_bytes_before_login_and_128_kib_after() {
    let mut sim = Sim::new();
    for phase in Phase::ALL {
        let limit = if phase < Phase::Acknowledgement { 1152 } else { 128 * 1024 };
        let under = sim.stop_at(phase, "Alex");
        let packet = match phase {
            Phase::Handshake => handshake(772, &"h".repeat(limit - 8), 2),
            Phase::Status => prefixed(&vec![0; limit]),
            Phase::Login => prefixed(&[&[0, 1, b'A'], &vec![0; limit - 3][..]].concat()),
            _ => unknown(limit),
        };
        assert!(packet.starts_with(&varint(limit as i32)));
        sim.feed(under, &packet);
        assert!(sim[under].id.is_some(), "{phase:?}");
        sim.hang_up(under);

        let over = sim.stop_at(phase, "Alex");
        sim.feed(over, &varint(limit as i32 + 1));
        sim.assert_closed(over, "oversized packet");
    }
}

#[test]
fn six_thousand_packets_may_come_at_once() {
    let (mut sim, alex) = rested();
    tick_ends(&mut sim[alex], 6_000);
    sim.run(Duration::ZERO);
    assert!(sim[alex].id.is_some() && sim[alex].outgoing.is_empty());
    tick_ends(&mut sim[alex], 1);
    sim.run(Duration::ZERO);
    sim.assert_closed(alex, TOO_MANY_PACKETS);
    assert_eq!(sim[alex].refusal.as_deref(), Some(TOO_MANY_PACKETS));
}

#[test]
fn packets_may_go_on_at_250_a_second() {
    for (a_second, stays) in [(245, true), (255, false)] {
        let (mut sim, alex) = rested();
        tick_ends(&mut sim[alex], 5_700);
        for _ in 0..60 {
            tick_ends(&mut sim[alex], a_second);
            sim.run(SECOND);
        }
        assert_eq!((sim[alex].id.is_some(), sim.has_logged(TOO_MANY_PACKETS)), (stays, !stays));
    }
}

#[test]
fn skipped_packets_count_and_so_do_those_before_play() {
    let compressed = prefixed(&[varint(2_000), vec![0; 10]].concat());
    for phase in [Phase::Acknowledgement, Phase::Packs, Phase::Finish, Phase::Play] {
        let mut sim = Sim::new();
        let bot = sim.stop_at(phase, "Alex");
        sim.feed(bot, &compressed.repeat(5_990));
        assert!(sim[bot].id.is_some());
        sim.feed(bot, &compressed.repeat(11));
        sim.assert_closed(bot, TOO_MANY_PACKETS);
    }
}

#[test]
fn sixteen_megabytes_may_come_at_once_and_one_a_second_after_that() {
    let (mut sim, alex) = rested();
    let packet = unknown(100_000 - 3);
    (0..160).for_each(|_| sim.feed(alex, &packet));
    sim.run(SECOND / 2);
    (0..5).for_each(|_| sim.feed(alex, &packet));
    assert!(sim[alex].id.is_some());
    sim.feed(alex, &packet[..1]);
    sim.assert_closed(alex, TOO_MANY_PACKETS);
}

#[test]
fn forty_lines_may_come_at_once_and_two_a_second_after_that() {
    for kind in [Serverbound::ChatMessage, Serverbound::ChatCommand] {
        let (mut sim, alex) = rested();
        let say = |sim: &mut Sim, lines| {
            (0..lines).for_each(|_| sim[alex].send(kind, &[&prefixed(b"a"), &[0; 22]]));
        };
        say(&mut sim, 40);
        for _ in 0..30 {
            sim.run(SECOND);
            say(&mut sim, 2);
        }
        sim.run(TICK);
        assert_eq!((sim[alex].id.is_some(), sim[alex].messages.len()), (true, 1 + 100));
        say(&mut sim, 1);
        sim.run(TICK);
        sim.assert_closed(alex, TOO_MUCH_CHAT);
    }
}

#[test]
fn a_paste_of_the_longest_lines_reaches_everyone_whole_even_if_all_paste_at_once() {
    for pasters in [1, 8] {
        let mut sim = Sim::new();
        let bots: Vec<_> = (0..8).map(|number| sim.join(&format!("Player{number}"))).collect();
        for &bot in &bots[..pasters] {
            (0..10).for_each(|line| sim[bot].chat(&format!("{line}{}", "語".repeat(255))));
        }
        sim.run(SECOND * 10);
        for &bot in &bots {
            let heard = sim[bot].messages.iter().filter(|line| line.ends_with('語'));
            assert_eq!(heard.count(), 10 * pasters);
        }
    }
}

#[test]
fn a_busy_player_catches_up_after_a_stall_of_thirty_seconds_whenever_it_starts() {
    for start in 0..20 {
        let mut sim = Sim::with_yard();
        sim.put(YARD.offset(0, 0, 2), blocks::OAK_TRAPDOOR);
        let alex = sim.enter_yard("Alex", 0);
        sim.run(SECOND * start);
        sim[alex].appetite = 0;
        sim.run(SECOND * 30);
        let [x, y, z] = sim[alex].pos;
        for tick in 0..600 {
            let bot = &mut sim[alex];
            bot.send(Serverbound::PlayerInput, &[&[1]]);
            bot.go([x + f64::from(tick % 2), y, z]);
            bot.send(Serverbound::ArmAnimation, &[&[0]]);
            bot.dig_step(1, YARD);
            tick_ends(bot, 1);
            if tick % 4 == 0 {
                bot.place_on(YARD.offset(0, 0, 2));
            }
            if tick % 60 == 0 {
                bot.chat("lag?");
            }
        }
        sim[alex].appetite = usize::MAX;
        sim.run(SECOND);
        assert_eq!(sim[alex].acknowledged, sim[alex].sequence);
        sim.run(SECOND * 10);
        assert!(sim[alex].id.is_some(), "{:?}", sim.log.last());
    }
}

#[test]
fn each_phase_has_its_time_and_a_trickle_of_bytes_adds_none() {
    for phase in Phase::ALL {
        // The first keep-alive is due after a second.
        let seconds = match phase {
            Phase::Handshake | Phase::Status | Phase::Login => 10,
            Phase::Acknowledgement | Phase::Packs | Phase::Finish => 30,
            Phase::Play => 1 + 35,
        };
        let mut sim = Sim::new();
        let bot = sim.stop_at(phase, "Alex");
        sim.feed(bot, &[100]);
        for _ in 0..seconds {
            sim.feed(bot, &[0]);
            sim.run(SECOND - Duration::from_millis(1));
        }
        assert!(sim[bot].id.is_some(), "{phase:?}");
        sim.run(SECOND + TICK);
        sim.assert_closed(bot, "timed out");
    }
}

#[test]
fn an_answer_to_no_keep_alive_counts_for_nothing() {
    let (mut sim, alex) = rested();
    sim[alex].appetite = 0;
    for id in [0, 1, u64::MAX, 1 << 31].repeat(12) {
        sim[alex].send(Serverbound::KeepAlive, &[&id.to_be_bytes()]);
        sim.run(SECOND);
    }
    sim.assert_closed(alex, "timed out");
}

#[test]
fn pending_connections_have_the_places_that_players_leave_and_then_the_least_far_goes() {
    for players in [0, 6] {
        let mut sim = Sim::new();
        (0..players).for_each(|number| _ = sim.join(&format!("Player{number}")));
        let guest = sim.stop_at(Phase::Packs, "Guest");
        let silent: Vec<_> = (players + 1..11).map(|_| sim.connect(GAME)).collect();
        assert!(silent.iter().all(|&bot| sim[bot].id.is_some()));
        sim.connect(GAME);
        sim.assert_closed(silent[0], "its place was needed for a new connection");
        assert!(sim[guest].id.is_some() && sim[silent[1]].id.is_some());
    }
}

#[test]
fn an_address_that_may_not_join_learns_nothing_and_displaces_nobody() {
    let mut sim = Sim::new();
    let ask_for_status = |sim: &mut Sim| {
        let bot = sim.connect(REMOTE);
        sim.feed(bot, &[handshake(772, "", 1), prefixed(&[0]), prefixed(&[1; 9])].concat());
        bot
    };
    let remote = ask_for_status(&mut sim);
    sim.assert_closed(remote, "its owner can set `public`");
    assert_eq!(sim[remote].incoming, []);

    let locals = [(); 9].map(|()| sim.connect(GAME));
    let remote = ask_for_status(&mut sim);
    sim.assert_closed(remote, "its owner can set `public`");
    assert!(locals.iter().all(|&bot| sim[bot].id.is_some()));

    sim.configure(Settings { public: true, ..Settings::default() });
    let remote = ask_for_status(&mut sim);
    assert!(String::from_utf8_lossy(&sim[remote].incoming).contains("players"));
}

#[test]
fn one_call_takes_eight_packets() {
    let (mut sim, alex) = rested();
    let packet = bytes_of(Stage::Play, |bot| bot.dig_step(0, YARD));
    let id = sim[alex].id.unwrap();
    assert_eq!(sim.server.handle_input(sim.now, id, &packet.repeat(1000)), 8 * packet.len());
}

#[test]
fn a_flood_of_edits_costs_others_no_chunk_and_no_wait_and_is_closed() {
    let mut sim = Sim::with_yard();
    sim.put(YARD.offset(0, 0, 2), blocks::OAK_TRAPDOOR);
    let (flooder, sam) = (sim.enter_yard("Flooder", 0), sim.enter_yard("Sam", 3));
    sim.hand("Sam", items::DIRT, 1);
    sim[sam].packets.clear();
    for _ in 0..20 * 25 {
        while sim[flooder].outgoing.len() < 20_000 {
            sim[flooder].place_on(YARD.offset(0, 0, 2));
        }
        sim[sam].dig_step(1, YARD);
        sim.run(Duration::ZERO);
        assert_eq!(sim[sam].acknowledged, sim[sam].sequence);
        sim.run(TICK);
    }
    assert!(sim.has_logged(&format!("Flooder was disconnected: {TOO_MANY_PACKETS}")));
    assert!(sim[sam].packets.contains(&Clientbound::BlockChange));
    assert!(!sim[sam].packets.contains(&Clientbound::MapChunk));
}

#[test]
fn a_player_who_asks_much_and_reads_nothing_holds_up_nobody_s_chat() {
    for kind in [Serverbound::TabComplete, Serverbound::ChatCommand] {
        for wait in 0..20 {
            let mut sim = Sim::new();
            let (flooder, sam) = (sim.join("Flooder"), sim.join("Sam"));
            sim[flooder].appetite = 0;
            let (id, text, count) = match kind {
                Serverbound::TabComplete => (&[1][..], "/w Sixteen_letters_".into(), 300),
                _ => (&[][..], format!("w Flooder {}", "x".repeat(240)), 40),
            };
            (0..count).for_each(|_| sim[flooder].send(kind, &[id, &prefixed(text.as_bytes())]));
            sim.run(TICK * wait);
            sim[sam].chat(&"y".repeat(256));
            sim.run(Duration::ZERO);
            assert!(sim.has_logged("<Sam> yyy"), "{kind:?} after {wait} ticks");
        }
    }
}

#[test]
fn one_call_makes_four_chunks_however_much_room_it_has() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    sim[alex].go([5_000.0, 150.0, 0.0]);
    let (id, bytes) = (sim[alex].id.unwrap(), std::mem::take(&mut sim[alex].outgoing));
    sim.server.handle_input(sim.now, id, &bytes);
    let (mut room, mut most) = (vec![0; 1 << 16], 0);
    while let Transmit::Bytes(len) = sim.server.poll_transmit(sim.now, id, &mut room) {
        sim[alex].chunks_received.clear();
        sim[alex].receive(&room[..len]);
        most = most.max(sim[alex].chunks_received.len());
    }
    assert_eq!(most, 4);
}

#[test]
fn sixteen_players_may_leave_while_a_client_reads_nothing() {
    for (leavers, stays) in [(16, true), (17, false)] {
        let (mut sim, alex) = rested();
        let sam = sim.join("Sam");
        assert_eq!(sim[alex].tab_list.len(), 2);
        sim[alex].appetite = 0;
        sim.hang_up(sam);
        for number in 1..leavers {
            let visitor = sim.join(&format!("Visitor{number}"));
            sim.hang_up(visitor);
        }
        sim.run(SECOND);
        sim[alex].appetite = usize::MAX;
        sim.run(TICK);
        if stays {
            assert_eq!((sim[alex].id.is_some(), sim[alex].tab_list.len()), (true, 1));
        } else {
            sim.assert_closed(alex, &CloseReason::TooSlow.to_string());
            assert_eq!(sim[alex].refusal, Some(CloseReason::TooSlow.to_string()));
        }
    }
}
