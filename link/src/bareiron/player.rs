//! A player record. Builds differ only in its middle, so the first fields are counted from its
//! start and the rest from its end.

use std::ffi::CStr;
use std::ops::{Range, RangeInclusive};

use tinore_core::offline_uuid;
use tinore_schemas::{
    BlockPos, Dimension, EntityPos, Item, ItemStack, PlayerName, PlayerRecord, Rotation,
};

use super::entries::narrow;

/// From one remembered chunk and no movement counter, to 64 and the counter.
pub const RECORD_SIZES: RangeInclusive<usize> = 207..=461;

const UUID: Range<usize> = 0..16;
const NAME: Range<usize> = 16..32;
const SOCKET: Range<usize> = 32..36;
const X: usize = 36;
const Y: usize = 38;
const Z: usize = 39;
const HEAD_BYTES: usize = 41;

const YAW: usize = 0;
const PITCH: usize = 1;
const GROUND_Y: usize = 2;
const HEALTH: usize = 3;
const HUNGER: usize = 4;
const SATURATION: usize = 5;
const SELECTED: usize = 7;
const ITEMS: usize = 8;
const COUNTS: usize = 108;
const CURSOR_ITEM: usize = 158;
const CURSOR_COUNT: usize = 160;
const FLAGS: usize = 161;
const TAIL_BYTES: usize = 162;

const NOT_SPAWNED: u8 = 2;
/// Attacking, eating or loading: the cursor's fields hold a timer.
const TIMING: u8 = 1 | 16 | 32;
const OFFLINE: [u8; 4] = [0xFF; 4];
const NO_CHUNK: [u8; 2] = i16::MAX.to_le_bytes();
const UNSPAWNED_AT: (i16, u8, i16) = (8, 80, 8);

/// Bareiron's slots before those of its crafting grid.
const CARRIED: usize = 41;
const CURSOR: usize = 46;
/// The hotbar and the backpack, which take any item.
const STORAGE: Range<usize> = 9..45;
/// Our slots that Bareiron has no lasting place for: the two grids and the cursor.
pub fn loose_slots() -> impl Iterator<Item = usize> {
    (0..5).chain(CURSOR..tinore_schemas::INVENTORY_SLOTS)
}

/// Our slot for each of Bareiron's: hotbar, backpack, armour from the feet up, off hand, grid.
fn slots() -> impl Iterator<Item = (usize, usize)> {
    (36..45).chain(9..36).chain((5..9).rev()).chain([45]).chain(47..56).enumerate()
}

#[derive(Clone, Copy)]
pub struct Record<'a>(pub &'a [u8]);

impl<'a> Record<'a> {
    pub fn is_used(&self) -> bool {
        self.0[UUID] != [0; 16]
    }

    /// Whether Bareiron could have written it.
    pub fn is_sound(&self) -> bool {
        let (tail, socket) = (self.tail(), &self.0[SOCKET]);
        if !self.is_used() {
            return socket == OFFLINE && self.0[SOCKET.end..].iter().all(|&byte| byte == 0);
        }
        (socket == OFFLINE || socket[2..] == [0, 0])
            && self.name().is_some_and(|name| !name.is_empty() && !name.contains(char::is_control))
            && tail[HEALTH] <= PlayerRecord::FULL_HEALTH
            && tail[HUNGER] <= PlayerRecord::FULL_FOOD
            && tail[SELECTED] < 9
            && (0..CARRIED).all(|slot| self.stack(slot).item.exists())
    }

    pub fn name(&self) -> Option<&'a str> {
        CStr::from_bytes_until_nul(&self.0[NAME]).ok()?.to_str().ok()
    }

    /// Whether its UUID is the one that is made from this name, and not the client's own.
    pub fn is_of(&self, name: &PlayerName) -> bool {
        self.0[UUID] == offline_uuid(name)
    }

    pub fn read(&self, name: PlayerName, spawn: BlockPos) -> PlayerRecord {
        let (head, tail) = (self.0, self.tail());
        let across = |at| word(head, at).cast_signed().into();
        let feet = BlockPos::new(across(X), head[Y].into(), across(Z));
        let feet = if tail[FLAGS] & NOT_SPAWNED == 0 { feet } else { spawn };
        let mut player = PlayerRecord::newcomer(name, EntityPos::standing_in(feet));
        player.rotation = Rotation {
            yaw: scale(tail[YAW].cast_signed(), 128, 127) as u8,
            pitch: scale(tail[PITCH].cast_signed(), 64, 127).clamp(-64, 64) as i8,
        };
        (player.health, player.food) = (tail[HEALTH], tail[HUNGER]);
        player.saturation = (word(tail, SATURATION).saturating_sub(200) / 50).min(200) as u8;
        player.selected = tail[SELECTED];
        for (theirs, ours) in slots() {
            player.inventory[ours] = real(self.stack(theirs));
        }
        if tail[FLAGS] & TIMING == 0 {
            let held = ItemStack::new(Item(word(tail, CURSOR_ITEM)), tail[CURSOR_COUNT]);
            player.inventory[CURSOR] = real(held);
        }
        player
    }

    fn tail(&self) -> &'a [u8] {
        &self.0[self.0.len() - TAIL_BYTES..]
    }

    fn stack(&self, slot: usize) -> ItemStack {
        ItemStack::new(Item(word(self.tail(), ITEMS + 2 * slot)), self.tail()[COUNTS + slot])
    }
}

/// Either half of a slot may be stale while the other says that it is empty.
pub fn real(stack: ItemStack) -> ItemStack {
    let is_real = stack.item.0 != 0 && stack.item.exists() && !stack.is_empty();
    if is_real { stack } else { ItemStack::EMPTY }
}

/// Where Bareiron can have the player, if it can.
pub fn place_of(player: &PlayerRecord) -> Option<(i16, u8, i16)> {
    narrow(player.pos.block()).filter(|_| player.dimension == Dimension::Overworld)
}

/// Fills a record of zeros, with a player or as unused.
pub fn write(record: &mut [u8], player: Option<&PlayerRecord>) {
    record[SOCKET].copy_from_slice(&OFFLINE);
    let Some(player) = player else { return };
    let (head, tail) = record.split_at_mut(record.len() - TAIL_BYTES);
    head[UUID].copy_from_slice(&offline_uuid(&player.name));
    let name = player.name.as_str().bytes().take(PlayerRecord::CUT_NAME);
    head[NAME].iter_mut().zip(name).for_each(|(place, byte)| *place = byte);
    let (x, y, z) = place_of(player).unwrap_or_else(|| {
        tail[FLAGS] = NOT_SPAWNED;
        UNSPAWNED_AT
    });
    set_word(head, X, x.cast_unsigned());
    set_word(head, Z, z.cast_unsigned());
    (head[Y], tail[GROUND_Y]) = (y, y);
    // Two bytes that are left over are the movement counter, which stays 0.
    head[HEAD_BYTES..].as_chunks_mut::<4>().0.as_flattened_mut().as_chunks_mut().0.fill(NO_CHUNK);

    tail[YAW] = scale(player.rotation.yaw.cast_signed(), 127, 128) as u8;
    tail[PITCH] = scale(player.rotation.pitch.clamp(-64, 64), 127, 64) as u8;
    (tail[HEALTH], tail[HUNGER], tail[SELECTED]) = (player.health, player.food, player.selected);
    let saturation =
        if player.is_unclaimed() { PlayerRecord::FIRST_SATURATION } else { player.saturation };
    set_word(tail, SATURATION, u16::from(saturation) * 50 + 200);
    for (theirs, ours) in slots().take(CARRIED) {
        let stack = real(player.inventory[ours]);
        set_word(tail, ITEMS + 2 * theirs, stack.item.0);
        tail[COUNTS + theirs] = stack.count;
    }
}

/// Moves stacks into the empty slots of the hotbar and backpack, and returns how many found none.
pub fn stow(player: &mut PlayerRecord, stacks: impl IntoIterator<Item = ItemStack>) -> usize {
    let mut stacks = stacks.into_iter().filter(|stack| !stack.is_empty());
    let free = player.inventory[STORAGE].iter_mut().filter(|slot| slot.is_empty());
    free.zip(&mut stacks).for_each(|(slot, stack)| *slot = stack);
    stacks.count()
}

fn scale(angle: i8, times: i32, over: i32) -> i32 {
    (2 * i32::from(angle) * times + over).div_euclid(2 * over)
}

fn word(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

fn set_word(bytes: &mut [u8], at: usize, value: u16) {
    bytes[at..at + 2].copy_from_slice(&value.to_le_bytes());
}
