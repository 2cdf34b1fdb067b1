//! Chunk packets, inflated by a standard library and read as a client reads them.

mod blocks;
#[path = "../support/chunk.rs"]
mod chunk;
mod generators;
mod light;
#[path = "../support/pins.rs"]
mod pins;

use std::collections::BTreeMap;

use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;
use tinore_core::terrain::{ChunkChanges, Generator, SpecError};
use tinore_core::wire::chunk::{ChunkScratch, MAX_PACKET_BYTES, write_chunk, write_remainder};
use tinore_core::wire::{COMPRESSION_THRESHOLD, Clientbound, Version};
use tinore_schemas::{
    BlockPos, BlockState, ChunkKey, ChunkPos, Dimension, LocalChange, LocalPos, WorldSpec,
};

use self::chunk::{Chunk, unframe};

const HOME: ChunkKey = overworld(0, 0);
const ROOMY: usize = 64 * 1024;

const fn overworld(x: i32, z: i32) -> ChunkKey {
    ChunkKey::new(Dimension::Overworld, ChunkPos::new(x, z))
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(772);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn places() -> impl Iterator<Item = LocalPos> {
    (0..).map_while(LocalPos::from_index)
}

/// A generator with only the required methods, as a user of the library might write it.
struct Rule {
    ground: i32,
    block: fn(BlockPos) -> BlockState,
}

impl Generator for Rule {
    fn for_world(_: &WorldSpec) -> Result<Self, SpecError> {
        Err(SpecError::BadOption("a rule is made by its test"))
    }

    fn block_at(&self, _: Dimension, pos: BlockPos) -> BlockState {
        (self.block)(pos)
    }

    fn surface_height(&self, _: Dimension, _: i32, _: i32) -> i32 {
        self.ground
    }
}

#[derive(Clone, Debug, Default)]
struct Edits(BTreeMap<LocalPos, BlockState>);

impl Edits {
    fn fill(mut self, from: [i32; 3], to: [i32; 3], state: BlockState) -> Self {
        for y in from[1]..=to[1] {
            for z in from[2]..=to[2] {
                self.0.extend((from[0]..=to[0]).map(|x| (LocalPos::new(x, y, z), state)));
            }
        }
        self
    }

    fn set(self, at: [i32; 3], state: BlockState) -> Self {
        self.fill(at, at, state)
    }
}

/// Hands changes over in short slices, as a store does.
struct Sliced<'a>(&'a [LocalChange]);

impl ChunkChanges for Sliced<'_> {
    fn sections(&mut self) -> u32 {
        self.0.sections()
    }

    fn visit(&mut self, section: usize, visitor: &mut dyn FnMut(&[LocalChange])) {
        self.0.visit(section, &mut |changes| changes.chunks(37).for_each(&mut *visitor));
    }
}

struct Received {
    chunk: Chunk,
    packet_len: usize,
    /// Where the updates after the packet changed a block, the terrain's own lights aside.
    updated: Vec<BlockPos>,
}

/// Sends a chunk through buffers of `room` bytes, and checks every block and biome that arrives.
fn send(generator: &impl Generator, key: ChunkKey, edits: &Edits, room: usize) -> Received {
    thread_local! {
        /// Shared, so that whatever one chunk leaves in it would spoil the next.
        static SCRATCH: std::cell::RefCell<ChunkScratch> = const { std::cell::RefCell::new(ChunkScratch::new()) };
    }
    let version = Version::of(772).unwrap();
    let changes: Vec<_> = edits.0.iter().map(|(&at, &state)| LocalChange::new(at, state)).collect();
    let (changes, mut out) = (&mut Sliced(&changes), vec![0xA5; room + 3]);
    // Buffers start at every alignment.
    let out = &mut out[(edits.0.len() + key.pos.x as usize % 4) % 4..][..room];
    let (packet_len, mut remainder) = SCRATCH
        .with_borrow_mut(|scratch| write_chunk(version, generator, key, changes, scratch, out));
    assert!(packet_len <= MAX_PACKET_BYTES);
    let [(id, body)] = &unframe(&out[..packet_len], COMPRESSION_THRESHOLD)[..] else {
        panic!("a chunk is one packet");
    };
    assert_eq!(*id, version.id(Clientbound::MapChunk));
    let (mut chunk, mut updated) = (Chunk::decode(body), Vec::new());

    while !remainder.is_empty() {
        let len = write_remainder(
            version,
            generator,
            key,
            changes,
            &mut remainder,
            &mut ChunkScratch::new(),
            out,
        );
        assert!(len > 0 || remainder.is_empty(), "the remainder is stuck");
        for (id, body) in unframe(&out[..len], COMPRESSION_THRESHOLD) {
            assert_eq!(id, version.id(Clientbound::MultiBlockChange));
            updated.extend(chunk.apply(&body));
        }
    }

    for at in places() {
        let pos = key.pos.block(at);
        let generated = || generator.block_at(key.dimension, pos);
        assert_eq!(
            chunk.block(pos),
            edits.0.get(&at).copied().unwrap_or_else(generated),
            "at {pos}"
        );
    }
    for (cell, &biome) in (0..).zip(&chunk.biomes) {
        let pos = key.pos.block(LocalPos::new(cell % 4 * 4, 0, cell / 4 % 4 * 4));
        assert_eq!(biome, generator.biome_at(key.dimension, pos.x, pos.z) as u16, "at {pos}");
    }
    let seen_placed: std::collections::HashSet<_> = updated.iter().copied().collect();
    let glows = |pos: &BlockPos| tinore_core::data::emits_light(chunk.block(*pos));
    for pos in places().map(|at| key.pos.block(at)).filter(glows) {
        assert!(seen_placed.contains(&pos), "the client would not light {pos}");
    }
    updated.retain(|pos| !glows(pos) || edits.0.contains_key(&pos.local().unwrap()));
    Received { chunk, packet_len, updated }
}
