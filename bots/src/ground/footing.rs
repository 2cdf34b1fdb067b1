//! Where a player can stand, and step to.

use std::sync::LazyLock;

use tinore_core::data::{Kind, State, blocks};
use tinore_schemas::{BlockPos, BlockState, MAX_Y, MIN_Y};

use super::Ground;

/// The longest drop that does not hurt.
const SAFE_DROP: i32 = 3;
const HARMFUL: [BlockState; 8] = [
    blocks::LAVA,
    blocks::FIRE,
    blocks::SOUL_FIRE,
    blocks::CACTUS,
    blocks::MAGMA_BLOCK,
    blocks::POWDER_SNOW,
    blocks::SWEET_BERRY_BUSH,
    blocks::COBWEB,
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Footing {
    Open,
    Water,
    Firm,
    /// Neither walked through nor stepped on: fences, doors, fields, what hurts, what is unknown.
    Barrier,
}

static FOOTINGS: LazyLock<Vec<Footing>> =
    LazyLock::new(|| (0..BlockState::COUNT).map(|id| Footing::of(BlockState(id))).collect());

impl Footing {
    fn of(state: BlockState) -> Self {
        let (block, rules) = (state.block(), state.behaviour());
        let is_flat = rules.is_thin && rules.kind == Kind::Plain;
        match rules.kind {
            _ if HARMFUL.contains(&block.default_state()) => Self::Barrier,
            Kind::Water | Kind::Seaweed => Self::Water,
            Kind::Slab | Kind::Stairs => Self::Firm,
            _ if rules.is_cube || [blocks::DIRT_PATH, blocks::MUD].contains(&state) => Self::Firm,
            _ if !block.is_solid() || is_flat => Self::Open,
            _ => Self::Barrier,
        }
    }

    pub fn is_passable(self) -> bool {
        matches!(self, Self::Open | Self::Water)
    }
}

impl Ground {
    pub fn footing(&self, pos: BlockPos) -> Footing {
        self.block(pos).map_or(Footing::Barrier, |state| FOOTINGS[usize::from(state.0)])
    }

    /// Whether a player can stand with their feet there, or swim with their head out.
    pub fn bears(&self, feet: BlockPos) -> bool {
        let is_held = match self.footing(feet) {
            Footing::Open => self.footing(feet.offset(0, -1, 0)) == Footing::Firm,
            footing => footing == Footing::Water,
        };
        is_held && self.footing(feet.offset(0, 1, 0)) == Footing::Open
    }

    /// Where a step to a neighbouring column ends, be it by a jump or a harmless drop.
    pub fn step(&self, from: BlockPos, (dx, dz): (i32, i32)) -> Option<BlockPos> {
        let is_open = |pos| self.footing(pos) == Footing::Open;
        let ahead = from.offset(dx, 0, dz);
        if dx != 0 && dz != 0 {
            let corners = [ahead, from.offset(dx, 0, 0), from.offset(0, 0, dz)];
            return corners.into_iter().all(|feet| self.bears(feet)).then_some(ahead);
        }
        let above = ahead.offset(0, 1, 0);
        if self.footing(ahead) == Footing::Firm {
            return (self.bears(above) && is_open(from.offset(0, 2, 0))).then_some(above);
        }
        let shaft = (0..=SAFE_DROP).map(|down| ahead.offset(0, -down, 0));
        shaft.take_while(|feet| is_open(feet.offset(0, 1, 0))).find(|&feet| self.bears(feet))
    }

    /// The highest place in a column that bears a player.
    pub fn surface(&self, x: i32, z: i32) -> Option<BlockPos> {
        let mut column = (MIN_Y..=MAX_Y).rev().map(|y| BlockPos::new(x, y, z));
        let top = column.find(|&pos| self.footing(pos) != Footing::Open)?;
        [top, top.offset(0, 1, 0)].into_iter().find(|&feet| self.bears(feet))
    }
}
