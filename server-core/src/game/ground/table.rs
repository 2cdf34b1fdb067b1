//! The table of items on the ground, and which of its pages have changed.

use tinore_schemas::{BlockPos, Dimension, GroundItem, GroundPage, ItemStack};

use crate::Memory;
use crate::game::inventory::{are_alike, room};
use crate::store::StoreError;

const _: () = assert!(GroundPage::COUNT as u32 <= u64::BITS);

pub(crate) struct Ground<M: Memory> {
    /// Whole pages of them.
    items: M::Slice<Option<GroundItem>>,
    used: u16,
    /// A bit for each page.
    unsaved: u64,
    unannounced: u64,
}

impl<M: Memory> Ground<M> {
    pub fn new(items: M::Slice<Option<GroundItem>>) -> Self {
        Self { items, used: 0, unsaved: 0, unannounced: 0 }
    }

    /// One past the last slot that has ever held anything, which keeps loops short. It never
    /// falls, since a client may still show what lay there.
    pub fn used(&self) -> u16 {
        self.used
    }

    pub fn item(&self, slot: u16) -> Option<&GroundItem> {
        self.items.get(usize::from(slot))?.as_ref()
    }

    pub fn page_count(&self) -> u8 {
        (self.items.len() / GroundPage::ITEMS) as u8
    }

    pub fn page(&self, number: u8) -> GroundPage {
        let items = core::array::from_fn(|at| self.item(first_slot(number) + at as u16).copied());
        GroundPage { number, items }
    }

    pub fn is_unsaved(&self) -> bool {
        self.unsaved != 0
    }

    /// The pages that changed since this was last asked.
    pub fn take_changed(&mut self) -> impl Iterator<Item = u8> + use<M> {
        pages(core::mem::take(&mut self.unannounced))
    }

    pub(super) fn has_room_for(&self, stacks: usize) -> bool {
        self.items.iter().rev().filter(|item| item.is_none()).take(stacks).count() == stacks
    }

    /// That of a heap which the whole stack can join, or else the first free one.
    pub(super) fn slot_for(
        &self,
        dimension: Dimension,
        pos: BlockPos,
        stack: ItemStack,
    ) -> Option<u16> {
        let takes_it = |heap: &GroundItem| {
            (heap.dimension, heap.pos.x, heap.pos.z) == (dimension, pos.x, pos.z)
                && (0..3).contains(&(pos.y - heap.pos.y))
                && are_alike(heap.stack, stack)
                && room(heap.stack, stack) >= stack.count
        };
        let heap = (0..self.used).find(|&slot| self.item(slot).is_some_and(takes_it));
        heap.or_else(|| self.items.iter().position(Option::is_none).map(|slot| slot as u16))
    }

    pub(super) fn set(&mut self, slot: u16, item: Option<GroundItem>) {
        self.put(slot, item);
        let page = 1 << (usize::from(slot) / GroundPage::ITEMS);
        self.unsaved |= page;
        self.unannounced |= page;
    }

    /// Takes a page as the store has it.
    pub(super) fn load(&mut self, number: u8, items: [Option<GroundItem>; GroundPage::ITEMS]) {
        (first_slot(number)..).zip(items).for_each(|(slot, item)| self.put(slot, item));
        self.unsaved &= !(1 << number);
    }

    pub(super) fn save(
        &mut self,
        mut write: impl FnMut(&GroundPage) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        pages(self.unsaved).try_for_each(|number| write(&self.page(number)))?;
        self.unsaved = 0;
        Ok(())
    }

    fn put(&mut self, slot: u16, item: Option<GroundItem>) {
        self.items[usize::from(slot)] = item;
        if item.is_some() {
            self.used = self.used.max(slot + 1);
        }
    }
}

fn first_slot(page: u8) -> u16 {
    u16::from(page) * GroundPage::ITEMS as u16
}

fn pages(bits: u64) -> impl Iterator<Item = u8> {
    (0..(u64::BITS - bits.leading_zeros()) as u8).filter(move |page| bits >> page & 1 != 0)
}
