//! Facts about Minecraft's blocks, items and biomes, read from tables that stay in flash.

macro_rules! constants {
    ($module:ident::$type:ident; $($name:ident = $id:literal,)*) => {
        $(pub const $name: $module::$type = $module::$type($id);)*
    };
}

mod behaviour;
#[rustfmt::skip]
mod generated;
pub mod item;
mod mining;
pub mod recipes;
mod state;
#[cfg(test)]
mod tests;

use core::ops::RangeInclusive;

use tinore_schemas::{BlockState, Item};

pub use behaviour::{Aim, Behaviour, Kind, Support, compost_chance};
pub use generated::properties::{Property, values};
pub use generated::{Biome, blocks, items};
pub use mining::{AMOUNTS, Drops, Mining, Tool, drops};
pub use state::{Field, State, Value};

// The flags of a block.
const AIR: u8 = 1;
const REPLACEABLE: u8 = 2;
const SOLID: u8 = 4;
const UNBREAKABLE: u8 = 8;

// The flags of a state.
const FILTERS_SKY: u8 = 1;
const CASTS_SHADOW: u8 = 2;
const OPAQUE: u8 = 4;
const EMITS_LIGHT: u8 = 8;
const NEEDS_BLOCK_ENTITY: u8 = 16;
const HOLDS_FLUID: u8 = 32;

/// A kind of block, whatever its properties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(u16);

impl Block {
    /// A state that does not exist counts as air.
    pub fn of(state: BlockState) -> Self {
        if !state.exists() {
            return Self(0);
        }
        Self(generated::FIRST_STATES.partition_point(|&first| first <= state.0) as u16 - 1)
    }

    pub fn from_index(index: usize) -> Option<Self> {
        (index < generated::FIRST_STATES.len()).then_some(Self(index as u16))
    }

    /// Its place in the block registry of 1.21.8.
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    pub fn first_state(self) -> BlockState {
        BlockState(generated::FIRST_STATES[self.index()])
    }

    pub fn default_state(self) -> BlockState {
        BlockState(self.first_state().0 + generated::DEFAULT_OFFSETS[self.index()])
    }

    pub fn states(self) -> RangeInclusive<BlockState> {
        let next = generated::FIRST_STATES.get(self.index() + 1).unwrap_or(&BlockState::COUNT);
        self.first_state()..=BlockState(next - 1)
    }

    pub fn is_air(self) -> bool {
        self.has(AIR)
    }

    /// Whether a placed block takes its place, as with air, fluids and grass.
    pub fn is_replaceable(self) -> bool {
        self.has(REPLACEABLE)
    }

    /// Whether its default state has a collision box.
    pub fn is_solid(self) -> bool {
        self.has(SOLID)
    }

    pub fn is_unbreakable(self) -> bool {
        self.has(UNBREAKABLE)
    }

    /// What it usually gives when mined with the right tool and no enchantment.
    pub fn drop(self) -> Option<Item> {
        Some(Item(generated::DROPS[self.index()])).filter(|&item| item != items::AIR)
    }

    fn has(self, flag: u8) -> bool {
        generated::FLAGS[self.index()] & flag != 0
    }
}

impl Biome {
    pub fn name(self) -> &'static str {
        generated::BIOME_NAMES[self as usize]
    }
}

/// How much sky light is lost inside this block: 0, 1 (water, leaves, ice) or all 15.
#[inline]
pub fn sky_opacity(state: BlockState) -> u8 {
    let bits = state_flags(state);
    if bits & OPAQUE != 0 { 15 } else { bits & FILTERS_SKY }
}

/// Whether sky light stops here. Beside opaque blocks, that includes slabs, stairs and snow, which
/// are lit themselves but let nothing through to the block below.
#[inline]
pub fn casts_shadow(state: BlockState) -> bool {
    state_flags(state) & CASTS_SHADOW != 0
}

/// Whether it may give off light.
#[inline]
pub fn emits_light(state: BlockState) -> bool {
    state_flags(state) & EMITS_LIGHT != 0
}

/// Whether the client draws it from a block entity, as it does chests, signs and beds.
#[inline]
pub fn needs_block_entity(state: BlockState) -> bool {
    state_flags(state) & NEEDS_BLOCK_ENTITY != 0
}

/// Whether there is water or lava in its cell.
#[inline]
pub fn holds_fluid(state: BlockState) -> bool {
    state_flags(state) & HOLDS_FLUID != 0
}

#[inline]
fn state_flags(state: BlockState) -> u8 {
    generated::STATE_FLAGS.get(usize::from(state.0)).copied().unwrap_or(0)
}

/// The default state of the block that an item places.
pub fn placed_block(item: Item) -> Option<BlockState> {
    let state = BlockState(*generated::PLACED_STATES.get(usize::from(item.0))?);
    (state != BlockState::AIR).then_some(state)
}

/// An item that does not exist does not stack.
pub fn stack_size(item: Item) -> u8 {
    generated::STACK_SIZES.get(usize::from(item.0)).copied().unwrap_or(1)
}
