//! The timing page.

use tinore_schemas::admin::{SlowTick, Timing, Work};

use super::rig::Rig;
use crate::pages::timing::State;

fn record(rig: &mut Rig, timing: &Timing) {
    let page = &mut rig.app.pages[0][rig.app.at.page];
    page.state().downcast_mut::<State>().unwrap().record(timing.clone());
}

/// A minute in which somebody explores now and then.
fn measured() -> Rig {
    let (mut rig, mut timing) = (Rig::busy(), Timing::default());
    rig.press("2");
    for (uptime_s, micros, cause) in [(31, 61_200, Work::Storage), (52, 9_400, Work::Chunks)] {
        timing
            .slowest
            .push(SlowTick { uptime_s, micros, cause, cause_percent: 93, players: 3 })
            .unwrap();
    }
    for second in 1..=60 {
        timing.uptime_ms += 1000;
        timing.totals[Work::Input] += 2_000;
        timing.totals[Work::Mobs] += 4_000 + 500 * (second % 3);
        timing.totals[Work::Chunks] += 3_000 * (second % 20).saturating_sub(8);
        timing.totals[Work::Storage] += if second == 31 { 57_000 } else { 300 };
        record(&mut rig, &timing);
    }
    rig
}

#[test]
fn timing_fits_80_by_24() {
    insta::assert_snapshot!(measured().page());
}

#[test]
fn timing_fills_a_large_terminal() {
    insta::assert_snapshot!(measured().sized(140, 42).page());
}

#[test]
fn a_restart_starts_the_figures_again() {
    let (mut rig, mut timing) = (measured(), Timing { uptime_ms: 500, ..Timing::default() });
    timing.totals[Work::Chunks] = 250_000;
    record(&mut rig, &timing);
    rig.assert_shows("25.0 ms of each 50 ms, 50.0%").assert_shows("None: ticks are paused");
}

#[test]
fn a_stopped_world_has_no_timing() {
    Rig::stopped_world().press("2").assert_shows("No server, and so no ticks");
}
