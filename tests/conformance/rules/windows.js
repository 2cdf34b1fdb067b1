// Rules for windows and item stacks.
import assert from 'node:assert/strict'
import { within } from './play.js'

/** The slots of each menu by id, with the player's 36. A lectern shows none of those. */
const MENU_SLOTS = [45, 54, 63, 72, 81, 90, 45, 46, 39, 37, 39, 41, 46, 38, 39, 39, 41, 1, 40, 39, 63, 40, 39, 39, 38]
const OWN_SLOTS = 46
const FURNACES = [10, 14, 22]

const slotsOf = (windowId, { window }) => windowId === 0 ? OWN_SLOTS : MENU_SLOTS[window.inventoryType]

export default [
  ['items are in range, in stacks that they can form', '*', (_, { version }, { found }) => {
    for (const { itemCount, itemId } of found.Slot.filter(stack => stack.itemCount !== 0)) {
      assert.ok(itemId > 0 && version.data.items[itemId], `item ${itemId}`)
      within(itemCount, 1, version.data.items[itemId].stackSize)
    }
  }],

  ['a window is of a known menu, and is not number 0', 'open_window', ({ windowId, inventoryType }) => {
    assert.ok(windowId > 0 && inventoryType in MENU_SLOTS, `window ${windowId}, menu ${inventoryType}`)
  }],

  ['only the open window and the inventory are updated', 'window_items set_slot craft_progress_bar', ({ windowId }, { window }) => {
    if (windowId !== 0) assert.equal(windowId, window?.windowId)
  }],

  ['a window is filled with as many slots as its menu has', 'window_items', ({ windowId, items }, seen) => {
    assert.equal(items.length, slotsOf(windowId, seen))
  }],

  ['a slot is in its window', 'set_slot', ({ windowId, slot }, seen) => within(slot, 0, slotsOf(windowId, seen) - 1)],

  ['a property is one of the four of a furnace', 'craft_progress_bar', ({ property }, { window }) => {
    assert.ok(FURNACES.includes(window?.inventoryType), `menu ${window?.inventoryType}`)
    within(property, 0, 3)
  }],

  ['the selected slot is on the hotbar', 'held_item_slot', ({ slot }) => within(slot, 0, 8)]
]
