//! How much the world must hold of four goods that no terrain, mob or other recipe yields. Only
//! the owner makes them, and only the owner, lava and five minutes on the ground destroy them.

use std::ops::{Add, Sub};

use tinore_core::data::{blocks, items};
use tinore_schemas::*;

use super::backup::Backup;

const GOODS: [&str; 4] = ["slime", "sponges", "pearls", "totems"];
/// Each form of a good, with its worth. Crafting and smelting turn one form into another.
pub const FORMS: [(Item, Option<BlockState>, usize, i64); 6] = [
    (items::SLIME_BALL, None, 0, 1),
    (items::SLIME_BLOCK, Some(blocks::SLIME_BLOCK), 0, 9),
    (items::WET_SPONGE, Some(blocks::WET_SPONGE), 1, 1),
    (items::SPONGE, Some(blocks::SPONGE), 1, 1),
    (items::ENDER_PEARL, None, 2, 1),
    (items::TOTEM_OF_UNDYING, None, 3, 1),
];
const GROUND_TICKS: u64 = 5 * 60 * Ticks::PER_SECOND;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Worth([i64; GOODS.len()]);

impl Worth {
    pub fn of_stacks(stacks: impl IntoIterator<Item = ItemStack>) -> Self {
        let mut worth = Self::default();
        for stack in stacks {
            if let Some(&(.., good, each)) = FORMS.iter().find(|form| form.0 == stack.item) {
                worth.0[good] += each * i64::from(stack.count);
            }
        }
        worth
    }

    pub fn of_blocks(states: impl IntoIterator<Item = BlockState>) -> Self {
        let form = |state| FORMS.iter().find(|form| form.1 == Some(state));
        Self::of_stacks(states.into_iter().filter_map(form).map(|form| ItemStack::new(form.0, 1)))
    }
}

impl Add for Worth {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|good| self.0[good] + other.0[good]))
    }
}

impl Sub for Worth {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|good| self.0[good] - other.0[good]))
    }
}

/// A count of the goods at one moment.
#[derive(Clone, Default)]
pub struct Census {
    total: Worth,
    pub age: Ticks,
    pub on_ground: Vec<GroundItem>,
}

/// How a census agrees with an earlier one.
pub struct Agreement {
    /// No stack of goods can have expired, so not one item of slack was allowed.
    pub is_exact: bool,
    pub has_expired: bool,
}

impl Census {
    pub fn of(world: &Backup) -> Self {
        let carried = world.players.values().flat_map(|player| player.inventory);
        let stored = world.containers.values().flat_map(|container| container.slots);
        let is_goods = |item: &GroundItem| Worth::of_stacks([item.stack]) != Worth::default();
        let on_ground: Vec<_> = world.on_ground().filter(is_goods).collect();
        let stacks = carried.chain(stored).chain(on_ground.iter().map(|item| item.stack));
        let placed = world.changes.values().flatten().map(|change| change.state());
        let total = Worth::of_stacks(stacks) + Worth::of_blocks(placed);
        Self { total, age: world.state.age, on_ground }
    }

    pub fn plus(&self, more: Worth) -> Self {
        Self { total: self.total + more, ..self.clone() }
    }

    /// Only a stack that lay on the ground at this census can have expired by the next.
    pub fn compare(&self, later: &Self) -> Result<Agreement, String> {
        let ticks = later.age.0.wrapping_sub(self.age.0);
        if ticks >= GROUND_TICKS {
            return Err(format!("the age went from {:?} to {:?}", self.age, later.age));
        }
        let lain = |item: &GroundItem| u64::from((self.age.0 as u16).wrapping_sub(item.dropped));
        let due = self.on_ground.iter().filter(|item| lain(item) + ticks >= GROUND_TICKS);
        let (slack, lost) = (Worth::of_stacks(due.map(|it| it.stack)), self.total - later.total);
        for ((name, lost), slack) in GOODS.into_iter().zip(lost.0).zip(slack.0) {
            if lost < 0 {
                return Err(format!("doubled {name}: {} too many", -lost));
            } else if lost > slack {
                return Err(format!("lost {name}: {lost}, of which {slack} may have expired"));
            }
        }
        let none = Worth::default();
        Ok(Agreement { is_exact: slack == none, has_expired: lost != none })
    }
}

#[derive(Default)]
pub struct Ledger {
    pub settled: Census,
    /// What holds instead if the request that the power cut short took effect.
    pub in_doubt: Option<Census>,
}

impl Ledger {
    pub fn check(&self, found: &Census) -> Agreement {
        let other = self.in_doubt.as_ref().and_then(|census| census.compare(found).ok());
        let agreement = self.settled.compare(found).or_else(|fault| other.ok_or(fault));
        agreement.unwrap_or_else(|fault| panic!("{fault}"))
    }
}
