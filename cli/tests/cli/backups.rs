//! `backup` and `restore`.

use std::fs;

use crate::harness::{HEADER, Outcome, Sandbox, sky_changes};

#[test]
fn a_restore_to_a_missing_folder_creates_the_world_with_a_key_of_its_own() {
    let sandbox = Sandbox::with_world();
    sandbox.ok("changes set 0 200 0 glass");
    sandbox.ok("backup saved.tinore");
    sandbox.ok("restore saved.tinore -t deep/copy --profile esp32c3");
    assert_eq!(sandbox.list("deep/copy"), sandbox.list("world"));
    let world = &sandbox.json("status -t deep/copy")["world"];
    assert!(world["spec"]["seed"] == 1 && world["profile"] == "esp32c3", "{world}");
    let key = |folder| fs::read(sandbox.path(folder).join("admin.key")).unwrap();
    assert_ne!(key("world"), key("deep/copy"));
}

#[test]
fn a_restore_says_what_changes_and_keeps_the_world_that_it_replaces() {
    let sandbox = Sandbox::with_world();
    sandbox.ok("new other --seed 2");
    sandbox.ok("config set public true -t other");
    sandbox.ok("backup other.tinore -t other");
    let _server = sandbox.serve("");
    sandbox.ok("changes set 0 200 0 glass");
    let old = sandbox.list("world");

    let outcome = sandbox.run("restore other.tinore --yes --json");
    for words in ["1 removed", "seed 1 to", "seed 2", "public from false to true"] {
        assert!(outcome.err.contains(words), "{outcome:?}");
    }
    assert_eq!(sandbox.list("world"), HEADER);
    assert_eq!(sandbox.json("status")["world"]["spec"]["seed"], 2);

    let result: serde_json::Value = serde_json::from_str(&outcome.out).unwrap();
    sandbox.ok(&format!("restore {} --yes", result["kept"].as_str().unwrap()));
    assert_eq!(sandbox.list("world"), old);
}

#[test]
fn a_damaged_backup_is_refused_before_anything_changes() {
    let sandbox = Sandbox::with_world();
    sandbox.ok("changes fill 0 200 0 9 209 9 glass --yes");
    sandbox.ok("backup good.tinore");
    let mut bytes = fs::read(sandbox.path("good.tinore")).unwrap();
    sandbox.write("cut.tinore", &bytes[..bytes.len() - 1]);
    bytes[40] ^= 1;
    sandbox.write("flipped.tinore", bytes);
    sandbox.write("empty.tinore", "");
    for (name, cause) in [("cut", "cut short"), ("flipped", "damaged"), ("empty", "not a tinore")] {
        for target in ["world", "missing"] {
            sandbox.refuses(&format!("restore {name}.tinore --yes -t {target}"), 1, cause);
        }
    }
}

#[test]
fn a_backup_too_large_for_a_board_is_refused_and_leaves_no_folder() {
    let sandbox = Sandbox::with_world();
    sandbox.ok("new board --profile esp32c3");
    let chunks = sandbox.json("status -t board")["changes"]["chunk_capacity"].as_u64().unwrap();
    let rows: String =
        (0..=chunks).map(|n| format!("overworld,{},200,0,glass\n", n * 16)).collect();
    sandbox.write("wide.csv", format!("{HEADER}{rows}"));
    sandbox.ok("changes load wide.csv --yes");
    sandbox.ok("backup wide.tinore");
    sandbox.refuses("restore wide.tinore --yes -t board", 1, "there is room for");
    sandbox.refuses("restore wide.tinore -t a/b --profile esp32c3", 1, "there is room for");
}

#[test]
fn a_backup_goes_only_where_it_harms_nothing() {
    let sandbox = Sandbox::with_world();
    sandbox.refuses("backup world/admin.key --yes", 1, "part of a world");
    sandbox.refuses("backup world --yes", 1, "not a file");
    sandbox.refuses("backup nowhere/a.tinore", 1, "there is no folder nowhere");
}

#[test]
fn a_backup_taken_during_loads_holds_one_whole_world() {
    let sandbox = Sandbox::new();
    let _server = sandbox.serve("--profile esp32c3");
    let lists = ["glass", "dirt"].map(|block| (block, sky_changes(10_000, block)));
    lists.iter().for_each(|(block, list)| sandbox.write(block, list));
    sandbox.ok("changes load dirt --yes");
    for (block, _) in lists.iter().cycle().take(4) {
        let load = sandbox.start(&format!("changes load {block} --yes"));
        let backups = (0..3).map(|n| format!("{n}.tinore"));
        backups.clone().for_each(|name| _ = sandbox.ok(&format!("backup {name} --yes")));
        assert_eq!(load.finish().code, Some(0));
        for saved in backups.map(|name| sandbox.list(&name)) {
            assert!(lists.iter().any(|(_, list)| *list == saved));
        }
    }
}

fn loaded_world() -> Sandbox {
    let sandbox = Sandbox::with_world();
    sandbox.write("list.csv", sky_changes(30_000, "glass"));
    sandbox.ok("changes load list.csv --yes");
    sandbox.ok("changes set 0 100 0 glass");
    sandbox
}

fn damage_a_record(sandbox: &Sandbox) {
    let mut store = fs::read(sandbox.path("world/world.store")).unwrap();
    // Late in what was written are the loaded changes, and after them the single edit.
    let written = store.iter().rposition(|&byte| byte != 0 && byte != 0xff).unwrap();
    store[written * 9 / 10] ^= 1;
    sandbox.write("world/world.store", store);
}

#[test]
fn a_series_never_deletes_the_last_backup_from_before_a_world_was_damaged() {
    let sandbox = loaded_world();
    let (whole, add) = (sandbox.list("world"), || sandbox.json("backup series --keep 1"));
    let sound = add()["file"].clone();
    damage_a_record(&sandbox);
    let (first, second) = (add(), add());
    assert_eq!((&first["spared"], &second["deleted"][0]), (&sound, &first["file"]));
    assert_ne!(sandbox.list(second["file"].as_str().unwrap()), whole);
    assert_eq!(sandbox.list(sound.as_str().unwrap()), whole);
}

#[test]
fn what_is_read_of_a_damaged_world_says_that_it_is_incomplete() {
    let sandbox = loaded_world();
    damage_a_record(&sandbox);
    for line in [
        "backup saved.tinore",
        "changes list",
        "status",
        "map --view top",
        "restore saved.tinore --box 0,0,0,9,9,9 --yes",
        "restore saved.tinore --yes",
    ] {
        let Outcome { code, err, .. } = sandbox.run(line);
        assert!(code == Some(0) && err.contains("damaged record"), "{line}: {err}");
    }
}

#[test]
fn a_restore_sets_aside_a_store_that_cannot_be_opened() {
    let sandbox = Sandbox::new();
    sandbox.ok("new world --profile esp32c3");
    sandbox.ok("changes set 0 200 0 glass");
    sandbox.ok("backup saved.tinore");
    let read = |name: &str| fs::read(sandbox.path(name)).unwrap();
    let (list, key, whole) =
        (sandbox.list("world"), read("world/admin.key"), read("world/world.store"));
    let damages = [
        (whole[..whole.len() - 1].to_vec(), "esp32c3"),
        (vec![0; whole.len()], "desktop"),
        (vec![0xff; whole.len()], "desktop"),
        (Vec::new(), "desktop"),
    ];
    for (damaged, profile) in damages {
        sandbox.write("world/world.store", &damaged);
        sandbox.refuses("restore saved.tinore", 1, "add --yes");
        sandbox.refuses(
            "restore saved.tinore --yes --keep-in saved.tinore",
            1,
            "could not be kept",
        );
        assert_eq!(sandbox.json("restore saved.tinore --dry-run")["plan"]["damaged"], true);
        assert!(
            read(sandbox.json("restore saved.tinore --yes")["kept"].as_str().unwrap()) == damaged
        );
        assert_eq!((&sandbox.list("world"), &read("world/admin.key")), (&list, &key));
        assert_eq!(sandbox.json("status")["world"]["profile"], profile);
    }

    fs::remove_file(sandbox.path("world/world.store")).unwrap();
    sandbox.ok("restore saved.tinore");
    assert_eq!(sandbox.list("world"), list);
}

#[test]
fn a_restore_does_not_take_a_newer_store_for_a_damaged_one() {
    let sandbox = Sandbox::with_world();
    sandbox.ok("backup saved.tinore");
    let mut store = fs::read(sandbox.path("world/world.store")).unwrap();
    // The version follows the eight bytes of magic, in each copy of the label.
    store[8] += 1;
    store[28] += 1;
    sandbox.write("world/world.store", store);
    sandbox.refuses("restore saved.tinore --yes", 1, "update tinore");
}
