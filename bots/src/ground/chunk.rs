//! One chunk packet, the sections of it that were needed, and the blocks that have changed since.

use std::collections::BTreeMap;

use tinore_core::wire::{Malformed, Reader};
use tinore_schemas::{LocalPos, SECTIONS};

use super::{Atlas, Packed};

/// How many cells a container has, and the widest entry that still indexes a palette.
const BLOCKS: (usize, u8) = (4096, 8);
const BIOMES: (usize, u8) = (64, 3);
const WIDEST_ENTRY: u8 = 16;

/// Blocks are the protocol's ids.
#[derive(Default)]
pub(super) struct Chunk {
    packet: Option<Packed<Box<[u8]>>>,
    /// From the bottom up; empty until a block is asked for.
    sections: Vec<Option<Section>>,
    changes: BTreeMap<LocalPos, u16>,
}

struct Section {
    bits: u8,
    /// Empty if the entries are ids themselves.
    palette: Box<[u16]>,
    longs: Box<[u8]>,
}

impl Chunk {
    pub fn replace(&mut self, Packed { bytes, inflated_len }: Packed<&[u8]>) {
        self.changes.clear();
        if self.packet.as_ref().is_none_or(|old| *old.bytes != *bytes) {
            self.packet = Some(Packed { bytes: bytes.into(), inflated_len });
            self.sections.clear();
        }
    }

    pub fn set(&mut self, at: LocalPos, block: u16) {
        self.changes.insert(at, block);
    }

    pub fn get(&mut self, at: LocalPos, atlas: &Atlas) -> Option<u16> {
        if let Some(&block) = self.changes.get(&at) {
            return Some(block);
        }
        if self.sections.get(at.section()).is_none_or(Option::is_none)
            && self.unpack(at.section(), atlas).is_err()
        {
            // So that it is not tried again for every block.
            self.packet = None;
        }
        self.sections.get(at.section())?.as_ref()?.get(at.index() as usize % BLOCKS.0)
    }

    /// Keeps the wanted section, its neighbours, and those that are all one block.
    fn unpack(&mut self, wanted: usize, atlas: &Atlas) -> Result<(), Malformed> {
        let Packed { bytes, inflated_len } = self.packet.as_ref().ok_or(Malformed)?;
        let packet = Packed { bytes: &bytes[..], inflated_len: *inflated_len };
        let packet = atlas.inflate(packet, usize::MAX)?;
        let mut r = Reader(&packet);
        let (_id, _place) = (r.varint()?, r.u64()?);
        for _ in 0..r.varint()? {
            let _heightmap = r.varint()?;
            for _ in 0..r.varint()? {
                r.u64()?;
            }
        }
        let mut r = Reader(r.bytes()?);
        self.sections.resize_with(SECTIONS, || None);
        for (index, kept) in self.sections.iter_mut().enumerate() {
            let _blocks_that_are_not_air = r.i16()?;
            let (blocks, _biomes) =
                (Section::read(&mut r, BLOCKS)?, Section::read(&mut r, BIOMES)?);
            if blocks.bits == 0 || index.abs_diff(wanted) <= 1 {
                *kept = Some(blocks);
            }
        }
        Ok(())
    }
}

impl Section {
    fn read(r: &mut Reader<'_>, (cells, widest_index): (usize, u8)) -> Result<Self, Malformed> {
        let bits = r.u8()?;
        let entries = match bits {
            0 => 1,
            _ if bits <= widest_index => r.varint()?,
            _ if bits <= WIDEST_ENTRY => 0,
            _ => return Err(Malformed),
        };
        let palette = (0..entries).map(|_| Ok(r.varint()? as u16)).collect::<Result<_, _>>()?;
        let longs = u64::BITS.checked_div(bits.into()).map_or(0, |n| cells.div_ceil(n as usize));
        Ok(Self { bits, palette, longs: r.0.split_off(..8 * longs).ok_or(Malformed)?.into() })
    }

    fn get(&self, cell: usize) -> Option<u16> {
        let bits = usize::from(self.bits);
        let Some(per_long) = 64_usize.checked_div(bits) else {
            return self.palette.first().copied();
        };
        let long = Reader(self.longs.get(cell / per_long * 8..)?).u64().ok()?;
        let entry = (long >> (cell % per_long * bits) & ((1 << bits) - 1)) as u16;
        if self.palette.is_empty() {
            Some(entry)
        } else {
            self.palette.get(entry as usize).copied()
        }
    }
}
