//! Items on the ground: how they get there, fall, and are picked up. Whatever would overflow their
//! table does not happen.

mod table;

use tinore_schemas::{BlockPos, ChunkKey, Dimension, GroundItem, ItemStack, MAX_Y, MIN_Y, Ticks};

pub(crate) use self::table::Ground;
use super::{Entity, Game, PlayerId, Sight};
use crate::Platform;
use crate::data::{Block, Kind, State, blocks};
use crate::store::StoreError;

const LIFETIME: u16 = 5 * 60 * Ticks::PER_SECOND as u16;
/// Long enough to throw something and walk away.
const PICKUP_DELAY: u16 = 2 * Ticks::PER_SECOND as u16;
/// Each item is looked at once in this many ticks.
const TEND_EVERY: u16 = 4;
/// Clients let a current carry an item off, so they are reminded this often of where it lies.
const ANCHOR_EVERY: u16 = 2 * Ticks::PER_SECOND as u16;
const THROW_BLOCKS: i32 = 2;

impl<P: Platform> Game<P> {
    pub(super) fn load_ground(&mut self) {
        for number in 0..self.ground.page_count() {
            self.ground.load(number, self.world.ground_page(number).unwrap_or_default().items);
        }
        for slot in 0..self.ground.used() {
            self.sights.vacate(Entity::Item(slot), self.players_end);
            self.sights.arrived(Entity::Item(slot), self.players_end);
        }
    }

    pub(super) fn save_ground(&mut self) -> Result<(), StoreError> {
        self.ground.save(|page| self.world.save_ground_page(page))
    }

    pub(super) fn can_drop(&self, stacks: usize) -> bool {
        self.ground.has_room_for(stacks)
    }

    /// False if there is no room, and the caller must keep the stack.
    pub(super) fn drop_item(
        &mut self,
        dimension: Dimension,
        pos: BlockPos,
        stack: ItemStack,
    ) -> bool {
        let pos = BlockPos { y: pos.y.clamp(MIN_Y, MAX_Y), ..pos };
        if stack.is_empty() {
            return true;
        }
        let Some(slot) = self.ground.slot_for(dimension, pos, stack) else { return false };
        let (pos, there) = self.ground.item(slot).map_or((pos, 0), |it| (it.pos, it.stack.count));
        let stack = ItemStack { count: there + stack.count, ..stack };
        self.ground.set(
            slot,
            Some(GroundItem { dimension, pos, stack, dropped: self.state.age.0 as u16 }),
        );
        self.sights.moved(Entity::Item(slot), Sight::LOOKS, self.players_end);
        self.sights.arrived(Entity::Item(slot), self.players_end);
        true
    }

    /// Drops a stack a little ahead of a player. False if there is no room.
    pub(super) fn throw(&mut self, id: PlayerId, stack: ItemStack) -> bool {
        let Some(player) = self.player(id).filter(|_| !stack.is_empty()) else {
            return stack.is_empty();
        };
        let (dimension, mut pos) = (player.record.dimension, player.eyes().block());
        let (dx, dz) = super::mobs::Heading::of_yaw(player.record.rotation.yaw).step();
        for _ in 0..THROW_BLOCKS {
            let ahead = pos.offset(dx, 0, dz);
            if ahead.is_in_world() && !Block::of(self.world.block_at(dimension, ahead)).is_solid() {
                pos = ahead;
            }
        }
        self.drop_item(dimension, pos, stack)
    }

    pub(super) fn tend_ground(&mut self) {
        let first = self.state.age.0 as u16 % TEND_EVERY;
        for slot in (first..self.ground.used()).step_by(TEND_EVERY.into()) {
            let Some(&before) = self.ground.item(slot) else { continue };
            let after = self.settle(before).and_then(|item| self.offer_to_players(item));
            let entity = Entity::Item(slot);
            if after == Some(before) {
                if self.age_of(&before) % ANCHOR_EVERY < TEND_EVERY && self.is_in_current(&before) {
                    self.sights.moved(entity, Sight::LOST, self.players_end);
                }
                continue;
            }
            self.ground.set(slot, after);
            match after {
                None => self.sights.vacate(entity, self.players_end),
                // Clients make it fall by themselves.
                Some(item) if item.stack == before.stack => {}
                Some(_) => self.sights.moved(entity, Sight::LOOKS, self.players_end),
            }
        }
    }

    fn is_in_current(&mut self, item: &GroundItem) -> bool {
        let state = self.world.block_at(item.dimension, item.pos);
        state.kind() == Kind::Water && state != blocks::WATER
    }

    /// Lets an item fall a little, or rise through water. `None` once it is gone.
    fn settle(&mut self, mut item: GroundItem) -> Option<GroundItem> {
        let mut block_at = |pos| Block::of(self.world.block_at(item.dimension, pos));
        for _ in 0..TEND_EVERY {
            let here = block_at(item.pos);
            if here.default_state() == blocks::LAVA || item.pos.y < MIN_Y {
                return None;
            }
            // Items float, which keeps what a drowned player had within reach.
            let is_afloat = here.default_state() == blocks::WATER;
            if here.is_solid() || is_afloat || block_at(item.pos.offset(0, -1, 0)).is_solid() {
                let above = block_at(item.pos.offset(0, 1, 0)).default_state();
                item.pos.y += i32::from(is_afloat && above == blocks::WATER && item.pos.y < MAX_Y);
                break;
            }
            item.pos.y -= 1;
        }
        (item.pos.y >= MIN_Y && self.age_of(&item) < LIFETIME).then_some(item)
    }

    fn age_of(&self, item: &GroundItem) -> u16 {
        (self.state.age.0 as u16).wrapping_sub(item.dropped)
    }

    /// `None` once all of it has been picked up.
    fn offer_to_players(&mut self, mut item: GroundItem) -> Option<GroundItem> {
        if self.age_of(&item) < PICKUP_DELAY {
            return Some(item);
        }
        for id in self.player_ids() {
            let is_near = self.player(id).is_some_and(|player| {
                player.record.pos.block().is_within(1, item.pos)
                    && player.record.dimension == item.dimension
                    && !player.is_dead()
            });
            if is_near {
                item.stack = self.collect(id, item.pos, item.stack);
            }
        }
        Some(item).filter(|item| !item.stack.is_empty())
    }
}

pub(super) fn chunk_of(item: &GroundItem) -> ChunkKey {
    ChunkKey::new(item.dimension, item.pos.chunk())
}
