//! From a generator and a chunk's changes to the finished, compressed chunk packet.
//!
//! Sections are painted one at a time, from the top down as light needs them, and each is
//! compressed at once. The packet's 20 to 150 KiB never exist uncompressed.

mod adler;
mod biomes;
mod bits;
mod bytes;
mod deflate;
mod huffman;
mod pile;
mod remainder;
mod sky;
#[rustfmt::skip]
pub mod trained;
mod writer;

use tinore_schemas::ChunkKey;

use self::deflate::RowScratch;
pub use self::huffman::MAX_CODE_BITS;
pub use self::remainder::{Remainder, write_remainder};
use self::sky::Skylight;
use self::writer::Source;
use super::Version;
use crate::terrain::{Canvas, ChunkChanges, Generator, Painter};

/// The least room in which any chunk can be written.
pub const MIN_PACKET_ROOM: usize = 3072;
/// No chunk packet is longer, however much room there is.
pub const MAX_PACKET_BYTES: usize = 32 * 1024;

/// Working memory for [`write_chunk`] and [`write_remainder`]. It keeps nothing from one call to the next.
pub struct ChunkScratch {
    canvas: Canvas,
    sky: Skylight,
    rows: RowScratch,
}

const _: () = assert!(size_of::<ChunkScratch>() <= 12 * 1024);

impl ChunkScratch {
    pub const fn new() -> Self {
        Self { canvas: Canvas::new(), sky: Skylight::new(), rows: RowScratch::new() }
    }

    pub(crate) fn canvas(&mut self) -> &mut Canvas {
        &mut self.canvas
    }
}

impl Default for ChunkScratch {
    fn default() -> Self {
        Self::new()
    }
}

/// Writes one framed chunk packet at the start of `out`, which must hold [`MIN_PACKET_ROOM`] bytes
/// and may be written all over. Returns its length, and what [`write_remainder`] must still send.
///
/// The remainder is what did not fit, sections with 254 or more kinds of block, and blocks
/// that the client has to see placed: those with a block entity, and those that give light.
pub fn write_chunk(
    version: &Version,
    generator: &impl Generator,
    key: ChunkKey,
    changes: &mut impl ChunkChanges,
    scratch: &mut ChunkScratch,
    out: &mut [u8],
) -> (usize, Remainder) {
    let room = out.len().min(MAX_PACKET_BYTES);
    let (skipped, words, _) = bytemuck::pod_align_to_mut(&mut out[..room]);
    let start = skipped.len();
    let biomes = &biomes::encode(generator, key);
    let (mut len, mut remainder) = Default::default();
    with_painter(generator, key, &mut |painter| {
        let source = Source { version, painter, key, biomes };
        (len, remainder) = writer::write(&source, changes, scratch, words);
    });
    if start > 0 {
        out.copy_within(start..start + len, 0);
    }
    (len, remainder)
}

/// One type for every job, so that a board's image has each generator's painter once.
fn with_painter(generator: &impl Generator, key: ChunkKey, job: &mut dyn FnMut(&dyn Painter)) {
    generator.with_painter(key, job);
}
