//! The blocks that a client holds. Chunk packets are decoded only when they are compared, and
//! kept as their difference from generated terrain, which makes a day of play affordable.

use std::collections::{BTreeMap, HashMap};

use tinore_core::terrain::{Builtin, Canvas, Generator};
use tinore_core::wire::{Clientbound, Version};
use tinore_schemas::*;
use xxhash_rust::xxh32::xxh32;

use super::backup::set_change;
use crate::chunk::{Chunk, section_update};

#[derive(Default)]
struct Held {
    /// Until it is decoded.
    packet: Option<Vec<u8>>,
    differences: Vec<LocalChange>,
    updates: Vec<(BlockPos, BlockState)>,
}

pub struct Scenery {
    version: &'static Version,
    pub dimension: Option<Dimension>,
    chunks: BTreeMap<ChunkPos, Held>,
}

/// The differences in each chunk packet that has been decoded, by its length and its hash.
#[derive(Default)]
pub struct Decoded(HashMap<(ChunkKey, usize, u32), Vec<LocalChange>>);

impl Scenery {
    pub fn new(version: &'static Version) -> Self {
        Self { version, dimension: None, chunks: BTreeMap::new() }
    }

    /// Returns false for a packet that is not about blocks.
    pub fn take(&mut self, id: u8, body: &[u8]) -> bool {
        let version = self.version;
        let is = |kind| version.id(kind) == id;
        let int = |at: usize| i32::from_be_bytes(*body[at..].first_chunk().unwrap());
        if is(Clientbound::MapChunk) {
            let held = Held { packet: Some(body.to_vec()), ..Held::default() };
            self.chunks.insert(ChunkPos::new(int(0), int(4)), held);
        } else if is(Clientbound::UnloadChunk) {
            assert!(self.chunks.remove(&ChunkPos::new(int(4), int(0))).is_some());
        } else if is(Clientbound::MultiBlockChange) {
            section_update(version, body).into_iter().for_each(|(pos, state)| self.set(pos, state));
        } else {
            return false;
        }
        true
    }

    pub fn set(&mut self, pos: BlockPos, state: BlockState) {
        if let Some(held) = self.chunks.get_mut(&pos.chunk()) {
            held.updates.push((pos, state));
        }
    }

    /// For a login or a respawn packet, whose last dimension's name is the player's. Returns
    /// whether that is another than before, where a client drops its chunks and entities.
    pub fn enter(&mut self, body: &[u8]) -> bool {
        let place = |dimension: &Dimension| {
            let name = dimension.name().as_bytes();
            body.windows(name.len()).rposition(|bytes| bytes == name)
        };
        let dimension = Dimension::ALL.into_iter().max_by_key(place);
        let is_new = std::mem::replace(&mut self.dimension, dimension) != dimension;
        if is_new {
            self.chunks.clear();
        }
        is_new
    }

    /// Each chunk, with every block in which it differs from terrain.
    pub fn differences(
        &mut self,
        terrain: &Builtin,
        decoded: &mut Decoded,
    ) -> impl Iterator<Item = (ChunkKey, &[LocalChange])> {
        let (dimension, version) = (self.dimension.unwrap(), self.version);
        self.chunks.iter_mut().map(move |(&pos, held)| {
            let key = ChunkKey::new(dimension, pos);
            if let Some(packet) = held.packet.take() {
                let known = decoded.0.entry((key, packet.len(), xxh32(&packet, 0)));
                held.differences =
                    known.or_insert_with(|| decode(version, &packet, key, terrain)).clone();
            }
            for (pos, state) in held.updates.drain(..) {
                let change = (state != terrain.block_at(dimension, pos)).then_some(state);
                set_change(&mut held.differences, pos.local().unwrap(), change);
            }
            (key, &held.differences[..])
        })
    }
}

fn decode(
    version: &'static Version,
    packet: &[u8],
    key: ChunkKey,
    terrain: &Builtin,
) -> Vec<LocalChange> {
    let (chunk, mut differences) = (Chunk::decode_as(version, packet), Vec::new());
    terrain.with_painter(key, |painter| {
        for (section, states) in chunk.blocks.chunks(4096).enumerate() {
            let canvas = Canvas::painted(painter, section);
            if canvas.as_ref().is_some_and(Canvas::is_empty) && states == [BlockState::AIR; 4096] {
                continue;
            }
            for (index, &state) in (section as u32 * 4096..).zip(states) {
                let at = LocalPos::from_index(index).unwrap();
                let generated = match &canvas {
                    Some(canvas) => canvas.get(at.x(), at.y(), at.z()),
                    None => terrain.block_at(key.dimension, key.pos.block(at)),
                };
                if state != generated {
                    differences.push(LocalChange::new(at, state));
                }
            }
        }
    });
    differences
}
