//! Keeps track of which slots a client has wrong.

use tinore_schemas::ItemStack;

use super::screen::{CONTAINER, RESULT, Screen};
use crate::game::inventory::{BACKPACK, CURSOR, OFF_HAND};
use crate::game::{Player, Unsynced};
use crate::wire::{Click, WindowClick};

/// The small grid, the armour and the off hand.
const HIDDEN_BY_WINDOWS: u64 = ((1 << BACKPACK.start) - 2) | 1 << OFF_HAND;
/// The backpack and the hotbar.
const IN_EVERY_WINDOW: u64 = (1 << OFF_HAND) - (1 << BACKPACK.start);

impl Player {
    pub fn is_cell_unsynced(&self, cell: usize) -> bool {
        match cell.checked_sub(CONTAINER.start) {
            None => self.unsynced_slots >> cell & 1 != 0,
            Some(slot) => self.windows.unsynced_container >> slot & 1 != 0,
        }
    }

    pub fn set_cell_unsynced(&mut self, cell: usize, is_unsynced: bool) {
        let bit = u64::from(is_unsynced);
        match cell.checked_sub(CONTAINER.start) {
            None => self.unsynced_slots = self.unsynced_slots & !(1 << cell) | bit << cell,
            Some(slot) => {
                let bits = &mut self.windows.unsynced_container;
                *bits = *bits & !(1 << slot) | (bit as u32) << slot;
            }
        }
    }

    pub fn has_unsynced_slots(&self) -> bool {
        let hidden = if self.windows.open.is_some() { HIDDEN_BY_WINDOWS } else { 0 };
        self.unsynced_slots & !hidden != 0
            || self.windows.unsynced_container != 0
            || self.unsynced.contains(Unsynced::INVENTORY)
    }

    /// Has the whole window sent, after a click whose result the client may have anywhere wrong.
    pub(super) fn doubt_window(&mut self) {
        self.unsynced |= Unsynced::INVENTORY;
        if self.windows.open.is_some() {
            self.windows.unconfirmed_slots = IN_EVERY_WINDOW;
        }
    }

    /// Before the unsynced slots are sent.
    pub fn note_unconfirmed(&mut self) {
        if self.windows.open.is_some() {
            self.windows.unconfirmed_slots |= self.unsynced_slots & IN_EVERY_WINDOW;
        }
    }

    pub fn note_window_sent(&mut self, screen: &Screen) {
        self.windows.revision = self.windows.revision.next();
        self.unsynced.remove(Unsynced::INVENTORY);
        screen.layout().chain([CURSOR]).for_each(|cell| self.set_cell_unsynced(cell, false));
    }

    /// Once all that shows has been sent. A window is sent whole when it opens, but the player's
    /// own is not sent again when that closes.
    pub fn forget_hidden_cells(&mut self) {
        self.unsynced_slots &= if self.windows.open.is_some() { HIDDEN_BY_WINDOWS } else { 0 };
        self.windows.unsynced_container = 0;
    }

    /// Turns changes that have no slot packet of their own into ones that do.
    pub fn widen_unsynced(&mut self, screen: &Screen) {
        if self.is_cell_unsynced(CURSOR) {
            self.unsynced |= Unsynced::INVENTORY;
        }
        if screen.grid().any(|cell| self.is_cell_unsynced(cell)) {
            self.set_cell_unsynced(RESULT, true);
        }
    }
}

/// Leaves unsynced only the slots that the client did not foresee. Telling it what it knows would
/// undo clicks that it has made since.
pub(super) fn compare(player: &mut Player, screen: &Screen, click: &WindowClick<'_>) {
    let differs = |cell: usize, guess: ItemStack| {
        let truth = screen.stack(cell);
        (truth.item, truth.count) != (guess.item, guess.count)
    };
    let clicked = if let Click::On(slot, _) | Click::Shift(slot) = click.click {
        screen.cell(slot)
    } else {
        None
    };
    let is_crafting = |cell: usize| cell == RESULT || screen.grid().contains(&cell);
    let touches_grid =
        clicked.is_some_and(is_crafting) || screen.grid().any(|cell| player.is_cell_unsynced(cell));
    let cursor = click.prediction.read(|slot, guess| {
        if let Some(cell) = screen.cell(slot) {
            player.set_cell_unsynced(cell, differs(cell, guess));
        }
    });
    player.set_cell_unsynced(
        CURSOR,
        cursor.is_err() || cursor.is_ok_and(|guess| differs(CURSOR, guess)),
    );
    // Clients have no recipes of their own, so they wait to be told the result.
    if touches_grid {
        player.set_cell_unsynced(RESULT, true);
    }
}
