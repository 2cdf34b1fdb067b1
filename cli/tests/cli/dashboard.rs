//! The dashboard in tmux, against a real server.

use std::path::Path;
use std::process::Command;
use std::{env, thread};

use tinore_link::Target;

use crate::harness::{Sandbox, wait_for};
use crate::player::Player;
use crate::tmux::Tmux;

const FLAT: &str = "--generator flat --view-distance 2";

#[test]
fn every_page_opens_by_key_and_by_mouse_at_any_size() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve(FLAT);
    sandbox.ok("new other");
    let _bots = sandbox.start(&format!("bots {} --count 1 --duration 5m", server.game));
    let tmux = Tmux::run(&sandbox, &sandbox.command("top -t world -t other"));
    tmux.find("Fleet: 1 player").find("This world is stopped").press("Enter").find("bot_Alder");
    let screen = tmux.ask("capture-pane -p");
    let words = screen.lines().next().unwrap().split(|it: char| !it.is_alphabetic());
    let pages: Vec<_> = words.filter(|word| word.starts_with(char::is_uppercase)).collect();
    assert_eq!([pages[0], pages[pages.len() - 1]], ["Overview", "Fleet"]);
    for size in ["-x 200 -y 60", "-x 80 -y 24"] {
        tmux.ask(&format!("resize-window {size}"));
        for page in &pages {
            tmux.press("?").find(&format!("Keys: {page}")).press("q Tab");
        }
    }
    tmux.type_text("\x1b[<0;14;1M\x1b[<0;14;1m?").find(&format!("Keys: {}", pages[1])).press("q");
    tmux.ask("resize-window -x 60 -y 20");
    tmux.find("Please enlarge").press("q").assert_restored(0);
}

#[test]
fn players_and_mobs_are_dealt_with_from_their_pages() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve(FLAT);
    let alex = Player::join(&server.game, "Alex");
    let tmux = Tmux::run(&sandbox, &sandbox.command("top"));
    tmux.find("Alex joined").press("3").find("Alex has");
    tmux.type_text("ibread 5\r").find("Gave 5 bread to Alex.").find(" 5 bread ");

    tmux.type_text("t~3 ~ ~\r").find("Teleported Alex");
    tmux.type_text("8:summon cow\r").find("Summoned a cow").press("C-c");
    tmux.type_text("4/cow\r").find("/cow: 1 of").press("x").find("Remove this cow?");
    tmux.press("y").find("Removed the cow.");

    tmux.type_text("3xtime for bed\r").find("Run this command?").press("y");
    tmux.find("Alex: kicked by the").find("Nobody is online").press("a").find("offline");
    assert!(alex.last_words().contains("time for bed"));
}

#[test]
fn a_dropped_link_is_marked_stale_and_comes_back() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve(FLAT);
    let admin = server.admin.clone();
    let tmux = Tmux::run(&sandbox, &sandbox.command(&format!("top -t {}", server.remote())));
    tmux.find("Ticks paused, nobody online");
    drop(server);
    tmux.find("Stale, reconnecting").find("Block changes");
    tmux.type_text("8:list\r").find("not connected");
    let _server = sandbox.serve(&format!("--admin {admin}"));
    tmux.find("Ticks paused, nobody online").press("Up Enter").find("players are online");
}

#[test]
fn the_terminal_is_restored_after_an_interrupt_or_a_signal() {
    let sandbox = Sandbox::with_world();
    for signal in [None, Some("TERM"), Some("INT"), Some("QUIT"), Some("HUP")] {
        let tmux = Tmux::run(&sandbox, &sandbox.command("top"));
        tmux.find("This world is stopped");
        match signal {
            None => _ = tmux.press("C-c"),
            Some(name) => tmux.signal(name),
        }
        tmux.assert_restored(0);
    }
}

/// The program has no way to be made to panic, so this test runs itself as one that does.
#[test]
fn the_terminal_is_restored_after_a_panic_and_shows_its_message() {
    const IS_INSIDE: &str = "TINORE_TEST_PANICS";
    if env::var_os(IS_INSIDE).is_some() {
        let fault = thread::spawn(|| {
            wait_for(|| Path::new("now").exists().then_some(()));
            panic!("a made-up fault");
        });
        let world = Target::resolve(Some(Path::new("world")), None).unwrap();
        tinore_tui::run(vec![world], Default::default()).unwrap();
        std::process::exit(if fault.join().is_err() { 7 } else { 0 });
    }
    let (sandbox, mut this) = (Sandbox::with_world(), Command::new(env::current_exe().unwrap()));
    this.args(["--nocapture", "restored_after_a_panic"]).env(IS_INSIDE, "1");
    let tmux = Tmux::run(&sandbox, this.env_remove("RUST_BACKTRACE"));
    tmux.find("This world is stopped");
    sandbox.write("now", "");
    tmux.find("a made-up fault").assert_restored(7);
}
