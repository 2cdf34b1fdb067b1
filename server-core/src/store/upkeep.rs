//! Keeps room at the head of the log: by compacting the tail, erasing ahead, or asking to grow.

use embedded_storage::nor_flash::NorFlash;

use super::device::SECTOR_BYTES;
use super::log::Scan;
use super::record::{FIRST_RECORD, HEADER_BYTES, Kind};
use super::{Key, Sizes, Store, StoreError};
use crate::Memory;

/// What a sector holds at least: a value may be split at its end, or a few bytes left over.
pub(super) const SECTOR_PAYLOAD: u32 = (SECTOR_BYTES - FIRST_RECORD - 2 * HEADER_BYTES) as u32;
/// Compaction aims this far above what is needed, so that nothing waits for it.
const SPARE_SECTORS: u32 = 8;
/// Compacted sectors that are worth a commit of their own.
const RETIRED_BATCH: u32 = 16;
/// A store that grows keeps this much garbage, and as much again as it holds, before it compacts.
const TOLERATED_SECTORS: u32 = 48;
/// What a store that grows keeps free for one call, beside a save of every player.
const HEADROOM_SECTORS: u32 = 48;
const HEADROOM_ENTRIES: usize = 512;
const PLAYERS_PER_SECTOR: u32 = 10;
/// Entries that one edit and the next commit may add.
const ENTRIES_PER_EDIT: usize = 8;

/// Who is writing. Each leaves this many sectors free for those above it.
#[derive(Clone, Copy)]
pub(crate) enum Writer {
    Compaction = 3,
    /// The saves that complete a transaction.
    Closing = 5,
    Save = 10,
    Edit = 16,
    Job = 24,
}

pub(super) fn sectors_for(bytes: u32) -> u32 {
    bytes.div_ceil(SECTOR_PAYLOAD)
}

impl<M: Memory, F: NorFlash> Store<M, F> {
    /// Free sectors, less those that compaction may use up before it frees any.
    pub(super) fn room(&self) -> u32 {
        self.log.ring.free().saturating_sub(self.tally.appended / SECTOR_PAYLOAD)
    }

    /// Whether one operation of play can be written in full.
    pub(crate) fn check_room(&self, writer: Writer) -> Result<(), StoreError> {
        self.log.device.check()?;
        let writer = match writer {
            Writer::Save if self.log.has_play => Writer::Closing,
            writer => writer,
        };
        let has_room = self.room() >= writer as u32 && self.index.free() >= ENTRIES_PER_EDIT;
        if has_room { Ok(()) } else { Err(StoreError::Busy) }
    }

    fn needed_room(&self) -> u32 {
        Writer::Job as u32 + self.staging.as_ref().map_or(0, |job| sectors_for(job.demand))
    }

    fn retired(&self) -> u32 {
        self.log.ring.tail - self.log.ring.released
    }

    fn wants_compaction(&self) -> bool {
        let ring = &self.log.ring;
        if self.can_grow() {
            let staged = self.staging.as_ref().map_or(0, |job| job.added.bytes);
            let held = sectors_for(self.tally.bytes) + sectors_for(staged);
            return ring.head - ring.tail > 2 * held + TOLERATED_SECTORS;
        }
        self.room() + self.retired() < self.needed_room() + SPARE_SECTORS
    }

    fn can_grow(&self) -> bool {
        !self.is_stunted && self.log.ring.len + 1 < self.limits.max_sectors
    }

    /// A job's staged records are in no index, so compaction stops at them. It also stops while
    /// they are being linked, when its copies would commit half of the job.
    fn is_pinned(&self) -> bool {
        let job = self.staging.as_ref();
        job.is_some_and(|job| job.link.is_some() || self.log.ring.tail >= job.start.turn)
    }

    /// Whether compaction can gain nothing more: it is pinned, or all that is left is its own copies.
    fn is_spent(&self) -> bool {
        self.is_pinned() || self.log.ring.tail > self.log.last_news
    }

    /// Whether play will soon be refused, and only the end of the job would bring room.
    pub(crate) fn is_starved_by_job(&self) -> bool {
        let is_short = self.room() + self.retired() <= Writer::Edit as u32 + 1;
        is_short && self.is_pinned() && !self.can_grow()
    }

    /// Recovery starts from the last durable commit, so that must stay on flash.
    fn has_reached_durable(&self) -> bool {
        self.log.ring.tail >= self.log.durable.head
    }

    /// Copies take room until they are durable, so they leave play its own if a commit will help.
    fn yields_to_play(&self) -> bool {
        self.room() <= Writer::Edit as u32 + 1 && (self.log.has_play || self.retired() > 0)
    }

    fn is_compacting(&self) -> bool {
        let is_blocked = self.is_spent() || self.has_reached_durable() || self.yields_to_play();
        self.wants_compaction() && !is_blocked && self.log.ring.free() > Writer::Compaction as u32
    }

    /// Waits for the first write, so that a world that is only read is left as it was.
    pub(crate) fn wants_erase(&self) -> bool {
        let wanted = self.limits.erase_ahead.min(self.log.ring.free());
        self.log.has_written && self.log.erased_ahead() < wanted
    }

    /// Whether a job can write what it has demanded now, or will get no more room by waiting.
    pub(super) fn is_ready_for_job(&self) -> bool {
        let is_exhausted = self.is_spent() && self.retired() == 0 && !self.can_grow();
        // Jobs that follow each other closely would otherwise grow a file without end.
        let is_behind = self.wants_erase() || self.can_grow() && self.is_compacting();
        (!self.is_short_of_room() || is_exhausted) && !is_behind || self.has_failed()
    }

    fn is_short_of_room(&self) -> bool {
        self.room() < self.needed_room()
    }

    /// Whether there is upkeep to do. A world that nothing has tried to write to needs none.
    pub(crate) fn needs_maintenance(&self) -> bool {
        let is_in_use =
            self.log.has_written || self.staging.is_some() || self.room() < Writer::Edit as u32;
        !self.has_failed()
            && (self.has_grown || self.wants_erase() || is_in_use && self.is_compacting())
    }

    pub(crate) fn wants_commit(&self) -> bool {
        let retired = self.log.ring.tail - self.log.committed.tail;
        let is_in_the_way = self.has_reached_durable() || self.log.has_play;
        let would_help = retired > 0 || is_in_the_way && !self.is_pinned();
        let is_stuck = self.is_short_of_room() && !self.is_compacting() && would_help;
        let can_commit = self.log.dirty && !self.log.awaits_barrier() && !self.has_failed();
        can_commit && (is_stuck || retired >= RETIRED_BATCH * self.limits.sectors_per_compaction)
    }

    pub(crate) fn commit_upkeep(&mut self) -> Result<(), StoreError> {
        if self.wants_commit() && !self.log.has_play {
            self.log.commit()?;
        }
        Ok(())
    }

    pub(crate) fn maintain(&mut self) -> Result<(), StoreError> {
        self.has_grown = false;
        if !self.needs_maintenance() {
            return self.log.device.check();
        }
        if self.wants_erase() {
            return self.log.erase_next();
        }
        for _ in 0..self.limits.sectors_per_compaction {
            if self.is_compacting() {
                self.compact_tail()?;
            }
        }
        Ok(())
    }

    fn compact_tail(&mut self) -> Result<(), StoreError> {
        let mut scan = Scan::of_sector(self.log.ring.tail);
        let before = (self.log.has_play, self.log.last_news);
        while let Some(found) = self.scan(&mut scan)? {
            // A value's first piece is its oldest, unless damage has taken it.
            let may_be_oldest = found.header.depth == 0 || self.damage.count > 0;
            let is_value = matches!(found.header.kind, Kind::Value | Kind::StagedValue);
            if is_value && may_be_oldest && self.is_part_of(found.header.key, found.at)? {
                self.copy_to_head(found.header.key)?;
            }
            if let Some(at) = found.skipped {
                self.damage.note(at);
            }
        }
        (self.log.has_play, self.log.last_news) = before;
        self.log.retire_tail()
    }

    fn copy_to_head(&mut self, key: Key) -> Result<(), StoreError> {
        if key.is_leaf() {
            let span = self.span(key);
            return self.rewrite_leaf(span);
        }
        match self.get_bytes(key)?.map(<[u8]>::len) {
            Some(len) => self.put_page(key, 0..len),
            None => self.remove(key),
        }
    }

    /// Index entries that a job will need beyond those in use.
    pub(super) fn entries_for_job(&self) -> usize {
        let waiting = self.staging.as_ref().filter(|job| job.link.is_none());
        waiting.map_or(0, |job| job.values as usize + ENTRIES_PER_EDIT)
    }

    /// The sizes to grow to, if it is time. Growing by a factor keeps its cost linear.
    pub(crate) fn wanted_sizes(&self) -> Option<Sizes> {
        let now =
            Sizes { sectors: self.log.ring.len + 1, entries: self.index.len() + self.index.free() };
        let mut wanted = now;
        let room = self.needed_room() + HEADROOM_SECTORS + self.tally.players / PLAYERS_PER_SECTOR;
        if self.room() < room {
            let least = now.sectors + room - self.room();
            wanted.sectors = least.max(now.sectors * 3 / 2).min(self.limits.max_sectors);
        }
        let entries = self.index.len() + self.entries_for_job() + HEADROOM_ENTRIES;
        if now.entries < entries {
            wanted.entries = entries.max(now.entries * 2);
        }
        (self.limits.grows() && wanted != now).then_some(wanted)
    }
}
