//! Stores that are damaged, foreign or from another release.

use proptest::prelude::RngExt;
use tinore_core::data::blocks;
use tinore_core::world::*;
use tinore_schemas::*;
use xxhash_rust::xxh32::xxh32;

use crate::model::*;
use crate::rig::*;
use crate::support::flash::{SECTOR, SimFlash};

/// A restored world with some play on top. Its changes have many leaves, and some long chains.
fn played_world() -> (Vec<u8>, Model) {
    let mut model = Model::mixed(1, 4000, 40, 4, 4);
    let mut rig = Rig::holding(Profile::Desktop, &model);
    for x in 0..60 {
        let pos = BlockPos::new(-320 + x % 16, 100 + x / 16, -400);
        rig.set(pos, blocks::DIRT).unwrap();
        model.set(OVERWORLD, pos, blocks::DIRT);
        rig.save();
    }
    (rig.flash.bytes(), model)
}

fn used_bytes(image: &[u8]) -> usize {
    image.iter().rposition(|&byte| byte != 0xFF).unwrap() + 1
}

fn lost<K: Ord, V: PartialEq>(
    from: &std::collections::BTreeMap<K, V>,
    found: &std::collections::BTreeMap<K, V>,
) -> usize {
    from.iter().filter(|&(key, value)| found.get(key) != Some(value)).count()
}

#[test]
fn one_flipped_bit_costs_at_most_one_record_and_is_reported() {
    let ((image, model), random) = (played_world(), &mut seeded(2));
    let mut losses = 0;
    for at in (SECTOR..used_bytes(&image)).step_by(7) {
        let flash = SimFlash::holding(image.clone());
        flash.flip_bits(at, 1 << random.random_range(0..8));
        let mut rig = Rig::open(flash).unwrap();
        let found = rig.read();
        let changes = lost(&model.changes, &found.changes);
        let others =
            lost(&model.containers, &found.containers) + lost(&model.players, &found.players);
        assert!(changes <= 200 && others <= 1 && found.spec == model.spec, "byte {at}: {changes}");
        assert_eq!(lost(&found.changes, &model.changes), 0, "byte {at} made up a change");
        assert!(found == model || rig.world.usage().damaged > 0, "byte {at}");
        losses += u32::from(found != model);
    }
    assert!(losses > 1000);
}

#[test]
fn a_wiped_sector_is_reported_and_the_rest_loads() {
    let (image, model) = played_world();
    for filler in [0, 0xFF] {
        let mut image = image.clone();
        image[3 * SECTOR..4 * SECTOR].fill(filler);
        let mut rig = Rig::open(SimFlash::holding(image)).unwrap();
        assert!((1..1300).contains(&lost(&model.changes, &rig.read().changes)));
        assert!(rig.world.usage().damaged > 0);
    }
}

#[test]
fn a_damaged_world_goes_on_and_compaction_keeps_what_was_left() {
    let ((image, _), random) = (played_world(), &mut seeded(3));
    let used = used_bytes(&image);
    for round in 0..20 {
        let flash = SimFlash::holding(image.clone());
        let mut rig = Rig::open(flash.clone()).unwrap();
        (0..12).for_each(|_| flash.flip_bits(random.random_range(2 * SECTOR..used - SECTOR), 4));
        if round % 2 == 0 {
            rig = rig.copy();
        }
        let mut model = rig.read();
        let area = between([0, 70, 0], [49, 77, 49]);
        for state in 2..20 {
            rig.fill(area, BlockState(state)).unwrap();
        }
        model.fill(OVERWORLD, area, BlockState(19));
        assert!(rig.world.usage().damaged > 0);
        let found = rig.copy().read();
        assert_eq!(lost(&model.changes, &found.changes) + lost(&model.players, &found.players), 0);
    }
}

#[test]
fn a_store_that_is_unreadable_or_newer_is_refused_and_left_untouched() {
    let ((image, _), random) = (played_world(), &mut seeded(4));
    let edited = |edit: &dyn Fn(&mut Vec<u8>)| {
        let mut image = image.clone();
        edit(&mut image);
        image
    };
    for (image, error) in [
        (edited(&|image| (image[8], image[28]) = (2, 2)), OpenError::Newer { version: 2 }),
        (edited(&|image| image[..SECTOR].fill(0)), OpenError::Unreadable),
        (edited(&|image| image[..SECTOR].fill(0xFF)), OpenError::Unreadable),
        (edited(&|image| image[SECTOR..].fill(0)), OpenError::Unreadable),
        (edited(&|image| image.truncate(5 * SECTOR)), OpenError::Unreadable),
        ((0..image.len()).map(|_| random.random()).collect(), OpenError::Unreadable),
    ] {
        let mut flash = SimFlash::holding(image);
        assert_eq!(Rig::open(flash.clone()).err(), Some(error));
        assert!(create(&mut flash, &slab(0), Profile::Desktop).is_err());
        assert_eq!(flash.traffic(), Default::default());
    }
}

#[test]
fn one_bad_byte_in_the_label_costs_nothing() {
    let (image, model) = played_world();
    for at in 0..60 {
        let flash = SimFlash::holding(image.clone());
        flash.flip_bits(at, 2);
        assert!(Rig::open(flash).unwrap().read() == model);
    }
}

#[test]
fn a_player_keeps_the_half_that_is_not_damaged() {
    let model = Model::mixed(1, 0, 1, 0, 1);
    let player = model.players.values().next().unwrap();
    let image = Rig::holding(Profile::Desktop, &model).flash.bytes();
    let name = player.name.as_str().as_bytes();
    let places = image.windows(name.len()).enumerate().filter(|(_, bytes)| *bytes == name);
    let places: Vec<usize> = places.map(|(at, _)| at).collect();
    assert_eq!(places.len(), 2);
    for (at, kept) in places.into_iter().zip([0..36, 36..INVENTORY_SLOTS]) {
        let flash = SimFlash::holding(image.clone());
        flash.flip_bits(at, 1);
        let found = Rig::open(flash).unwrap().world.load_player(&player.name).unwrap().unwrap();
        assert_eq!(found.inventory[kept.clone()], player.inventory[kept]);
        assert!(found.health > 0 && found.food > 0);
    }
}

#[test]
fn a_record_that_damage_brings_back_past_one_limit_does_not_stop_other_edits() {
    let limit = Limits::of(Profile::Esp32c3).players;
    let mut rig = Rig::new(Profile::Esp32c3);
    (0..limit).for_each(|number| rig.world.admit_player(&newcomer(number), |_| false).unwrap());
    let removal = used_bytes(&rig.flash.bytes()).next_multiple_of(4);
    rig.world.admit_player(&newcomer(limit), |_| false).unwrap();
    rig.save();
    rig.flash.flip_bits(removal, 1);
    let mut rig = rig.copy();
    assert_eq!(rig.world.usage().players, limit + 1);
    assert_eq!(rig.set(BlockPos::new(0, 70, 0), blocks::DIRT), Ok(blocks::AIR));
}

/// Opens a saved world with one chest, after `alter` has changed the last record of a kind whose
/// key `is_wanted` by its top byte. The record keeps a true checksum.
fn forged(kind: u8, is_wanted: fn(u8) -> bool, alter: fn(&mut [u8])) -> Result<Rig, OpenError> {
    let mut rig = Rig::new(Profile::Esp32c3);
    let chest = ContainerRecord::empty(OVERWORLD, BlockPos::new(5, 70, 5));
    rig.world.save_container(&ContainerRecord { heat: 1, ..chest }).unwrap();
    rig.save();
    let mut bytes = rig.flash.bytes();
    let (mut at, mut found) = (SECTOR + 32, 0..0);
    while bytes[at + 23] != 0xFF {
        let end = at + 24 + usize::from(u16::from_le_bytes([bytes[at + 16], bytes[at + 17]]));
        if bytes[at + 23] == kind && is_wanted(bytes[at + 11]) {
            found = at..end;
        }
        at = end.next_multiple_of(4);
    }
    let record = &mut bytes[found];
    alter(record);
    let checksum = xxh32(&record[24..], xxh32(&record[4..24], 0));
    record[..4].copy_from_slice(&checksum.to_le_bytes());
    Rig::open(SimFlash::holding(bytes))
}

#[test]
fn a_container_that_names_another_place_than_its_key_is_absent() {
    let first = |alter| forged(1, |top| top >= 0x80, alter).unwrap().world.next_container(None);
    assert!(first(|_| ()).unwrap().is_some());
    assert_eq!(first(|record| record[4] += 1), Ok(None));
}

#[test]
fn a_seal_that_ends_between_words_is_refused() {
    let refusal = |alter| forged(7, |_| true, alter).err();
    assert_eq!(refusal(|_| ()), None);
    assert_eq!(refusal(|record| record[25] |= 1), Some(OpenError::Unreadable));
}
