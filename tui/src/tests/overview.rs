//! The overview page.

use std::time::Duration;

use tinore_schemas::admin::{BoardStatus, LogEvent, ResetCause, Status};

use super::rig::Rig;
use super::sample::{log, reading, status};
use crate::history::{History, Outlook};

#[test]
fn players_stand_in_lists_side_by_side_where_one_would_not_fit() {
    let mut rig = Rig::busy();
    let text = rig.sized(160, 24).update(reading(status(121, 6))).text();
    assert!(text.lines().any(|it| it.contains("player_1  -142") && it.contains("player_4  -592")));
}

#[test]
fn the_overview_fits_80_by_24() {
    insta::assert_snapshot!(Rig::busy().page());
}

#[test]
fn the_overview_fills_a_large_terminal() {
    insta::assert_snapshot!(Rig::busy().sized(140, 42).page());
}

#[test]
fn an_idle_server_says_that_ticks_are_paused() {
    let mut rig = Rig::unconnected(&["world"]);
    rig.update(reading(status(1, 0)));
    insta::assert_snapshot!(rig.page());
}

#[test]
fn players_who_do_not_fit_are_counted() {
    let mut rig = Rig::busy();
    rig.update(reading(status(121, 40)));
    rig.assert_shows("+29 more");
}

#[test]
fn trouble_is_said_in_words() {
    type Spoil = fn(&mut Status);
    let cases: [(Spoil, &str); 4] = [
        (|status| status.ticks.per_second = 12, "Falling behind: 12 of 20"),
        (|status| status.ticks.p99_us = 81_000, "some take 81.0 ms"),
        (|status| status.changes.full_permille = 934, "store is 93% full"),
        (|status| status.changes.full_permille = 1000, "new block changes are refused"),
    ];
    for (spoil, words) in cases {
        let (mut rig, mut status) = (Rig::busy(), status(121, 3));
        spoil(&mut status);
        rig.update(reading(status));
        rig.assert_shows(words);
    }
    let mut rig = Rig::busy();
    rig.update(log(110, LogEvent::StorageFailed));
    rig.assert_shows("! At 0:01:50, the world's storage failed");
}

#[test]
fn a_restart_is_remarked_on_and_starts_the_rates_afresh() {
    let mut rig = Rig::busy();
    rig.update(reading(status(2, 1)));
    rig.assert_shows("the server started");
    rig.assert_shows("measuring the rate");
}

#[test]
fn time_to_full_follows_the_limit_that_is_met_first() {
    let outlook = |more_blocks: u32, more_chunks: u32| {
        let (mut history, first) = (History::default(), status(0, 1));
        let mut last = Status { uptime_ms: 10_000, ..first.clone() };
        last.changes.used += more_blocks;
        last.changes.chunks += more_chunks;
        history.push(first);
        history.push(last);
        history.outlook()
    };
    assert_eq!(outlook(0, 0), Outlook::NotGrowing);
    assert_eq!(outlook(1000, 0), Outlook::FullIn(Duration::from_secs(370)));
    assert_eq!(outlook(1000, 971), Outlook::FullIn(Duration::from_secs(30)));
}

#[test]
fn a_board_shows_its_own_health_and_says_what_ails_it() {
    let (mut rig, mut status) = (Rig::busy(), status(121, 3));
    status.changes.erases_per_sector = 12;
    status.board = Some(BoardStatus {
        stack_peak: 20_000,
        stack_size: 32_768,
        heap_free: Some(31_000),
        signal_dbm: Some(-84),
        last_reset: ResetCause::Brownout,
        last_panic: None,
    });
    insta::assert_snapshot!(rig.update(reading(status)).page());
}
