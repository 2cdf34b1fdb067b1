//! The players page.

use tinore_link::names::parse_item;
use tinore_schemas::{EntityPos, ItemStack, PlayerRecord};

use super::rig::Rig;
use super::sample::{name, reading, status};

/// A stopped world that remembers one player, who has a tool and 27 stacks of dirt.
fn with_a_remembered_player() -> Rig {
    let mut rig = Rig::stopped_world();
    let mut player = PlayerRecord::newcomer(name(1), EntityPos { x: 0, y: 70 << 12, z: 0 });
    player.inventory[9..36].fill(ItemStack::new(parse_item("dirt").unwrap(), 64));
    player.inventory[36] =
        ItemStack { damage: 7, ..ItemStack::new(parse_item("iron_pickaxe").unwrap(), 1) };
    let mut client = rig.connect();
    let mut world = client.snapshot().unwrap();
    world.players.insert(name(1), player);
    client.restore(&world).unwrap();
    drop(client);
    rig.press("3").wait_for("iron_pickaxe worn 7");
    rig
}

#[test]
fn players_fit_80_by_24() {
    insta::assert_snapshot!(Rig::busy().press("3 j").page());
}

#[test]
fn a_wide_terminal_adds_gauges_and_the_game_mode() {
    insta::assert_snapshot!(Rig::busy().sized(150, 24).press("3").page());
}

#[test]
fn a_stopped_world_shows_whom_it_remembers_and_what_they_carry() {
    let mut rig = with_a_remembered_player();
    insta::assert_snapshot!(rig.page());
    rig.press("]").assert_shows("2/3, ] more");
}

#[test]
fn a_gift_is_completed_given_and_shown() {
    let mut rig = with_a_remembered_player();
    rig.press("i").type_text("diamond_sw").press("Tab Enter");
    rig.wait_for("Gave 1 diamond_sword to player_1.").wait_for("hotbar    1 diamond_sword");
}

#[test]
fn a_mistyped_item_keeps_the_prompt_and_says_why() {
    let mut rig = Rig::busy();
    rig.press("3 i").type_text("diamnod").press("Enter");
    rig.assert_shows("give player_1 › diamnod").assert_shows("diamond");
}

#[test]
fn a_ban_asks_first_and_no_means_no() {
    let mut rig = with_a_remembered_player();
    let bans = |rig: &Rig| rig.connect().access_list().unwrap().len();
    rig.press("b").type_text("arson").press("Enter").assert_shows("› ban player_1 arson");
    rig.press("n");
    assert_eq!(bans(&rig), 0);
    rig.press("b Up Enter y").wait_for("Banned player_1");
    assert_eq!(bans(&rig), 1);
}

#[test]
fn a_command_keeps_its_player_when_the_table_changes_under_it() {
    let mut rig = Rig::busy();
    rig.press("3 G x").update(reading(status(121, 1)));
    rig.press("Enter").assert_shows("› kick player_3");
}
