//! Hunger, eating, breath, and what the surroundings do to a player.

use tinore_schemas::admin::Harm;
use tinore_schemas::{BlockPos, BlockState, EntityPos, Item, ItemStack, MIN_Y, PlayerRecord};

use super::player::HALF_WIDTH;
use super::windows::worn_in;
use super::{Game, Player, PlayerId, Unsynced};
use crate::Platform;
use crate::data::{Block, State, blocks, item, items};
use crate::wire::Hand;

/// Exhaustion is in thousandths, and this much costs a point of food.
const EXHAUSTION_PER_POINT: u16 = 4000;
const WALKING_PER_BLOCK: u16 = 50;
const HEALING_PER_POINT: u16 = 6000;
const HEALS_FROM_FOOD: u8 = 18;
const EATING_TICKS: u8 = 32;
const ALWAYS_EDIBLE: [Item; 5] = [
    items::GOLDEN_APPLE,
    items::ENCHANTED_GOLDEN_APPLE,
    items::CHORUS_FRUIT,
    items::SUSPICIOUS_STEW,
    items::HONEY_BOTTLE,
];

/// The surroundings and the stomach act once in this many ticks.
const PULSE: u64 = 10;
const PULSES_PER_SLOW_BEAT: u64 = 8;
const FULL_BREATH: u16 = 300;
const SAFE_FALL: i64 = 3 * EntityPos::UNIT;
/// In blocks: enough to kill even on hay.
const LONGEST_REWIND: i64 = 128;
const VOID: i32 = MIN_Y - 64;

/// Blocks that hurt at each pulse, the worst first.
const HAZARDS: [(BlockState, u8, Harm); 2] =
    [(blocks::LAVA, 4, Harm::Lava), (blocks::CACTUS, 1, Harm::Cactus)];
/// Blocks that end a fall for whoever is in them, as all that is wet does.
const CUSHIONS: [BlockState; 13] = [
    blocks::LAVA,
    blocks::LADDER,
    blocks::VINE,
    blocks::COBWEB,
    blocks::SCAFFOLDING,
    blocks::POWDER_SNOW,
    blocks::SWEET_BERRY_BUSH,
    blocks::CAVE_VINES,
    blocks::CAVE_VINES_PLANT,
    blocks::TWISTING_VINES,
    blocks::TWISTING_VINES_PLANT,
    blocks::WEEPING_VINES,
    blocks::WEEPING_VINES_PLANT,
];
/// Blocks that soften a landing, and the percentage of the damage that is left.
const PADDING: [(BlockState, u8); 3] =
    [(blocks::SLIME_BLOCK, 0), (blocks::HAY_BLOCK, 20), (blocks::HONEY_BLOCK, 20)];

/// What is not worth saving of a player's body.
#[derive(Default)]
pub(crate) struct Body {
    pub is_sneaking: bool,
    pub is_sprinting: bool,
    pub is_flying: bool,
    /// The hand, what is in it, and the ticks to go.
    pub(super) eating: Option<(Hand, Item, u8)>,
    breath_used: u16,
    exhaustion: u16,
    /// How far they have come down since they last stood, climbed or swam.
    pub(super) fallen: i64,
}

impl Player {
    pub fn breath(&self) -> u16 {
        FULL_BREATH - self.body.breath_used
    }

    pub(super) fn exhaust(&mut self, thousandths: u16) {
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

    pub(super) fn note_vitals(&mut self) {
        self.unsynced |= Unsynced::HEALTH;
        self.unsaved = true;
    }
}

impl<P: Platform> Game<P> {
    /// Starts to eat what is in the hand, or puts it on.
    pub(super) fn use_item(&mut self, id: PlayerId, hand: Hand) -> Option<()> {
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

    /// Charges a move from `from` to where the player now is, and ends a fall.
    pub(super) fn feel_move(&mut self, id: PlayerId, from: EntityPos) -> Option<()> {
        let player = self.player_mut(id)?;
        let (to, dimension, has_landed) =
            (player.record.pos, player.record.dimension, player.on_ground);
        let (feet, before) = (to.block(), from.block());
        if (feet.x, feet.z) != (before.x, before.z) {
            player.exhaust(WALKING_PER_BLOCK << u8::from(player.body.is_sprinting));
        }
        player.body.fallen = if to.y > from.y { 0 } else { player.body.fallen + from.y - to.y };
        let fallen = player.body.fallen;
        if fallen == 0 || feet == before && !has_landed {
            return Some(());
        }
        let mut state_at = |up| self.world.block_at(dimension, feet.offset(0, up, 0));
        // A fast fall passes several blocks between two packets.
        let is_cushioned = (0..(before.y - feet.y).clamp(1, 5))
            .map(&mut state_at)
            .any(|state| state.is_wet() || CUSHIONS.contains(&state.block().default_state()));
        let floor = state_at(-1).block().default_state();
        if is_cushioned || has_landed {
            self.player_mut(id)?.body.fallen = 0;
        }
        if has_landed && !is_cushioned && fallen > SAFE_FALL {
            let points = (fallen - SAFE_FALL) / EntityPos::UNIT;
            let percent =
                PADDING.iter().find(|(block, _)| *block == floor).map_or(100, |row| row.1);
            self.hurt(id, (points * i64::from(percent) / 100).min(255) as u8, Harm::Fall);
        }
        Some(())
    }

    /// A fall is not saved, so whoever leaves during one is put back up, as far as there is room,
    /// and falls again on their return.
    pub(super) fn rewind_fall(&mut self, id: PlayerId) -> Option<()> {
        let player = self.player(id).filter(|player| !player.is_creative())?;
        let (dimension, feet) = (player.record.dimension, player.record.pos.block());
        let blocks = (player.body.fallen / EntityPos::UNIT).min(LONGEST_REWIND) as i32;
        // From the cell above the head, and one more for feet that are between two cells.
        let is_free = |up: &i32| {
            !Block::of(self.world.block_at(dimension, feet.offset(0, *up, 0))).is_solid()
        };
        let rise = (2..blocks + 3).take_while(is_free).count().saturating_sub(1);
        self.player_mut(id)?.record.pos.y += rise as i64 * EntityPos::UNIT;
        Some(())
    }

    pub(super) fn live(&mut self, id: PlayerId) -> Option<()> {
        self.player(id).filter(|player| !player.is_dead())?;
        self.go_on_eating(id);
        let beat = self.state.age.0.wrapping_add(id.0.into());
        if beat.is_multiple_of(PULSE) {
            self.close_window_if_gone(id);
            self.digest(id, (beat / PULSE).is_multiple_of(PULSES_PER_SLOW_BEAT));
            self.breathe(id, (beat / PULSE).is_multiple_of(2));
            self.touch_surroundings(id);
        }
        Some(())
    }

    fn go_on_eating(&mut self, id: PlayerId) -> Option<()> {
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

    fn digest(&mut self, id: PlayerId, is_slow_beat: bool) -> Option<()> {
        let player = self.player_mut(id)?;
        let PlayerRecord { health, food, saturation, .. } = player.record;
        let is_sated = food >= PlayerRecord::FULL_FOOD && saturation > 0;
        if health < PlayerRecord::FULL_HEALTH
            && (is_sated || is_slow_beat && food >= HEALS_FROM_FOOD)
        {
            player.record.health += 1;
            player.exhaust(HEALING_PER_POINT);
            player.note_vitals();
        } else if food == 0 && health > 1 && is_slow_beat {
            self.hurt(id, 1, Harm::Starving);
        }
        Some(())
    }

    fn breathe(&mut self, id: PlayerId, may_drown: bool) -> Option<()> {
        let player = self.player(id)?;
        let (dimension, eyes, is_creative) =
            (player.record.dimension, player.eyes().block(), player.is_creative());
        let is_under = self.world.block_at(dimension, eyes).is_wet();
        let player = self.player_mut(id)?;
        let used = player.body.breath_used;
        player.body.breath_used = match is_under && !is_creative {
            true => (used + PULSE as u16).min(FULL_BREATH),
            false => used.saturating_sub(4 * PULSE as u16),
        };
        if player.body.breath_used != used {
            player.unsynced |= Unsynced::BREATH;
        } else if used == FULL_BREATH && may_drown {
            self.hurt(id, 2, Harm::Drowning);
        }
        Some(())
    }

    fn touch_surroundings(&mut self, id: PlayerId) -> Option<()> {
        let record = &self.player(id)?.record;
        let (pos, dimension) = (record.pos, record.dimension);
        let mut kind_at =
            |pos: BlockPos| Block::of(self.world.block_at(dimension, pos)).default_state();
        // A cactus is a sixteenth short of its block, so whoever touches one reaches into it.
        let corners = [(-1, -1), (-1, 1), (1, -1), (1, 1)].map(|(dx, dz)| {
            EntityPos { x: pos.x + dx * HALF_WIDTH, z: pos.z + dz * HALF_WIDTH, ..pos }.block()
        });
        let is_new = |&corner: &usize| !corners[..corner].contains(&corners[corner]);
        let touched: heapless::Vec<_, 4> =
            (0..4).filter(is_new).map(|corner| kind_at(corners[corner])).collect();
        if pos.block().y < VOID {
            return self.hurt(id, 4, Harm::Void);
        }
        let (_, points, harm) = HAZARDS.into_iter().find(|(block, ..)| touched.contains(block))?;
        self.hurt(id, points, harm)
    }
}
