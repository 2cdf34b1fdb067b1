//! The blocks that a chunk packet left out, sent after it as section updates.

use tinore_schemas::{BlockState, ChunkKey, LocalChange, LocalPos, MIN_Y};

use super::bytes::Bytes;
use super::{ChunkScratch, with_painter};
use crate::data;
use crate::terrain::{ChunkChanges, Generator};
use crate::wire::{COMPRESSION_THRESHOLD, Clientbound, Version};

/// Two bytes of length, the zero that says "not compressed", the id, the section and the count.
const HEAD_BYTES: usize = 2 + 1 + 1 + 8 + 2;
const MAX_RECORD_BYTES: usize = 4;
const CELLS: u32 = 4096;

/// Whether a change is always sent as an update. The client makes a block entity, or spreads a
/// block's light, only when it sees the block placed.
pub(super) fn is_late(state: BlockState) -> bool {
    data::needs_block_entity(state) || data::emits_light(state)
}

/// How much of a section is still to be sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Missing {
    Nothing,
    /// Those, and the terrain's own lights, which every later variant also includes.
    LateChanges,
    Changes,
    /// Every block that is not plain air.
    Blocks,
}

/// What a client still lacks of a chunk. It names places and holds no blocks, so it never goes
/// stale as long as the client is told of edits from the chunk packet on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Remainder {
    /// A [`Missing`] in two bits for each section.
    sections: [u16; 3],
    /// The next cell of the lowest section that lacks anything.
    cell: u16,
}

impl Remainder {
    pub fn is_empty(&self) -> bool {
        self.sections == [0; 3]
    }

    /// Whether it is more than the blocks that always follow a packet.
    pub(crate) fn is_overflow(&self) -> bool {
        const HIGH_BITS: u16 = 0xAAAA;
        self.sections.iter().any(|group| group & HIGH_BITS != 0)
    }

    pub(super) fn set(&mut self, section: usize, missing: Missing) {
        let (group, shift) = (&mut self.sections[section / 8], section % 8 * 2);
        *group = *group & !(3 << shift) | (missing as u16) << shift;
    }

    fn lowest(&self) -> Option<(usize, Missing)> {
        use Missing::{Blocks, Changes, LateChanges, Nothing};
        let (index, group) = self.sections.iter().enumerate().find(|&(_, &group)| group != 0)?;
        let place = group.trailing_zeros() as usize / 2;
        let missing =
            [Nothing, LateChanges, Changes, Blocks][usize::from(group >> (2 * place) & 3)];
        Some((8 * index + place, missing))
    }
}

/// Writes as many framed section updates as fit in `out`, from the world as it is now, and takes
/// them off the remainder. Returns their length.
///
/// If `out` holds [`MIN_PACKET_ROOM`](super::MIN_PACKET_ROOM) bytes, that is 0 only when the
/// remainder is now empty.
pub fn write_remainder(
    version: &Version,
    generator: &impl Generator,
    key: ChunkKey,
    changes: &mut impl ChunkChanges,
    remainder: &mut Remainder,
    scratch: &mut ChunkScratch,
    out: &mut [u8],
) -> usize {
    let room = out.len().min(super::MAX_PACKET_BYTES);
    let out = &mut out[..room];
    let mut len = 0;
    while let Some((section, missing)) = remainder.lowest() {
        let first = CELLS * section as u32;
        let next = first + u32::from(remainder.cell);
        let mut updates = Updates::new(version, key, section, next, &mut out[len..]);
        // To paint a section costs as much as to ask for a hundred of its blocks.
        let canvas = &mut scratch.canvas;
        let is_painted = missing == Missing::Blocks && {
            canvas.start(section);
            with_painter(generator, key, &mut |painter| painter.paint(canvas));
            !canvas.take_stand_ins()
        };
        let fill_in = |updates: &mut Updates, until: u32| {
            let mut places = (updates.next..until).filter_map(LocalPos::from_index);
            let block = |at| match key.pos.block(at) {
                pos if is_painted => canvas.get(pos.x, pos.y, pos.z),
                pos => generator.block_at(key.dimension, pos),
            };
            while missing == Missing::Blocks && !updates.is_full {
                let Some(at) = places.next() else { break };
                let state = block(at);
                match data::emits_light(state) {
                    true => updates.relight(LocalChange::new(at, state)),
                    false => updates.offer(LocalChange::new(at, state), state != BlockState::AIR),
                }
            }
            while !updates.is_full
                && let Some(light) = generator.first_light(key, updates.next..until)
            {
                updates.relight(light);
            }
        };
        changes.visit(section, &mut |slice| {
            for &change in &slice[slice.partition_point(|change| change.at().index() < next)..] {
                fill_in(&mut updates, change.at().index());
                if updates.is_full {
                    return;
                }
                updates.offer(change, missing > Missing::LateChanges || is_late(change.state()));
            }
        });
        fill_in(&mut updates, first + CELLS);
        updates.end_packet();
        len += updates.len;
        if updates.is_full {
            remainder.cell = (updates.next - first) as u16;
            break;
        }
        remainder.cell = 0;
        remainder.set(section, Missing::Nothing);
    }
    len
}

/// Updates of one section, in packets short enough to go uncompressed.
struct Updates<'a> {
    version: &'a Version,
    section: u64,
    out: &'a mut [u8],
    len: usize,
    packet_start: usize,
    records: u32,
    /// The index of the first place that has not been dealt with.
    next: u32,
    is_full: bool,
}

impl<'a> Updates<'a> {
    fn new(
        version: &'a Version,
        key: ChunkKey,
        section: usize,
        next: u32,
        out: &'a mut [u8],
    ) -> Self {
        let field = |value: i32, bits: u32| value as u64 & ((1 << bits) - 1);
        let y = section as i32 + MIN_Y / 16;
        let section = field(key.pos.x, 22) << 42 | field(key.pos.z, 22) << 20 | field(y, 20);
        Self { version, section, out, len: 0, packet_start: 0, records: 0, next, is_full: false }
    }

    /// Takes a block away and puts it back, so that the client sees it placed.
    fn relight(&mut self, light: LocalChange) {
        self.offer(LocalChange::new(light.at(), BlockState::AIR), true);
        self.next = light.at().index();
        if !self.is_full {
            self.offer(light, true);
        }
    }

    fn offer(&mut self, change: LocalChange, is_wanted: bool) {
        let at = change.at();
        if is_wanted {
            if self.len - self.packet_start + MAX_RECORD_BYTES >= COMPRESSION_THRESHOLD {
                self.end_packet();
            }
            let place = (at.x() << 8 | at.z() << 4 | at.y() & 15) as u32;
            let mut record = Bytes::<MAX_RECORD_BYTES>::new();
            record.varint(u32::from(self.version.block(change.state())) << 12 | place);
            let start = self.len.max(self.packet_start + HEAD_BYTES);
            let Some(out) = self.out.get_mut(start..start + record.len()) else {
                self.is_full = true;
                return;
            };
            out.copy_from_slice(&record);
            (self.len, self.records) = (start + record.len(), self.records + 1);
        }
        self.next = at.index() + 1;
    }

    fn end_packet(&mut self) {
        if self.records == 0 {
            return;
        }
        // Varints may be padded, which gives the head a fixed size.
        let padded = |value: u32| [value as u8 | 0x80, (value >> 7) as u8];
        let mut head = Bytes::<HEAD_BYTES>::new();
        head.extend(&padded((self.len - self.packet_start - 2) as u32))
            .extend(&[0, self.version.id(Clientbound::MultiBlockChange)])
            .extend(&self.section.to_be_bytes())
            .extend(&padded(self.records));
        self.out[self.packet_start..][..HEAD_BYTES].copy_from_slice(&head);
        (self.packet_start, self.records) = (self.len, 0);
    }
}
