//! Appends records to the ring of sectors, commits them, and follows which commits are durable.

use core::ops::DerefMut;

use embedded_storage::nor_flash::NorFlash;
use serde::Serialize;

use super::device::{Address, Aligned, Device, SECTOR_BYTES, WORD};
use super::record::{
    Commit, FIRST_RECORD, HEADER_BYTES, Header, Kind, Position, RawHeader, Seal, SectorHeader,
    digest,
};
use super::ring::{Cursor, Extent, Ring};
use super::{Key, StoreError};

/// Holds the payload of any commit, seal or apply record.
const MARK_BYTES: usize = 24;

/// Names a commit. Once the driver has synced for it, that commit and all before it are durable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Barrier(pub(super) u64);

/// The log as of one commit.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    pub barrier: Barrier,
    pub end: Position,
    pub head: u32,
    pub tail: u32,
    pub tail_sequence: u32,
    pub sectors: u32,
}

/// An intact record. Its payload is in the page that it was read with.
pub(super) struct Found {
    pub at: Address,
    pub header: Header,
    pub checksum: u32,
    /// Where the bytes that had to be skipped to reach it began.
    pub skipped: Option<Address>,
}

pub(super) struct Log<F, S> {
    pub device: Device<F>,
    pub ring: Ring<S>,
    pub head_sequence: u32,
    pub next_sequence: u32,
    pub tail_sequence: u32,
    /// False if a power cut left bytes after the head's last record.
    pub head_is_open: bool,
    /// The turns up to this one are erased.
    pub erased: u32,
    pub digest: u32,
    pub dirty: bool,
    /// Whether the transaction changes the world, and so must be committed with its players.
    pub has_play: bool,
    pub has_written: bool,
    /// The turn of the latest write of data that was not compaction's.
    pub last_news: u32,
    pub committed: Checkpoint,
    pub syncing: Option<Checkpoint>,
    pub durable: Checkpoint,
}

impl<F: NorFlash, S: DerefMut<Target = [Extent]>> Log<F, S> {
    /// Where the log ends.
    pub fn position(&self) -> Position {
        Position { sequence: self.head_sequence, offset: self.ring.end().offset as u16 }
    }

    /// Starts a sector unless `least` bytes of payload fit; returns how many do.
    pub fn make_room(&mut self, least: usize) -> Result<usize, StoreError> {
        let needed = HEADER_BYTES + least.next_multiple_of(WORD);
        if !self.head_is_open || self.ring.end().offset + needed > SECTOR_BYTES {
            self.start_sector()?;
        }
        Ok(SECTOR_BYTES - self.ring.end().offset - HEADER_BYTES)
    }

    fn start_sector(&mut self) -> Result<(), StoreError> {
        if self.ring.free() == 0 {
            // Callers leave a reserve, so this is an operation cut short.
            return Err(self.device.fail());
        }
        if self.erased_ahead() == 0 {
            self.erase_next()?;
        }
        let header = SectorHeader { sequence: self.next_sequence, follows: self.position() };
        header.write(&mut self.device, self.ring.extent(self.ring.head + 1).sector())?;
        self.ring.head += 1;
        self.ring.set_end(self.ring.head, FIRST_RECORD);
        self.head_sequence = self.next_sequence;
        self.next_sequence = self.next_sequence.saturating_add(1);
        self.head_is_open = true;
        Ok(())
    }

    pub fn erased_ahead(&self) -> u32 {
        self.erased - self.ring.head
    }

    pub fn erase_next(&mut self) -> Result<(), StoreError> {
        self.device.erase(self.ring.extent(self.erased + 1).sector())?;
        self.erased += 1;
        Ok(())
    }

    pub fn append(&mut self, header: &Header, payload: &[u8]) -> Result<Address, StoreError> {
        self.make_room(payload.len())?;
        let end = self.ring.end();
        let at = self.ring.address(end);
        let checksum = header.write(&mut self.device, at, payload)?;
        self.ring.set_end(end.turn, end.offset + header.footprint());
        if header.kind != Kind::Seal {
            self.digest = digest(self.digest, checksum);
            (self.dirty, self.has_written) = (true, true);
        }
        if !matches!(header.kind, Kind::Commit | Kind::Seal) {
            self.last_news = end.turn;
        }
        self.has_play |= matches!(header.kind, Kind::Value | Kind::Removal | Kind::Apply);
        Ok(at)
    }

    pub fn append_mark(&mut self, kind: Kind, mark: &impl Serialize) -> Result<(), StoreError> {
        let mut buffer = Aligned([0; MARK_BYTES]);
        let payload = postcard::to_slice(mark, &mut buffer.0).map_err(|_| self.device.fail())?;
        self.append(&Header::new(kind, Key(0), payload.len()), payload).map(drop)
    }

    pub fn commit(&mut self) -> Result<Barrier, StoreError> {
        self.device.check()?;
        if self.dirty {
            let commit = Commit { digest: self.digest, tail: self.tail_sequence };
            self.append_mark(Kind::Commit, &commit)?;
            self.committed = Checkpoint {
                barrier: Barrier(self.committed.barrier.0 + 1),
                end: self.position(),
                head: self.ring.head,
                tail: self.ring.tail,
                tail_sequence: self.tail_sequence,
                sectors: self.ring.len + 1,
            };
            (self.digest, self.dirty, self.has_play) = (self.position().seed(), false, false);
        }
        Ok(self.committed.barrier)
    }

    pub fn awaits_barrier(&self) -> bool {
        self.committed.barrier > self.durable.barrier
    }

    pub fn poll_barrier(&mut self) -> Option<Barrier> {
        let wanted = self.syncing.is_none() && self.awaits_barrier();
        wanted.then(|| self.syncing.insert(self.committed).barrier)
    }

    pub fn handle_barrier(&mut self, synced: Barrier) -> Result<(), StoreError> {
        let polled = self.syncing.take_if(|checkpoint| checkpoint.barrier <= synced);
        let reached = if self.committed.barrier <= synced { Some(self.committed) } else { polled };
        let Some(reached) = reached.filter(|it| it.barrier > self.durable.barrier) else {
            return Ok(());
        };
        self.durable = reached;
        self.ring.released = reached.tail;
        self.make_room(MARK_BYTES)?;
        let Checkpoint { end, tail_sequence: tail, .. } = reached;
        self.append_mark(Kind::Seal, &Seal { end, tail, written_in: self.head_sequence })
    }

    /// Gives up the oldest sector. It is reused once the next commit is durable.
    pub fn retire_tail(&mut self) -> Result<(), StoreError> {
        let sector = self.ring.extent(self.ring.tail + 1).sector();
        let header = SectorHeader::read(&mut self.device, sector)?;
        self.tail_sequence = header.map_or(self.tail_sequence.saturating_add(1), |it| it.sequence);
        self.ring.tail += 1;
        self.dirty = true;
        Ok(())
    }
}

/// Reads the log forwards, finding its way past anything that is not an intact record.
#[derive(Clone)]
pub(super) struct Scan {
    pub cursor: Cursor,
    pub end: Cursor,
    /// Where the bytes skipped since the last record began.
    pub skipped: Option<Address>,
    /// Reads headers alone, for a stretch that has just been found intact.
    pub is_trusting: bool,
}

impl Scan {
    pub fn new(from: Cursor, end: Cursor) -> Self {
        Self { cursor: from, end, skipped: None, is_trusting: false }
    }

    pub fn of_sector(turn: u32) -> Self {
        Self::new(Cursor::start_of(turn), Cursor { turn, offset: SECTOR_BYTES })
    }

    #[inline(always)]
    pub fn next<F: NorFlash>(
        &mut self,
        device: &mut Device<F>,
        ring: &Ring<impl DerefMut<Target = [Extent]>>,
        page: &mut [u8],
    ) -> Result<Option<Found>, StoreError> {
        while self.cursor < self.end {
            let extent = ring.extent(self.cursor.turn);
            if self.cursor.offset >= extent.end() {
                self.cursor = Cursor::start_of(self.cursor.turn + 1);
                continue;
            }
            let at = Address::new(extent.sector(), self.cursor.offset);
            let raw = RawHeader::read(device, at)?;
            let header = if self.is_trusting { raw.parse() } else { raw.load(device, page)? };
            if let Some(header) = header {
                self.cursor.offset += header.footprint();
                let (checksum, skipped) = (raw.checksum(), self.skipped.take());
                return Ok(Some(Found { at, header, checksum, skipped }));
            }
            self.skipped.get_or_insert(at);
            self.cursor.offset += WORD;
        }
        Ok(None)
    }
}
