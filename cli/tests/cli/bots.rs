//! Bots against a real server: as a command, inside `serve`, and one at a time as a library.

use std::io::{self, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use serde_json::Value;
use tinore_bots::{Atlas, Client, Pace, Spot, block_on};
use tinore_core::data::blocks;
use tinore_core::wire::Reader;
use tinore_schemas::{BlockPos, PlayerName, Ticks};

use crate::harness::{HEADER, Sandbox, wait_for};

const FLAT: &str = "--generator flat --view-distance 3";

fn players(sandbox: &Sandbox, flags: &str) -> Vec<Value> {
    sandbox.json(&format!("players {flags}")).as_array().unwrap().clone()
}

async fn join(address: &str, name: &str) -> Client {
    let name = PlayerName::new(name).unwrap();
    Client::join(address.parse().unwrap(), &name, &Atlas::default()).await.unwrap()
}

#[test]
fn bots_walk_and_talk_uncorrected_and_change_nothing() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve("--seed 7 --view-distance 3");
    let report = sandbox.json(&format!("bots {} --count 4 --duration 2s", server.game));
    assert_eq!((&report["joined"], &report["corrections"]), (&4.into(), &0.into()), "{report}");
    assert!(report["chunks_received"].as_u64() >= Some(4 * 49), "{report}");
    server.process.err.find("<bot_Alder> ");
    wait_for(|| players(&sandbox, "").is_empty().then_some(()));
    let mut places: Vec<_> =
        players(&sandbox, "--all").iter().map(|it| format!("{} {}", it["x"], it["z"])).collect();
    places.sort();
    places.dedup();
    assert_eq!(places.len(), 4);
    assert_eq!(sandbox.list("world"), HEADER);
}

#[test]
#[cfg(unix)]
fn builders_place_what_they_dug_and_leave_with_empty_hands_on_ctrl_c() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve(FLAT);
    let bots =
        sandbox.start(&format!("bots {} --count 6 --duration 1h --build --json", server.game));
    wait_for(|| (sandbox.list("world").matches(",dirt\n").count() >= 3).then_some(()));
    sandbox.ok("exec give bot_Alder dirt 2");
    let outcome = bots.signal("INT");
    assert_eq!(outcome.code, Some(0), "{outcome:?}");
    assert!(outcome.out.contains(r#""dropped":[]"#), "{outcome:?}");
    for player in players(&sandbox, "--all") {
        let shown = sandbox.json(&format!("players show {}", player["name"].as_str().unwrap()));
        assert_eq!(shown["inventory"], Value::Array(Vec::new()), "{shown}");
    }
    let changes = sandbox.list("world");
    assert_eq!(changes.matches(",dirt\n").count(), changes.matches(",air\n").count() + 2);
}

#[test]
fn a_bot_gives_back_what_it_is_handed() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve(FLAT);
    let _bots = sandbox.start(&format!("bots {} --count 1 --duration 1h", server.game));
    server.process.err.find("bot_Alder joined");
    // More than a hotbar holds.
    sandbox.ok("exec give bot_Alder diamond_sword 12");
    let carried = || sandbox.json("players show bot_Alder")["inventory"].as_array().unwrap().len();
    wait_for(|| (carried() == 0).then_some(()));
}

#[test]
fn a_client_walks_round_items_on_the_ground() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve(FLAT);
    let play = async {
        let mut client = join(&server.game, "Walker").await;
        let BlockPos { x, z, .. } = client.pos().block();
        sandbox.ok("exec give Walker diamond");
        // It lands two blocks to the south, and can be picked up after two seconds.
        client.empty_hands(false).await.unwrap();
        let age = || sandbox.json("status")["age"].as_u64().unwrap();
        let thrown = age();
        while age() < thrown + 2 * Ticks::PER_SECOND {
            client.rest(Ticks(10)).await.unwrap();
        }
        let mut other = join(&server.game, "Other").await;
        other.rest(Ticks(2)).await.unwrap();
        assert!(other.walk_to(Spot { x, z: z + 5 }, Pace::Walk).await.unwrap());
        assert_eq!(sandbox.json("players show Other")["inventory"], Value::Array(Vec::new()));
        sandbox.ok(&format!("exec tp Other ~ ~ {}", z + 2));
        wait_for(|| sandbox.ok("players show Other").contains("diamond").then_some(()));
    };
    block_on(play).unwrap();
}

#[test]
fn the_report_says_why_bots_were_refused_or_dropped() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve(&format!("{FLAT} --max-players 1"));
    let bots = sandbox.start(&format!("bots {} --count 3 --duration 1h", server.game));
    server.process.err.find("full");
    server.process.err.find("full");
    sandbox.ok("exec kick bot_Alder go home \u{1F3E0}");
    let outcome = bots.finish();
    let line = |label| outcome.out.lines().find(|line| line.starts_with(label)).unwrap_or_default();
    assert_eq!(outcome.code, Some(1));
    assert!(line("Refused").contains("bot_Birch and 1 more"), "{outcome:?}");
    assert!(line("Refused").contains("full"), "{outcome:?}");
    assert!(line("Dropped").contains("go home \u{1F3E0}"), "{outcome:?}");

    let address = server.game.clone();
    drop(server);
    let outcome = sandbox.run(&format!("bots {address}"));
    assert!(outcome.code == Some(1) && outcome.out.contains("cannot connect"), "{outcome:?}");
    sandbox.refuses(&format!("bots {address} --count 0"), 2, "from 1 to");
    sandbox.refuses(&format!("bots {address} --duration 30"), 2, "such as 30s");
}

#[test]
fn a_server_s_own_bots_build_only_in_a_new_world_leave_room_and_are_forgotten() {
    let sandbox = Sandbox::new();
    let too_many = "serve --bind 127.0.0.1:0 --profile esp32c3 --bots 11";
    sandbox.refuses(too_many, 2, "places for 10 players");
    let server = sandbox.serve(&format!("{FLAT} --bots 6"));
    wait_for(|| sandbox.list("world").contains(",dirt\n").then_some(()));
    assert_eq!(sandbox.json("status")["players"]["max"], 26);
    sandbox.ok("exec stop");
    assert_eq!(server.process.finish().code, Some(0));
    assert!(players(&sandbox, "--all").is_empty());

    let again = sandbox.start("serve --bind 127.0.0.1:0 --bots 1");
    assert!(again.err.find("Bots: ").contains("change nothing"));
}

#[test]
fn a_client_walks_round_a_wall_leaps_unhurt_and_respawns() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve(FLAT);
    let play = async {
        let mut client = join(&server.game, "Walker").await;
        let BlockPos { x, y, z } = client.pos().block();
        sandbox.ok(&format!(
            "changes fill {0} {y} {1} {0} {2} {3} stone -y",
            x + 2,
            z - 1,
            y + 1,
            z + 1
        ));
        let wall = BlockPos::new(x + 2, y, z);
        client.wait_until(|it| it.block(wall) == Some(blocks::STONE)).await.unwrap();
        assert!(client.walk_to(Spot { x: x + 4, z }, Pace::Sprint).await.unwrap());
        assert!(client.tally().blocks_walked > 4);

        sandbox.ok(&format!("changes set 500 {} 500 stone", y + 40));
        for (spot, height) in [(500, y + 41), (-500, y)] {
            assert!(client.teleport(Spot { x: spot, z: spot }).await.unwrap());
            client.round_trip().await.unwrap();
            let seen = &players(&sandbox, "")[0];
            assert_eq!((seen["y"].as_f64(), &seen["health"]), (Some(height.into()), &20.into()));
        }
        sandbox.ok("exec kill Walker");
        client.wait_until(|it| it.tally().deaths == 1 && it.is_in_world()).await.unwrap();
        assert_eq!((client.pos().block(), client.tally().corrections), (BlockPos::new(x, y, z), 0));
    };
    block_on(play).unwrap();
}

#[test]
fn a_client_sprints_and_builds_on_a_server_without_compression() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve(FLAT);
    let address = without_compression(&server.game);
    let play = async {
        let mut client = join(&address, "Runner").await;
        let start = client.pos().block();
        client.sprint(0.0, Ticks(60), true).await.unwrap();
        client.round_trip().await.unwrap();
        assert_eq!(client.pos().block(), start.offset(17, 0, 0));
        assert!(client.tally().blocks_placed > 0, "{:?}", client.tally());
    };
    block_on(play).unwrap();
    assert!(sandbox.list("world").contains(",air\n"));
}

/// Passes one connection on to `game`, and hides from the client that it compresses.
fn without_compression(game: &str) -> String {
    fn relay(
        from: TcpStream,
        mut to: TcpStream,
        convert: impl Fn(usize, Vec<u8>) -> Vec<u8>,
    ) -> io::Result<()> {
        let mut from = BufReader::new(from);
        for number in 0.. {
            let mut length = Vec::new();
            while Reader(&length).varint().is_err() {
                length.push(from.by_ref().bytes().next().ok_or(io::ErrorKind::UnexpectedEof)??);
            }
            let mut packet = vec![0; Reader(&length).varint().unwrap() as usize];
            from.read_exact(&mut packet)?;
            let packet = convert(number, packet);
            let len = packet.len();
            if len > 0 {
                let padded = [len as u8 | 0x80, (len >> 7) as u8 | 0x80, (len >> 14) as u8];
                to.write_all(&[&padded[..], &packet].concat())?;
            }
        }
        Ok(())
    }
    let inflate = |number, packet: Vec<u8>| {
        let (mut rest, mut plain) = (Reader(&packet), Vec::new());
        match (number, rest.varint()) {
            (0, _) => {}
            (_, Ok(0)) => plain.extend(rest.0),
            _ => _ = flate2::read::ZlibDecoder::new(rest.0).read_to_end(&mut plain).unwrap(),
        }
        plain
    };
    let mark =
        |number, packet: Vec<u8>| if number < 2 { packet } else { [vec![0], packet].concat() };
    let (listener, server) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), TcpStream::connect(game).unwrap());
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        let client = listener.accept()?.0;
        let (from, to) = (client.try_clone()?, server.try_clone()?);
        thread::spawn(move || relay(from, to, mark));
        relay(server, client, inflate)
    });
    address
}
