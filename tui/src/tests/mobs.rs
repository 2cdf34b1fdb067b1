//! The mobs page, and with it the table that other pages share.

use crossterm::event::MouseEventKind;

use super::rig::Rig;
use super::sample::mobs;

#[test]
fn mobs_fit_80_by_24() {
    insta::assert_snapshot!(Rig::busy().press("4").page());
}

#[test]
fn a_filter_narrows_as_it_is_typed_and_escape_lifts_it() {
    let mut rig = Rig::busy();
    rig.press("4 /").type_text("COW").assert_shows("/COW: 1 of 3, from 11");
    rig.type_text("x").assert_shows("Nothing matches the filter");
    rig.press("Backspace Enter").assert_shows("of 3, from 11").press("Esc").assert_shows("2 of 11");
}

#[test]
fn a_filtered_table_offers_the_way_back_before_its_other_keys() {
    let mut rig = Rig::busy();
    rig.press("4 /").type_text("cow").press("Enter").assert_shows("Esc no filter  / filter");
}

#[test]
fn a_click_on_a_heading_sorts_and_a_second_one_reverses() {
    let mut rig = Rig::busy();
    rig.press("4").click("kind").assert_shows("kind▲").press("x").assert_shows("this cow?");
    rig.press("n").click("kind").assert_shows("kind▼").press("x").assert_shows("this sheep?");
}

#[test]
fn arrows_vi_keys_and_the_mouse_move_the_selection() {
    let mut rig = Rig::busy();
    rig.update(mobs(64)).press("4 Down j").assert_shows("3 of 64");
    rig.mouse(MouseEventKind::ScrollDown, 9, 9).assert_shows("6 of 64");
    rig.press("PageDown").assert_shows("23 of 64").press("End k").assert_shows("63 of 64");
    rig.press("Home").click("3 pig").assert_shows("4 of 64");
}

#[test]
fn the_selection_stays_with_its_mob_as_others_come() {
    let mut rig = Rig::busy();
    rig.press("4 j j j S").update(mobs(20));
    rig.assert_shows("17 of 20").press("x").assert_shows("The pig at -19 70 3 will vanish");
}
