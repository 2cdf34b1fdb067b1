//! The World page: its views, moving about, the editor on a real world, and the seed browser.

use std::assert_matches;

use crossterm::event::MouseButton::Left;
use crossterm::event::MouseEventKind::{Down, Drag, ScrollDown};
use ratatui::style::Color;
use tinore_core::data::{blocks, items};
use tinore_link::editing::{Patch, UndoLog};
use tinore_maps::color::Depth;
use tinore_schemas::Dimension::Overworld;
use tinore_schemas::{BlockBox, BlockPos, BlockState, ContainerRecord, ItemStack, WorldSpec};

use super::rig::Rig;
use crate::Options;

const IN_THE_AIR: BlockPos = BlockPos::new(3, 100, -4);

fn busy() -> Rig {
    let mut rig = Rig::busy();
    rig.app.model.depth = None;
    rig.press("6");
    rig
}

fn go_to<'a>(rig: &'a mut Rig, place: &str) -> &'a mut Rig {
    rig.press("/").type_text(place).press("Enter")
}

fn editor() -> Rig {
    let mut rig = Rig::stopped_world();
    go_to(rig.press("6 v v"), "3 100 -4");
    rig
}

fn block(rig: &Rig) -> BlockState {
    rig.connect().block(Overworld, IN_THE_AIR).unwrap().0
}

fn put(rig: &Rig, state: BlockState) {
    rig.connect().fill(Overworld, BlockBox::between(IN_THE_AIR, IN_THE_AIR), state).unwrap();
}

#[test]
fn every_view_is_drawn_in_characters_when_there_are_no_colours() {
    let mut rig = busy();
    for view in ["top", "slice", "iso", "height", "biome"] {
        insta::assert_snapshot!(view, rig.page());
        rig.press("v");
    }
}

#[test]
fn the_map_keeps_to_the_colours_that_the_terminal_has() {
    let mut rig = busy();
    let mut colour = |depth| {
        rig.app.model.depth = Some(depth);
        rig.buffer()[(3, 6)].bg
    };
    assert_matches!(colour(Depth::True), Color::Rgb(..));
    assert_matches!(colour(Depth::Indexed), Color::Indexed(16..));
    assert_matches!(colour(Depth::Sixteen), Color::Indexed(..16));
}

#[test]
fn going_to_takes_coordinates_a_player_or_spawn() {
    let mut rig = busy();
    go_to(&mut rig, "12.5 / 64.0 / -3.2").assert_shows("x 12  y 64  z -4");
    go_to(&mut rig, "PLAYER_2").assert_shows("x -292  y 70  z 8").assert_shows(">P player_2");
    go_to(&mut rig, "-1000,2000").assert_shows("x -1000").assert_shows("z 2000");
    go_to(&mut rig, "spawn").assert_shows("x 8  y 70  z 8");
    go_to(&mut rig, "nobody").assert_shows("give X Z, X Y Z, a player or spawn").press("Esc");
    go_to(&mut rig, "1e12 0").assert_shows("x and z go from -30000000 to 29999999");
}

#[test]
fn the_mouse_points_drags_and_zooms() {
    let mut rig = busy();
    rig.mouse(Down(Left), 50, 13).assert_shows("x 18 ");
    rig.mouse(Drag(Left), 45, 13).mouse(Drag(Left), 20, 13).assert_shows("x 48 ");
    rig.mouse(ScrollDown, 20, 13).assert_shows("160 blocks across").assert_shows("x 48 ");
    rig.click("biome").assert_shows("[%] mangrove_swamp");
}

#[test]
fn the_cursor_stays_in_the_world_at_every_zoom_of_every_view() {
    let mut rig = busy();
    go_to(&mut rig, "29999999 319 29999999");
    for _view in 0..5 {
        for _zoom in 0..7 {
            rig.press("- - - L J l >").assert_shows("x 29999999");
        }
        rig.press("v");
    }
}

#[test]
fn the_cursor_says_when_it_is_hidden() {
    let mut rig = busy();
    assert!(!go_to(rig.press("v v"), "8 90 8").text().contains("hidden"));
    go_to(&mut rig, "8 55 8").assert_shows(", hidden").assert_shows("xxxx");
    assert!(!rig.press("c").assert_shows("up to y 55").text().contains("hidden"));
}

#[test]
fn the_picker_searches_dims_the_scene_and_can_be_cancelled() {
    let mut rig = editor();
    go_to(&mut rig, "spawn");
    let lit = rig.buffer();
    rig.press("b").type_text("wool blue");
    insta::assert_snapshot!(rig.page().replace('▀', " "));
    assert_ne!(rig.buffer()[(3, 12)], lit[(3, 12)]);
    assert_eq!(rig.press("Esc").buffer(), lit);
    rig.press("b").type_text("oak_log[axis=x]").press("Enter").assert_shows("█ oak_log[axis=x]");
    rig.press("b").type_text("stoen").assert_shows("the nearest name is `stone`");
}

#[test]
fn edits_and_their_undos_reach_the_world_in_order() {
    let mut rig = editor();
    rig.press("b").type_text("gold_block").press("Enter Space").wait_for("Placed gold_block");
    rig.wait_for("z -4  gold_block, changed");
    assert_eq!(block(&rig), blocks::GOLD_BLOCK);
    rig.press("x u").wait_for("Put gold_block back");
    assert_eq!(block(&rig), blocks::GOLD_BLOCK);
    rig.press("u").wait_for("Put air back").wait_for("z -4  air");
    assert_eq!(rig.connect().changes(None, None).unwrap().count(), 0);
    rig.press("u").wait_for("nothing that was edited on this page is left to undo");
}

#[test]
fn an_edit_by_someone_else_appears_and_is_not_undone() {
    let mut rig = editor();
    rig.press("Space").wait_for("Placed stone");
    put(&rig, blocks::GLASS);
    rig.wait_for("z -4  glass, changed").press("u").wait_for("has been changed to glass since");
    assert_eq!(block(&rig), blocks::GLASS);
}

#[test]
fn removing_a_chest_with_items_asks_first_and_undo_brings_them_back() {
    let mut rig = editor();
    let (mut patch, mut chest) = (Patch::default(), ContainerRecord::empty(Overworld, IN_THE_AIR));
    chest.slots[0] = ItemStack::new(items::DIAMOND, 5);
    patch.changes.set(Overworld, IN_THE_AIR, Some(blocks::CHEST));
    patch.containers.insert((Overworld, IN_THE_AIR), chest);
    rig.connect().apply(&UndoLog::of(&rig.app.model.targets[0]), patch.clone()).unwrap();

    rig.press("x").wait_for("Destroy this chest?");
    assert_eq!(block(&rig), blocks::CHEST);
    rig.press("y").wait_for("Removed chest").press("u").wait_for("Put chest back");
    assert_eq!(rig.connect().containers(None, None).unwrap(), patch.containers);
}

#[test]
fn the_seed_browser_turns_through_seeds_generators_and_dimensions() {
    let generator = "classic".try_into().unwrap();
    let seed = Some(WorldSpec { seed: 42, generator, options: Default::default() });
    let mut rig = Rig::new(Vec::new(), Options { seed, ..Options::default() }, false);
    rig.app.model.depth = None;
    let first = rig.page();
    insta::assert_snapshot!(first);
    let map = |page: &str| page.lines().skip(4).collect::<String>();
    assert_ne!(map(&rig.press("n").assert_shows("classic, seed 43").page()), map(&first));
    assert_eq!(rig.press("N").page(), first);
    assert!(!rig.press("r").text().contains("seed 42 "));
    rig.press("s").type_text("Glacier").press("Enter t").assert_shows("hills, seed 1772835215");
    rig.press("d").assert_shows("the_nether up to y 68").assert_shows("netherrack");
}

#[test]
fn a_mob_or_a_player_is_shown_on_the_map_from_its_own_page() {
    let mut rig = Rig::busy();
    rig.press("4 j j j m").assert_shows("x -19  y ").assert_shows("z 3 ");
    rig.press("3 j Enter").assert_shows("x -292  y ").assert_shows("P player_2");
}

#[test]
fn the_help_says_what_the_keys_of_a_list_do_on_the_map() {
    let mut rig = busy();
    rig.press("G").assert_shows("x -142 ").press("Home").assert_shows("x 8 ");
    rig.press("v v PageUp").assert_shows("y 71 ");
    insta::assert_snapshot!(rig.press("?").page());
}
