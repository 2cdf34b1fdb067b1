//! A box of a world as a Sponge schematic of version 2, which WorldEdit 7 reads.

use std::collections::BTreeMap;
use std::io::{self, Write};

use fastnbt::{ByteArray, IntArray, SerOpts};
use flate2::{Compression, write::GzEncoder};
use serde::Serialize;
use tinore_core::data::{Kind, State};
use tinore_core::terrain::Generator;
use tinore_schemas::{BlockBox, BlockPos, BlockState, ContainerRecord, Dimension, MAX_Y, MIN_Y};

use crate::editing::Patch;
use crate::names::{block_name, full_block_name, item_name};
use crate::{Client, LinkError, Phase, Progress};

pub const EXTENSION: &str = "schem";
/// 512 x 128 x 512.
pub const MAX_BLOCKS: u64 = 1 << 25;
/// Some readers take a side as a signed number.
pub const MAX_SIDE: i32 = i16::MAX as i32;
/// Minecraft 1.21.8, whose ids a world is stored in.
const DATA_VERSION: i32 = 4440;

#[derive(Debug, thiserror::Error)]
pub enum AreaError {
    #[error("the box reaches outside the world, where y is from {MIN_Y} to {MAX_Y}; shrink it")]
    OutsideWorld,
    #[error("a schematic holds {MAX_BLOCKS} blocks, and {MAX_SIDE} along a side; split the box")]
    TooLarge,
}

/// A box that a schematic can hold.
#[derive(Clone, Copy)]
pub struct Area {
    dimension: Dimension,
    bounds: BlockBox,
}

impl Area {
    pub fn new(dimension: Dimension, bounds: BlockBox) -> Result<Self, AreaError> {
        let area = Self { dimension, bounds };
        if !bounds.is_in_world() {
            Err(AreaError::OutsideWorld)
        } else if bounds.volume() > MAX_BLOCKS || area.size().iter().any(|&it| it > MAX_SIDE) {
            Err(AreaError::TooLarge)
        } else {
            Ok(area)
        }
    }

    /// Along x, y and z.
    pub fn size(self) -> [i32; 3] {
        self.within(self.bounds.max).map(|last| last + 1)
    }

    /// The changes and the containers in it.
    pub fn read(self, client: &mut Client) -> Result<Patch, LinkError> {
        let (dimension, bounds) = (Some(self.dimension), Some(self.bounds));
        let changes = client.changes(dimension, bounds)?;
        Ok(Patch { changes, containers: client.containers(dimension, bounds)? })
    }

    fn contains(self, dimension: Dimension, pos: BlockPos) -> bool {
        dimension == self.dimension && self.bounds.contains(pos)
    }

    fn within(self, pos: BlockPos) -> [i32; 3] {
        let min = self.bounds.min;
        [pos.x - min.x, pos.y - min.y, pos.z - min.z]
    }

    fn index(self, pos: BlockPos) -> usize {
        let ([x, y, z], [width, _, length]) = (self.within(pos), self.size());
        ((y * length + z) * width + x) as usize
    }
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Schematic {
    version: i32,
    data_version: i32,
    width: i16,
    height: i16,
    length: i16,
    offset: IntArray,
    palette_max: i32,
    palette: BTreeMap<String, i32>,
    block_data: ByteArray,
    block_entities: Vec<BlockEntity>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct BlockEntity {
    pos: IntArray,
    id: String,
    items: Vec<Slot>,
}

#[derive(Serialize)]
struct Slot {
    #[serde(rename = "Slot")]
    slot: i8,
    id: String,
    count: i32,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    components: BTreeMap<&'static str, i32>,
}

/// The file's bytes: terrain with the changes laid over it, and what containers hold.
pub fn write(
    built: &Patch,
    terrain: &impl Generator,
    area: Area,
    on_progress: impl FnMut(Progress),
) -> io::Result<Vec<u8>> {
    let blocks = blocks(built, terrain, area, on_progress);
    let containers = built.containers.values().filter(|it| area.contains(it.dimension, it.pos));
    let block_entities =
        containers.filter_map(|it| block_entity(it, blocks[area.index(it.pos)], area)).collect();
    let (palette, block_data) = pack(&blocks);
    let ([width, height, length], min) = (area.size().map(|side| side as i16), area.bounds.min);
    let schematic = Schematic {
        version: 2,
        data_version: DATA_VERSION,
        width,
        height,
        length,
        offset: IntArray::new(vec![min.x, min.y, min.z]),
        palette_max: palette.len() as i32,
        palette,
        block_data,
        block_entities,
    };
    let nbt = fastnbt::to_bytes_with_opts(&schematic, SerOpts::new().root_name("Schematic"));
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(&nbt.map_err(io::Error::other)?)?;
    gzip.finish()
}

fn blocks(
    built: &Patch,
    terrain: &impl Generator,
    area: Area,
    mut on_progress: impl FnMut(Progress),
) -> Vec<BlockState> {
    let (BlockBox { min, max }, total) = (area.bounds, area.bounds.volume());
    let mut blocks = Vec::with_capacity(total as usize);
    for y in min.y..=max.y {
        for z in min.z..=max.z {
            let block = |x| terrain.block_at(area.dimension, BlockPos::new(x, y, z));
            blocks.extend((min.x..=max.x).map(block));
        }
        on_progress(Progress { phase: Phase::Reading, done: blocks.len() as u64, total });
    }
    for (_, pos, state) in built.changes.iter().filter(|it| area.contains(it.0, it.1)) {
        blocks[area.index(pos)] = state;
    }
    blocks
}

/// A palette, and each block's place in it as a varint.
fn pack(blocks: &[BlockState]) -> (BTreeMap<String, i32>, ByteArray) {
    let (mut palette, mut data) = (BTreeMap::new(), Vec::with_capacity(blocks.len()));
    let mut places = vec![None; BlockState::COUNT.into()];
    for &state in blocks {
        let mut place = *places[usize::from(state.0)].get_or_insert_with(|| {
            let next = palette.len() as i32;
            palette.insert(full_block_name(state), next);
            next
        });
        while place >= 0x80 {
            data.push((place | 0x80) as i8);
            place >>= 7;
        }
        data.push(place as i8);
    }
    (palette, ByteArray::new(data))
}

fn block_entity(container: &ContainerRecord, state: BlockState, area: Area) -> Option<BlockEntity> {
    let stacks = container.slots.iter().zip(0..).filter(|(stack, _)| !stack.is_empty());
    let items = stacks.map(|(stack, slot)| Slot {
        slot,
        id: format!("minecraft:{}", item_name(stack.item)),
        count: stack.count.into(),
        components: (stack.damage > 0)
            .then_some(("minecraft:damage", stack.damage.into()))
            .into_iter()
            .collect(),
    });
    matches!(state.kind(), Kind::Chest | Kind::Furnace).then(|| BlockEntity {
        pos: IntArray::new(area.within(container.pos).into()),
        id: format!("minecraft:{}", block_name(state.block().default_state())),
        items: items.collect(),
    })
}
