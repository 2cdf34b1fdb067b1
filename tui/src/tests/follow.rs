//! The follow page.

use tinore_core::data::{Block, blocks};
use tinore_link::{Event, Surroundings};
use tinore_schemas::admin::{Figure, MobKind, ViewCell, ViewEnd, ViewMode, ViewWindow};
use tinore_schemas::{BlockPos, Dimension};

use super::rig::Rig;
use super::sample::{name, reading, status};
use crate::watch::Update;

/// The first player in a room with ore in its wall, another player and a zombie.
fn room(x: i32) -> Update {
    let (dimension, centre) = (Dimension::Overworld, BlockPos::new(x, 12, -7));
    let window =
        ViewWindow { mode: ViewMode::Sight, width: 29, height: 19, dimension, centre, facing: 5 };
    let cell = |index| {
        let at = window.place_of(index);
        let block = |state, dy| ViewCell::new(Block::of(state).index(), centre.y + dy);
        let floor = block(blocks::STONE, -1);
        match (at.x - centre.x, at.z - centre.z) {
            (3, -2) => floor.with_figure(Figure::Mob(MobKind::Zombie)),
            (-2, 1) => floor.with_figure(Figure::Player),
            (-4, -3) => block(blocks::TORCH, 0),
            (6, 1) => block(blocks::DIAMOND_ORE, 1),
            (-5..=5, -3..=3) => floor,
            (-6 | 6, -3..=3) | (-5..=5, -4 | 4) => block(blocks::STONE, 1),
            _ => ViewCell::HIDDEN,
        }
    };
    let cells = (0..window.cell_count()).map(cell).collect();
    Update::Event(Event::View(Ok(Surroundings { name: name(1), window, cells, bytes: 57 })))
}

fn following() -> Rig {
    let mut rig = Rig::busy();
    rig.press("7 v").update(room(40));
    rig
}

#[test]
fn follow_fits_80_by_24() {
    insta::assert_snapshot!(following().page());
}

#[test]
fn without_colour_a_small_window_is_lettered_in_the_middle_of_a_large_pane() {
    let mut rig = following();
    rig.app.model.depth = None;
    insta::assert_snapshot!(rig.sized(120, 30).page());
}

#[test]
fn one_players_frame_is_never_shown_as_anothers() {
    following().press("j").assert_shows("Asking the server").press("k").assert_shows("facing NE");
}

#[test]
fn a_pause_holds_the_frame_and_its_end_shows_the_latest() {
    let mut rig = following();
    rig.press("p").update(room(41)).assert_shows("40 12 -7").press("p").assert_shows("41 12 -7");
}

#[test]
fn the_page_says_why_a_view_ended() {
    let ended = |why| Update::Event(Event::View(Err(why)));
    let mut rig = following();
    rig.update(ended(ViewEnd::TakenOver))
        .assert_shows("Another dashboard")
        .assert_shows("take it back");
    rig.update(ended(ViewEnd::Offline)).update(reading(status(121, 0)));
    rig.assert_shows("player_1 is not online");
}
