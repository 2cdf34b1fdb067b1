//! The Changes page, on real worlds: stopped, running, and in a backup.

use std::path::Path;
use std::sync::mpsc;
use std::thread;

use tempfile::TempDir;
use tinore_core::data::blocks::{AIR, CHEST, COBBLESTONE, DIRT, FURNACE, GLASS, STONE};
use tinore_core::data::items;
use tinore_core::terrain::Builtin;
use tinore_core::world::Author;
use tinore_desktop::{Folder, Port, ServeOptions};
use tinore_link::editing::{Undo, UndoLog};
use tinore_link::{Changes, Target, backup};
use tinore_schemas::Dimension::{Overworld, TheNether};
use tinore_schemas::*;

use super::rig::{Rig, new_world};

fn at(x: i32) -> BlockPos {
    BlockPos::new(x, 200, 0)
}

/// Alex and Sam have built a row of blocks in the sky, and one in the nether.
fn built() -> (TempDir, Folder) {
    let (scratch, folder) = new_world();
    let lock = folder.lock().unwrap();
    let mut world = lock.open::<Builtin>().unwrap();
    let edits = [
        ("Sam", Overworld, -20, DIRT),
        ("Alex", Overworld, -20, STONE),
        ("Alex", Overworld, 1, COBBLESTONE),
        ("Sam", Overworld, 2, CHEST),
        ("Sam", Overworld, 3, FURNACE),
        ("Sam", Overworld, 40, STONE),
        ("Sam", TheNether, 5, GLASS),
    ];
    for ((who, of, x, state), time) in edits.into_iter().zip(1..) {
        let name = PlayerName::new(who).unwrap();
        world.set_block(of, at(x), state, Author::Player(&name), time).unwrap();
    }
    let [mut chest, mut furnace] = [2, 3].map(|x| ContainerRecord::empty(Overworld, at(x)));
    chest.slots.fill(ItemStack::new(items::COBBLESTONE, 64));
    chest.slots[26] = ItemStack::new(items::DIAMOND, 3);
    furnace.slots[1] = ItemStack::new(items::COAL, 7);
    [chest, furnace].iter().for_each(|it| world.save_container(it).unwrap());
    world.commit().unwrap();
    (scratch, folder)
}

fn open(scratch: TempDir, target: Target) -> Rig {
    let mut rig = Rig::watching(target, scratch);
    rig.press("5").wait_for("1 of 6").wait_for("in place of air");
    rig
}

fn stopped() -> Rig {
    let (scratch, folder) = built();
    open(scratch, Target::Folder(folder))
}

fn running(test: impl FnOnce(&mut Rig)) {
    let ((scratch, folder), (sender, ready)) = (built(), mpsc::channel());
    let lock = folder.lock().unwrap();
    let server = thread::spawn(move || {
        let [game, admin] = [(); 2].map(|()| Port::reserve(([127, 0, 0, 1], 0).into()).unwrap());
        let options = ServeOptions {
            game,
            admin,
            view_distance: None,
            max_players: None,
            stop_on_hangup: false,
        };
        let world = lock.open::<Builtin>().unwrap();
        tinore_desktop::serve(&lock, world, options, |it| sender.send(it.stopper).unwrap())
    });
    let stopper = ready.recv().unwrap();
    let mut rig = open(scratch, Target::Folder(folder));
    test(&mut rig);
    stopper.stop();
    server.join().unwrap().unwrap();
}

/// Reads a copy, and so keeps nobody waiting.
fn changes(rig: &Rig) -> Changes {
    rig.app.model.targets[0].watch().unwrap().changes(None, None).unwrap()
}

fn filter<'r>(rig: &'r mut Rig, text: &str) -> &'r mut Rig {
    rig.press("/ Ctrl-u").type_text(text)
}

fn answer<'r>(rig: &'r mut Rig, key: &str, file: &Path) -> &'r mut Rig {
    rig.press(key).type_text(&format!("'{}'", file.display())).press("Enter")
}

#[test]
fn the_selected_container_shows_what_it_holds() {
    let mut rig = stopped();
    insta::assert_snapshot!(rig.press("j j").wait_for("3 diamond").page());
    insta::assert_snapshot!(rig.sized(140, 36).page());
    rig.press("j").wait_for("fuel  7 coal");
}

#[test]
fn the_filter_takes_blocks_dimensions_and_boxes_as_they_are_typed() {
    let mut rig = stopped();
    let cases = [
        ("ston", 3),
        ("Minecraft:Stone", 2),
        ("*stone", 3),
        ("chest, glass", 2),
        ("chest[facing=south, type=single]", 0),
        ("the_nether", 1),
        ("40 200 0", 1),
        ("overworld 9, 250, 9, 0,0,-9", 3),
    ];
    for (text, rows) in cases {
        filter(&mut rig, text).assert_shows(&format!(" of {rows}, from 6")).press("Enter");
    }
    filter(&mut rig, "stnoe").assert_shows("the nearest name is `stone`").press("Esc");
    filter(&mut rig, "1,2").assert_shows("give X,Y,Z").press("Esc").assert_shows(" of 6 ");
}

#[test]
fn blocks_sort_by_their_names() {
    let mut rig = stopped();
    rig.click(" block").press("g").wait_for("chest in place of");
    rig.press("S g").wait_for(" stone in place of");
    rig.click("x  ").click("x▲").press("G").assert_shows("overworld -20 200 0");
}

#[test]
fn an_edit_is_completed_by_tab_and_undone_from_the_log_of_the_commands() {
    let mut rig = stopped();
    let before = changes(&rig);
    rig.press("e").type_text("cobblest").press("Tab Enter").wait_for("Changed 1 block.");
    rig.wait_for("cobblestone in place of air");
    assert_eq!(changes(&rig).get(Overworld, at(-20)), Some(COBBLESTONE));
    rig.press("u").wait_for("1 to stone").press("y").wait_for(" stone in place of air");
    assert_eq!(changes(&rig), before);

    rig.press("j j e").type_text("dirt").press("Enter").wait_for("Replace the container?");
    rig.press("y").wait_for("contents of 1 container are gone").wait_for("dirt in place of");
    let (mut client, log) = (rig.connect(), UndoLog::of(&rig.app.model.targets[0]));
    Undo::preview(&mut client, &log).unwrap().apply(&mut client, &log).unwrap();
    drop(client);
    rig.wait_for("3 diamond");
}

#[test]
fn removing_asks_first_and_spares_what_is_built_while_it_asks() {
    running(|rig| {
        rig.press("x").wait_for("the stone at -20 200 0").press("n");
        filter(rig, "stone").press("Enter X").wait_for("turn 2 blocks");
        rig.assert_shows("They lie from -20 200 0 to 40 200 0 in overworld.");
        rig.connect().fill(Overworld, BlockBox::of_block(at(9)), STONE).unwrap();
        assert_eq!(changes(rig).count(), 7);
        rig.press("y").wait_for("Changed 2 blocks.").wait_for("1 of 1, from 5");
        assert_eq!(changes(rig).get(Overworld, at(9)), Some(STONE));
        rig.press("u").wait_for("2 to stone").press("y").wait_for(" of 3, from 7");
    });
}

#[test]
fn the_list_follows_a_running_world_and_the_selection_stays_with_its_block() {
    running(|rig| {
        let slab = BlockBox::between(BlockPos::new(-199, 210, 0), BlockPos::new(-100, 212, 99));
        rig.press("j").connect().fill(Overworld, slab, GLASS).unwrap();
        rig.wait_for("30,002 of 30,006").wait_for("cobblestone in place of");
        rig.connect().fill(Overworld, slab, AIR).unwrap();
        rig.wait_for("2 of 6 ");
    });
}

#[test]
fn a_history_names_who_built_and_leads_to_a_rollback_with_a_preview() {
    let mut rig = stopped();
    rig.press("Enter").wait_for("History of -20 200 0");
    rig.assert_shows("Alex             overworld -20 200 0: dirt -> stone");
    rig.assert_shows("Sam              overworld -20 200 0: air -> dirt");
    rig.press("r").assert_shows("player:Alex").press("Enter").wait_for("take back 2 edits");
    rig.press("n Esc r").type_text("u:alex t:1d").press("Enter").wait_for("Roll back?");
    rig.assert_shows("It changes 2 blocks: 1 to air, 1 to dirt.");
    assert_eq!(changes(&rig).count(), 6);
    rig.press("y").wait_for("Changed 2 blocks.").wait_for(" of 5 ");
    assert_eq!(changes(&rig).get(Overworld, at(-20)), Some(DIRT));

    rig.press("L").type_text("player:Sam radius:25").press("Enter").wait_for("1 of 3");
    rig.press("r Enter").wait_for("Nothing would change").assert_shows("2 containers");
    rig.press("Esc r Enter").assert_shows("say which edits");
    rig.type_text("since:1h since:2h").press("Enter").assert_shows("keep one");
}

#[test]
fn a_backup_restores_and_neither_replaces_anything_unasked() {
    running(|rig| {
        let (file, before) = (rig.scratch.path().join("my world.tinore"), changes(rig));
        std::fs::write(&file, "precious").unwrap();
        answer(rig, "b", &file).assert_shows("Overwrite the file?").press("n");
        answer(rig, "R", &file).wait_for("tinore backup");
        assert_eq!(std::fs::read(&file).unwrap(), b"precious");
        let store = rig.scratch.path().join("world/world.store");
        answer(rig, "b", &store).assert_shows("another name").press("Esc");
        answer(rig, "b", &file).press("y").wait_for("Wrote");

        rig.press("X").wait_for("contents of 2 containers").press("y").wait_for("No block differs");
        answer(rig, "R", &file).wait_for("6 added, 0 altered, 0 removed");
        assert_eq!(changes(rig).count(), 0);
        rig.press("y").wait_for("Restored 6 changes, 2 containers").wait_for(" of 6 ");
        assert_eq!(changes(rig), before);
        let mut kept = rig.scratch.path().join("world/backups").read_dir().unwrap();
        assert_eq!(backup::read(&kept.next().unwrap().unwrap().path()).unwrap().changes.count(), 0);
    });
}

#[test]
fn a_backup_as_the_target_can_be_browsed_and_says_that_it_is_read_only() {
    let (scratch, folder) = built();
    let file = scratch.path().join("monday.tinore");
    let world = Target::Folder(folder).connect().unwrap().snapshot().unwrap();
    backup::write(&file, &world, backup::Existing::Keep).unwrap();
    let mut rig = open(scratch, Target::Backup(file));
    rig.assert_shows("Changes in a backup, read-only").press("j j").wait_for("3 diamond");
    for key in ["e", "x", "X", "u", "r", "R"] {
        rig.press(key).assert_shows("a backup is read-only");
    }
    rig.press("Enter").assert_shows("a backup holds no history");
}

#[test]
fn an_entry_leads_to_its_block_on_the_world_page() {
    stopped().press("j m").wait_for("x 1  y 200  z 0");
}

#[test]
fn the_table_comes_back_as_it_was_left_and_with_what_the_map_has_done() {
    running(|rig| {
        rig.press("j S").assert_shows("5 of 6").press("1 5").assert_shows("5 of 6");
        rig.press("m").wait_for("x 1  y 200  z 0").press("v v x").wait_for("Removed cobblestone");
        rig.press("5").wait_for("5 of 5").press("6 u").wait_for("Put cobblestone back");
        rig.press("5").wait_for("6 of 6");
    });
}
