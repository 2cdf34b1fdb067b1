//! Which chunks a client holds, and which to send or unload next.

use tinore_schemas::{ChunkKey, ChunkPos, Settings};

use crate::wire::{Packets, Sent};

/// A bare board never serves a view wider than 15 chunks, and so keeps a quarter of the bits.
#[cfg(target_os = "none")]
type Row = u16;
#[cfg(not(target_os = "none"))]
type Row = u32;

const ROWS: usize = Row::BITS as usize;
pub(crate) const MAX_RADIUS: u8 = (ROWS as u8 - 1) / 2;
const MAX_SIDE: usize = 2 * MAX_RADIUS as usize + 1;

/// Every offset within the largest view, nearest first.
pub(super) static NEAREST_FIRST: [(i8, i8); MAX_SIDE * MAX_SIDE] = {
    let radius = MAX_RADIUS as i32;
    let mut table = [(0, 0); MAX_SIDE * MAX_SIDE];
    let (mut filled, mut squared) = (0, 0);
    while filled < table.len() {
        let mut dx = -radius;
        while dx <= radius {
            let rest = squared - dx * dx;
            if rest >= 0 && rest.isqrt().pow(2) == rest && rest.isqrt() <= radius {
                let dz = rest.isqrt() as i8;
                table[filled] = (dx as i8, -dz);
                filled += (dz != 0) as usize;
                table[filled] = (dx as i8, dz);
                filled += 1;
            }
            dx += 1;
        }
        squared += 1;
    }
    table
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Square {
    pub centre: ChunkKey,
    pub radius: u8,
}

impl Square {
    pub fn contains(self, chunk: ChunkKey) -> bool {
        chunk.dimension == self.centre.dimension
            && chunk.pos.distance(self.centre.pos) <= self.radius.into()
    }

    pub fn at(self, (dx, dz): (i8, i8)) -> ChunkKey {
        let ChunkPos { x, z } = self.centre.pos;
        ChunkKey::new(self.centre.dimension, ChunkPos::new(x + i32::from(dx), z + i32::from(dz)))
    }

    fn chunks(self) -> impl Iterator<Item = ChunkKey> {
        let offsets = -(self.radius as i8)..=self.radius as i8;
        offsets.clone().flat_map(move |dz| offsets.clone().map(move |dx| self.at((dx, dz))))
    }
}

/// A bit for each chunk of a square, by the low bits of its coordinates, so nothing shifts when
/// the square moves.
#[derive(Clone, Copy, Default)]
struct ChunkBits([Row; ROWS]);

const _: () = assert!(cfg!(target_os = "none") || MAX_RADIUS == *Settings::VIEW_DISTANCES.end());

impl ChunkBits {
    fn get(&self, chunk: ChunkKey) -> bool {
        self.0[chunk.pos.z as usize % ROWS] >> (chunk.pos.x as usize % ROWS) & 1 != 0
    }

    fn set(&mut self, chunk: ChunkKey, value: bool) {
        let (row, bit) = (&mut self.0[chunk.pos.z as usize % ROWS], chunk.pos.x as usize % ROWS);
        *row = *row & !(1 << bit) | Row::from(value) << bit;
    }
}

pub(super) struct View {
    /// What the client was last told to keep.
    square: Square,
    held: ChunkBits,
    /// Held, and not changed wholesale since.
    fresh: ChunkBits,
    /// All of [`NEAREST_FIRST`] before this is fresh.
    searched: u16,
    /// Whether other chunks are held than when this was last taken.
    has_changed: bool,
}

impl View {
    pub fn new(square: Square) -> Self {
        let none = ChunkBits::default();
        Self { square, held: none, fresh: none, searched: 0, has_changed: true }
    }

    pub fn square(&self) -> Square {
        self.square
    }

    pub fn holds(&self, chunk: ChunkKey) -> bool {
        self.square.contains(chunk) && self.held.get(chunk)
    }

    pub fn take_changed(&mut self) -> bool {
        core::mem::take(&mut self.has_changed)
    }

    /// Unloads what leaves the range, and only then sends the new centre, since a client ignores
    /// the unloading of a chunk far from its centre. Call again after a lack of room.
    pub fn move_to(&mut self, target: Square, out: &mut Packets<'_>) -> Sent {
        if target == self.square {
            return Ok(());
        }
        (self.searched, self.has_changed) = (0, true);
        for chunk in self.square.chunks() {
            if !target.contains(chunk) && self.held.get(chunk) {
                out.unload_chunk(chunk.pos)?;
                self.held.set(chunk, false);
                self.fresh.set(chunk, false);
            }
        }
        out.view_centre(target.centre.pos)?;
        self.square = target;
        Ok(())
    }

    /// The nearest chunk that the client lacks, which from now on counts as sent.
    pub fn take_missing(&mut self) -> Option<ChunkKey> {
        let chunk = self.next_missing()?;
        self.has_changed |= !self.held.get(chunk);
        self.held.set(chunk, true);
        self.fresh.set(chunk, true);
        Some(chunk)
    }

    pub fn next_missing(&mut self) -> Option<ChunkKey> {
        let corner = 2 * i32::from(self.square.radius).pow(2);
        let is_within_corner =
            |&&(dx, dz): &&(i8, i8)| i32::from(dx).pow(2) + i32::from(dz).pow(2) <= corner;
        while let Some(&offset) =
            NEAREST_FIRST.get(usize::from(self.searched)).filter(is_within_corner)
        {
            let chunk = self.square.at(offset);
            if self.square.contains(chunk) && !self.fresh.get(chunk) && chunk.pos.is_in_world() {
                return Some(chunk);
            }
            self.searched += 1;
        }
        None
    }

    /// How many chunks [`Self::take_missing`] would give.
    pub fn missing(&self) -> u16 {
        let is_missing = |&chunk: &ChunkKey| !self.fresh.get(chunk) && chunk.pos.is_in_world();
        self.square.chunks().filter(is_missing).count() as u16
    }

    pub fn resend(&mut self, chunk: ChunkKey) {
        if self.holds(chunk) {
            self.fresh.set(chunk, false);
            self.searched = 0;
        }
    }

    pub fn resend_all(&mut self) {
        self.fresh = ChunkBits::default();
        self.searched = 0;
    }
}
