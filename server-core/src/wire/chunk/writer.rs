//! Lays out the chunk packet, and decides what to leave out when it does not all fit.

use tinore_schemas::{BlockState, ChunkKey, Dimension, SECTIONS};

use super::bytes::Bytes;
use super::deflate::{Deflater, worst_size};
use super::pile::{FRAME_BYTES, MAX_FIELD_BYTES, Part, Pile};
use super::remainder::{Missing, Remainder, is_late};
use super::sky::Lighting;
use super::trained::{DISTANCE_LENGTHS, LITERAL_LENGTHS};
use super::{ChunkScratch, MAX_CODE_BITS, MIN_PACKET_ROOM, biomes};
use crate::data::{emits_light, holds_fluid};
use crate::terrain::{ChunkChanges, Painter};
use crate::wire::{Clientbound, Version};

/// One below the world, and one above.
const LIGHT_SECTIONS: usize = SECTIONS + 2;
/// The varint 2048.
const LIGHT_ARRAY_LEN: [u8; 2] = [0x80, 0x10];

const HEAD_BYTES: usize = 13;
const MASKS_BYTES: usize = MAX_FIELD_BYTES - HEAD_BYTES;
/// Of a section with one kind of block: the count, the width and the state.
const PLAIN_HEAD_BYTES: usize = 6;
const FLUID_COUNT_BYTES: usize = 2;
/// Three literals and eight matches.
const BRIGHT_SIZE: usize = {
    let each_match = (LITERAL_LENGTHS[285] + DISTANCE_LENGTHS[0]) as usize;
    (3 * MAX_CODE_BITS + 7 * each_match + 2 * MAX_CODE_BITS + 5).div_ceil(32) * 4
};

/// Room for the cheapest form of some sections, with their light and that of two more. It is
/// always kept free, so that a packet can always be finished.
const fn reserve(sections: usize, biome_bytes: usize, has_fluid_count: bool) -> usize {
    let fluid_bytes = if has_fluid_count { FLUID_COUNT_BYTES } else { 0 };
    let each = worst_size(PLAIN_HEAD_BYTES + fluid_bytes + biome_bytes) + BRIGHT_SIZE;
    sections * each + 2 * BRIGHT_SIZE
}

const _: () =
    assert!(FRAME_BYTES + reserve(SECTIONS, biomes::MAX_BYTES, true) + 12 <= MIN_PACKET_ROOM);

pub struct Source<'a> {
    pub version: &'a Version,
    pub painter: &'a dyn Painter,
    pub key: ChunkKey,
    pub biomes: &'a [u8],
}

/// Sections of one kind of block, not yet written because the next may be the same.
#[derive(Clone, Copy, Default)]
struct PlainRun {
    state: BlockState,
    present: u16,
    sections: u32,
}

struct Writer<'a> {
    source: &'a Source<'a>,
    scratch: &'a mut ChunkScratch,
    pile: Pile<'a>,
    /// Room that sections with changes must leave for the terrain below them.
    kept_for_terrain: usize,
    has_overflowed: bool,
    plain: PlainRun,
    /// Which light sections have an array, and which are dark.
    arrays: u32,
    dark: u32,
    remainder: Remainder,
}

/// A change costs a few bytes as an update, but a section of terrain costs 4,096 updates. So if
/// anything is left out, a second try keeps half of the room from the changes.
pub fn write(
    source: &Source,
    changes: &mut dyn ChunkChanges,
    scratch: &mut ChunkScratch,
    out: &mut [u32],
) -> (usize, Remainder) {
    let edited = changes.sections();
    let mut kept_for_terrain = 0;
    loop {
        let half = size_of_val(out) / 2;
        let mut writer = Writer {
            source,
            scratch,
            pile: Pile::new(out),
            kept_for_terrain,
            has_overflowed: false,
            plain: PlainRun::default(),
            arrays: 0,
            dark: 0,
            remainder: Remainder::default(),
        };
        let is_last_try = edited == 0 || kept_for_terrain > 0;
        if writer.write_sections(changes, edited, is_last_try) {
            return writer.finish();
        }
        kept_for_terrain = half.max(1);
    }
}

impl Writer<'_> {
    /// Returns false, if this is not the last try, as soon as something does not fit.
    fn write_sections(
        &mut self,
        changes: &mut dyn ChunkChanges,
        edited: u32,
        is_last_try: bool,
    ) -> bool {
        let no_block_light_arrays = [0];
        self.add_reserved(Part::Light, &|deflater| deflater.bytes(&no_block_light_arrays));
        self.scratch.sky.start(self.source.painter.daylight_floor());
        let has_sky = self.source.key.dimension == Dimension::Overworld;
        let mut above = if has_sky { Lighting::Open } else { Lighting::Dark };
        for section in (0..SECTIONS).rev() {
            let is_edited = edited >> section & 1 != 0;
            let mut missing = self.paint_terrain(section);
            if is_edited {
                missing = missing.max(self.paint_changes(section, changes));
            }
            let ChunkScratch { sky, canvas, .. } = self.scratch;
            let lighting = if has_sky { sky.add(section, canvas) } else { Lighting::Dark };

            let spare = if is_edited { self.kept_for_terrain } else { 0 };
            if !self.add_blocks(section, spare) {
                missing = self.add_fewer_blocks(section, is_edited);
            }
            if missing != Missing::Nothing {
                self.remainder.set(section, missing);
            }
            if lighting != Lighting::Open {
                self.add_light(section + 1, above);
            }
            above = lighting;
            if self.has_overflowed && !is_last_try {
                return false;
            }
        }
        // Even an empty chunk gets an array, which takes it past the compression threshold.
        if has_sky {
            self.add_light(0, above);
        } else {
            self.add_even_light(0, 0);
        }
        true
    }

    fn paint_terrain(&mut self, section: usize) -> Missing {
        let canvas = &mut self.scratch.canvas;
        canvas.start(section);
        self.source.painter.paint(canvas);
        if canvas.take_stand_ins() {
            Missing::Blocks
        } else if canvas.palette().iter().any(|&state| emits_light(state)) {
            Missing::LateChanges
        } else {
            Missing::Nothing
        }
    }

    fn paint_changes(&mut self, section: usize, changes: &mut dyn ChunkChanges) -> Missing {
        let ChunkScratch { canvas, sky, .. } = self.scratch;
        sky.note_terrain(canvas);
        let mut any_late = false;
        changes.visit(section, &mut |slice| any_late |= canvas.apply(slice, is_late));
        match (canvas.take_stand_ins(), any_late) {
            (true, _) => Missing::Changes,
            (false, true) => Missing::LateChanges,
            (false, false) => Missing::Nothing,
        }
    }

    /// Uses up the canvas, and adds it if that leaves `spare` bytes and room for the sections below.
    fn add_blocks(&mut self, section: usize, spare: usize) -> bool {
        let canvas = &self.scratch.canvas;
        if let [state] = *canvas.palette() {
            self.add_plain(state, canvas.present());
            return true;
        }
        self.flush_plain();
        let ChunkScratch { canvas, rows, .. } = self.scratch;
        let Source { version, biomes, .. } = self.source;
        let spare = spare.max(reserve(section, biomes.len(), version.layouts.has_fluid_count));
        let fits = self.pile.prepend(Part::Blocks, spare, |deflater| {
            deflater.bytes(&canvas.present().to_be_bytes());
            if version.layouts.has_fluid_count {
                deflater.bytes(&canvas.fluids().to_be_bytes());
            }
            let width = (canvas.longs().len() * 64 / 4096) as u8;
            let palette = canvas.palette();
            deflater.bytes(Bytes::<3>::new().push(width).varint(palette.len() as u32));
            for &state in palette {
                deflater.bytes(Bytes::<3>::new().varint(version.block(state).into()));
            }
            deflater.rows(rows, canvas.longs());
            deflater.bytes(biomes);
        });
        self.has_overflowed |= !fits;
        fits
    }

    /// Adds a section without its changes or, failing that, as air.
    fn add_fewer_blocks(&mut self, section: usize, is_edited: bool) -> Missing {
        if is_edited {
            let missing = self.paint_terrain(section);
            if self.add_blocks(section, 0) {
                return missing.max(Missing::Changes);
            }
        }
        self.add_plain(BlockState::AIR, 0);
        Missing::Blocks
    }

    fn add_plain(&mut self, state: BlockState, present: u16) {
        if state != self.plain.state {
            self.flush_plain();
        }
        self.plain = PlainRun { state, present, sections: self.plain.sections + 1 };
    }

    fn flush_plain(&mut self) {
        let PlainRun { state, present, sections } = core::mem::take(&mut self.plain);
        if sections > 0 {
            let mut head = Bytes::<{ PLAIN_HEAD_BYTES + FLUID_COUNT_BYTES }>::new();
            let Source { version, biomes, .. } = self.source;
            head.extend(&present.to_be_bytes());
            if version.layouts.has_fluid_count {
                head.extend(&(present * u16::from(holds_fluid(state))).to_be_bytes());
            }
            head.push(0).varint(version.block(state).into());
            self.add_reserved(Part::Blocks, &|deflater| {
                deflater.bytes(&head);
                deflater.bytes(biomes);
                deflater.repeat_all(sections - 1);
            });
        }
    }

    /// Adds the light of a section, or of the one above the world. What does not fit is bright.
    fn add_light(&mut self, section: usize, lighting: Lighting) {
        let bit = 2 << section;
        if lighting == Lighting::Dark
            || lighting == Lighting::Mixed && self.scratch.sky.is_dark(section)
        {
            self.dark |= bit;
            return;
        }
        self.arrays |= bit;
        if lighting == Lighting::Mixed {
            let ChunkScratch { canvas, sky, rows } = self.scratch;
            let array = canvas.spare_rows();
            let runs = sky.runs(section, array, &mut rows.repeats);
            let unwritten = section.saturating_sub(1) + usize::from(self.plain.sections > 0);
            let Source { version, biomes, .. } = self.source;
            let spare = reserve(unwritten, biomes.len(), version.layouts.has_fluid_count);
            let fits = self.pile.prepend(Part::Light, spare, |deflater| {
                deflater.bytes(&LIGHT_ARRAY_LEN);
                deflater.runs(rows, &array[..runs]);
            });
            if fits {
                return;
            }
            self.has_overflowed = true;
        }
        self.add_even_light(section, 0xFF);
    }

    fn add_even_light(&mut self, section: usize, two_levels: u8) {
        self.arrays |= 2 << section;
        self.add_reserved(Part::Light, &|deflater| {
            deflater.bytes(&LIGHT_ARRAY_LEN);
            deflater.flat_rows(two_levels, 256);
        });
    }

    fn add_reserved(&mut self, part: Part, write: &dyn Fn(&mut Deflater)) {
        let fits = self.pile.prepend(part, 0, write);
        debug_assert!(fits, "the reserve was too small");
    }

    fn finish(mut self) -> (usize, Remainder) {
        self.flush_plain();
        let Source { version, key: ChunkKey { pos, .. }, .. } = self.source;
        let mut head = Bytes::<HEAD_BYTES>::new();
        head.push(version.id(Clientbound::MapChunk));
        head.extend(&pos.x.to_be_bytes()).extend(&pos.z.to_be_bytes());
        let no_heightmaps = 0;
        head.push(no_heightmaps).varint(self.pile.blocks_len());

        let mut masks = Bytes::<MASKS_BYTES>::new();
        let no_block_entities = 0;
        masks.push(no_block_entities);
        let (below_the_world, all) = (1, (1 << LIGHT_SECTIONS) - 1);
        // Sky arrays, block arrays, no sky light, no block light.
        for mask in [self.arrays, 0, self.dark | below_the_world, all] {
            match mask {
                0 => masks.push(0),
                _ => masks.push(1).extend(&u64::from(mask).to_be_bytes()),
            };
        }
        masks.push(self.arrays.count_ones() as u8);
        (self.pile.join(&head, &masks), self.remainder)
    }
}
