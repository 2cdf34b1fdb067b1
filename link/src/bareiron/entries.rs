//! The array of changes, in which a chest's items lie among the blocks.

use std::collections::HashMap;

use tinore_schemas::{BlockPos, CONTAINER_SLOTS, Item, ItemStack};

use super::palette::{CHEST, FREE};

pub const ENTRY_BYTES: usize = 6;
/// The entries after a chest's own, each with two slots.
const CHEST_ENTRIES: usize = CONTAINER_SLOTS.div_ceil(2);
const LARGEST_STACK: u8 = 64;
/// How near a low change lies to the next, where a player dug their way to it.
const REACH: i32 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entry(pub [u8; ENTRY_BYTES]);

impl Entry {
    pub const FREE: Self = Self([0, 0, 0, 0, 0, FREE]);
    const TWO_EMPTY_SLOTS: Self = Self([0; ENTRY_BYTES]);

    pub fn change((x, y, z): (i16, u8, i16), block: u8) -> Self {
        let ([x0, x1], [z0, z1]) = (x.to_le_bytes(), z.to_le_bytes());
        Self([x0, x1, z0, z1, y, block])
    }

    pub fn contents(slots: &[ItemStack; CONTAINER_SLOTS]) -> impl Iterator<Item = Self> {
        slots.chunks(2).map(|pair| {
            let mut bytes = [0; ENTRY_BYTES];
            for (place, stack) in bytes.chunks_mut(3).zip(pair).filter(|(_, it)| !it.is_empty()) {
                let [low, high] = stack.item.0.to_le_bytes();
                place.copy_from_slice(&[low, high, stack.count]);
            }
            Self(bytes)
        })
    }

    pub fn pos(self) -> BlockPos {
        let [x0, x1, z0, z1, y, _] = self.0;
        let wide = |bytes| i16::from_le_bytes(bytes).into();
        BlockPos::new(wide([x0, x1]), y.into(), wide([z0, z1]))
    }

    pub fn block(self) -> u8 {
        self.0[5]
    }

    pub fn slots(self) -> [ItemStack; 2] {
        let slot = |at: usize| {
            ItemStack::new(Item(u16::from_le_bytes([self.0[at], self.0[at + 1]])), self.0[at + 2])
        };
        [slot(0), slot(3)]
    }

    /// As a change, such an entry is at y = 5 or below.
    fn could_be_slots(self) -> bool {
        self.slots().iter().all(|stack| stack.item.exists() && stack.count <= LARGEST_STACK)
    }

    /// A chest has an odd number of slots, and zeros after the last.
    fn could_end_a_chest(self) -> bool {
        self.slots()[1] == ItemStack::EMPTY
    }
}

/// A position as Bareiron holds it.
pub fn narrow(pos: BlockPos) -> Option<(i16, u8, i16)> {
    Some((pos.x.try_into().ok()?, pos.y.try_into().ok()?, pos.z.try_into().ok()?))
}

/// An entry in use, which is not part of a standing chest's contents.
pub struct Used<'a> {
    pub entry: Entry,
    index: usize,
    /// A chest's; else empty.
    contents: &'a [[u8; ENTRY_BYTES]],
    /// It is two slots of a chest that was broken.
    pub is_leftover: bool,
}

impl Used<'_> {
    pub fn slots(&self) -> impl Iterator<Item = ItemStack> {
        self.contents.iter().flat_map(|&bytes| Entry(bytes).slots()).take(CONTAINER_SLOTS)
    }
}

pub fn scan(bytes: &[u8]) -> Vec<Used<'_>> {
    let (entries, _) = bytes.as_chunks::<ENTRY_BYTES>();
    let (mut used, mut index) = (Vec::new(), 0);
    while let Some((&first, rest)) = entries[index..].split_first() {
        let entry = Entry(first);
        let taken = if entry.block() == CHEST { CHEST_ENTRIES.min(rest.len()) } else { 0 };
        if entry.block() != FREE {
            used.push(Used { entry, index, contents: &rest[..taken], is_leftover: false });
        }
        index += 1 + taken;
    }
    mark_leftovers(&mut used);
    used
}

/// Breaking a chest leaves its contents in the file, and later changes overwrite some of them. So
/// each is judged alone: it must read as slots, lie within 14 entries of a chest's end, and as a
/// block be cut off from every real change.
fn mark_leftovers(used: &mut [Used<'_>]) {
    let is_doubtful = doubtful(used);
    let mut chest_start = usize::MAX;
    for (one, _) in used.iter_mut().zip(is_doubtful).rev().filter(|(_, doubted)| *doubted) {
        if one.index < chest_start && one.entry.could_end_a_chest() {
            chest_start = (one.index + 1).saturating_sub(CHEST_ENTRIES);
        }
        one.is_leftover = one.index >= chest_start;
    }
}

/// Which entries read as slots, and are joined to no sure change by a chain of near ones.
fn doubtful(used: &[Used<'_>]) -> Vec<bool> {
    let mut is_doubtful: Vec<_> = used.iter().map(|one| one.entry.could_be_slots()).collect();
    let mut waiting: HashMap<BlockPos, Vec<usize>> = HashMap::new();
    let mut sure = Vec::new();
    for (place, Used { entry, .. }) in used.iter().enumerate() {
        if !is_doubtful[place] {
            sure.push(entry.pos());
        } else if *entry != Entry::TWO_EMPTY_SLOTS {
            waiting.entry(entry.pos()).or_default().push(place);
        }
    }
    let top = waiting.keys().map(|pos| pos.y + REACH).max();
    sure.retain(|pos| Some(pos.y) <= top);
    let steps = || -REACH..=REACH;
    while let Some(from) = sure.pop().filter(|_| !waiting.is_empty()) {
        for (dx, dy) in steps().flat_map(|dx| steps().map(move |dy| (dx, dy))) {
            for near in steps().map(|dz| from.offset(dx, dy, dz)) {
                if let Some(places) = waiting.remove(&near) {
                    places.into_iter().for_each(|place| is_doubtful[place] = false);
                    sure.push(near);
                }
            }
        }
    }
    is_doubtful
}
