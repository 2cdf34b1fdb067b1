//! The conversation after the write.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::Bench;
use crate::harness::Process;
use crate::rig::board::PASSWORD;
use crate::rig::terminal::Terminal;

#[test]
fn a_blank_board_ends_with_an_address_to_join_and_a_saved_name() {
    let bench = Bench::blank();
    let mut command = bench.command("flash --wifi home --name kitchen --country de --seed -5");
    command.env("TINORE_PORTS", "tty").env("TINORE_WIFI_PASSWORD", format!("{PASSWORD}\r\n"));
    let process = bench.write(&mut command);
    bench.boot();
    let outcome = process.finish();
    for words in ["Join at 127.0.0.1", "1.21.7 to 26.1.2", "seed -5", "tinore top -t kitchen"] {
        assert!(outcome.out.contains(words), "{outcome:?}");
    }
    assert_eq!(bench.board.kept().info.country.as_str(), "DE");

    let path = bench.sandbox.path("config/boards/kitchen.json");
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0);
    let saved = fs::read_to_string(path).unwrap();
    let key = bench.board.kept().key.clone().unwrap().0.map(|byte| format!("{byte:02x}")).concat();
    let listed = bench.sandbox.ok("boards") + &bench.sandbox.ok("boards --json");
    assert!(
        saved.contains(&key) && !saved.contains(PASSWORD) && listed.contains("127.0.0.1:25565")
    );
    let shown = outcome.out + &outcome.err + &listed;
    assert!(!shown.contains(&key) && !shown.contains(PASSWORD));
}

#[test]
fn a_failure_to_join_is_met_with_the_networks_in_sight_and_the_likely_cause() {
    let bench = Bench::blank();
    assert!(bench.flash_ok("").contains("Nobody can join until it has Wi-Fi"));
    let causes = [
        ("home", "password is probably wrong"),
        ("home-5G", "not 5 GHz"),
        ("Home", r#"did you mean "home""#),
        ("modern", "such as WPA3"),
    ];
    for (network, cause) in causes {
        let mut command = bench.command(&format!("flash -t tty --set-up-only --wifi {network}"));
        let outcome = Process::start(command.env("TINORE_WIFI_PASSWORD", "wrong horse")).finish();
        assert!(outcome.code == Some(1) && outcome.err.contains(cause), "{outcome:?}");
        assert!(outcome.err.contains("-48 dBm") && outcome.err.contains("WPA3 only"));
        assert!(!outcome.err.contains("horse") && !outcome.err.contains('\x1b'));
    }
}

#[test]
fn on_a_terminal_the_network_is_picked_from_a_list_and_its_password_is_not_shown() {
    let bench = Bench::blank();
    let mut terminal =
        Terminal::run(bench.command("flash -t tty").env_remove("TINORE_WIFI_PASSWORD"));
    terminal.find("reset button");
    bench.boot();
    for (password, outcome) in [("wrong horse", "probably wrong"), (PASSWORD, "Join at 127.0.0.1")]
    {
        terminal.find("Network to join");
        writeln!(terminal.pty.master, "1").unwrap();
        terminal.find("Password for home");
        terminal.await_hidden_input();
        writeln!(terminal.pty.master, "{password}").unwrap();
        assert!(!terminal.find(outcome).contains("horse"));
    }
}

#[test]
fn a_key_that_another_computer_set_is_replaced_only_when_asked() {
    let bench = Bench::blank();
    bench.flash_ok("");
    let key = bench.board.kept().key.clone();
    bench.sandbox.ok("boards forget tinore-abcdef --yes");
    assert!(bench.sandbox.ok("flash -t tty --set-up-only").contains("--new-key"));
    assert_eq!(
        (bench.sandbox.json("boards"), &bench.board.kept().key),
        (Value::Array(vec![]), &key)
    );
    assert_eq!(bench.sandbox.json("flash -t tty --set-up-only --new-key")["saved"], true);
    assert_ne!(bench.board.kept().key, key);
}

#[test]
fn monitor_stays_attached() {
    let bench = Bench::blank();
    let process = bench.write(&mut bench.command("flash --port tty --monitor"));
    bench.boot();
    process.out.find("the board started");
}
