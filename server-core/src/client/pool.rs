//! Finished chunk packets, kept for the next client that needs them. Clients take copies, so no
//! entry is ever held and any may be overwritten.

use tinore_schemas::{ChunkKey, Dimension};

use super::view::{NEAREST_FIRST, Square};
use crate::feed::{Cursor, Overrun};
use crate::game::{Game, Happening};
use crate::terrain::{Canvas, Oreless};
use crate::wire::chunk::{self, ChunkScratch, Remainder};
use crate::wire::{VERSIONS, Version};
use crate::{Memory, Platform};

/// Chunks prepared in one slice of background work.
const PREPARED_AT_ONCE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct PoolEntry {
    chunk: ChunkKey,
    protocol: u16,
    hides_ores: bool,
    /// In bytes ever written to the arena.
    start: u64,
    len: u32,
    remainder: Remainder,
}

pub(crate) struct PoolMemory<M: Memory> {
    /// A square number of them, whose root is a power of two.
    pub entries: M::Slice<Option<PoolEntry>>,
    pub arena: M::Slice<u8>,
    /// Exactly one.
    pub scratch: M::Slice<ChunkScratch>,
}

pub(crate) struct ChunkPool<M: Memory> {
    memory: PoolMemory<M>,
    side: usize,
    max_packet: usize,
    written: u64,
    /// A wrapping count of the packets that were not found and had to be made.
    pub made: u8,
    happenings: Cursor,
    /// How much of [`NEAREST_FIRST`] around the spawn point is prepared, and how much will be.
    prepared: usize,
    prepared_radius: Option<u8>,
}

impl<M: Memory> ChunkPool<M> {
    pub fn new(memory: PoolMemory<M>, max_packet: usize, prepared_radius: Option<u8>) -> Self {
        let (side, happenings) = (memory.entries.len().isqrt(), Cursor::default());
        let (written, made, prepared) = (0, 0, 0);
        Self { memory, side, max_packet, written, made, happenings, prepared, prepared_radius }
    }

    pub fn clear(&mut self) {
        self.memory.entries.fill(None);
    }

    /// The room for the next packet, and a canvas, for other work between chunks.
    pub fn lend(&mut self) -> (&mut [u8], &mut Canvas) {
        let offset = self.next_room();
        (&mut self.memory.arena[offset..][..self.max_packet], self.memory.scratch[0].canvas())
    }

    pub fn scratch(&mut self) -> &mut ChunkScratch {
        &mut self.memory.scratch[0]
    }

    fn next_room(&mut self) -> usize {
        let tail = self.memory.arena.len() - self.offset(self.written);
        if tail < self.max_packet {
            self.written += tail as u64;
        }
        self.offset(self.written)
    }

    pub fn is_preparing(&self) -> bool {
        self.prepared_radius.is_some()
    }

    /// Makes a few more packets of the spawn area, for one version: all would be a third of an idle
    /// server's memory.
    pub fn prepare<P: Platform>(&mut self, game: &mut Game<P>) {
        let Some(radius) = self.prepared_radius else { return };
        let centre = ChunkKey::new(Dimension::Overworld, game.spawn.chunk());
        let area = Square { centre, radius };
        let rest = NEAREST_FIRST.iter().enumerate().skip(self.prepared);
        let mut rest = rest.filter(|&(_, &offset)| area.contains(area.at(offset)));
        for (index, &offset) in rest.by_ref().take(PREPARED_AT_ONCE) {
            self.packet(game, &VERSIONS[0], area.at(offset));
            self.prepared = index + 1;
        }
        self.prepared_radius = rest.next().map(|_| radius);
    }

    /// The chunk as it is now, and what did not fit in the packet.
    pub fn packet<P: Platform>(
        &mut self,
        game: &mut Game<P>,
        version: &Version,
        chunk: ChunkKey,
    ) -> (&[u8], Remainder) {
        self.forget_changed(game);
        let place = self.place(chunk, version);
        let known = self.memory.entries[place].filter(|entry| {
            (entry.chunk, entry.protocol) == (chunk, version.protocol)
                && entry.hides_ores == game.state.settings.hide_ores
                && self.still_holds(entry)
        });
        let entry = known.unwrap_or_else(|| self.write(game, version, chunk));
        self.memory.entries[place] = Some(entry);
        (&self.memory.arena[self.offset(entry.start)..][..entry.len as usize], entry.remainder)
    }

    fn write<P: Platform>(
        &mut self,
        game: &mut Game<P>,
        version: &Version,
        key: ChunkKey,
    ) -> PoolEntry {
        let (offset, start) = (self.next_room(), self.written);
        let room = &mut self.memory.arena[offset..][..self.max_packet];
        let hides_ores = game.state.settings.hide_ores;
        let (terrain, mut changes) = game.world.chunk(key);
        let generator = &Oreless { terrain, is_on: hides_ores };
        let scratch = &mut self.memory.scratch[0];
        let (len, remainder) =
            chunk::write_chunk(version, generator, key, &mut changes, scratch, room);
        self.written += len as u64;
        self.made = self.made.wrapping_add(1);
        PoolEntry {
            chunk: key,
            protocol: version.protocol,
            hides_ores,
            start,
            len: len as u32,
            remainder,
        }
    }

    /// Writing a packet may scribble on all the room that it was given.
    fn still_holds(&self, entry: &PoolEntry) -> bool {
        self.written + self.max_packet as u64 <= entry.start + self.memory.arena.len() as u64
    }

    fn forget_changed<P: Platform>(&mut self, game: &Game<P>) {
        loop {
            let changed = match game.happenings.peek(self.happenings) {
                Ok(None) => return,
                Ok(Some(Happening::Block { dimension, pos, .. })) => {
                    Some(ChunkKey::new(dimension, pos.chunk()))
                }
                Ok(Some(Happening::Chunk(chunk))) => Some(chunk),
                Ok(Some(_)) => None,
                Err(Overrun) => {
                    self.happenings = game.happenings.head();
                    return self.clear();
                }
            };
            if let Some(chunk) = changed {
                for version in VERSIONS {
                    let place = self.place(chunk, version);
                    self.memory.entries[place].take_if(|entry| entry.chunk == chunk);
                }
            }
            self.happenings.advance(1);
        }
    }

    /// Four consecutive protocols start half of the square apart, so that players of different
    /// versions in one spot do not push out each other's packets.
    fn place(&self, chunk: ChunkKey, version: &Version) -> usize {
        let wrap = |coordinate: i32, halves: u16| {
            let shift = usize::from(halves) * (self.side / 2);
            (coordinate as usize).wrapping_add(shift) & (self.side - 1)
        };
        wrap(chunk.pos.z, version.protocol / 2) * self.side + wrap(chunk.pos.x, version.protocol)
    }

    fn offset(&self, written: u64) -> usize {
        (written % self.memory.arena.len() as u64) as usize
    }
}
