// Lays out every recipe that minecraft-data knows on a real crafting table.
import assert from 'node:assert/strict'
import { on } from 'node:events'
import { test } from 'node:test'
import { join, one, sees, until, xyz } from './support/bots.js'
import { World } from './support/tinore.js'

const HOTBAR = 36
const SWAP_WITH_HOTBAR = 2
// Each takes 18 packets, and the server allows a connection 6,000 at once.
const RECIPES_A_VISIT = 300
const NOTHING = { itemCount: 0 }

function gridOf ({ inShape, ingredients }) {
  return Array.from({ length: 9 }, (_, cell) => (inShape ? inShape[Math.floor(cell / 3)]?.[cell % 3] : ingredients[cell]) ?? null)
}

test('every recipe of the game gives its result', async t => {
  const world = await World.serving(t)
  let bot = await join(t, world, 'Alex')
  const at = bot.entity.position.floored().offset(2, 1, 0)
  await world.run('changes', 'set', xyz(at), 'crafting_table')
  await world.run('exec', 'gamemode creative Alex')
  await until('Alex is creative', () => bot.game.gameMode === 'creative')

  const recipes = Object.values(bot.registry.recipes).flat()
  assert.ok(recipes.length > 1500)
  const wrong = []
  let table
  for (const [number, recipe] of recipes.entries()) {
    if (number % RECIPES_A_VISIT === 0) {
      if (table) bot = await join(t, world, 'Alex')
      await sees(bot, at, 'crafting_table')
      table = await bot.openBlock(bot.blockAt(at))
    }
    const grid = gridOf(recipe)
    const windows = on(bot._client, 'window_items', { signal: AbortSignal.timeout(20_000) })
    grid.forEach((item, key) => {
      bot._client.write('set_creative_slot', { slot: HOTBAR + key, item: item === null ? NOTHING : one(item) })
      // A click with no state id is answered with the whole window.
      bot._client.write('window_click', { windowId: table.id, stateId: -1, slot: 1 + key, mouseButton: key, mode: SWAP_WITH_HOTBAR, changedSlots: [] })
    })
    for await (const [{ items: [made, ...cells] }] of windows) {
      if (grid.some((item, cell) => item !== (cells[cell].itemId ?? null))) continue
      if ((made.itemId ?? 0) !== recipe.result.id || made.itemCount !== recipe.result.count) wrong.push(bot.registry.items[recipe.result.id].name)
      break
    }
  }
  assert.deepEqual(wrong, [])
})
