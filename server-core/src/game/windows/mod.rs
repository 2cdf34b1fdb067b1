//! Inventories, crafting tables, furnaces and chests. The server works out every click on a copy
//! of the slots, keeps the copy only if all of it can be stored, and corrects the client.

mod clicks;
mod screen;
mod syncing;

use tinore_schemas::{BlockPos, ContainerRecord, ItemStack};

use self::clicks::Drag;
use self::screen::CONTAINER;
pub(crate) use self::screen::Screen;
pub(super) use self::screen::worn_in;
use super::inventory::{CURSOR, OFF_HAND, OWN_GRID, TABLE_GRID, with_count};
use super::player::Notice;
use super::{Game, Happening, PlayerId, Unsynced};
use crate::Platform;
use crate::data::{Block, stack_size};
use crate::wire::{Click, Conjuring, Revision, WindowClick, WindowId, WindowKind};

/// The game keeps window ids below this.
const WINDOW_IDS: u8 = 100;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub id: WindowId,
    pub kind: WindowKind,
    pos: BlockPos,
    block: Block,
}

/// A player's open window, and what their client knows of it.
#[derive(Default)]
pub(crate) struct Windows {
    pub open: Option<Window>,
    /// The one that the client shows.
    pub shown: Option<WindowId>,
    pub revision: Revision,
    /// A bit for each slot of the open container that changed.
    pub unsynced_container: u32,
    /// A bit for each inventory slot that was sent in this window since the client last showed
    /// that it was up to date. A client drops what comes for a window that it has closed.
    unconfirmed_slots: u64,
    opened: u8,
    drag: Option<Drag>,
}

impl Windows {
    pub fn id(&self) -> WindowId {
        self.open.map_or(WindowId::OWN, |window| window.id)
    }
}

impl<P: Platform> Game<P> {
    pub(super) fn open_window(
        &mut self,
        id: PlayerId,
        kind: WindowKind,
        pos: BlockPos,
    ) -> Option<()> {
        self.close_window(id);
        let block = Block::of(self.world.block_at(self.player(id)?.record.dimension, pos));
        let windows = &mut self.player_mut(id)?.windows;
        windows.opened = windows.opened % WINDOW_IDS + 1;
        windows.open = Some(Window { id: WindowId(windows.opened), kind, pos, block });
        Some(())
    }

    /// What was on the cursor or in a grid goes back to the inventory, or else to the ground, or
    /// else stays where it is, and is saved there.
    pub(super) fn close_window(&mut self, id: PlayerId) -> Option<()> {
        let player = self.player_mut(id)?;
        (player.windows.open, player.windows.drag) = (None, None);
        player.unsynced_slots |= core::mem::take(&mut player.windows.unconfirmed_slots);
        for slot in [CURSOR].into_iter().chain(OWN_GRID).chain(TABLE_GRID) {
            let player = self.player_mut(id)?;
            let stack = player.record.inventory[slot];
            if !stack.is_empty() {
                let rest = player.pick_up(stack);
                let kept = if self.throw(id, rest) { ItemStack::EMPTY } else { rest };
                self.player_mut(id)?.set(slot, kept);
            }
        }
        Some(())
    }

    pub(super) fn close_window_if_gone(&mut self, id: PlayerId) -> Option<()> {
        let player = self.player(id)?;
        let (window, dimension) = (player.windows.open?, player.record.dimension);
        let is_near = player.record.pos.block().offset(0, 1, 0).is_within(8, window.pos);
        let is_there =
            is_near && Block::of(self.world.block_at(dimension, window.pos)) == window.block;
        if is_there { None } else { self.close_window(id) }
    }

    /// The slots that a player has before them, as they are now.
    pub fn screen(&mut self, id: PlayerId) -> Option<Screen> {
        let container = self.open_container(id);
        let player = self.player(id)?;
        let kind = player.windows.open.map(|window| window.kind);
        Some(Screen::new(kind, &player.record.inventory, container.as_ref()))
    }

    fn open_container(&mut self, id: PlayerId) -> Option<ContainerRecord> {
        let player = self.player(id)?;
        let window = player.windows.open.filter(|window| window.kind != WindowKind::Crafting)?;
        let dimension = player.record.dimension;
        // After a failed read the store takes no more writes, so nothing is overwritten.
        let saved = self.world.container(dimension, window.pos).ok().flatten();
        Some(saved.unwrap_or(ContainerRecord::empty(dimension, window.pos)))
    }

    pub(super) fn click(&mut self, id: PlayerId, click: &WindowClick<'_>) -> Option<()> {
        self.close_window_if_gone(id);
        let is_current = self.player(id)?.windows.id() == click.window;
        let done = if is_current { self.carry_out(id, click.click) } else { Err(None) };
        let player = self.player_mut(id)?;
        let is_informed = player.windows.revision == click.revision;
        if let Ok(screen) = &done {
            syncing::compare(player, screen, click);
        }
        if is_informed && done.is_ok() {
            player.windows.unconfirmed_slots = 0;
        } else {
            player.doubt_window();
        }
        // Sending a container's window again does not correct the off hand, which it lacks.
        if done.is_err() && matches!(click.click, Click::Swap(_, None)) {
            player.unsynced_slots |= 1 << OFF_HAND;
        }
        player.notice = done.err().flatten().or(player.notice);
        Some(())
    }

    fn carry_out(&mut self, id: PlayerId, click: Click) -> Result<Screen, Option<Notice>> {
        let mut screen = self.screen(id).ok_or(None)?;
        let player = self.player_mut(id).ok_or(None)?;
        let is_creative = player.is_creative();
        let thrown = screen.click(click, &mut player.windows.drag, is_creative).ok_or(None)?;
        if !thrown.is_empty() && !self.can_drop(1) {
            return Err(Some(Notice::GroundFull));
        }
        if let Some(before) = self.open_container(id) {
            let slots = core::array::from_fn(|slot| screen.cells[CONTAINER.start + slot]);
            self.change_container(&before, ContainerRecord { slots, heat: screen.heat, ..before })?;
        }
        self.player_mut(id).ok_or(None)?.set_all(&screen.inventory());
        self.throw(id, thrown);
        Ok(screen)
    }

    fn change_container(
        &mut self,
        before: &ContainerRecord,
        after: ContainerRecord,
    ) -> Result<(), Notice> {
        if *before == after {
            return Ok(());
        }
        self.world.save_container(&after)?;
        let differs = |&slot: &usize| before.slots[slot] != after.slots[slot];
        let changed: u32 = (0..after.slots.len()).filter(differs).map(|slot| 1 << slot).sum();
        let ContainerRecord { dimension, pos, .. } = after;
        for player in self.players_mut().filter(|player| player.record.dimension == dimension) {
            if player.windows.open.is_some_and(|window| window.pos == pos) {
                player.windows.unsynced_container |= changed;
            }
        }
        self.happenings.push(Happening::Container { dimension, pos });
        Ok(())
    }

    /// A creative player's client says outright what is in a slot. Nobody else's is believed.
    pub(super) fn conjure(&mut self, id: PlayerId, wish: Conjuring) -> Option<()> {
        let player = self.player_mut(id)?;
        let stack = with_count(wish.stack, wish.stack.count.min(stack_size(wish.stack.item)));
        match wish.slot {
            // The client has already emptied the slot that it came from.
            None if player.is_creative() => {
                if !self.throw(id, stack) {
                    let player = self.player_mut(id)?;
                    player.pick_up(stack);
                    player.notice = Some(Notice::GroundFull);
                }
            }
            Some(slot @ 1..CURSOR) if player.is_creative() => {
                player.set(slot, stack);
                // An echo would undo the client's next change, and bots take one for a refusal.
                let is_known = wish.is_exact && stack == wish.stack && !OWN_GRID.contains(&slot);
                player.set_cell_unsynced(slot, !is_known);
            }
            _ => player.unsynced |= Unsynced::INVENTORY,
        }
        Some(())
    }
}
