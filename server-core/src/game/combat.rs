//! Blows, armour, death and respawning.

use tinore_schemas::admin::{Harm, LogEvent};
use tinore_schemas::{Dimension, EntityPos, INVENTORY_SLOTS, Item, ItemStack, PlayerRecord, Ticks};

use super::body::Body;
use super::inventory::ARMOUR;
use super::mobs::Heading;
use super::{Effect, Entity, Game, Player, PlayerId, Unsynced};
use crate::Platform;
use crate::data::{Tool, item, items};
use crate::wire::{EntityId, Hand};

/// After a blow, others do nothing for this long.
const SAFE_TICKS: u32 = 10;
const PERCENT_PER_ARMOUR_POINT: u8 = 4;
const MOST_ARMOUR_PERCENT: u8 = 80;
const ATTACK_EXHAUSTION: u16 = 100;
/// In thousandths of a block a tick.
const KNOCKBACK: i16 = 400;
/// The game's three blocks, with slack for the target's size and for lag.
const ARM_BLOCKS: i32 = 5;

#[derive(Default)]
pub(crate) struct Fight {
    /// The low bits of the world's age at the last one that was taken.
    last_blow: Option<u32>,
    /// What is in the main hand, and the low bits of the age when it came there or last struck.
    wielded: Item,
    charging_since: u32,
    /// Hundredths of a point that armour has let through, and that have not yet made a whole one.
    wounds: u16,
    pub knockback: Option<[i16; 3]>,
    /// For the death screen.
    pub killed_by: Option<Harm>,
}

impl Fight {
    fn is_safe(&self, now: Ticks) -> bool {
        self.last_blow.is_some_and(|then| (now.0 as u32).wrapping_sub(then) < SAFE_TICKS)
    }
}

impl Player {
    /// Returns the item in the main hand. Taking up another starts the charge afresh.
    pub(super) fn wield(&mut self, now: Ticks) -> Item {
        let held = self.held(Hand::Main).item;
        if core::mem::replace(&mut self.fight.wielded, held) != held {
            self.fight.charging_since = now.0 as u32;
        }
        held
    }
}

impl<P: Platform> Game<P> {
    /// `None` if it did nothing.
    pub(super) fn hurt(&mut self, id: PlayerId, points: u8, harm: Harm) -> Option<()> {
        let now = self.state.age;
        let player = self.player_mut(id).filter(|player| !player.is_dead() && points > 0)?;
        let is_blow = matches!(harm, Harm::Lava | Harm::Cactus | Harm::Zombie | Harm::Player(_));
        let is_final = matches!(harm, Harm::Void | Harm::Command);
        if player.is_creative() && !is_final || is_blow && player.fight.is_safe(now) {
            return None;
        }
        let mut stopped = 0;
        if is_blow {
            stopped =
                player.armour().saturating_mul(PERCENT_PER_ARMOUR_POINT).min(MOST_ARMOUR_PERCENT);
            player.fight.last_blow = Some(now.0 as u32);
            ARMOUR.for_each(|slot| player.wear_slot(slot, u16::from(points / 4).max(1)));
        }
        let wounds = player.fight.wounds + u16::from(points) * u16::from(100 - stopped);
        player.fight.wounds = wounds % 100;
        player.record.health = player.record.health.saturating_sub((wounds / 100) as u8);
        player.note_vitals();
        let is_dead = player.is_dead();
        self.effects.push(Effect::Hurt(Entity::Player(id)));
        if is_dead { self.die(id, harm) } else { Some(()) }
    }

    pub(super) fn strike_player(
        &mut self,
        id: PlayerId,
        points: u8,
        harm: Harm,
        from: EntityPos,
    ) -> Option<()> {
        self.hurt(id, points, harm)?;
        let player = self.player_mut(id)?;
        let (dx, dz) = Heading::between(from, player.record.pos).step();
        let along = if dx != 0 && dz != 0 { KNOCKBACK * 7 / 10 } else { KNOCKBACK };
        player.fight.knockback = Some([dx as i16 * along, KNOCKBACK * 9 / 10, dz as i16 * along]);
        Some(())
    }

    pub fn kill(&mut self, id: PlayerId) {
        self.hurt(id, u8::MAX, Harm::Command);
    }

    /// What the ground has no room for stays in the inventory.
    fn die(&mut self, id: PlayerId, of: Harm) -> Option<()> {
        self.close_window(id);
        for slot in 0..INVENTORY_SLOTS {
            let record = &self.player(id)?.record;
            if self.drop_item(record.dimension, record.pos.block(), record.inventory[slot]) {
                self.player_mut(id)?.set(slot, ItemStack::EMPTY);
            }
        }
        let player = self.player_mut(id)?;
        player.fight.killed_by = Some(of.clone());
        let name = player.record.name.clone();
        self.log(LogEvent::Died { name, of });
        Some(())
    }

    pub(super) fn respawn(&mut self, id: PlayerId) -> Option<()> {
        let mut record = self.player(id).filter(|player| player.is_dead())?.record.clone();
        self.revive(&mut record);
        let player = self.player_mut(id)?;
        (player.record, player.body, player.fight) = (record, Body::default(), Fight::default());
        (player.unsynced, player.unsaved) = (Unsynced::EVERYTHING | Unsynced::RESPAWN, true);
        // Other clients have let the body fall, and need a new one.
        self.sights.vacate(Entity::Player(id), self.players_end);
        Some(())
    }

    pub(super) fn revive(&mut self, record: &mut PlayerRecord) {
        record.bed = record.bed.filter(|&bed| self.is_bed(bed));
        let bedside = record.bed.and_then(|bed| self.bedside(bed));
        let pos = self.room_above(bedside.or(record.bed).unwrap_or(self.spawn));
        let fresh = PlayerRecord::newcomer(record.name.clone(), pos);
        (record.health, record.food, record.saturation) =
            (fresh.health, fresh.food, fresh.saturation);
        (record.dimension, record.pos) = (Dimension::Overworld, pos);
    }

    /// The entity that a player names, if it is another, and at arm's length.
    pub(super) fn within_arm(&self, id: PlayerId, target: EntityId) -> Option<Entity> {
        let (player, entity) = (self.player(id)?, self.entity(target)?);
        let is_near = self.whereabouts(entity)?.dimension == player.record.dimension
            && self
                .appearance(entity)?
                .pose
                .pos
                .block()
                .is_within(ARM_BLOCKS, player.eyes().block());
        (is_near && entity != Entity::Player(id)).then_some(entity)
    }

    pub(super) fn attack(&mut self, id: PlayerId, target: EntityId) -> Option<()> {
        let (entity, now) = (self.within_arm(id, target)?, self.state.age);
        let player = self.player_mut(id)?;
        let held = player.wield(now);
        let weapon = item::weapon(held);
        let since = core::mem::replace(&mut player.fight.charging_since, now.0 as u32);
        let waited = (now.0 as u32).wrapping_sub(since);
        // A blow has a fifth of its force at once, and the rest with the square of the charge.
        let charge = (waited.min(200) * u32::from(weapon.attacks_in_ten_seconds) / 2).min(100);
        let percent = 20 + charge * charge * 80 / 10_000;
        let points = ((u32::from(weapon.damage) * percent + 500) / 1000).max(1) as u8;
        let (name, from) = (player.record.name.clone(), player.record.pos);
        match entity {
            Entity::Player(other) if self.state.settings.pvp => {
                self.strike_player(other, points, Harm::Player(name), from)?;
            }
            Entity::Mob(slot) => self.strike_mob(slot, points, id)?,
            _ => return None,
        }
        let player = self.player_mut(id)?;
        match (Tool::of(held), held) {
            (Some(Tool::Sword), _) | (_, items::TRIDENT | items::MACE) => {
                player.wear(Hand::Main, 1)
            }
            (None | Some(Tool::Shears), _) => {}
            (Some(_), _) => player.wear(Hand::Main, 2),
        }
        player.exhaust(ATTACK_EXHAUSTION);
        Some(())
    }
}
