//! The bytes of a backup: a header, a world's parts in a zlib stream, and a checksum of both.
//!
//! `docs/formats.md` describes the layout. Reading checks all of it before anything is returned.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};

use flate2::Compression;
use flate2::bufread::ZlibDecoder;
use flate2::write::ZlibEncoder;
use tinore_schemas::{BlockPos, ChunkKey, Dimension, LocalPos, PlayerName, WorldPart};

use super::Fault;
use crate::Snapshot;
use crate::world::FILE_PART_ROOM;

pub const VERSION: u16 = 1;

const MAGIC: [u8; 8] = *b"\x89tinore\n";
/// The magic, the version, the length of the unpacked body, and the number of changes.
const HEADER_LEN: usize = MAGIC.len() + 2 + 4 + 4;

/// The most of something that a backup may hold.
struct Limit(u64, &'static str);

const BYTES: Limit = Limit(512 << 20, "bytes");
const CHANGES: Limit = Limit(100_000_000, "changes");
const CHUNKS: Limit = Limit(4_000_000, "changed chunks");
const CONTAINERS: Limit = Limit(1_000_000, "containers");
const NAMES: Limit = Limit(100_000, "whitelisted or banned names");
const PLAYERS: Limit = Limit(100_000, "players");

impl Limit {
    fn check(&self, count: u64) -> Result<(), Fault> {
        let Self(limit, of) = *self;
        (count <= limit).ok_or(Fault::TooLarge { limit, of })
    }
}

struct Header {
    body_len: u32,
    changes: u32,
}

impl Header {
    fn parse(bytes: &[u8]) -> Result<Self, Fault> {
        let rest = bytes.strip_prefix(&MAGIC).ok_or(Fault::NotABackup)?;
        let (version, rest) = rest.split_first_chunk().ok_or(Fault::Damaged)?;
        match u16::from_le_bytes(*version) {
            0 => return Err(Fault::Damaged),
            VERSION => {}
            newer => return Err(Fault::Newer(newer)),
        }
        let ([body_len, changes, ..], _) = rest.as_chunks() else { return Err(Fault::Damaged) };
        let [body_len, changes] = [*body_len, *changes].map(u32::from_le_bytes);
        BYTES.check(body_len.into())?;
        CHANGES.check(changes.into())?;
        Ok(Self { body_len, changes })
    }
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    crc32fast::hash(bytes).to_le_bytes()
}

fn check_counts(world: &Snapshot) -> Result<(), Fault> {
    CHUNKS.check(world.changes.chunk_count() as u64)?;
    CONTAINERS.check(world.containers.len() as u64)?;
    NAMES.check(world.access.len() as u64)?;
    PLAYERS.check(world.players.len() as u64)
}

/// Refuses a world that [`decode`] would refuse.
pub fn encode(world: &Snapshot) -> Result<Vec<u8>, Fault> {
    let changes = world.changes.count();
    CHANGES.check(changes)?;
    check_counts(world)?;
    let mut body = Vec::new();
    let add = |part: WorldPart<'_>, _| {
        let bytes = postcard::to_vec(&part).map_err(io::Error::other)?;
        body.extend((bytes.len() as u16).to_le_bytes());
        body.write_all(&bytes)
    };
    world.visit_parts(FILE_PART_ROOM, add).map_err(Fault::Unwritable)?;
    BYTES.check(body.len() as u64)?;

    let [body_len, changes] = [body.len() as u32, changes as u32].map(u32::to_le_bytes);
    let header = [&MAGIC[..], &VERSION.to_le_bytes(), &body_len, &changes].concat();
    let mut encoder = ZlibEncoder::new(header, Compression::default());
    let file = encoder.write_all(&body).and_then(|()| encoder.finish());
    let mut file = file.map_err(Fault::Unwritable)?;
    file.extend(checksum(&file));
    BYTES.check(file.len() as u64)?;
    Ok(file)
}

/// Looks at the start and the size first, so that a large file of another kind costs nothing.
pub(super) fn read(file: File) -> Result<Snapshot, Fault> {
    let mut bytes = Vec::new();
    (&file).take(HEADER_LEN as u64).read_to_end(&mut bytes).map_err(Fault::Unreadable)?;
    Header::parse(&bytes)?;
    BYTES.check(file.metadata().map_err(Fault::Unreadable)?.len())?;
    file.take(BYTES.0).read_to_end(&mut bytes).map_err(Fault::Unreadable)?;
    decode(&bytes)
}

/// Unpacks a part at a time, so that a bomb ends at its first bad part or at its declared size.
pub fn decode(file: &[u8]) -> Result<Snapshot, Fault> {
    let header = Header::parse(file)?;
    let (checked, sum) = file.split_last_chunk().ok_or(Fault::Damaged)?;
    let packed = checked.get(HEADER_LEN..).filter(|_| checksum(checked) == *sum);
    let mut stream = BufReader::new(ZlibDecoder::new(packed.ok_or(Fault::Damaged)?));
    let mut body = stream.by_ref().take(header.body_len.into());

    let mut buffer = Vec::new();
    let WorldPart::Spec(spec) = next_part(&mut body, &mut buffer)? else {
        return Err(Fault::Damaged);
    };
    let mut world = Snapshot::new(spec);
    let (mut last, mut changes) = (Place::Spec, 0);
    while body.limit() > 0 {
        let part = next_part(&mut body, &mut buffer)?;
        let (start, end, count) = span(&part).ok_or(Fault::Damaged)?;
        changes += count;
        let lacks_state = last == Place::Spec && start != Place::State;
        if start <= last || lacks_state || changes > header.changes.into() {
            return Err(Fault::Damaged);
        }
        last = end;
        world.add(part).map_err(|_| Fault::Damaged)?;
        check_counts(&world)?;
    }
    let has_ended = stream.fill_buf().is_ok_and(<[u8]>::is_empty);
    let is_whole = last != Place::Spec && changes == u64::from(header.changes);
    if has_ended && is_whole { Ok(world) } else { Err(Fault::Damaged) }
}

fn next_part<'b>(body: &mut impl Read, buffer: &'b mut Vec<u8>) -> Result<WorldPart<'b>, Fault> {
    let mut len = [0; 2];
    body.read_exact(&mut len).map_err(|_| Fault::Damaged)?;
    buffer.resize(u16::from_le_bytes(len).into(), 0);
    body.read_exact(buffer).map_err(|_| Fault::Damaged)?;
    postcard::from_bytes_exact(buffer).map_err(|_| Fault::Damaged)
}

/// The order of everything in a backup.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Spec,
    State,
    Change(ChunkKey, LocalPos),
    Container(Dimension, BlockPos),
    Ground(u8),
    Access(PlayerName),
    Player(PlayerName),
}

/// A part's first and last places and its number of changes; `None` if it has no place.
fn span(part: &WorldPart<'_>) -> Option<(Place, Place, u64)> {
    let place = match part {
        WorldPart::Changes { chunk, changes } => {
            let place = |at| Place::Change(*chunk, at);
            let first = changes.iter().next()?.ok()?;
            let (index, last) = changes.iter().enumerate().last()?;
            return Some((place(first.at()), place(last.ok()?.at()), index as u64 + 1));
        }
        WorldPart::State(_) => Place::State,
        WorldPart::Container(record) => Place::Container(record.dimension, record.pos),
        WorldPart::Ground(page) => Place::Ground(page.number),
        WorldPart::Access(record) => Place::Access(record.name.to_lowercase()),
        WorldPart::Player(record) => Place::Player(record.name.clone()),
        _ => return None,
    };
    Some((place.clone(), place, 0))
}
