//! The backup file: what it keeps, and what it refuses.

use std::assert_matches;
use std::io::Write;

use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};
use tinore_desktop::files::Existing;
use tinore_link::Snapshot;
use tinore_link::backup::{self, Fault};
use tinore_link::names::parse_block;
use tinore_schemas::{
    AccessRecord, BlockPos, ContainerRecord, Dimension, EntityPos, GameMode, GroundItem,
    GroundPage, Item, ItemStack, PlayerName, PlayerRecord, Rotation, Ticks, WorldPart, WorldSpec,
};

/// Written by the first release. Every later one has to open it, so it is never made anew.
const FIXTURE: &[u8] = include_bytes!("../../tests/fixtures/backup-v1.tinore");

fn fixture_world() -> Snapshot {
    let generator = "bareiron".try_into().unwrap();
    let mut world = Snapshot::new(WorldSpec { seed: -7, generator, options: Default::default() });
    (world.state.age, world.state.day_time) = (Ticks(90_000), Ticks(6_000));
    world.state.settings.motd = "Grüße".try_into().unwrap();
    (world.state.settings.view_distance, world.state.settings.max_players) = (7, 3);

    let (dimension, pos) = (Dimension::Overworld, BlockPos::new(8, 200, 8));
    let changes = [
        (dimension, pos, "chest[facing=west]"),
        (dimension, BlockPos::new(9, 200, 8), "gold_block"),
        (dimension, BlockPos::new(-30_000_000, 319, 29_999_999), "glass"),
        (Dimension::TheNether, BlockPos::new(-1, -64, -17), "oak_stairs[half=top]"),
    ];
    for (dimension, pos, block) in changes {
        world.changes.set(dimension, pos, Some(parse_block(block).unwrap()));
    }
    let mut chest = ContainerRecord::empty(dimension, pos);
    let chest_stack = ItemStack::new(Item(1), 64);
    chest.slots[26] = chest_stack;
    world.containers.insert((dimension, pos), chest);

    let mut ground = GroundPage { number: 2, ..GroundPage::default() };
    ground.items[5] = Some(GroundItem { dimension, pos, stack: chest_stack, dropped: 24_000 });
    world.ground.insert(ground.number, ground);

    let mut player = PlayerRecord {
        name: PlayerName::new("Steve").unwrap(),
        dimension,
        pos: EntityPos::standing_in(pos.offset(1, 1, 0)),
        rotation: Rotation { yaw: 64, pitch: -10 },
        game_mode: GameMode::Survival,
        health: 17,
        food: 12,
        saturation: 35,
        bed: Some(pos.offset(0, 0, 2)),
        selected: 2,
        inventory: [ItemStack::EMPTY; _],
    };
    player.inventory[38] = ItemStack { item: Item(900), count: 1, damage: 30 };
    world.players.insert(player.name.clone(), player);

    let name = PlayerName::new("Griefer").unwrap();
    let ban = Some("lava".try_into().unwrap());
    world.access.insert(name.to_lowercase(), AccessRecord { name, whitelisted: true, ban });
    world.state.settings.whitelist = true;
    world.state.settings.hide_ores = true;
    world
}

/// A file with a true checksum around any body, laid out as `docs/formats.md` says.
fn forge(body: &[u8], body_len: u32, changes: u32) -> Vec<u8> {
    let header = [b"\x89tinore\n\x01\0", &body_len.to_le_bytes()[..], &changes.to_le_bytes()];
    let mut encoder = ZlibEncoder::new(header.concat(), Compression::fast());
    encoder.write_all(body).unwrap();
    let mut file = encoder.finish().unwrap();
    let mut crc = Crc::new();
    crc.update(&file);
    file.extend(crc.sum().to_le_bytes());
    file
}

fn forge_parts(parts: &[&WorldPart<'_>], changes: u32) -> Vec<u8> {
    let framed = parts.iter().flat_map(|part| {
        let bytes = postcard::to_vec(part).unwrap();
        [&(bytes.len() as u16).to_le_bytes()[..], &bytes].concat()
    });
    let body: Vec<u8> = framed.collect();
    forge(&body, body.len() as u32, changes)
}

#[test]
fn the_first_releases_backup_opens() {
    assert_eq!(backup::decode(FIXTURE).unwrap(), fixture_world());
}

#[test]
fn a_world_with_a_wholly_changed_chunk_comes_back_the_same() {
    let mut world = fixture_world();
    for index in 0..16 * 16 * 384 {
        let pos = BlockPos::new(32 + index % 16, index / 256 - 64, index / 16 % 16);
        let state = tinore_schemas::BlockState((index % 20_000) as u16);
        world.changes.set(Dimension::TheEnd, pos, Some(state));
    }
    assert_eq!(backup::decode(&backup::encode(&world).unwrap()).unwrap(), world);
}

#[test]
fn every_flipped_bit_cut_and_addition_is_refused() {
    for bit in 0..FIXTURE.len() * 8 {
        let mut damaged = FIXTURE.to_vec();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(backup::decode(&damaged).is_err(), "bit {bit}");
        assert!(backup::decode(&FIXTURE[..bit / 8]).is_err(), "cut at {}", bit / 8);
    }
    assert_matches!(backup::decode(&[FIXTURE, &[0]].concat()), Err(Fault::Damaged));
}

#[test]
fn a_later_format_asks_for_an_update() {
    let mut file = FIXTURE.to_vec();
    file[8] = 2;
    assert!(backup::decode(&file).unwrap_err().to_string().contains("update tinore"));
}

#[test]
fn a_bomb_is_refused_by_its_header_or_its_first_part() {
    let zeroes = vec![0; 8 << 20];
    assert_matches!(backup::decode(&forge(&zeroes, u32::MAX, 0)), Err(Fault::TooLarge { .. }));
    assert_matches!(backup::decode(&forge(&zeroes, 9, u32::MAX)), Err(Fault::TooLarge { .. }));
    assert_matches!(backup::decode(&forge(&zeroes, 8 << 20, 0)), Err(Fault::Damaged));
}

#[test]
fn parts_that_are_missing_repeated_or_out_of_order_are_refused() {
    let world = fixture_world();
    let (spec, state) = (WorldPart::Spec(world.spec), WorldPart::State(world.state));
    let player = WorldPart::Player(world.players.into_values().next().unwrap());
    assert!(backup::decode(&forge_parts(&[&spec, &state, &player], 0)).is_ok());
    let forgeries = [
        forge_parts(&[&spec, &state, &player], 1),
        forge_parts(&[&spec], 0),
        forge_parts(&[&spec, &player], 0),
        forge_parts(&[&state, &spec], 0),
        forge_parts(&[&spec, &state, &player, &player], 0),
    ];
    for (index, file) in forgeries.iter().enumerate() {
        assert!(matches!(backup::decode(file), Err(Fault::Damaged)), "{index}");
    }
}

#[test]
fn a_file_in_the_way_is_kept_and_nothing_is_left_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.tinore");
    std::fs::write(&path, "precious").unwrap();
    assert!(backup::write(&path, &fixture_world(), Existing::Keep).is_err());
    assert_eq!(std::fs::read(&path).unwrap(), b"precious");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_restored_world_backs_up_to_the_same_chests_players_and_settings() {
    let (world, scratch) = (fixture_world(), tempfile::tempdir().unwrap());
    for profile in tinore_schemas::Profile::ALL {
        let folder = tinore_desktop::Folder::new(scratch.path().join(profile.name()));
        let restore = |client: &mut tinore_link::Client| client.restore(&world).map(drop);
        tinore_link::create_world(&folder, &world.spec, profile, restore).unwrap();
        assert_eq!(
            tinore_link::Target::Folder(folder).connect().unwrap().snapshot().unwrap(),
            world
        );
    }
}
