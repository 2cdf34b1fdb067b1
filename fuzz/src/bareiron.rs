//! Bareiron's `world.bin`, with its layout given or worked out, and the way back to one.

use tinore_link::bareiron::{self, DEFAULT_SEED, Layout};

use crate::input::choices;
use crate::rig::assert_fits_a_backup;
use crate::{Target, assert_printable, backup};

pub const TARGET: Target = Target { name: "bareiron", run, seeds };

const FIXTURES: [&[u8]; 2] = [
    include_bytes!("../../tests/fixtures/bareiron/world-a.bin"),
    include_bytes!("../../tests/fixtures/bareiron/world-broken-chest.bin"),
];
const ENTRY_BYTES: usize = 6;
const WITH_LAYOUT: u8 = 1;
const THEN_RESTORE: u8 = 2;

fn run(input: &[u8]) -> bool {
    let ([how, players, size], mut file) = choices(input);
    let mut layout = None;
    if how & WITH_LAYOUT != 0 {
        let record_bytes = 207 + 2 * usize::from(size);
        let entries = file.len().saturating_sub(usize::from(players) * record_bytes) / ENTRY_BYTES;
        let Ok(given) = format!("{entries},{players},{record_bytes}").parse::<Layout>() else {
            return false;
        };
        (file, layout) = (&file[file.len() - given.bytes()..], Some(given));
    }
    let imported = bareiron::import(file, DEFAULT_SEED, layout);
    let Ok(imported) = imported.map_err(assert_printable) else { return false };
    imported.findings.iter().for_each(assert_printable);
    let world = imported.world;
    assert_fits_a_backup(&world);

    // A file may end in the middle of a chest, which an export writes whole.
    let layout = Layout { entries: imported.layout.entries + 14, ..imported.layout };
    let exported = bareiron::export(&world, None, layout).expect("what came from a file fits one");
    let again = bareiron::import(&exported.bytes, DEFAULT_SEED, Some(layout)).unwrap();
    assert_eq!(again.world.players.len(), world.players.len());
    if exported.losses.is_empty() && again.findings.is_empty() {
        assert_eq!(
            (&again.world.changes, &again.world.containers),
            (&world.changes, &world.containers)
        );
    }
    assert!(how & THEN_RESTORE == 0 || backup::restore(&world, false), "a server refuses it");
    true
}

/// The fixtures' first entries and players, as a smaller build would have written them.
fn seeds() -> Vec<Vec<u8>> {
    let Layout { entries, record_bytes, .. } = Layout::DEFAULT;
    let mut seeds = Vec::new();
    for (fixture, how) in FIXTURES.into_iter().flat_map(|it| [(it, 0), (it, 1), (it, 3)]) {
        let (changes, players) = fixture.split_at(entries * ENTRY_BYTES);
        let choices = [how, 3, (record_bytes - 207) as u8 / 2];
        seeds.push([&choices, &changes[..48 * ENTRY_BYTES], &players[..3 * record_bytes]].concat());
    }
    seeds
}
