//! The console page, and with it the prompt that other pages share.

use crossterm::event::Event;
use tinore_link::{Target, backup};
use tinore_schemas::admin::LogEvent;

use super::rig::Rig;
use super::sample::{log, name};
use crate::Options;

fn chatty() -> Rig {
    let mut rig = Rig::busy();
    for number in 0..100 {
        rig.update(log(100, LogEvent::Chat { name: name(3), text: &format!("line {number}.") }));
    }
    rig.press("8");
    rig
}

#[test]
fn the_command_line_offers_completions() {
    insta::assert_snapshot!(
        Rig::busy().press("8 Enter").type_text("kick ").press("Tab Tab").page()
    );
}

#[test]
fn a_scrolled_log_stays_put_as_lines_come() {
    let mut rig = chatty();
    rig.press("k k").update(log(121, LogEvent::Joined { name: name(9) }));
    assert!(!rig.assert_shows("line 97.").assert_shows("3 below").text().contains("line 98."));
    rig.press("g").assert_shows("player_1 joined").assert_shows("line 14.");
    rig.press("j").assert_shows("line 15.").press("G").assert_shows("player_9 joined");
}

#[test]
fn a_search_finds_old_lines_and_escape_shows_their_neighbours() {
    let mut rig = chatty();
    rig.press("/").type_text("LINE 40").press("Enter").assert_shows("/line 40: 1 line");
    rig.press("Esc").assert_shows("line 39.").assert_shows("line 40.");
}

#[test]
fn views_part_chat_from_the_rest() {
    chatty().press("v").assert_shows("101 lines").press("v").assert_shows("player_1 joined");
}

#[test]
fn commands_are_answered_in_the_log_and_kept_in_the_history() {
    let mut rig = Rig::stopped_world();
    rig.press("8 :").type_text("time set 1234").press("Enter").wait_for("Set the time to 1234.");
    rig.type_text("say hi").press("Enter").wait_for("this world is not running");
    rig.type_text("dra").press("Up Up").assert_shows("command › time set 1234");
    rig.press("Down Down").assert_shows("command › dra");
    assert_eq!(rig.connect().status().unwrap().day_time.0, 1234);
}

#[test]
fn a_paste_is_text_and_never_keys() {
    let (mut rig, paste) = (Rig::busy(), || Event::Paste("q\nstop\n".into()));
    rig.input(paste()).press("8 t").input(paste()).assert_shows("say › q stop");
    assert_eq!(rig.app.outcome, None);
}

#[test]
fn stop_asks_first() {
    Rig::busy().press("8 :").type_text("stop").press("Enter").assert_shows("Run this command?");
}

#[test]
fn a_backup_answers_questions_and_says_that_it_is_read_only() {
    let world = Rig::stopped_world();
    let path = world.scratch.path().join("old.tinore");
    std::fs::write(&path, backup::encode(&world.connect().snapshot().unwrap()).unwrap()).unwrap();
    let mut rig = Rig::new(vec![Target::Backup(path)], Options::default(), true);
    rig.wait_for("This is a backup").press("8 :").type_text("banlist").press("Enter");
    rig.wait_for("Nobody is banned.").type_text("time set 0").press("Enter");
    rig.wait_for("a backup is read-only");
}
