//! What holds on every page.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use ratatui::style::Color;
use tinore_link::Mode;
use tinore_schemas::admin::{LogEvent, StoreUsage, TickStats};

use super::rig::Rig;
use super::sample::{log, lost, name, reading, status};
use crate::watch::Update;
use crate::{keys, pages};

#[test]
fn help_lists_the_keys() {
    let mut rig = Rig::serving();
    rig.press("?");
    insta::assert_snapshot!(rig.page());
}

#[test]
fn a_small_terminal_is_asked_to_grow() {
    insta::assert_snapshot!(Rig::serving().sized(40, 8).page());
}

#[test]
fn a_dropped_link_is_stale_until_it_returns_and_repeats_no_log_line() {
    let mut rig = Rig::busy();
    rig.update(lost(true));
    rig.assert_shows("Stale, reconnecting: the server closed the link");
    rig.assert_shows("player_3");

    rig.update(Update::Connected(Mode::Live));
    rig.update(reading(status(130, 3)));
    rig.update(log(1, LogEvent::Joined { name: name(1) }));
    rig.assert_shows("All is well");
    assert_eq!(rig.text().matches("player_1 joined").count(), 1);
}

#[test]
fn only_a_lone_target_that_cannot_come_right_ends_the_dashboard() {
    for (mut rig, is_passing, ends) in [
        (Rig::unconnected(&["a"]), false, true),
        (Rig::unconnected(&["a"]), true, false),
        (Rig::unconnected(&["a", "b"]), false, false),
        (Rig::busy(), false, false),
    ] {
        rig.update(lost(is_passing));
        assert_eq!(rig.app.outcome.is_some(), ends);
    }
}

#[test]
fn silence_is_stale_until_the_next_reading() {
    let mut rig = Rig::busy();
    assert!(rig.app.pass_time(Instant::now() + Duration::from_secs(4)));
    rig.assert_shows("Stale, reconnecting: the server is not answering");
    rig.update(reading(status(125, 3))).assert_shows("All is well");
}

#[test]
fn a_pause_holds_the_screen_and_loses_nothing() {
    let mut rig = Rig::busy();
    rig.press("p");
    let paused = rig.text();
    rig.update(log(121, LogEvent::Joined { name: name(9) }));
    assert_eq!(rig.text(), paused);
    rig.assert_shows("display paused");
    rig.press("p");
    rig.assert_shows("player_9 joined");
}

#[test]
fn quitting_a_server_asks_first() {
    let mut rig = Rig::serving();
    rig.press("q");
    rig.assert_shows("Quitting saves the world and stops the server.");
    rig.assert_shows("3 players will be disconnected.");
    rig.press("n");
    assert!(rig.app.dialog.is_none() && rig.app.outcome.is_none());
    rig.press("q");
    rig.press("y");
    assert_eq!(rig.app.outcome, Some(Ok(())));
}

#[test]
fn text_from_outside_cannot_steer_the_terminal() {
    let nasty = "a\x1b]0;title\x07\u{9b}2J\r\nb\u{202e}c";
    let mut rig = Rig::unconnected(&[nasty]);
    rig.update(reading(status(1, 1)));
    rig.update(log(1, LogEvent::Chat { name: name(1), text: nasty }));
    rig.update(Update::Lost { reason: nasty.into(), is_passing: true });
    let symbols = rig.symbols();
    assert!(
        symbols.contains("title") && !symbols.contains(|c: char| c.is_control() || c == '\u{202e}')
    );
}

#[test]
fn no_size_or_reading_breaks_the_drawing_of_any_page() {
    let mut extreme = status(121, 900);
    extreme.uptime_ms = u64::MAX;
    extreme.ticks = TickStats { p50_us: u32::MAX, max_us: 1, ..TickStats::default() };
    extreme.changes =
        StoreUsage { used: u32::MAX, full_permille: u16::MAX, ..StoreUsage::default() };
    extreme.traffic.bytes_out = u64::MAX;
    let mut rig = Rig::serving();
    rig.update(reading(extreme));
    for keys in
        ["?", "Esc q", "Esc"].into_iter().chain(rig.app.tabs().map(|_| "Tab").collect::<Vec<_>>())
    {
        rig.press(keys);
        for (width, height) in [(0, 0), (1, 1), (2, 30), (200, 2), (79, 24), (300, 90), (80, 24)] {
            let screen = rig.sized(width, height).symbols();
            assert_eq!(screen.contains("1 Overview"), width >= 80 && height >= 24);
        }
    }
}

#[test]
fn q_quits_a_watcher_and_ctrl_c_quits_anything() {
    assert_eq!(Rig::busy().press("q").app.outcome, Some(Ok(())));
    assert_eq!(Rig::serving().press("Ctrl-c").app.outcome, Some(Ok(())));
}

#[test]
fn a_click_on_a_hint_presses_its_key() {
    Rig::busy().click("? help").assert_shows("Keys: Overview");
}

#[test]
fn braces_go_round_the_targets() {
    let mut rig = Rig::unconnected(&["first", "second", "third"]);
    rig.update_target(2, reading(status(1, 1)));
    rig.press("1 {").assert_shows("third 3/3").assert_shows("player_1");
    rig.press("}").assert_shows("Connecting");
}

#[test]
fn no_key_has_two_meanings_on_any_page() {
    let mut digits = HashSet::new();
    for page in pages::all() {
        let tab = page.tab();
        assert!(digits.insert(tab.digit));
        let moves = keys::of_moves(tab.moves).iter();
        let shared = keys::FRAME.iter().map(|(row, _)| row).chain(moves);
        let mut taken: HashSet<_> = shared.flat_map(keys::Row::names).chain(["Ctrl-c"]).collect();
        // Rows with conditions may share a key with each other, so they are looked at last.
        let mut own = page.all_keys();
        own.sort_by_key(|&(_, is_constant)| !is_constant);
        for (names, is_constant) in own {
            for name in names.split(' ') {
                assert_eq!(keys::name(keys::named(name)).as_deref(), Some(name));
                assert!(!taken.contains(name), "{name} on {}", tab.title);
                taken.extend(is_constant.then_some(name));
            }
        }
    }
}

#[test]
fn colours_suit_any_background_and_no_color_removes_them() {
    let mut rig = Rig::busy();
    let uses_only = |rig: &mut Rig, colours: &[Color]| {
        let screen = rig.sized(140, 42).buffer();
        screen.content.iter().all(|cell| colours.contains(&cell.fg) && cell.bg == Color::Reset)
    };
    let calm = [Color::Reset, Color::Red, Color::Green, Color::Cyan, Color::Magenta];
    assert!(uses_only(&mut rig, &calm) && !uses_only(&mut rig, &[Color::Reset]));
    rig.app.model.depth = None;
    assert!(uses_only(&mut rig, &[Color::Reset]));
}

#[test]
fn a_stopped_world_is_read_again_when_a_command_changes_it() {
    let mut rig = Rig::stopped_world();
    rig.wait_for("This world is stopped").assert_shows("0 of ");
    let pos = tinore_schemas::BlockPos::new(0, 200, 0);
    let (area, stone) = (tinore_schemas::BlockBox::of_block(pos), tinore_schemas::BlockState(1));
    rig.connect().fill(tinore_schemas::Dimension::Overworld, area, stone).unwrap();
    rig.wait_for("│ 1 of ").type_text("?").assert_shows("Keys");
}
