//! Questions and the dashboard, on a pseudo-terminal.

use rustix::termios::LocalModes;

use crate::harness::{Process, SERVE, Sandbox, wait_for};
use crate::pty::{Pty, Terminal};

#[test]
fn a_question_takes_only_yes_for_yes() {
    let sandbox = Sandbox::with_world();
    for (answer, code, block) in [("\n", 1, "air\n"), ("n\n", 1, "air\n"), ("Y\n", 0, "glass\n")] {
        let mut terminal = Terminal::run(&sandbox.command("changes fill 0 200 0 1 200 0 glass"));
        terminal.find("Go ahead? [y/N]");
        terminal.press(answer);
        assert_eq!(terminal.finish(None).code, Some(code));
        assert_eq!(sandbox.ok("block 0 200 0"), block);
    }
}

#[test]
fn a_restore_keeps_what_was_built_while_its_question_waited() {
    let sandbox = Sandbox::new();
    let _server = sandbox.serve("");
    sandbox.ok("backup empty.tinore");
    let mut terminal = Terminal::run(&sandbox.command("restore empty.tinore"));
    terminal.find("Go ahead?");
    sandbox.ok("changes set 0 200 0 glass");
    terminal.press("y\n");
    assert_eq!(terminal.finish(None).code, Some(0));
    let kept = sandbox.path("world/backups").read_dir().unwrap().next().unwrap().unwrap();
    let kept = format!("world/backups/{}", kept.file_name().display());
    assert_eq!(sandbox.ok(&format!("block 0 200 0 -t {kept}")), "glass\n");
}

#[test]
fn however_the_dashboard_ends_the_world_is_saved_and_the_terminal_put_back() {
    let sandbox = Sandbox::with_world();
    for ending in ["qy", "\u{3}", "TERM", "HUP"] {
        let mut terminal = Terminal::run(&sandbox.command(SERVE));
        terminal.find("Game: 127.0.0.1:");
        wait_for(|| (!terminal.has_mode(LocalModes::ICANON)).then_some(()));
        assert_eq!(sandbox.json("status")["mode"], "live");
        let outcome = if ending.len() < 3 {
            terminal.press(ending);
            terminal.finish(None)
        } else {
            terminal.finish(Some(ending))
        };
        assert!(outcome.code == Some(0) && terminal.has_mode(LocalModes::ICANON), "{ending:?}");
        terminal.find("Saved world and stopped.");
    }
}

#[test]
fn a_dashboard_on_a_stopped_world_does_not_keep_its_server_from_starting() {
    let sandbox = Sandbox::with_world();
    let mut terminal = Terminal::run(&sandbox.command("top"));
    terminal.find("bareiron");
    let _server = sandbox.serve("");
    terminal.press("q");
    assert_eq!(terminal.finish(None).code, Some(0));
}

#[test]
fn the_world_page_edits_a_running_world_and_shows_the_edits_of_others() {
    let sandbox = Sandbox::with_world();
    let _server = sandbox.serve("");
    let mut terminal = Terminal::run(&sandbox.command("top"));
    terminal.find("bareiron");
    for (keys, has_stone) in [("6vv/3 200 -4\r ", true), ("u", false)] {
        terminal.press(keys);
        wait_for(|| {
            terminal.pty.drain();
            (sandbox.list("world").contains("stone") == has_stone).then_some(())
        });
    }
    sandbox.ok("changes set 3 200 -4 waxed_oxidized_cut_copper_slab --yes");
    terminal.find("_copper_slab");
    terminal.press("q");
    assert_eq!(terminal.finish(None).code, Some(0));
}

#[test]
fn a_seed_is_browsed_without_a_world() {
    let sandbox = Sandbox::new();
    sandbox.refuses("top --seed 1 --generator moon", 2, "no generator named");
    let mut terminal = Terminal::run(&sandbox.command("top --seed Glacier --generator hills"));
    terminal.find("hills, seed 1772835215");
    terminal.press("q");
    assert_eq!(terminal.finish(None).code, Some(0));
}

#[test]
fn closing_the_terminal_under_the_dashboard_is_an_ordinary_end() {
    let sandbox = Sandbox::with_world();
    for line in [SERVE, "top"] {
        let mut pty = Pty::open();
        let end = || pty.slave.try_clone().unwrap();
        let process = Process::start(sandbox.command(line).stdin(end()).stdout(end()));
        wait_for(|| pty.drain().pop());
        drop(pty);
        let outcome = process.finish();
        assert_eq!(outcome.code, Some(0), "{line}: {outcome:?}");
    }
}

#[test]
fn a_map_has_the_colours_that_the_terminal_has() {
    let sandbox = Sandbox::new();
    for (variable, value, sign) in [
        ("COLORTERM", "truecolor", "\x1b[38;2;"),
        ("TERM", "xterm-256color", "\x1b[38;5;"),
        ("TERM", "linux", "\x1b[30m"),
        ("NO_COLOR", "1", "[@] spawn"),
    ] {
        let mut map = sandbox.command("map --seed 1");
        map.env_remove("NO_COLOR")
            .env_remove("COLORTERM")
            .env("TERM", "xterm")
            .env(variable, value);
        let mut terminal = Terminal::run(&map);
        terminal.find(sign);
        assert_eq!(terminal.finish(None).code, Some(0));
    }
}
