//! Altered flash, opened and then used. Checksums can be made true again, so that the altered
//! fields are read. The layout is that of `docs/formats.md`.

use std::ops::Range;

use tinore_core::world::SECTOR_BYTES;
use tinore_link::history::Filter;
use tinore_link::names::parse_block;
use tinore_schemas::BlockBox;
use xxhash_rust::xxh32::xxh32;

use crate::input::choices;
use crate::rig::yard::{self, OVERWORLD};
use crate::rig::{ERASED, Guests, Rig, Shared, TICK, assert_fits_a_backup};
use crate::{Target, assert_printable};

pub const TARGET: Target = Target { name: "store", run, seeds };

const MEND_CHECKSUMS: u8 = 1;
const ON_A_DESKTOP: u8 = 2;
const WITH_A_PLAYER: u8 = 4;
const LABEL: Range<usize> = 0..52;
const SECTOR_HEADER: usize = 16;
const RECORD_HEADER: usize = 24;

#[derive(Clone, Copy)]
enum Part {
    Label,
    SectorHeader,
    Record,
}

fn payload_len(record: &[u8]) -> usize {
    u16::from_le_bytes([record[16], record[17]]).into()
}

fn parts(flash: &[u8]) -> Vec<(Part, Range<usize>)> {
    let mut parts = vec![(Part::Label, LABEL)];
    for start in (SECTOR_BYTES..flash.len()).step_by(SECTOR_BYTES) {
        parts.push((Part::SectorHeader, start..start + 2 * SECTOR_HEADER));
        let mut at = start + 2 * SECTOR_HEADER;
        while at + RECORD_HEADER <= start + SECTOR_BYTES && flash[at + RECORD_HEADER - 1] != ERASED
        {
            let end = at + RECORD_HEADER + payload_len(&flash[at..]);
            parts.push((Part::Record, at..end));
            at = end.next_multiple_of(4);
        }
    }
    parts
}

/// `bytes` start with the part, and go on to the end of the flash.
fn mend(part: Part, bytes: &mut [u8]) {
    let (at, checksum) = match part {
        Part::Label => (16, xxh32(&bytes[..16], 0)),
        Part::SectorHeader => (0, xxh32(&bytes[4..SECTOR_HEADER], 0)),
        Part::Record => {
            let payload = bytes[RECORD_HEADER..].get(..payload_len(bytes)).unwrap_or_default();
            (0, xxh32(payload, xxh32(&bytes[4..RECORD_HEADER], 0)))
        }
    };
    bytes[at..at + 4].copy_from_slice(&checksum.to_le_bytes());
}

fn run(input: &[u8]) -> bool {
    let ([how], edits) = choices(input);
    let mut flash =
        if how & ON_A_DESKTOP == 0 { yard::ON_A_BOARD.clone() } else { yard::ON_A_DESKTOP.clone() };
    let parts = parts(&flash.bytes);
    for &[part, low, high, value] in edits.as_chunks().0.iter().take(64) {
        let (part, place) = &parts[usize::from(part) % parts.len()];
        let offset = usize::from(u16::from_le_bytes([low, high])) % place.len();
        flash.bytes[place.start + offset] = value;
        if how & MEND_CHECKSUMS != 0 {
            mend(*part, &mut flash.bytes[place.start..]);
        }
    }
    let guests = if how & WITH_A_PLAYER == 0 { Guests::Admins } else { Guests::Players };
    let Ok(rig) = Rig::open(flash.clone(), guests).map_err(assert_printable) else { return false };
    assert!(*rig.flash() == flash, "opening wrote to the flash");
    put_to_use(&Shared::new(rig), guests)
}

/// What is left of the world can be backed up, and an edit that is confirmed is kept.
fn put_to_use(rig: &Shared, guests: Guests) -> bool {
    let mut toolkit = rig.toolkit();
    toolkit.snapshot().inspect(assert_fits_a_backup).map_err(assert_printable).ok();
    toolkit.search_history(&Filter::default(), true).map_err(assert_printable).ok();
    if guests == Guests::Players {
        rig.lock().join(yard::SURVIVOR);
        rig.lock().run(TICK * 25);
    }
    let (pos, gold) = (yard::furniture(0), parse_block("gold_block").unwrap());
    let filled = toolkit.fill(OVERWORLD, BlockBox::between(pos, pos.offset(4, 22, 2)), gold);
    let flash = rig.lock().stop();
    let mut reopened = Rig::open(flash, Guests::Admins).expect("a world that opened opens again");
    if filled.is_ok() {
        assert_eq!(reopened.server.world_mut().block_at(OVERWORLD, pos), gold, "an edit is lost");
    }
    filled.is_ok()
}

/// Each has an edit that changes nothing, for mutations to work on.
fn seeds() -> Vec<Vec<u8>> {
    (0..8).map(|how| vec![how, 0, 0, 0, b't']).collect()
}
