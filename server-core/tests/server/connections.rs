//! Who may connect, and what bad or odd bytes cost everyone else.

use std::net::IpAddr;

use proptest::prelude::Rng;
use tinore_core::wire::{MAX_PACKET_LEN, Serverbound};
use tinore_schemas::Settings;
use tinore_schemas::admin::{Chip, PlayerStats};

use crate::bot::{Stage, handshake, prefixed, varint};
use crate::script::GAME;
use crate::sim::*;

#[test]
fn an_empty_server_has_no_deadline_and_a_played_one_ticks_twenty_times_a_second() {
    let mut sim = Sim::new();
    sim.run(SECOND);
    assert_eq!(sim.server.poll_timeout(), None);
    let alex = sim.join("Alex");
    let before = sim.status().ticks.count;
    sim.run(SECOND * 60);
    let ticks = sim.status().ticks;
    assert_eq!((ticks.count - before, ticks.per_second, ticks.paused), (1200, 20, false));
    sim.hang_up(alex);
    sim.run(SECOND * 2);
    assert_eq!(sim.server.poll_timeout(), None);
}

#[test]
fn only_local_addresses_join_until_the_owner_sets_public() {
    let mut sim = Sim::new();
    let address = |text: &str| text.parse::<IpAddr>().unwrap();
    for local in
        ["10.1.2.3", "172.16.0.9", "192.168.1.5", "::1", "fd00::5", "fe80::1", "::ffff:192.168.0.2"]
    {
        let bot = sim.try_to_join("Alex", address(local));
        assert_eq!(sim[bot].refusal, None, "{local}");
    }
    for remote in ["203.0.113.7", "172.32.0.1", "2001:db8::1", "::ffff:198.51.100.1"] {
        let bot = sim.try_to_join("Sam", address(remote));
        assert!(sim[bot].refusal.as_ref().unwrap().contains("local network"), "{remote}");
    }
    sim.configure(Settings { public: true, ..Settings::default() });
    let bot = sim.try_to_join("Sam", address("203.0.113.7"));
    assert_eq!(sim[bot].stage, Stage::Play);
}

#[test]
fn a_bad_name_is_told_why() {
    let mut sim = Sim::new();
    let bot = sim.try_to_join("no spaces", LOOPBACK);
    assert!(sim[bot].refusal.as_ref().unwrap().contains("letters, digits"));
}

#[test]
fn by_default_each_chip_takes_all_that_it_holds_and_tells_the_next_why_not() {
    let on_a_c6 = |_| tinore_core::ServerMemory::allocate_as_on(Chip::Esp32c6);
    for (mut sim, places) in [(Sim::new(), 10), (Sim::with_memory(Sim::new().flash, on_a_c6), 20)] {
        let name = |number| format!("Sixteen_chars_{number:02}");
        let bots: Vec<_> = (0..places).map(|number| sim.join(&name(number))).collect();
        let extra = sim.try_to_join("Extra", LOOPBACK);
        assert!(sim[extra].refusal.as_ref().unwrap().contains("the server is full"));
        assert_eq!(sim.status().players, PlayerStats { online: places, max: places });

        // The tab list of one who is stalled outlasts the leaving of all the others.
        sim[bots[0]].appetite = 0;
        bots[1..].iter().for_each(|&bot| sim.hang_up(bot));
        sim.run(SECOND * 2);
        let status = sim.status();
        assert_eq!((status.players.online, status.changes.players), (1, places.into()));
    }
}

#[test]
fn silent_connections_give_way_and_time_out() {
    let mut sim = Sim::new();
    let silent: Vec<_> = (0..30).map(|_| sim.connect(GAME)).collect();
    let alex = sim.join("Alex");
    sim.run(SECOND * 12);
    assert!(silent.iter().all(|&bot| sim[bot].id.is_none()));
    assert!(sim[alex].id.is_some() && sim.has_logged("timed out"));
}

#[test]
fn a_packet_is_the_same_a_byte_at_a_time() {
    let mut sim = Sim::new();
    let bytes = [handshake(772, &"h".repeat(300), 1), prefixed(&[0]), prefixed(&[1; 9])].concat();
    let (whole, trickled) = (sim.connect(GAME), sim.connect(GAME));
    sim[whole].outgoing.extend(&bytes);
    for byte in bytes {
        sim[trickled].outgoing.push(byte);
        sim.run(Default::default());
    }
    assert!(String::from_utf8_lossy(&sim[whole].incoming).contains(r#""protocol":772"#));
    assert_eq!(sim[whole].incoming, sim[trickled].incoming);
    assert_eq!((sim[whole].id, sim[trickled].id), (None, None));
}

#[test]
fn unknown_and_large_packets_are_skipped_and_bad_ones_close_one_connection() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    sim[alex].outgoing.extend(prefixed(&[0, 0x7E, 1, 2, 3]));
    sim[alex].outgoing.extend(prefixed(&[varint(30_000), vec![0x55; 9_000]].concat()));
    sim[alex].send(Serverbound::CustomPayload, &[&[3; 30_000]]);
    for (bytes, reason) in [
        (varint(MAX_PACKET_LEN as i32 + 1), "oversized packet"),
        (vec![0x80, 0x80, 0x80, 0x01], "oversized packet"),
        (prefixed(&[varint(8 << 20), vec![0; 50]].concat()), "oversized packet"),
        (prefixed(&[0, 0x1D, 1, 2]), "malformed packet"),
        (prefixed(&[5, 1, 2]), "malformed packet"),
        (vec![0], "malformed packet"),
    ] {
        let sam = sim.join("Sam");
        sim[sam].outgoing.extend(bytes);
        sim.run(TICK);
        assert_eq!((sim[sam].id, sim[sam].refusal.as_deref()), (None, Some(reason)));
        assert_eq!(sim.log.last().unwrap(), &format!("Sam was disconnected: {reason}"));
    }
    assert!(sim[alex].id.is_some());
}

#[test]
fn random_packets_harm_only_their_sender() {
    let (mut sim, mut rng) = (Sim::new(), seeded(1));
    let alex = sim.join("Alex");
    let mut noisy = sim.join("Noisy");
    for round in 0..1500 {
        let mut body = vec![0; rng.next_u32() as usize % 48];
        rng.fill_bytes(&mut body);
        // Small bytes get further into a packet than even ones do.
        body.iter_mut().for_each(|byte| *byte >>= rng.next_u32() % 8);
        let stranger = sim.connect(GAME);
        sim[stranger].outgoing =
            [handshake(772, "", 1 + round as u8 % 2), prefixed(&body)].concat();
        sim[noisy]
            .outgoing
            .extend(prefixed(&[vec![0, rng.next_u32() as u8 % 0x42], body].concat()));
        sim.run(TICK);
        if sim[noisy].id.is_none() {
            noisy = sim.join("Noisy");
        }
    }
    assert!(sim[alex].id.is_some());
}

#[test]
fn any_chat_arrives_as_text() {
    let mut sim = Sim::new();
    let (alex, sam) = (sim.join("Alex"), sim.join("Sam"));
    let long = "語".repeat(256);
    for (said, heard) in [
        ("😀 \"q\" \0", "😀 \"q\" \0"),
        (&long, &long),
        ("§cred § 5", "&cred § 5"),
        ("\x1b[2J", "\x1b[2J"),
    ] {
        sim[alex].chat(said);
        sim.run(TICK);
        assert_eq!(sim[sam].messages.last().unwrap(), &format!("<Alex> {heard}"));
    }
    assert!(sim.has_logged(&long) && !sim.has_logged("\x1b"));
}

#[test]
fn a_position_that_is_no_place_is_corrected() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    let home = sim[alex].pos;
    for wild in [[f64::NAN, 70.0, 0.0], [3.1e7, 70.0, 0.0], [0.0, 1e300, 0.0], [0.0, -1e6, 0.0]] {
        sim[alex].go(wild);
        sim.run(TICK);
        assert_eq!(sim[alex].pos, home);
    }
}

#[test]
fn a_flood_of_bad_connections_is_counted_and_leaves_chat_in_the_log() {
    let mut sim = Sim::new();
    let (alex, sam) = (sim.join("Alex"), sim.join("Sam"));
    sim[sam].appetite = 0;
    sim[alex].chat("still there?");
    for _ in 0..600 {
        let stranger = sim.connect(GAME);
        sim[stranger].outgoing.push(0);
    }
    sim[sam].appetite = usize::MAX;
    sim.run(TICK);
    assert_eq!(sim.status().traffic.rejected, 600);
    assert!(sim[sam].messages.contains(&"<Alex> still there?".into()));
}
