//! The bytes of the log: a header for each sector, then checksummed records end to end.

use embedded_storage::nor_flash::NorFlash;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh32::xxh32;

use super::device::{Address, Aligned, Device, SECTOR_BYTES, WORD, word};
use super::{Key, StoreError};

pub(super) const HEADER_BYTES: usize = 24;
const SECTOR_HEADER_BYTES: usize = 16;
/// Records follow two copies of the sector's header.
pub(super) const FIRST_RECORD: usize = 2 * SECTOR_HEADER_BYTES;
/// The most pieces that follow a value's first.
pub(super) const MAX_DEPTH: u8 = 32;
/// The largest value.
pub(super) const VALUE_BYTES: usize = 2048;
/// Holds any value together with the edits appended to it.
pub(super) const PAGE_BYTES: usize = VALUE_BYTES + MAX_DEPTH as usize * WORD;

/// A place in the log that means the same after a restart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Position {
    pub sequence: u32,
    pub offset: u16,
}

impl Position {
    /// The first value of the digest of a transaction that starts here.
    pub fn seed(self) -> u32 {
        digest(self.sequence, self.offset.into())
    }
}

#[inline(always)]
fn record_checksum(header: &[u8; HEADER_BYTES], payload: &[u8]) -> u32 {
    // The same hash, in a form that is unrolled for a known length.
    xxh32(payload, xxhash_rust::const_xxh32::xxh32(&header[WORD..], 0))
}

/// Adds a record's checksum to its transaction's digest.
pub(super) fn digest(so_far: u32, checksum: u32) -> u32 {
    xxh32(&checksum.to_le_bytes(), so_far)
}

pub(super) struct SectorHeader {
    /// Counts the sectors ever started, from 1.
    pub sequence: u32,
    /// Where the log ended before this sector. Anything written after that is void.
    pub follows: Position,
}

impl SectorHeader {
    pub fn write<F: NorFlash>(&self, to: &mut Device<F>, sector: u32) -> Result<(), StoreError> {
        let mut copies = Aligned([0; FIRST_RECORD]);
        for bytes in copies.0.as_chunks_mut::<SECTOR_HEADER_BYTES>().0 {
            bytes[4..8].copy_from_slice(&self.sequence.to_le_bytes());
            bytes[8..12].copy_from_slice(&self.follows.sequence.to_le_bytes());
            bytes[12..14].copy_from_slice(&self.follows.offset.to_le_bytes());
            let checksum = xxh32(&bytes[WORD..], 0);
            bytes[..WORD].copy_from_slice(&checksum.to_le_bytes());
        }
        to.write(Address::new(sector, 0), &copies.0)
    }

    pub fn read<F: NorFlash>(
        from: &mut Device<F>,
        sector: u32,
    ) -> Result<Option<Self>, StoreError> {
        let mut copies = Aligned([0; FIRST_RECORD]);
        from.read(Address::new(sector, 0), &mut copies.0)?;
        let mut copies = copies.0.as_chunks::<SECTOR_HEADER_BYTES>().0.iter();
        Ok(copies.find(|&bytes| word(bytes, 0) == xxh32(&bytes[WORD..], 0)).map(|bytes| Self {
            sequence: word(bytes, 4),
            follows: Position { sequence: word(bytes, 8), offset: word(bytes, 12) as u16 },
        }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A piece of a value.
    Value = 1,
    Removal,
    /// A job's records count only from the [`Apply`] that covers them.
    StagedValue,
    StagedRemoval,
    Apply,
    Commit,
    Seal,
}

/// Ends a transaction.
#[derive(Serialize, Deserialize)]
pub(super) struct Commit {
    /// Of every record since the last commit, seals aside. It shows if a disk dropped one.
    pub digest: u32,
    /// The sequence number of the oldest sector that is still needed.
    pub tail: u32,
}

/// Says that a commit is durable, so that a bad record before it is damage and not a torn write.
#[derive(Serialize, Deserialize)]
pub(super) struct Seal {
    pub end: Position,
    pub tail: u32,
    /// The sector that the seal was written to. It tells the seal from one left by a lost erase.
    pub written_in: u32,
}

/// Puts a job's staged records into effect.
#[derive(Serialize, Deserialize)]
pub(super) struct Apply {
    pub from: Position,
    /// Whether they replace everything.
    pub replaces: bool,
    pub has_removals: bool,
}

/// A record's header. A value is a chain of pieces, each pointing to the one before.
#[derive(Clone, Copy, Debug)]
pub(super) struct Header {
    pub kind: Kind,
    pub key: Key,
    /// Of this record's payload.
    pub len: u16,
    /// Of the payloads in the chain so far.
    pub total: u16,
    /// Of the value once it is written afresh; appended edits may cancel each other.
    pub size: u16,
    /// How many pieces come before this one.
    pub depth: u8,
    pub previous: Address,
}

impl Header {
    /// For a record that stands alone.
    pub fn new(kind: Kind, key: Key, len: usize) -> Self {
        let len = len as u16;
        Self { kind, key, len, total: len, size: len, depth: 0, previous: Address(0) }
    }

    /// The bytes that the record takes in its sector.
    pub fn footprint(&self) -> usize {
        HEADER_BYTES + usize::from(self.len).next_multiple_of(WORD)
    }

    /// Returns the record's checksum.
    pub fn write<F: NorFlash>(
        &self,
        to: &mut Device<F>,
        at: Address,
        payload: &[u8],
    ) -> Result<u32, StoreError> {
        let mut header = Aligned([0; HEADER_BYTES]);
        let bytes = &mut header.0;
        bytes[4..12].copy_from_slice(&self.key.0.to_le_bytes());
        bytes[12..16].copy_from_slice(&self.previous.0.to_le_bytes());
        bytes[16..18].copy_from_slice(&self.len.to_le_bytes());
        bytes[18..20].copy_from_slice(&self.total.to_le_bytes());
        bytes[20..22].copy_from_slice(&self.size.to_le_bytes());
        (bytes[22], bytes[23]) = (self.depth, self.kind as u8);
        let checksum = record_checksum(bytes, payload);
        bytes[..WORD].copy_from_slice(&checksum.to_le_bytes());
        to.write(at, bytes)?;
        to.write(at.plus(HEADER_BYTES), payload)?;
        Ok(checksum)
    }
}

/// The first bytes of what may be a record. Its methods are inlined because on a board a header
/// that is returned goes through `memcpy`, which was a third of the cost of opening a world.
pub(super) struct RawHeader {
    at: Address,
    bytes: Aligned<HEADER_BYTES>,
}

impl RawHeader {
    /// Reads as zeroes, which are no header, where none can be.
    #[inline(always)]
    pub fn read<F: NorFlash>(from: &mut Device<F>, at: Address) -> Result<Self, StoreError> {
        let mut bytes = Aligned([0; HEADER_BYTES]);
        let fits = at.offset() + HEADER_BYTES <= SECTOR_BYTES && at.offset().is_multiple_of(WORD);
        if fits && at.0 < Address::new(from.sectors(), 0).0 {
            from.read(at, &mut bytes.0)?;
        }
        Ok(Self { at, bytes })
    }

    pub fn checksum(&self) -> u32 {
        word(&self.bytes.0, 0)
    }

    pub fn previous(&self) -> Address {
        Address(word(&self.bytes.0, 12))
    }

    /// The header, if its fields are within bounds. The checksum is not looked at.
    #[inline(always)]
    pub fn parse(&self) -> Option<Header> {
        use Kind::*;
        const KINDS: [Kind; 7] = [Value, Removal, StagedValue, StagedRemoval, Apply, Commit, Seal];
        let bytes = &self.bytes.0;
        let half = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        let header = Header {
            kind: *KINDS.get(usize::from(bytes[23]).wrapping_sub(1))?,
            key: Key(u64::from(word(bytes, 4)) | u64::from(word(bytes, 8)) << 32),
            previous: self.previous(),
            len: half(16),
            total: half(18),
            size: half(20),
            depth: bytes[22],
        };
        let before = usize::from(header.total.checked_sub(header.len)?);
        let sound = usize::from(header.total.max(header.size)) <= PAGE_BYTES
            && before.is_multiple_of(WORD)
            && self.at.offset() + header.footprint() <= SECTOR_BYTES;
        sound.then_some(header)
    }

    /// The header of an intact record, whose payload is then at its place in the value in `page`.
    #[inline(always)]
    pub fn load<F: NorFlash>(
        &self,
        from: &mut Device<F>,
        page: &mut [u8],
    ) -> Result<Option<Header>, StoreError> {
        let Some(header) = self.parse() else { return Ok(None) };
        let (start, end) = (usize::from(header.total - header.len), usize::from(header.total));
        let Some(words) = page.get_mut(start..end.next_multiple_of(WORD)) else { return Ok(None) };
        if !words.is_empty() {
            from.read(self.at.plus(HEADER_BYTES), words)?;
        }
        let checksum = record_checksum(&self.bytes.0, &page[start..end]);
        Ok((checksum == self.checksum()).then_some(header))
    }
}
