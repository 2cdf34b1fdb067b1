//! What a container holds, as JSON and in words.

use serde::{Deserialize, Serialize};
use tinore_core::data::{Block, Kind, stack_size};
use tinore_schemas::{BlockState, CONTAINER_SLOTS, ContainerRecord, ItemStack};

use crate::names::{block_name, item_name, parse_item};

const FURNACE_SLOTS: usize = 3;

/// A number that may also be written as `12.0`, as data tools do once a column has gaps.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Whole(pub u16);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = Some(Self(number as u16)).filter(|whole| f64::from(whole.0) == number);
        whole.ok_or_else(|| format!("{number} is not a whole number from 0 to {}", u16::MAX))
    }
}

/// One occupied slot. Left out, `slot` is the first free one and `count` is 1.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stack {
    slot: Option<Whole>,
    item: String,
    count: Option<Whole>,
    #[serde(default)]
    damage: Whole,
}

/// How many slots a block has.
pub fn slot_count(state: BlockState) -> usize {
    match Block::of(state).behaviour().kind {
        Kind::Chest => CONTAINER_SLOTS,
        Kind::Furnace => FURNACE_SLOTS,
        _ => 0,
    }
}

pub fn stacks(container: &ContainerRecord) -> Vec<Stack> {
    let occupied = container.slots.iter().enumerate().filter(|(_, stack)| !stack.is_empty());
    let to_stack = |(slot, &ItemStack { item, count, damage })| Stack {
        slot: Some(Whole(slot as u16)),
        item: item_name(item).into(),
        count: Some(Whole(count.into())),
        damage: Whole(damage),
    };
    occupied.map(to_stack).collect()
}

/// `64 stone + 1 bow`, in the order of the slots.
pub fn describe_contents(container: &ContainerRecord) -> String {
    let occupied = container.slots.iter().filter(|stack| !stack.is_empty());
    let words: Vec<_> = occupied.map(|it| format!("{} {}", it.count, item_name(it.item))).collect();
    words.join(" + ")
}

/// The slots of a container in `block`. Errors are in words.
pub(super) fn to_slots(
    mut stacks: Vec<Stack>,
    block: BlockState,
) -> Result<[ItemStack; CONTAINER_SLOTS], String> {
    let mut slots = [ItemStack::EMPTY; CONTAINER_SLOTS];
    let (room, name) = (&mut slots[..slot_count(block)], block_name(block));
    stacks.sort_by_key(|stack| stack.slot.is_none());
    for Stack { slot, item, count, damage: Whole(damage) } in stacks {
        let slot = slot.map(|slot| usize::from(slot.0));
        let item = parse_item(&item).map_err(|error| error.to_string())?;
        let (count, most) = (count.map_or(1, |count| count.0), stack_size(item));
        let Some(count) = u8::try_from(count).ok().filter(|it| (1..=most).contains(it)) else {
            return Err(format!("a slot holds 1 to {most} of {}, not {count}", item_name(item)));
        };
        let len = room.len();
        let slot = slot.or_else(|| room.iter().position(|it| it.is_empty())).unwrap_or(len);
        match room.get_mut(slot) {
            _ if len == 0 => return Err(format!("{name} cannot hold items")),
            None => return Err(format!("{name} has only the slots 0 to {}", len - 1)),
            Some(taken) if !taken.is_empty() => return Err(format!("slot {slot} is given twice")),
            Some(free) => *free = ItemStack { item, count, damage },
        }
    }
    Ok(slots)
}
