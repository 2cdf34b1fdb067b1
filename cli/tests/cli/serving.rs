//! `serve` and `new`: starting, refusing to start, and stopping.

use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use crate::harness::{PATIENCE, SERVE, Sandbox, Server, wait_for};
use crate::player::Player;
use crate::throttle::Throttle;

#[test]
fn a_world_keeps_the_seed_it_was_given_or_gets_a_random_one() {
    let sandbox = Sandbox::new();
    let seed = |name: &str, option: &str| {
        sandbox.ok(&format!("new {name} {option}"));
        sandbox.json(&format!("status -t {name}"))["world"]["spec"]["seed"].as_i64().unwrap()
    };
    assert_eq!(seed("a", "--seed -5"), -5);
    assert_eq!(seed("b", "--seed Glacier"), 1_772_835_215);
    assert_ne!(seed("c", ""), seed("d", ""));
}

#[test]
fn an_option_that_contradicts_the_world_changes_nothing() {
    let sandbox = Sandbox::with_world();
    sandbox.refuses(&format!("{SERVE} --seed 2"), 1, "seed is 1, not 2");
    sandbox.refuses(&format!("{SERVE} --generator alps"), 1, "not alps");
    sandbox.refuses(&format!("{SERVE} --profile esp32c3"), 1, "profile is desktop");
    sandbox.serve("--seed 0x1 --profile desktop");
}

#[test]
fn a_port_in_use_changes_nothing() {
    let sandbox = Sandbox::new();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap();
    sandbox.refuses(&format!("serve --bind {taken}"), 1, "another port with --bind");
    sandbox.refuses(&format!("{SERVE} --admin {taken}"), 1, "another port with --admin");
}

#[test]
fn a_world_has_one_server_and_two_worlds_have_one_each() {
    let sandbox = Sandbox::new();
    let first = sandbox.serve("--seed 1");
    sandbox.refuses(SERVE, 1, "already being served");
    let second = sandbox.serve("other --seed 2");
    assert!(first.admin.starts_with("127.0.0.1:") && first.admin != second.admin);
    for (target, seed) in [("world", 1), ("other", 2)] {
        assert_eq!(sandbox.json(&format!("status -t {target}"))["world"]["spec"]["seed"], seed);
    }
}

#[test]
fn no_world_is_made_among_other_things_or_over_another() {
    let sandbox = Sandbox::with_world();
    sandbox.ok("backup saved.tinore");
    fs::create_dir(sandbox.path("photos")).unwrap();
    sandbox.write("photos/cat.png", "");
    for line in ["new photos", &format!("{SERVE} photos"), "restore saved.tinore --yes -t photos"] {
        sandbox.refuses(line, 1, "holds other things (\"cat.png\")");
    }
    sandbox.refuses("new world --yes", 1, "already holds a world");
    fs::remove_file(sandbox.path("photos/cat.png")).unwrap();
    sandbox.ok("new photos");
}

#[test]
fn a_store_that_cannot_be_read_is_left_alone() {
    let sandbox = Sandbox::with_world();
    sandbox.write("world/world.store", "not a world");
    sandbox.refuses(SERVE, 1, "the world in world");
    sandbox.refuses("changes set 0 0 0 dirt", 1, "the world in world");
}

#[test]
fn limits_given_to_serve_hold_for_that_run_alone() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve("--view-distance 3 --max-players 2");
    let status = sandbox.json("status");
    assert!(status["view_distance"] == 3 && status["players"]["max"] == 2, "{status}");
    assert!(sandbox.run("config set max-players 5").err.contains("The server uses 2"));
    drop(server);
    assert_eq!(sandbox.ok("config get view-distance"), "10\n");
}

#[test]
fn noise_on_either_port_ends_that_connection_alone() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve("--view-distance 2");
    let _player = Player::join(&server.game, "Alex");
    for address in [&server.game, &server.admin] {
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(b"\xff\xff\xff\xff\xff\xff\0").unwrap();
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
        server.process.err.find("closed a connection");
    }
    let players = wait_for(|| Some(sandbox.json("players")).filter(|it| it[0].is_object()));
    assert_eq!(players[0]["name"], "Alex");
    assert!(sandbox.ok("players").contains("Alex"));
}

#[test]
fn chunks_wait_in_the_server_and_not_in_a_slow_link() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve("--seed 1 --view-distance 10");
    let link = Throttle::start(&server.game).unwrap();
    Player::join(&link.address, "Alex").await_chunks(150);
    // The whole view is over 400 KB.
    assert!((1..64_000).contains(&link.longest_queue()), "{}", link.longest_queue());
}

#[test]
fn a_player_who_floods_is_told_why_they_are_dropped_and_another_plays_on() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve("--view-distance 2");
    let mut flooder = Player::join(&server.game, "Flooder");
    let mut alex = Player::join(&server.game, "Alex");
    let tick_end = [2, 0, 0x0c];
    flooder.0.get_mut().write_all(&tick_end.repeat(30_000)).unwrap();
    assert!(flooder.last_words().ends_with("too many packets"));
    server.process.err.find("Flooder was disconnected: too many packets");
    while !alex.receive().unwrap().ends_with(b"Flooder left the game\0") {}
}

#[test]
fn a_server_restarts_at_once_on_the_port_that_it_had() {
    let sandbox = Sandbox::new();
    let Server { process, game, .. } = sandbox.serve("--view-distance 2");
    let player = Player::join(&game, "Alex");
    drop(process);
    player.last_words();
    assert_eq!(Server::start(sandbox.start(&format!("serve --bind {game}"))).game, game);
}

#[cfg(unix)]
#[test]
fn sigterm_and_ctrl_c_tell_players_and_save() {
    let sandbox = Sandbox::with_world();
    let mut saved = 0;
    for signal in ["TERM", "INT"] {
        let server = sandbox.serve("--view-distance 2");
        let player = Player::join(&server.game, "Alex");
        let time = || sandbox.json("status")["day_time"].as_u64().unwrap();
        // The clock runs while someone is online, and is not saved at every tick.
        let seen = wait_for(|| Some(time()).filter(|&time| time > saved + 5));
        let outcome = server.process.signal(signal);
        assert!(outcome.code == Some(0) && outcome.err.contains("Saved world"), "{outcome:?}");
        assert!(player.last_words().contains("the server stopped"));
        saved = time();
        assert!(saved >= seen && !sandbox.path("world/admin.address").exists());
    }
    assert_eq!(sandbox.json("backup saved.tinore")["players"], 1);
}

#[cfg(unix)]
#[test]
fn a_server_that_cannot_save_says_so_and_fails() {
    let sandbox = Sandbox::with_world();
    // Writes past a file's first block then fail, as on a full disk.
    let limit = "trap '' XFSZ; ulimit -f 1; exec \"$@\"";
    let server = Server::start(sandbox.start_in_shell(limit, SERVE));
    assert_eq!(sandbox.run("changes fill 0 200 0 9 209 9 glass --yes").code, Some(1));
    let outcome = server.process.finish();
    assert!(outcome.code == Some(1) && outcome.err.contains("could not be saved"), "{outcome:?}");
    assert_eq!(sandbox.json("status")["changes"]["used"], 0);
}

#[cfg(unix)]
#[test]
fn the_key_is_its_owners_alone_even_after_a_careless_copy() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::with_world();
    let path = sandbox.path("world/admin.key");
    let look = || (fs::read(&path).unwrap(), fs::metadata(&path).unwrap().permissions().mode());
    let made = look();
    assert_eq!(made.1 & 0o777, 0o600);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).unwrap();
    let _server = sandbox.serve("");
    assert_eq!(look(), made);
}

#[cfg(target_os = "linux")]
#[test]
fn an_idle_server_is_never_woken() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve("");
    sandbox.ok("changes set 0 200 0 glass");
    // The server's thread: its processor time, and how often it went to sleep.
    let activity = || {
        let read = |name| fs::read_to_string(format!("/proc/{}/{name}", server.process.id()));
        let (stat, status) = (read("stat").unwrap(), read("status").unwrap());
        let times: String = stat.split(' ').skip(13).take(2).collect();
        (times, status.lines().filter(|it| it.contains("ctxt_switches")).collect::<String>())
    };
    wait_for(|| {
        let before = activity();
        std::thread::sleep(std::time::Duration::from_millis(1500));
        (activity() == before).then_some(())
    });
}

#[test]
fn an_option_is_not_taken_for_a_missing_seed() {
    Sandbox::new().refuses("new world --seed --dry-run", 2, "the seed itself is missing");
}
