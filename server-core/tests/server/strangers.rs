//! What reaches the game port besides a plain client's packets in plain pieces.

use tinore_core::wire::{Serverbound, VERSIONS};
use tinore_schemas::admin::{Reply, Request};

use crate::bot::{Stage, handshake, prefixed, varint};
use crate::script::*;
use crate::sim::*;
use crate::yard::name;

#[test]
fn plugin_messages_and_unknown_packets_of_every_size_are_skipped_in_every_phase() {
    let mut sim = Sim::new();
    for phase in [Phase::Packs, Phase::Finish, Phase::Play] {
        let bot = sim.stop_at(phase, "Alex");
        let (stage, plugin) = match phase {
            Phase::Play => (Stage::Play, Serverbound::CustomPayload),
            _ => (Stage::Configuration, Serverbound::ConfigCustomPayload),
        };
        for len in [0, 1, 125, 126, 30_000, 32_767].into_iter().chain(1145..1160) {
            let body = vec![0xFF; len];
            sim.feed(bot, &bytes_of(stage, |bot| bot.send(plugin, &[&body])));
            sim.feed(bot, &prefixed(&[varint(32_767), body].concat()));
        }
        let is_unknown = |&id: &i32| match phase {
            Phase::Play => VERSIONS[0].play_packet(id).is_none(),
            _ => VERSIONS[0].config_packet(id).is_none(),
        };
        for id in (0..300).chain([i32::MAX, -1]).filter(is_unknown) {
            sim.feed(bot, &prefixed(&[vec![0], varint(id), vec![0xFF; 9]].concat()));
        }
        sim.go_on_from(bot, phase, "Alex");
        sim.feed(bot, &bytes_of(Stage::Play, |bot| bot.chat(&format!("{phase:?}"))));
        assert_eq!(sim.log.last().unwrap(), &format!("<Alex> {phase:?}"));
    }
}

#[test]
fn a_whole_visit_is_the_same_wherever_its_bytes_are_cut() {
    let mut sim = Sim::new();
    let steps = Phase::ALL.map(|phase| phase.step("Alex"));
    for cut in 1..=330 {
        let play = bytes_of(Stage::Play, |bot| {
            // The position comes before the ground, and again after it.
            bot.send(Serverbound::TeleportConfirm, &[&[1]]);
            bot.send(Serverbound::TeleportConfirm, &[&[2]]);
            bot.chat(&"語".repeat(60));
            bot.go([f64::from(cut), 150.0, 0.5]);
            // The second has to wait for the next tick.
            bot.chat("é");
            bot.send(Serverbound::CustomPayload, &[&[7; 1200]]);
            bot.chat("end");
        });
        let (bot, logged) = (sim.connect(GAME), sim.log.len());
        // A client waits for the server only at the end of configuration, and for its position.
        for turn in [steps[..5].concat(), steps[5].clone(), play] {
            for piece in turn.chunks(if cut == 330 { usize::MAX } else { cut as usize }) {
                sim.feed(bot, piece);
                if !sim[bot].outgoing.is_empty() {
                    sim.run(TICK);
                }
            }
        }
        sim.hang_up(bot);
        let record = ask!(sim, Request::Player(name("Alex")), Reply::Player).unwrap();
        assert_eq!(record.pos.to_blocks(), [f64::from(cut), 150.0, 0.5]);
        let long = format!("<Alex> {}", "語".repeat(60));
        assert_eq!(
            sim.log[logged..],
            ["Alex joined", &long, "<Alex> é", "<Alex> end", "Alex left"]
        );
        sim.run(TICK * 2);
    }
}

#[test]
fn every_other_protocol_is_told_the_releases_in_the_list_and_in_the_refusal() {
    let mut sim = Sim::new();
    let releases = [VERSIONS[0].releases[0], VERSIONS.last().unwrap().releases.last().unwrap()];
    let snapshot = 0x4000_0100;
    let is_other = |&protocol: &i32| VERSIONS.iter().all(|it| i32::from(it.protocol) != protocol);
    for protocol in (-1..800).chain([snapshot, i32::MAX, i32::MIN]).filter(is_other) {
        // A login had no UUID before 1.19.
        for (intent, request) in [(1, prefixed(&[0])), (2, prefixed(&[0, 1, b'A']))] {
            let bot = sim.connect(GAME);
            sim.feed(bot, &[handshake(protocol, "localhost", intent), request].concat());
            let answer = String::from_utf8_lossy(&sim[bot].incoming);
            assert!(releases.iter().all(|it| answer.contains(it)), "{protocol}: {answer}");
            assert!(!answer.contains(&format!("\"protocol\":{protocol}}}")), "{answer}");
        }
    }
}

#[test]
fn whatever_is_no_game_client_is_closed_and_counted_whether_it_waits_or_hangs_up() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    // With whether the bytes can be told from the start of a handshake.
    let visitors: [(&[u8], bool); 11] = [
        (b"GET / HTTP/1.1\r\nHost: localhost:25565\r\nUser-Agent: Mozilla/5.0\r\nAccept: */*\r\n\r\n", true),
        (b"GET / HTTP/1.0\r\n\r\n", true),
        (b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", true),
        (b"\x16\x03\x01\x02\x00\x01\x00\x01\xfc\x03\x03", true),
        (b"SSH-2.0-OpenSSH_9.6\r\n", true),
        (b"\r\n\r\n", true),
        (b"\0\0\0\0", true),
        // The pings of 1.6, of 1.4 and of the betas.
        (b"\xfe\x01\xfa\x00\x0b\x00M\x00C\x00|\x00P", true),
        (b"\xfe\x01", false),
        (b"\xfe", false),
        (b"", false),
    ];
    for (bytes, is_plain) in visitors {
        for hangs_up in [false, true] {
            let before = sim.status().traffic.rejected;
            let bot = sim.connect(GAME);
            sim.feed(bot, bytes);
            assert_eq!(sim[bot].id.is_none(), is_plain, "{bytes:?}");
            if hangs_up && !is_plain {
                sim.hang_up(bot);
            }
            sim.run(SECOND * 11);
            assert_eq!((sim[bot].id, &sim[bot].incoming[..]), (None, &[][..]));
            assert_eq!(sim.status().traffic.rejected, before + 1, "{bytes:?}");
        }
    }
    assert!(sim[alex].id.is_some());
}

#[test]
fn a_host_name_with_anything_appended_is_accepted() {
    let mut sim = Sim::new();
    let forwarded = format!("localhost\0192.168.1.9\0{}\0[]", "f".repeat(32));
    for host in ["", "localhost\0FML3\0", &forwarded, &"h".repeat(300), &"語".repeat(255)] {
        // To log in, and by a transfer from another server.
        for intent in [2, 3] {
            let bot = sim.connect(GAME);
            sim.feed(bot, &handshake(772, host, intent));
            sim.go_on_from(bot, Phase::Login, "Alex");
            assert_eq!(sim.log.last().unwrap(), "Alex joined");
            sim.hang_up(bot);
        }
    }
}

#[test]
fn a_player_gets_the_last_place_past_connections_that_fall_silent_in_any_phase() {
    for phase in Phase::ALL.into_iter().filter(|&it| it != Phase::Play) {
        let mut sim = Sim::new();
        let players: Vec<_> = (0..7).map(|number| sim.join(&format!("Player{number}"))).collect();
        let silent: Vec<_> = (0..20).map(|_| sim.stop_at(phase, "Silent")).collect();
        let alex = sim.join("Alex");
        sim.run(SECOND * 32);
        assert!(silent.iter().all(|&bot| sim[bot].id.is_none()), "{phase:?}");
        assert!(players.iter().chain([&alex]).all(|&bot| sim[bot].id.is_some()));
    }
}
