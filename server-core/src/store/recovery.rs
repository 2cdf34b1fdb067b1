//! Finds where the log begins and ends after a restart, without writing anything.

use core::ops::DerefMut;

use embedded_storage::nor_flash::NorFlash;
use serde::de::DeserializeOwned;

use super::device::{Address, Device, SECTOR_BYTES, WORD};
use super::index::Entry;
use super::log::{Barrier, Checkpoint, Found, Log, Scan};
use super::record::{Commit, FIRST_RECORD, Kind, Position, Seal, SectorHeader, digest};
use super::ring::{Cursor, Extent, Ring};
use super::{Key, OpenError, StoreError};

const ORIGIN: Position = Position { sequence: 1, offset: FIRST_RECORD as u16 };

impl Found {
    /// The payload of a commit, seal or apply record.
    pub(super) fn mark<T: DeserializeOwned>(&self, kind: Kind, page: &[u8]) -> Option<T> {
        let payload = page.get(..self.header.len.into()).filter(|_| self.header.kind == kind)?;
        postcard::from_bytes(payload).ok()
    }
}

/// The sectors that make up the log, oldest first, as entries of sequence number and extent.
struct Chain<'a> {
    sectors: &'a [Entry],
    highest_sequence: u32,
}

impl Chain<'_> {
    fn sequence(&self, turn: u32) -> u32 {
        self.sectors.get(turn as usize).map_or(0, |entry| entry.key.0 as u32)
    }

    /// The first turn with at least this sequence number.
    fn turn(&self, sequence: u32) -> u32 {
        self.sectors.partition_point(|entry| entry.key.0 < u64::from(sequence)) as u32
    }

    fn position(&self, cursor: Cursor) -> Position {
        Position { sequence: self.sequence(cursor.turn), offset: cursor.offset as u16 }
    }
}

impl<F: NorFlash, S: DerefMut<Target = [Extent]>> Log<F, S> {
    /// Starts a log in sector 1, which is erased.
    pub fn create(mut device: Device<F>, mut extents: S) -> Result<Self, StoreError> {
        let follows = Position { sequence: 0, offset: 0 };
        SectorHeader { sequence: ORIGIN.sequence, follows }.write(&mut device, 1)?;
        extents.fill(Extent::new(1, FIRST_RECORD));
        let ring = Ring { extents, len: 1, released: 0, tail: 0, head: 0 };
        let (barrier, tail_sequence) = (Barrier(0), ORIGIN.sequence);
        let start =
            Checkpoint { barrier, end: ORIGIN, head: 0, tail: 0, tail_sequence, sectors: 2 };
        Ok(Self::at(device, ring, start))
    }

    fn at(device: Device<F>, ring: Ring<S>, committed: Checkpoint) -> Self {
        Self {
            device,
            head_sequence: committed.end.sequence,
            next_sequence: committed.end.sequence.saturating_add(1),
            tail_sequence: committed.tail_sequence,
            head_is_open: true,
            erased: ring.head,
            last_news: ring.head,
            ring,
            digest: committed.end.seed(),
            dirty: false,
            has_play: false,
            has_written: false,
            committed,
            syncing: None,
            durable: committed,
        }
    }

    /// Also returns how many sectors of the log are lost. `scratch` is the index, not yet in use.
    pub fn recover(
        mut device: Device<F>,
        extents: S,
        scratch: &mut [Entry],
        page: &mut [u8],
    ) -> Result<(Self, u32), OpenError> {
        let len = device.sectors() - 1;
        let scratch = scratch.get_mut(..len as usize).filter(|all| all.len() <= extents.len());
        let mut ring = Ring { extents, len, released: 0, tail: 0, head: 0 };
        let chain = order_sectors(&mut device, &mut ring, scratch.ok_or(OpenError::TooLarge)?)?;

        let seal = newest_seal(&mut device, &ring, &chain, page)?;
        let sealed = Cursor { turn: chain.turn(seal.end.sequence), offset: seal.end.offset.into() };
        let is_a_place = sealed.offset.is_multiple_of(WORD)
            && (FIRST_RECORD..=SECTOR_BYTES).contains(&sealed.offset);
        if !is_a_place || chain.position(sealed) != seal.end {
            return Err(OpenError::Unreadable);
        }
        let checkpoint = |barrier, end: Cursor, tail_sequence| Checkpoint {
            barrier,
            end: chain.position(end),
            head: end.turn,
            tail: chain.turn(tail_sequence).min(end.turn),
            tail_sequence,
            sectors: len + 1,
        };
        let durable = checkpoint(Barrier(0), sealed, seal.tail);

        // Past the seal, a transaction counts if it is whole and so is every one before it.
        let (mut committed, mut end) = (durable, sealed);
        let mut scan = Scan::new(sealed, ring.end());
        let mut expected = seal.end.seed();
        while let Some(found) = scan.next(&mut device, &ring, page)? {
            let commit = found.mark::<Commit>(Kind::Commit, page);
            if found.skipped.is_some() || commit.as_ref().is_some_and(|it| it.digest != expected) {
                break;
            } else if let Some(commit) = commit {
                committed = checkpoint(Barrier(1), scan.cursor, commit.tail);
                (expected, end) = (committed.end.seed(), scan.cursor);
            } else if found.header.kind != Kind::Seal {
                expected = digest(expected, found.checksum);
            } else if expected == committed.end.seed() {
                end = scan.cursor;
            }
        }

        (ring.released, ring.tail, ring.head) =
            (durable.tail.min(committed.tail), committed.tail, end.turn);
        ring.set_end(end.turn, end.offset);
        let mut log = Self::at(device, ring, committed);
        log.durable = durable;
        log.head_sequence = chain.sequence(end.turn);
        log.next_sequence = chain.highest_sequence.saturating_add(1);
        log.head_is_open = log.head_sequence == chain.highest_sequence
            && log.device.is_blank(log.ring.extent(end.turn).sector(), end.offset)?;
        let unfollowed = |&turn: &u32| Extent(chain.sectors[turn as usize].at.0).end() == 0;
        let gaps = (committed.tail..end.turn).filter(unfollowed).count() as u32;
        let tail_is_lost = chain.sequence(committed.tail) != committed.tail_sequence;
        Ok((log, gaps + u32::from(tail_is_lost)))
    }

    /// Where `position` is, or the log's start if that has been compacted away.
    pub fn find(&mut self, position: Position, before: Cursor) -> Result<Cursor, StoreError> {
        for turn in (self.ring.tail..=before.turn).rev() {
            let header = SectorHeader::read(&mut self.device, self.ring.extent(turn).sector())?;
            match header.map(|header| header.sequence) {
                Some(sequence) if sequence == position.sequence => {
                    return Ok(Cursor { turn, offset: position.offset.into() });
                }
                Some(sequence) if sequence < position.sequence => {
                    return Ok(Cursor::start_of(turn + 1));
                }
                _ => {}
            }
        }
        Ok(Cursor::start_of(self.ring.tail))
    }
}

/// Puts the log's sectors at the start of the ring, and the void and the blank ones after them.
/// In the chain, a sector whose successor is missing ends at 0.
fn order_sectors<'a, F: NorFlash>(
    device: &mut Device<F>,
    ring: &mut Ring<impl DerefMut<Target = [Extent]>>,
    sectors: &'a mut [Entry],
) -> Result<Chain<'a>, OpenError> {
    const FREE: u64 = 1 << 32;
    for (sector, entry) in (1..).zip(sectors.iter_mut()) {
        let header = SectorHeader::read(device, sector)?;
        let key = Key(header.map_or(FREE + u64::from(sector), |header| header.sequence.into()));
        *entry = Entry { key, at: Address(Extent::new(sector, 0).0) };
    }
    let sort = |sectors: &mut [Entry]| {
        sectors.sort_unstable_by_key(|entry| entry.key);
        sectors.partition_point(|entry| entry.key.0 < FREE)
    };
    let started = sort(sectors);
    let highest_sequence = sectors[..started].last().ok_or(OpenError::Unreadable)?.key.0 as u32;

    let mut follows = Position { sequence: highest_sequence, offset: SECTOR_BYTES as u16 };
    for entry in sectors[..started].iter_mut().rev() {
        let (sequence, sector) = (entry.key.0 as u32, Extent(entry.at.0).sector());
        if sequence > follows.sequence {
            entry.key = Key(FREE);
            continue;
        }
        if sequence == follows.sequence {
            entry.at = Address(Extent::new(sector, follows.offset.into()).0);
        }
        follows = SectorHeader::read(device, sector)?.ok_or(OpenError::Unreadable)?.follows;
    }
    let chained = sort(sectors);
    for (slot, entry) in ring.extents.iter_mut().zip(sectors.iter()) {
        let extent = Extent(entry.at.0);
        *slot = if extent.end() == 0 { Extent::new(extent.sector(), SECTOR_BYTES) } else { extent };
    }
    ring.head = chained as u32 - 1;
    Ok(Chain { sectors: &sectors[..chained], highest_sequence })
}

fn newest_seal<F: NorFlash>(
    device: &mut Device<F>,
    ring: &Ring<impl DerefMut<Target = [Extent]>>,
    chain: &Chain,
    page: &mut [u8],
) -> Result<Seal, StoreError> {
    for turn in (0..=ring.head).rev() {
        let (mut scan, mut newest) = (Scan::of_sector(turn), None);
        while let Some(found) = scan.next(device, ring, page)? {
            let seal = found.mark::<Seal>(Kind::Seal, page);
            newest = seal.filter(|seal| seal.written_in == chain.sequence(turn)).or(newest);
        }
        if let Some(seal) = newest {
            return Ok(seal);
        }
    }
    Ok(Seal { end: ORIGIN, tail: ORIGIN.sequence, written_in: 0 })
}
