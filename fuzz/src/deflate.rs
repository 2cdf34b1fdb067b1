//! The chunk writer against a standard inflater: any blocks, in any room, must arrive as they are.

#[path = "../../server-core/tests/support/chunk.rs"]
pub mod chunk;

use std::sync::OnceLock;

use tinore_core::terrain::{Builtin, Generator};
use tinore_core::wire::chunk::{
    ChunkScratch, MAX_PACKET_BYTES, MIN_PACKET_ROOM, write_chunk, write_remainder,
};
use tinore_core::wire::{COMPRESSION_THRESHOLD, Clientbound, VERSIONS};
use tinore_schemas::{BlockState, ChunkKey, ChunkPos, Dimension, LocalChange, LocalPos, WorldSpec};

use self::chunk::{Chunk, unframe};
use crate::Target;
use crate::input::{choices, pick};

pub const TARGET: Target = Target { name: "deflate", run, seeds };

const TERRAINS: [(&str, Dimension); 6] = [
    ("flat", Dimension::Overworld),
    ("classic", Dimension::Overworld),
    ("density", Dimension::Overworld),
    ("bareiron", Dimension::Overworld),
    ("flat", Dimension::TheNether),
    ("flat", Dimension::TheEnd),
];
const STRIDES: [u32; 8] = [1, 2, 3, 15, 16, 17, 256, 257];
const MOST_STROKES: usize = 32;

/// Blocks in a line through the chunk's cells, of one kind or of up to 1,021.
fn stroke(bytes: &[u8; 8]) -> impl Iterator<Item = LocalChange> {
    let [low, middle, high, len, stride, first_low, first_high, kinds] = *bytes;
    let start = u32::from_le_bytes([low, middle, high, 0]);
    let count = if len < 128 { u32::from(len) + 1 } else { u32::from(len - 127) * 32 };
    let first = u32::from(u16::from_le_bytes([first_low, first_high]));
    let kinds = u32::from(kinds) * if stride < 128 { 1 } else { 4 } + 1;
    (0..count).filter_map(move |step| {
        let at = LocalPos::from_index((start + step * pick(&STRIDES, stride)) % LocalPos::COUNT)?;
        let scatter = if stride & 64 == 0 { step } else { step.wrapping_pow(7) >> 5 };
        let state = (first + scatter % kinds) % u32::from(BlockState::COUNT);
        Some(LocalChange::new(at, BlockState(state as u16)))
    })
}

fn run(input: &[u8]) -> bool {
    // Asking a generator for each block costs far more than the rest.
    static GENERATED: [OnceLock<Vec<BlockState>>; TERRAINS.len()] = [const { OnceLock::new() }; _];
    let ([terrain, version, room, misalignment], strokes) = choices(input);
    let (terrain, version) = (usize::from(terrain), usize::from(version));
    let (name, dimension) = TERRAINS[terrain % TERRAINS.len()];
    let version = &VERSIONS[version % VERSIONS.len()];
    let spec = WorldSpec { seed: 1, generator: name.try_into().unwrap(), options: <_>::default() };
    let generator = Builtin::for_world(&spec).unwrap();
    let key = ChunkKey::new(dimension, ChunkPos::new(-2, 1));
    let generate = || {
        let places = (0..).map_while(LocalPos::from_index);
        places.map(|at| generator.block_at(dimension, key.pos.block(at))).collect()
    };
    let mut expected = GENERATED[terrain % TERRAINS.len()].get_or_init(generate).clone();

    let mut changes: Vec<_> =
        strokes.as_chunks().0.iter().take(MOST_STROKES).flat_map(stroke).collect();
    changes.sort_by_key(|change| change.at());
    changes.dedup_by_key(|change| change.at());
    changes.iter().for_each(|change| expected[change.at().index() as usize] = change.state());

    let mut buffer = vec![0xA5; MIN_PACKET_ROOM + usize::from(room).pow(2) / 2 + 3];
    let (out, changes) = (&mut buffer[usize::from(misalignment % 4)..], &mut &changes[..]);
    let (len, mut remainder) =
        write_chunk(version, &generator, key, changes, &mut ChunkScratch::new(), out);
    assert!(len <= MAX_PACKET_BYTES);
    let [(id, body)] = &unframe(&out[..len], COMPRESSION_THRESHOLD)[..] else {
        panic!("a chunk is one packet");
    };
    assert_eq!(*id, version.id(Clientbound::MapChunk));
    let mut chunk = Chunk::decode_as(version, body);
    while !remainder.is_empty() {
        let len = write_remainder(
            version,
            &generator,
            key,
            changes,
            &mut remainder,
            &mut ChunkScratch::new(),
            out,
        );
        assert!(len > 0 || remainder.is_empty(), "the remainder is stuck");
        for (id, body) in unframe(&out[..len], COMPRESSION_THRESHOLD) {
            assert_eq!(id, version.id(Clientbound::MultiBlockChange));
            chunk.apply(&body);
        }
    }
    assert!(chunk.blocks == expected, "the blocks differ");
    true
}

fn seeds() -> Vec<Vec<u8>> {
    let strokes = [
        [0, 0x80, 0, 200, 0, 1, 0, 0],
        [5, 0x90, 0, 140, 66, 0, 9, 20],
        [0, 0, 1, 150, 193, 0, 30, 99],
    ];
    let seed = |terrain: u8| {
        let strokes = strokes[..usize::from(terrain % 3) + 1].as_flattened();
        [&[terrain, terrain, terrain % 2 * 250, terrain], strokes].concat()
    };
    (0..TERRAINS.len() as u8).map(seed).collect()
}
