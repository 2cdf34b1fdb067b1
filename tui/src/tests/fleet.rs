//! The fleet page.

use tinore_link::Mode;

use super::rig::Rig;
use super::sample::{lost, reading, status};
use crate::watch::Update;

fn fleet() -> Rig {
    let mut rig = Rig::unconnected(&["home", "attic", "old.tinore", "gone"]);
    rig.update_target(2, Update::Connected(Mode::Backup));
    for second in 1..30 {
        for (target, online) in [3, 5, 0].into_iter().enumerate() {
            rig.update_target(target, reading(status(second, online)));
        }
    }
    rig.update_target(3, lost(true));
    rig
}

#[test]
fn several_targets_open_on_the_fleet() {
    insta::assert_snapshot!(fleet().page());
}

#[test]
fn a_wide_fleet_has_charts_and_traffic() {
    insta::assert_snapshot!(fleet().sized(150, 24).page());
}

#[test]
fn a_row_opens_into_its_target_by_key_or_by_mouse() {
    fleet().press("j Enter").assert_shows("attic 2/4").assert_shows("player_5");
    fleet().click("old.tinore").click("old.tinore").assert_shows("old.tinore 3/4");
}

#[test]
fn a_target_that_is_lost_leaves_the_totals() {
    let mut rig = fleet();
    rig.assert_shows("8 players, 1 in trouble").update_target(1, lost(true));
    rig.assert_shows("3 players, 2 in trouble");
}
