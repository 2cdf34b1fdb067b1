//! Windows of item slots: what the server shows in them, and how a client clicks.

use tinore_schemas::ItemStack;

use super::outbound::Packets;
use super::reader::{Malformed, Reader};
use super::writer::{Sent, Writer};
use super::{Clientbound, Version};
use crate::data::items;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WindowKind {
    Crafting,
    Furnace,
    Chest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WindowId(pub u8);

impl WindowId {
    /// The player's own inventory, which is always open behind any other.
    pub const OWN: Self = Self(0);
}

/// Counts what the server has sent about windows. A click carries the last that its client saw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Revision(u16);

impl Revision {
    pub fn next(self) -> Self {
        Self((self.0 + 1) & 0x7FFF)
    }
}

/// The left button works on a whole stack, the right on half or on one item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Button {
    Left,
    Right,
    Middle,
}

/// Slots are numbered as in the window that was clicked.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Click {
    On(usize, Button),
    Outside(Button),
    Shift(usize),
    /// With a place on the hotbar, or with the off hand for `None`.
    Swap(usize, Option<u8>),
    Throw {
        slot: usize,
        all: bool,
    },
    StartDrag(Button),
    DragOver(usize),
    EndDrag,
    Double,
    Nothing,
}

pub(crate) struct WindowClick<'a> {
    pub window: WindowId,
    pub revision: Revision,
    pub click: Click,
    pub prediction: Prediction<'a>,
}

/// What a creative player put in a slot of their own window.
pub(crate) struct Conjuring {
    /// `None` for the ground.
    pub slot: Option<usize>,
    pub stack: ItemStack,
    /// False if the client's item has more to it than `stack` can hold.
    pub is_exact: bool,
}

/// What the client believes that its click did. It is only ever compared with the truth.
pub(crate) struct Prediction<'a> {
    version: &'a Version,
    bytes: &'a [u8],
}

impl Prediction<'_> {
    /// Shows each changed slot, and returns the cursor. Durability is left out.
    pub fn read(&self, mut slot: impl FnMut(usize, ItemStack)) -> Result<ItemStack, Malformed> {
        let mut r = Reader(self.bytes);
        for _ in 0..r.varint()? {
            slot(r.i16()? as usize, self.hashed_stack(&mut r)?);
        }
        self.hashed_stack(&mut r)
    }

    fn hashed_stack(&self, r: &mut Reader<'_>) -> Result<ItemStack, Malformed> {
        if r.u8()? == 0 {
            return Ok(ItemStack::EMPTY);
        }
        let (item, count) = (r.varint()?, r.varint()?);
        for _ in 0..r.varint()? {
            let (_component, _hash) = (r.varint()?, r.array::<4>()?);
        }
        for _ in 0..r.varint()? {
            let _removed_component = r.varint()?;
        }
        self.version.stack_from_wire(item, count)
    }
}

impl Version {
    pub(super) fn read_click<'a>(
        &'a self,
        r: &mut Reader<'a>,
    ) -> Result<WindowClick<'a>, Malformed> {
        const OUTSIDE: i16 = -999;
        const OFF_HAND: u8 = 40;
        let (window, revision) = (WindowId(r.varint()? as u8), Revision(r.varint()? as u16));
        let (place, key, mode) = (r.i16()?, r.u8()?, r.varint()?);
        let button = |key| [Button::Left, Button::Right, Button::Middle][usize::from(key) % 3];
        let click = match (mode, key, usize::try_from(place)) {
            (0, 0 | 1, Ok(slot)) => Click::On(slot, button(key)),
            (0 | 1, 0 | 1, _) if place == OUTSIDE => Click::Outside(button(key)),
            (1, 0 | 1, Ok(slot)) => Click::Shift(slot),
            (2, 0..9, Ok(slot)) => Click::Swap(slot, Some(key)),
            (2, OFF_HAND, Ok(slot)) => Click::Swap(slot, None),
            (3, _, Ok(slot)) => Click::On(slot, Button::Middle),
            (4, 0 | 1, Ok(slot)) => Click::Throw { slot, all: key == 1 },
            (5, 0 | 4 | 8, _) => Click::StartDrag(button(key / 4)),
            (5, 1 | 5 | 9, Ok(slot)) => Click::DragOver(slot),
            (5, 2 | 6 | 10, _) => Click::EndDrag,
            (6, _, Ok(_)) => Click::Double,
            _ => Click::Nothing,
        };
        Ok(WindowClick {
            window,
            revision,
            click,
            prediction: Prediction { version: self, bytes: r.0 },
        })
    }

    /// Of an item's components, only durability is kept.
    pub(super) fn read_creative_slot(&self, r: &mut Reader<'_>) -> Result<Conjuring, Malformed> {
        let (slot, count) = (usize::try_from(r.i16()?).ok(), r.varint()?);
        if count == 0 {
            return Ok(Conjuring { slot, stack: ItemStack::EMPTY, is_exact: true });
        }
        let mut stack = self.stack_from_wire(r.varint()?, count)?;
        let (added, removed) = (r.varint()?, r.varint()?);
        for _ in 0..added {
            let (Ok(component), Ok(value)) = (r.varint(), r.bytes()) else { break };
            if component == self.ids.damage_component.into() {
                stack.damage = Reader(value).varint().unwrap_or(0) as u16;
            }
        }
        let is_exact = !stack.is_empty() && (added, removed) == ((stack.damage > 0).into(), 0);
        Ok(Conjuring { slot, stack, is_exact })
    }

    /// An item that worlds cannot store counts as nothing.
    fn stack_from_wire(&self, item: i32, count: i32) -> Result<ItemStack, Malformed> {
        let count = u8::try_from(count).map_err(|_| Malformed)?;
        let item = u16::try_from(item).ok().and_then(|id| self.stored_item(id));
        let item = item.filter(|&item| item != items::AIR && count > 0);
        Ok(item.map_or(ItemStack::EMPTY, |item| ItemStack::new(item, count)))
    }
}

impl Packets<'_> {
    pub fn open_window(&mut self, id: WindowId, kind: WindowKind) -> Sent {
        let ids = &self.version.ids;
        let (menu, title) = match kind {
            WindowKind::Chest => (ids.chest_menu, "Chest"),
            WindowKind::Crafting => (ids.crafting_menu, "Crafting"),
            WindowKind::Furnace => (ids.furnace_menu, "Furnace"),
        };
        self.send(Clientbound::OpenWindow, |w| w.varint(id.0).varint(menu).text(title))
    }

    pub fn close_window(&mut self, id: WindowId) -> Sent {
        self.send(Clientbound::CloseWindow, |w| w.varint(id.0))
    }

    pub fn window(
        &mut self,
        id: WindowId,
        revision: Revision,
        slots: impl ExactSizeIterator<Item = ItemStack>,
        cursor: ItemStack,
    ) -> Sent {
        let version = self.version;
        self.send(Clientbound::WindowItems, |w| {
            w.varint(id.0).varint(revision.0).varint(slots.len() as i32);
            slots.chain([cursor]).fold(w, |w, stack| w.stack(version, stack))
        })
    }

    pub fn slot(
        &mut self,
        id: WindowId,
        revision: Revision,
        slot: usize,
        stack: ItemStack,
    ) -> Sent {
        let version = self.version;
        self.send(Clientbound::SetSlot, |w| {
            w.varint(id.0).varint(revision.0).i16(slot as i16).stack(version, stack)
        })
    }

    /// Lights or puts out the flame of a furnace's window, and shows how much of it is left.
    pub fn furnace_flame(&mut self, id: WindowId, ticks_left: u16) -> Sent {
        const FULL_FLAME: u16 = 1600;
        let properties = (0..).zip([ticks_left.min(FULL_FLAME), FULL_FLAME]);
        properties.into_iter().try_for_each(|(property, value)| {
            self.send(Clientbound::CraftProgressBar, |w| {
                w.varint(id.0).i16(property).i16(value as i16)
            })
        })
    }
}

impl Writer<'_> {
    pub(super) fn stack(&mut self, version: &Version, stack: ItemStack) -> &mut Self {
        if stack.is_empty() {
            return self.varint(0);
        }
        let (is_damaged, components_removed) = (stack.damage > 0, 0);
        self.varint(stack.count).varint(version.item(stack.item));
        self.varint(is_damaged).varint(components_removed);
        if is_damaged {
            self.varint(version.ids.damage_component).varint(stack.damage)
        } else {
            self
        }
    }
}
