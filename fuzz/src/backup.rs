//! Backup files, as they come or with true checksums around any parts, and restoring them.

use std::io::{Read, Write};

use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};
use tinore_core::terrain::{Builtin, Generator};
use tinore_link::{LinkError, Snapshot, backup};
use tinore_schemas::WorldPart;

use crate::input::{choices, compose, pieces};
use crate::rig::{Guests, Shared, TICK, assert_fits_a_backup, tidied, yard};
use crate::{Target, assert_printable};

pub const TARGET: Target = Target { name: "backup", run, seeds };

const FIXTURE: &[u8] = include_bytes!("../../tests/fixtures/backup-v1.tinore");
/// The magic and the version, as `docs/formats.md` lays them out. Two counts follow.
const PREAMBLE: usize = 10;
const WHOLE_FILE: u8 = 1;
const THEN_RESTORE: u8 = 2;
const THEN_PLAY: u8 = 4;

fn run(input: &[u8]) -> bool {
    let ([how], rest) = choices(input);
    let file = if how & WHOLE_FILE == 0 { forge(rest) } else { rest.to_vec() };
    let Ok(world) = backup::decode(&file).map_err(assert_printable) else { return false };
    assert_fits_a_backup(&world);
    how & THEN_RESTORE == 0 || restore(&world, how & THEN_PLAY != 0)
}

/// A server takes all of a world or none of it. Returns which.
pub(crate) fn restore(world: &Snapshot, then_play: bool) -> bool {
    let rig = Shared::new(yard::open(if then_play { Guests::Players } else { Guests::Admins }));
    let mut toolkit = rig.toolkit();
    let before = toolkit.snapshot().unwrap();
    let is_taken = match toolkit.restore(world) {
        Ok(_) => true,
        Err(LinkError::Refused(_)) => false,
        Err(error) => panic!("the restore broke the link: {error}"),
    };
    assert_eq!(toolkit.snapshot().unwrap(), if is_taken { as_stored(world) } else { before });
    let mut rig = rig.lock();
    if then_play {
        rig.join(world.players.keys().next().map_or(yard::SURVIVOR, |name| name.as_str()));
        rig.run(TICK * 25);
    }
    rig.assert_survives_a_restart();
    is_taken
}

/// A block that equals the terrain is no change.
fn as_stored(world: &Snapshot) -> Snapshot {
    let (terrain, mut stored) = (Builtin::for_world(&world.spec).unwrap(), tidied(world));
    for (dimension, pos, state) in world.changes.iter() {
        if state == terrain.block_at(dimension, pos) {
            stored.changes.set(dimension, pos, None);
        }
    }
    stored
}

fn forge(parts: &[u8]) -> Vec<u8> {
    let (mut body, mut count) = (Vec::new(), 0);
    for part in pieces(parts) {
        if let Ok(WorldPart::Changes { changes, .. }) = postcard::from_bytes(part) {
            count += changes.iter().count() as u32;
        }
        body.extend([&(part.len() as u16).to_le_bytes(), part].concat());
    }
    let header = [&FIXTURE[..PREAMBLE], &(body.len() as u32).to_le_bytes(), &count.to_le_bytes()];
    let mut encoder = ZlibEncoder::new(header.concat(), Compression::none());
    encoder.write_all(&body).unwrap();
    let (mut file, mut crc) = (encoder.finish().unwrap(), Crc::new());
    crc.update(&file);
    file.extend(crc.sum().to_le_bytes());
    file
}

/// Each part's bytes, in order.
pub(crate) fn parts(world: &Snapshot) -> Vec<Vec<u8>> {
    let (file, mut body) = (backup::encode(world).unwrap(), Vec::new());
    ZlibDecoder::new(&file[PREAMBLE + 8..]).read_to_end(&mut body).unwrap();
    let mut rest = &body[..];
    let next = || {
        let (len, after) = rest.split_first_chunk()?;
        let part;
        (part, rest) = after.split_at(u16::from_le_bytes(*len).into());
        Some(part.to_vec())
    };
    std::iter::from_fn(next).collect()
}

fn seeds() -> Vec<Vec<u8>> {
    vec![
        [&[WHOLE_FILE], FIXTURE].concat(),
        compose(&[0], &parts(&yard::WORLD)),
        compose(&[THEN_RESTORE], &parts(&backup::decode(FIXTURE).unwrap())),
        compose(&[THEN_RESTORE | THEN_PLAY], &parts(&yard::WORLD)),
    ]
}
