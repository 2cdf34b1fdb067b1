//! Rolling back and undoing, in worlds whose history is written here.

use tinore_core::data::blocks::{AIR, CHEST, DIRT, GLASS, STONE, WATER};
use tinore_core::data::items;
use tinore_core::terrain::Builtin;
use tinore_core::world::Author;
use tinore_desktop::Folder;
use tinore_link::editing::{Patch, Rollback, Undo, UndoError, UndoLog};
use tinore_link::history::Filter;
use tinore_link::{Client, LinkError, Mirror, Target, create_world};
use tinore_schemas::*;

const OVERWORLD: Dimension = Dimension::Overworld;
const ADMIN: &str = "(admin)";
const NATURE: &str = "(nature)";

struct Scene {
    folder: Folder,
    _root: tempfile::TempDir,
}

fn at(x: i32) -> BlockPos {
    BlockPos::new(x, 200, 0)
}

impl Scene {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let (folder, generator) = (Folder::new(root.path().join("world")), "bareiron".try_into());
        let spec = WorldSpec { seed: 1, generator: generator.unwrap(), options: <_>::default() };
        create_world(&folder, &spec, Profile::Esp32c3, |_| Ok::<_, LinkError>(())).unwrap();
        Self { folder, _root: root }
    }

    /// A run that never learns the date, with an edit a second. A chest is given a diamond.
    fn play(&self, edits: impl IntoIterator<Item = (&'static str, i32, BlockState)>) {
        let lock = self.folder.lock().unwrap();
        let mut world = lock.open::<Builtin>().unwrap();
        for (who, x, state) in edits {
            let (name, time) = (PlayerName::new(who), world.clock() + 1);
            let other = if who == ADMIN { Author::Admin } else { Author::Nature };
            let author = name.as_ref().map_or(other, Author::Player);
            world.set_block(OVERWORLD, at(x), state, author, time).unwrap();
            if state == CHEST {
                let mut chest = ContainerRecord::empty(OVERWORLD, at(x));
                chest.slots[0] = ItemStack::new(items::DIAMOND, 1);
                world.save_container(&chest).unwrap();
            }
        }
        world.commit().unwrap();
    }

    fn client(&self) -> Client {
        Target::Folder(self.folder.clone()).connect().unwrap()
    }

    fn log(&self) -> UndoLog {
        UndoLog::of(&Target::Folder(self.folder.clone()))
    }

    fn preview(&self, player: &str) -> Rollback {
        let filter = Filter { players: vec![PlayerName::new(player).unwrap()], ..<_>::default() };
        Rollback::preview(&mut self.client(), filter).unwrap()
    }

    fn blocks<const N: usize>(&self) -> [BlockState; N] {
        let mut client = self.client();
        std::array::from_fn(|x| client.block(OVERWORLD, at(x as i32)).unwrap().0)
    }
}

#[test]
fn a_rollback_takes_back_one_players_work_and_leaves_everyone_elses() {
    let scene = Scene::new();
    let stories = [
        (vec![("Alex", DIRT), ("Alex", AIR), ("Alex", GLASS)], AIR),
        (vec![("Sam", STONE), ("Alex", AIR)], STONE),
        (vec![("Alex", DIRT), ("Sam", AIR), ("Sam", DIRT)], DIRT),
        (vec![("Alex", DIRT), ("Sam", STONE), ("Alex", AIR)], STONE),
        (vec![("Alex", DIRT), (ADMIN, GLASS)], GLASS),
        (vec![("Alex", DIRT), (ADMIN, GLASS), ("Alex", AIR)], GLASS),
        (vec![("Sam", STONE), ("Alex", AIR), (NATURE, WATER)], STONE),
        (vec![("Alex", CHEST)], CHEST),
    ];
    for (x, (story, _)) in (0..).zip(&stories) {
        scene.play(story.iter().map(|&(who, state)| (who, x, state)));
    }
    let (before, mut rollback) = (scene.blocks::<8>(), scene.preview("aLEX"));
    assert_eq!((rollback.edits, rollback.approximate, rollback.shortfall), (12, 12, None));
    assert_eq!(rollback.apply(&mut scene.client(), &scene.log()).unwrap().changed, 5);
    assert_eq!(scene.blocks(), stories.map(|(_, end)| end));
    assert_eq!(rollback.reversal.changed_since, 2);
    assert_eq!(rollback.reversal.kept_containers, [(OVERWORLD, at(7))].into());
    assert!(scene.preview("Alex").reversal.patch.is_empty());

    let mut undo = Undo::preview(&mut scene.client(), &scene.log()).unwrap();
    undo.apply(&mut scene.client(), &scene.log()).unwrap();
    assert_eq!(scene.blocks(), before);
}

#[test]
fn what_is_built_between_the_preview_and_the_rollback_stays() {
    let scene = Scene::new();
    scene.play((0..3).map(|x| ("Alex", x, DIRT)));
    let mut rollback = scene.preview("Alex");
    assert_eq!(rollback.reversal.patch.changes.count(), 3);
    scene.play([("Sam", 0, AIR), ("Sam", 0, DIRT), (ADMIN, 1, GLASS), ("Alex", 3, DIRT)]);
    rollback.apply(&mut scene.client(), &scene.log()).unwrap();
    assert_eq!(scene.blocks(), [DIRT, GLASS, AIR, DIRT]);
}

#[test]
fn an_undo_leaves_what_players_built_since_and_is_off_once_another_admin_edits() {
    let scene = Scene::new();
    let (area, log) = (BlockBox::between(at(0), at(3)), scene.log());
    scene.play([("Alex", 3, DIRT)]);
    scene.client().fill_undoably(&log, OVERWORLD, area, STONE).unwrap();
    scene.play([("Sam", 0, CHEST), (NATURE, 1, WATER)]);
    let mut undo = Undo::preview(&mut scene.client(), &log).unwrap();
    scene.play([("Sam", 2, GLASS)]);
    undo.apply(&mut scene.client(), &log).unwrap();
    assert_eq!(scene.blocks(), [CHEST, AIR, GLASS, DIRT]);

    let mut redo = Undo::preview(&mut scene.client(), &log).unwrap();
    scene.play([(ADMIN, 1, GLASS)]);
    assert!(redo.apply(&mut scene.client(), &log).is_err());
    assert_eq!(scene.blocks(), [CHEST, GLASS, GLASS, DIRT]);
}

#[test]
fn history_that_has_been_pushed_out_is_reported_and_stops_an_undo() {
    let scene = Scene::new();
    let mut patch = Patch::default();
    patch.changes.set(OVERWORLD, at(1), Some(STONE));
    scene.client().apply(&scene.log(), patch).unwrap();
    scene.play((0..10_300).map(|n| ("Alex", 0, [DIRT, GLASS][n % 2])));
    let shortfall = scene.preview("Sam").shortfall.unwrap().to_string();
    assert!(shortfall.starts_with("History reaches back only to ~2"), "{shortfall}");
    assert!(matches!(Undo::preview(&mut scene.client(), &scene.log()), Err(UndoError::TooOld(_))));
}

#[test]
fn a_mirror_follows_every_kind_of_edit_and_reads_the_whole_world_only_when_it_must() {
    let (scene, mut mirror, mut told) = (Scene::new(), Mirror::default(), Patch::default().changes);
    // Returns whether it read the whole world.
    let mut catch_up = |mirror: &mut Mirror| {
        let (mut client, mut differences) = (scene.client(), vec![(OVERWORLD, at(0), None, None)]);
        // A full list ends each step after one part of a page.
        differences.resize(10_000, differences[0]);
        mirror.step(&mut client, &mut differences).unwrap();
        let is_whole = mirror.progress().is_some();
        while mirror.is_behind() {
            mirror.step(&mut client, &mut differences).unwrap();
        }
        for &(of, pos, old, new) in &differences[10_000..] {
            assert_eq!(told.get(of, pos), old);
            told.set(of, pos, new);
        }
        assert_eq!(told, client.changes(None, None).unwrap());
        assert_eq!(told, *mirror.changes().read());
        is_whole
    };
    let slab = BlockBox::between(BlockPos::new(0, 210, 0), BlockPos::new(99, 214, 99));
    scene.client().fill(OVERWORLD, slab, STONE).unwrap();
    let saved = scene.client().snapshot().unwrap();
    assert!(catch_up(&mut mirror));
    assert!(!catch_up(&mut mirror));

    scene.play([("Alex", 0, DIRT), (NATURE, 0, WATER), ("Sam", 40, DIRT), (ADMIN, 41, GLASS)]);
    assert!(!catch_up(&mut mirror));
    scene.client().fill(OVERWORLD, BlockBox::between(at(0), at(40)), AIR).unwrap();
    assert!(!catch_up(&mut mirror));

    for (state, is_noted) in [(DIRT, true), (AIR, false)] {
        let mut patch = Patch::default();
        patch.changes.set(OVERWORLD, at(7), Some(state));
        if is_noted {
            mirror.note_edit(patch.bounds());
        }
        scene.client().apply(&scene.log(), patch).unwrap();
        assert_eq!(catch_up(&mut mirror), !is_noted);
    }
    scene.client().restore(&saved).unwrap();
    assert!(catch_up(&mut mirror));
}
