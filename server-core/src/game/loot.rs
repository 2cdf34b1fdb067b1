//! Hands items to players. Each step is checked before anything changes, so that what has nowhere
//! to go is never made.

use tinore_schemas::{BlockPos, ContainerRecord, ItemStack};

use super::inventory::{spread, storage, with_count};
use super::player::Notice;
use super::{Effect, Game, Happening, PlayerId};
use crate::Platform;
use crate::wire::Hand;

/// What a block or a mob is about to yield, once it is known to have somewhere to go.
pub(super) struct Harvest {
    player: PlayerId,
    pos: BlockPos,
    drops: heapless::Vec<ItemStack, 4>,
    contents: Option<ContainerRecord>,
}

impl<P: Platform> Game<P> {
    /// For the block at `pos`, before it is removed. What it contains will spill.
    pub(super) fn harvest(
        &mut self,
        id: PlayerId,
        pos: BlockPos,
        drops: &[ItemStack],
    ) -> Result<Harvest, Notice> {
        let dimension = self.player(id).ok_or(Notice::InventoryFull)?.record.dimension;
        let contents = self.world.container(dimension, pos)?;
        self.plan(id, pos, drops, contents)
    }

    /// For what a mob at `pos` yields.
    pub(super) fn loot(
        &mut self,
        id: PlayerId,
        pos: BlockPos,
        drops: &[ItemStack],
    ) -> Result<Harvest, Notice> {
        self.plan(id, pos, drops, None)
    }

    fn plan(
        &self,
        id: PlayerId,
        pos: BlockPos,
        drops: &[ItemStack],
        contents: Option<ContainerRecord>,
    ) -> Result<Harvest, Notice> {
        let mut inventory = self.player(id).ok_or(Notice::InventoryFull)?.record.inventory;
        let drops = heapless::Vec::from_slice(drops).map_err(|_| Notice::InventoryFull)?;
        let unplaced = drops.iter().map(|&stack| spread(&mut inventory, stack, storage()));
        let spilled = contents.iter().flat_map(|container| container.slots);
        match self.can_drop(unplaced.chain(spilled).filter(|stack| !stack.is_empty()).count()) {
            true => Ok(Harvest { player: id, pos, drops, contents }),
            false if contents.is_some() => Err(Notice::GroundFull),
            false => Err(Notice::InventoryFull),
        }
    }

    pub(super) fn deliver(&mut self, harvest: Harvest) {
        let Harvest { player, pos, drops, contents } = harvest;
        let Some(dimension) = self.player(player).map(|player| player.record.dimension) else {
            return;
        };
        for stack in drops {
            let rest = self.collect(player, pos, stack);
            self.drop_item(dimension, pos, rest);
        }
        if let Some(container) = contents {
            container.slots.into_iter().for_each(|stack| _ = self.drop_item(dimension, pos, stack));
            self.happenings.push(Happening::Container { dimension, pos });
        }
    }

    /// Puts a stack in the inventory, flying from `from`. Returns what did not fit.
    pub(super) fn collect(&mut self, id: PlayerId, from: BlockPos, stack: ItemStack) -> ItemStack {
        let rest = self.player_mut(id).map_or(stack, |player| player.pick_up(stack));
        if rest.count < stack.count {
            self.effects.push(Effect::Pickup { by: id, from, item: stack.item });
        }
        rest
    }

    /// All of the stack or, if the inventory and the ground lack room, none of it.
    fn give(&mut self, id: PlayerId, stack: ItemStack) -> bool {
        let Some(pos) = self.player(id).map(|player| player.record.pos.block()) else {
            return false;
        };
        self.loot(id, pos, &[stack]).map(|harvest| self.deliver(harvest)).is_ok()
    }

    pub(super) fn can_exchange(&self, id: PlayerId, hand: Hand, new: ItemStack) -> bool {
        self.player(id).is_some_and(|player| {
            player.is_creative()
                || player.held(hand).count <= 1
                || self.plan(id, BlockPos::default(), &[new], None).is_ok()
        })
    }

    /// Uses up one held item and gives `new` for it, in the same hand if that is then empty.
    pub(super) fn exchange(&mut self, id: PlayerId, hand: Hand, new: ItemStack) {
        let Some(player) = self.player_mut(id).filter(|player| !player.is_creative()) else {
            return;
        };
        player.consume(hand);
        if player.held(hand).is_empty() {
            player.set(player.slot_of(hand), new);
        } else {
            self.give(id, new);
        }
    }

    pub(super) fn throw_held(&mut self, id: PlayerId, all: bool) -> Option<()> {
        let player = self.player_mut(id)?;
        let (slot, held) = (player.slot_of(Hand::Main), player.held(Hand::Main));
        let count = if all { held.count } else { held.count.min(1) };
        player.unsynced_slots |= 1 << slot;
        match self.throw(id, with_count(held, count)) {
            true => self.player_mut(id)?.set(slot, with_count(held, held.count - count)),
            false => self.player_mut(id)?.notice = Some(Notice::GroundFull),
        }
        Some(())
    }
}
