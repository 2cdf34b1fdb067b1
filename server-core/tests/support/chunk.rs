//! Reads chunk packets and section updates as a client does, sharing only the numbering of blocks
//! with the server. Anything that the vanilla client would refuse or misread is a panic.

use tinore_core::wire::{VERSIONS, Version};
use tinore_schemas::{BlockPos, BlockState, ChunkPos};

const CELLS: usize = 4096;
const SECTIONS: usize = 24;
const LIGHT_SECTIONS: usize = SECTIONS + 2;
/// Air, void air and cave air.
const AIR_STATES: [u16; 3] = [0, 14_013, 14_014];
const FIRST_WITH_FLUID_COUNTS: u16 = 775;

/// A chunk as a client holds it.
#[derive(Clone)]
pub struct Chunk {
    pub pos: ChunkPos,
    /// By y from -64, then z, then x.
    pub blocks: Vec<BlockState>,
    /// In the same order.
    pub sky_light: Vec<u8>,
    /// One for each 4 x 4 x 4 blocks, in the same order.
    pub biomes: Vec<u16>,
    version: &'static Version,
}

impl Chunk {
    /// In the oldest version.
    pub fn decode(body: &[u8]) -> Self {
        Self::decode_as(&VERSIONS[0], body)
    }

    /// Reads the body of a `map_chunk` packet: all that follows its id.
    pub fn decode_as(version: &'static Version, body: &[u8]) -> Self {
        let mut packet = Reader(body);
        let pos =
            ChunkPos::new(i32::from_be_bytes(packet.array()), i32::from_be_bytes(packet.array()));
        for _heightmap in 0..packet.varint() {
            let (_kind, longs) = (packet.varint(), packet.varint());
            packet.take(8 * longs);
        }

        let size = packet.varint();
        let mut sections = Reader(packet.take(size));
        let (mut blocks, mut biomes) = (Vec::new(), Vec::new());
        for section in 0..SECTIONS {
            let claimed = u16::from_be_bytes(sections.array());
            if version.protocol >= FIRST_WITH_FLUID_COUNTS {
                assert!(u16::from_be_bytes(sections.array()) <= claimed, "more fluids than blocks");
            }
            let states = sections.container(CELLS, &[4, 5, 6, 7, 8], |id| known_state(version, id));
            let present = states.iter().filter(|state| !AIR_STATES.contains(&state.0)).count();
            assert_eq!(usize::from(claimed), present, "blocks in section {section} of {pos:?}");
            blocks.extend(states);
            biomes.extend(sections.container(64, &[1, 2, 3], |id| id));
        }
        assert!(sections.0.is_empty(), "bytes are left after the last section");
        assert_eq!(packet.varint(), 0, "block entities");

        let [sky, block, no_sky, no_block] = [(); 4].map(|()| packet.bit_set());
        assert_eq!((sky & no_sky, block & no_block), (0, 0), "a section is both lit and dark");
        let mut arrays = packet.light_arrays(sky).into_iter();
        packet.light_arrays(block);
        assert!(packet.0.is_empty(), "bytes are left at the end of the packet");

        let mut sky_light = Vec::new();
        for section in 0..LIGHT_SECTIONS {
            if sky >> section & 1 != 0 {
                sky_light
                    .extend(arrays.next().unwrap().iter().flat_map(|byte| [byte & 15, byte >> 4]));
            } else if no_sky >> section & 1 != 0 {
                sky_light.extend([0; CELLS]);
            } else {
                assert!(sky != 0 && sky >> section == 0, "light section {section} is undefined");
                sky_light.extend([15; CELLS]);
            }
        }
        let sky_light = sky_light[CELLS..][..SECTIONS * CELLS].to_vec();
        Self { pos, blocks, sky_light, biomes, version }
    }

    pub fn block(&self, pos: BlockPos) -> BlockState {
        self.blocks[self.index(pos)]
    }

    pub fn set_block(&mut self, pos: BlockPos, state: BlockState) {
        let index = self.index(pos);
        self.blocks[index] = state;
    }

    /// Applies the body of a `multi_block_change` packet for this chunk. Returns the places where
    /// it changed a block, since only there does a client make block entities and relight.
    pub fn apply(&mut self, body: &[u8]) -> Vec<BlockPos> {
        let mut updates = section_update(self.version, body);
        updates.retain(|&(pos, state)| {
            let differs = self.block(pos) != state;
            self.set_block(pos, state);
            differs
        });
        updates.into_iter().map(|(pos, _)| pos).collect()
    }

    pub fn index(&self, pos: BlockPos) -> usize {
        assert_eq!(ChunkPos::new(pos.x >> 4, pos.z >> 4), self.pos, "{pos} is in another chunk");
        ((pos.y + 64) * 256 + (pos.z & 15) * 16 + (pos.x & 15)) as usize
    }
}

/// Reads the body of a `multi_block_change` packet.
pub fn section_update(version: &Version, body: &[u8]) -> Vec<(BlockPos, BlockState)> {
    let mut packet = Reader(body);
    let section = i64::from_be_bytes(packet.array());
    let [x, y, z] =
        [section >> 42, section << 44 >> 44, section << 22 >> 42].map(|n| 16 * n as i32);
    let updates = (0..packet.varint()).map(|_| packet.varint() as i32).map(|record| {
        let pos = BlockPos::new(x + (record >> 8 & 15), y + (record & 15), z + (record >> 4 & 15));
        (pos, known_state(version, (record >> 12).try_into().unwrap()))
    });
    let updates = updates.collect();
    assert!(packet.0.is_empty(), "bytes are left at the end of the packet");
    updates
}

/// Splits whole frames of a connection under compression into packet ids and bodies.
pub fn unframe(frames: &[u8], threshold: usize) -> Vec<(u8, Vec<u8>)> {
    let (mut frames, mut packets) = (Reader(frames), Vec::new());
    while !frames.0.is_empty() {
        let len = frames.varint();
        let mut frame = Reader(frames.take(len));
        let packet = match frame.varint() {
            0 => frame.0.to_vec(),
            len => inflate(frame.0, len),
        };
        assert_eq!(packet.len() >= threshold, packet != frame.0, "the threshold decides");
        packets.push((packet[0], packet[1..].to_vec()));
    }
    packets
}

fn inflate(stream: &[u8], len: usize) -> Vec<u8> {
    let (mut zlib, mut packet) = (flate2::Decompress::new(true), Vec::with_capacity(len + 1));
    let status = zlib.decompress_vec(stream, &mut packet, flate2::FlushDecompress::Finish).unwrap();
    assert_eq!(status, flate2::Status::StreamEnd);
    assert_eq!((zlib.total_in() as usize, packet.len()), (stream.len(), len));
    packet
}

fn known_state(version: &Version, id: u16) -> BlockState {
    version.stored_block(id).unwrap_or_else(|| panic!("there is no block state {id}"))
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, len: usize) -> &'a [u8] {
        self.0.split_off(..len).expect("the packet ends too soon")
    }

    fn array<const N: usize>(&mut self) -> [u8; N] {
        self.take(N).try_into().unwrap()
    }

    fn varint(&mut self) -> usize {
        let len = self.0.iter().position(|&byte| byte < 0x80).expect("a varint ends") + 1;
        assert!(len <= 5);
        self.take(len).iter().rfold(0, |value, &byte| value << 7 | usize::from(byte & 0x7F))
    }

    fn bit_set(&mut self) -> u64 {
        let longs = self.varint();
        assert!(longs <= 1);
        let bits = if longs == 0 { 0 } else { u64::from_be_bytes(self.array()) };
        assert_eq!(bits >> LIGHT_SECTIONS, 0);
        bits
    }

    fn light_arrays(&mut self, mask: u64) -> Vec<&'a [u8]> {
        assert_eq!(self.varint(), mask.count_ones() as usize, "light arrays");
        let array = |_| {
            assert_eq!(self.varint(), CELLS / 2);
            self.take(CELLS / 2)
        };
        (0..mask.count_ones()).map(array).collect()
    }

    fn container<T: Copy>(
        &mut self,
        cells: usize,
        palette_widths: &[usize],
        read: impl Fn(u16) -> T,
    ) -> Vec<T> {
        let width = usize::from(self.take(1)[0]);
        if width == 0 {
            return vec![read(self.varint().try_into().unwrap()); cells];
        }
        assert!(palette_widths.contains(&width), "a width of {width} bits");
        let palette: Vec<T> =
            (0..self.varint()).map(|_| read(self.varint().try_into().unwrap())).collect();
        assert!(palette.len() <= 1 << width);
        let per_long = 64 / width;
        let longs: Vec<_> =
            (0..cells.div_ceil(per_long)).map(|_| u64::from_be_bytes(self.array())).collect();
        let index =
            |cell: usize| (longs[cell / per_long] >> (cell % per_long * width)) % (1 << width);
        (0..cells).map(|cell| palette[index(cell) as usize]).collect()
    }
}
