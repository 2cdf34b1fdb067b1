//! The table of mobs, and what players do to them.

mod behaviour;
mod mob;
mod spawning;

use tinore_schemas::admin::{MobInfo, MobKind, MobStats, Mood};
use tinore_schemas::{Item, ItemStack};

use self::mob::species;
pub(crate) use self::mob::{Heading, Mob};
use super::inventory::with_count;
use super::{Effect, Entity, Game, PlayerId, Sight};
use crate::Platform;
use crate::data::items;
use crate::wire::{EntityId, Hand};

/// In steps of three ticks.
const REELING_STEPS: u8 = 3;
const DYING_STEPS: u8 = 7;

/// Scrambles three numbers into bits that look independent of them.
fn scramble(a: u32, b: u32, c: u32) -> u32 {
    [a, b, c, 0].into_iter().fold(0x9E37_79B9, |hash: u32, word| {
        let mixed = (hash ^ word).wrapping_mul(0x85EB_CA6B);
        mixed ^ mixed >> 15
    })
}

impl<P: Platform> Game<P> {
    pub fn mob(&self, slot: u16) -> Option<&Mob> {
        self.mobs.get(usize::from(slot))?.as_ref()
    }

    pub fn living_mobs(&self) -> impl Iterator<Item = &Mob> {
        self.mobs.iter().flatten()
    }

    pub fn mob_stats(&self) -> MobStats {
        let alive = self.living_mobs().count() as u16;
        MobStats { alive, capacity: self.mobs.len() as u16 }
    }

    pub fn mob_table(&self, from: u16) -> impl Iterator<Item = MobInfo> {
        (from..self.mobs.len() as u16).filter_map(|slot| {
            let mob = self.mob(slot)?;
            let (pose, looks) = (mob.pose(), mob.looks());
            Some(MobInfo {
                slot,
                generation: self.mob_generations[usize::from(slot)],
                kind: mob.kind(),
                dimension: mob.dimension(),
                pos: pose.pos,
                rotation: pose.rotation,
                health: looks.health,
                mood: mob.mood(),
                is_burning: looks.is_burning,
                is_sheared: looks.is_sheared,
            })
        })
    }

    pub fn remove_mob(&mut self, slot: u16) {
        if self.mobs.get_mut(usize::from(slot)).and_then(Option::take).is_some() {
            let generation = &mut self.mob_generations[usize::from(slot)];
            *generation = generation.wrapping_add(1);
            self.sights.vacate(Entity::Mob(slot), self.players_end);
        }
    }

    pub(super) fn remove_all_mobs(&mut self) {
        (0..self.mobs.len() as u16).for_each(|slot| self.remove_mob(slot));
    }

    /// Stores a mob, and marks for its viewers what has changed.
    fn update_mob(&mut self, slot: u16, mob: Mob) {
        let Some(before) = self.mobs[usize::from(slot)].replace(mob) else { return };
        let (from, to) = (before.pose(), mob.pose());
        let step = [to.pos.x - from.pos.x, to.pos.y - from.pos.y, to.pos.z - from.pos.z];
        let mut how = Sight::empty();
        how.set(Sight::STEPPED, from != to || before.last_step() != mob.last_step());
        how.set(Sight::LOST, how == Sight::STEPPED && step != mob.last_step().map(i64::from));
        how.set(Sight::TURNED, from.rotation != to.rotation);
        how.set(Sight::LOOKS, before.looks() != mob.looks());
        if !how.is_empty() {
            self.sights.moved(Entity::Mob(slot), how, self.players_end);
            if from.pos.block().chunk() != to.pos.block().chunk() {
                self.sights.arrived(Entity::Mob(slot), self.players_end);
            }
        }
    }

    fn luck(&self, slot: u16) -> u32 {
        scramble(self.state.age.0 as u32, slot.into(), self.world.spec().seed as u32)
    }

    fn loot_of(&self, slot: u16, mob: &Mob) -> [ItemStack; 2] {
        let (table, rolls) = (species(mob.kind()).loot, self.luck(slot).to_le_bytes());
        let is_shorn = |item: Item| item == items::WHITE_WOOL && mob.looks().is_sheared;
        core::array::from_fn(|row| match table.get(row).filter(|(item, _)| !is_shorn(*item)) {
            Some((item, counts)) => with_count(
                ItemStack::new(*item, 1),
                counts.start() + rolls[row] % counts.len() as u8,
            ),
            None => ItemStack::EMPTY,
        })
    }

    fn wound(&mut self, slot: u16, mob: &mut Mob, points: u8) {
        mob.set_health(mob.looks().health.saturating_sub(points));
        if mob.looks().health == 0 {
            mob.set_mood(Mood::Dying, DYING_STEPS);
        }
        self.effects.push(Effect::Hurt(Entity::Mob(slot)));
    }

    /// `None` if the blow did nothing. A killing blow is refused if the loot has nowhere to go.
    pub(super) fn strike_mob(&mut self, slot: u16, points: u8, by: PlayerId) -> Option<()> {
        let mut mob =
            *self.mob(slot).filter(|mob| !matches!(mob.mood(), Mood::Reeling | Mood::Dying))?;
        if points >= mob.looks().health {
            self.yield_to(by, &mob, &self.loot_of(slot, &mob))?;
        }
        mob.set_mood(Mood::Reeling, REELING_STEPS);
        self.wound(slot, &mut mob, points);
        if !mob.is_between_blocks() {
            mob.face(Heading::between(self.player(by)?.record.pos, mob.pose().pos));
        }
        self.update_mob(slot, mob);
        Some(())
    }

    /// Shears a sheep, or milks a cow.
    pub(super) fn use_on_mob(&mut self, id: PlayerId, target: EntityId, hand: Hand) -> Option<()> {
        let Entity::Mob(slot) = self.within_arm(id, target)? else { return None };
        let (mut mob, milk) = (*self.mob(slot)?, ItemStack::new(items::MILK_BUCKET, 1));
        match (mob.kind(), self.player(id)?.held(hand).item) {
            _ if mob.mood() == Mood::Dying => {}
            (MobKind::Sheep, items::SHEARS) if !mob.looks().is_sheared => {
                let wool = ItemStack::new(items::WHITE_WOOL, 1 + (self.luck(slot) % 3) as u8);
                self.yield_to(id, &mob, &[wool])?;
                self.player_mut(id)?.wear(hand, 1);
                mob.set_sheared(true);
                self.update_mob(slot, mob);
            }
            (MobKind::Cow, items::BUCKET) if self.can_exchange(id, hand, milk) => {
                self.exchange(id, hand, milk)
            }
            _ => {}
        }
        Some(())
    }

    fn yield_to(&mut self, id: PlayerId, mob: &Mob, drops: &[ItemStack]) -> Option<()> {
        let refusal = self.loot(id, mob.feet(), drops).map(|harvest| self.deliver(harvest)).err();
        let player = self.player_mut(id)?;
        player.notice = refusal.or(player.notice);
        refusal.is_none().then_some(())
    }
}
