//! The dashboard's Changes and World pages, in tmux, on a board's one link.

use tinore_link::names::block_name;
use tinore_schemas::BlockPos;
use tinore_schemas::Dimension::Overworld;

use crate::Desk;
use crate::tmux::Tmux;

#[test]
fn changes_are_browsed_edited_backed_up_and_restored_over_the_cable() {
    let desk = Desk::new();
    desk.sandbox.ok("changes fill 0 200 0 19 200 19 glass -t tty --yes");
    let tmux = Tmux::run(&desk.sandbox, &desk.sandbox.command("top -t tty"));
    tmux.find("Block changes").press("5").find("1 of 400").find("in place of air");
    tmux.press("Enter").find("History of").press("Escape").find("1 of 400");
    tmux.type_text("bbefore.tinore\r").find("Wrote before.tinore: 400 changes");
    tmux.press("X").find("Remove?").press("y").find("No block differs");
    tmux.type_text("Rbefore.tinore\r").find("Replace the world?").press("y");
    tmux.find("Restored 400 changes").find("of 400").press("Home").find("1 of 400");

    tmux.press("m").find("x 0  y 200  z 0  glass, changed").press("v v").find("places");
    tmux.press("x").find("Removed glass").press("l").find("x 1  y 200");
    tmux.type_text("bgold_block\r ").find("Placed gold_block").find("gold_block, changed");
    tmux.press("l x").find("Removed glass at 2").press("u").find("Put glass back");
    tmux.press("5").find("of 399").press("q").assert_restored(0);

    let mut client = desk.connect();
    let mut block = |x| block_name(client.block(Overworld, BlockPos::new(x, 200, 0)).unwrap().0);
    assert_eq!([0, 1, 2].map(&mut block), ["air", "gold_block", "glass"]);
}
