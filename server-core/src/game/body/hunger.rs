//! Hunger, eating, and the healing that food brings.

use tinore_schemas::admin::Harm;
use tinore_schemas::{Item, ItemStack, PlayerRecord};

use crate::Platform;
use crate::data::{item, items};
use crate::game::windows::worn_in;
use crate::game::{Game, Player, PlayerId, Unsynced};
use crate::wire::Hand;

/// Exhaustion is in thousandths, and this much costs a point of food.
const EXHAUSTION_PER_POINT: u16 = 4000;
const WALKING_PER_BLOCK: u16 = 50;
const HEALING_PER_POINT: u16 = 6000;
const HEALS_FROM_FOOD: u8 = 18;
const EATING_TICKS: u8 = 32;
const ALWAYS_EDIBLE: [Item; 6] = [
    items::MILK_BUCKET,
    items::GOLDEN_APPLE,
    items::ENCHANTED_GOLDEN_APPLE,
    items::CHORUS_FRUIT,
    items::SUSPICIOUS_STEW,
    items::HONEY_BOTTLE,
];

impl Player {
    pub(in crate::game) fn exhaust(&mut self, thousandths: u16) {
        if self.is_creative() {
            return;
        }
        self.body.exhaustion = self.body.exhaustion.saturating_add(thousandths);
        while let Some(rest) = self.body.exhaustion.checked_sub(EXHAUSTION_PER_POINT) {
            self.body.exhaustion = rest;
            match self.record.saturation {
                0 => self.record.food = self.record.food.saturating_sub(1),
                tenths => self.record.saturation = tenths.saturating_sub(10),
            }
            self.note_vitals();
        }
    }

    /// For a step into the next column.
    pub(super) fn exhaust_by_step(&mut self) {
        self.exhaust(WALKING_PER_BLOCK << u8::from(self.body.is_sprinting));
    }
}

impl<P: Platform> Game<P> {
    /// Starts to eat what is in the hand, or puts it on.
    pub(in crate::game) fn use_item(&mut self, id: PlayerId, hand: Hand) -> Option<()> {
        let player = self.player_mut(id)?;
        let held = player.held(hand);
        let is_hungry = player.record.food < PlayerRecord::FULL_FOOD || player.is_creative();
        if item::food(held.item).is_some() && (is_hungry || ALWAYS_EDIBLE.contains(&held.item)) {
            player.body.eating.get_or_insert((hand, held.item, EATING_TICKS));
        } else if let Some(slot) = worn_in(held).filter(|_| held.count == 1) {
            player.swap(slot, player.slot_of(hand));
        }
        Some(())
    }

    pub(super) fn go_on_eating(&mut self, id: PlayerId) -> Option<()> {
        let player = self.player_mut(id)?;
        let (hand, meal, ticks) = player.body.eating.take()?;
        let (held, food) = (player.held(hand), item::food(meal)?);
        if held.item == meal && ticks > 1 {
            player.body.eating = Some((hand, meal, ticks - 1));
            return Some(());
        }
        let left = item::leftover(meal).map_or(ItemStack::EMPTY, |item| ItemStack::new(item, 1));
        (held.item == meal && self.can_exchange(id, hand, left)).then_some(())?;
        self.exchange(id, hand, left);
        let player = self.player_mut(id)?;
        let record = &mut player.record;
        record.food = record.food.saturating_add(food.points).min(PlayerRecord::FULL_FOOD);
        record.saturation = record.saturation.saturating_add(food.saturation).min(record.food * 10);
        player.unsynced |= Unsynced::FINISHED_EATING;
        player.note_vitals();
        Some(())
    }

    pub(super) fn digest(&mut self, id: PlayerId, is_slow_beat: bool) -> Option<()> {
        let player = self.player_mut(id)?;
        let PlayerRecord { health, food, saturation, .. } = player.record;
        let is_sated = food >= PlayerRecord::FULL_FOOD && saturation > 0;
        let is_hurt = health < PlayerRecord::FULL_HEALTH;
        let was_mending = core::mem::replace(&mut player.body.is_mending, is_hurt);
        if is_hurt && was_mending && (is_sated || is_slow_beat && food >= HEALS_FROM_FOOD) {
            player.record.health += 1;
            player.body.is_mending = player.record.health < PlayerRecord::FULL_HEALTH;
            player.exhaust(HEALING_PER_POINT);
            player.note_vitals();
        } else if food == 0 && health > 1 && is_slow_beat {
            self.hurt(id, 1, Harm::Starving);
        }
        Some(())
    }
}
