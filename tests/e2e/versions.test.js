// What differs between the protocols, held against each version's own data by name.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join as joinPath } from 'node:path'
import { test } from 'node:test'
import minecraftData from 'minecraft-data'
import { connect, join, one, testEachVersion, until, VERSIONS } from './support/bots.js'
import { playTogether } from './support/mixed.js'
import { World } from './support/tinore.js'

const stored = minecraftData(VERSIONS[0])
const storedName = name => name === 'iron_chain' ? 'chain' : name
const ALWAYS_WET = ['water', 'lava', 'bubble_column', 'kelp', 'kelp_plant', 'seagrass', 'tall_seagrass']

/** A state as `name[property=value,...]`. The last property varies fastest. */
function describe (registry, state) {
  const { name, minStateId, states } = registry.blocksByStateId[state]
  let rest = state - minStateId
  const properties = states.toReversed().map(({ name, values = ['true', 'false'] }) => {
    const value = values[rest % values.length]
    rest = Math.floor(rest / values.length)
    return `${name}=${value}`
  })
  return storedName(name) + (states.length > 0 ? `[${properties}]` : '')
}

test('clients of every version share one world', async t => {
  await playTogether(t, await World.serving(t))
})

test('every block state reaches every version under its own name, and fluids are counted', async t => {
  const world = await World.serving(t)
  const corner = (await join(t, world, 'Scout')).entity.position.floored()
  const states = Array.from({ length: stored.blocksArray.at(-1).maxStateId + 1 }, (_, state) => describe(stored, state))
  // In turn 12 and 240 to a section, so that they come in palettes of both widths.
  const places = states.map((_, state) => {
    const [pair, cell] = [Math.floor(state / 252), state % 252]
    const section = 2 * pair + (cell < 12 ? 0 : 1)
    const [x, y, z] = [section % 5 - 2, 10 + Math.floor(section / 25), Math.floor(section / 5) % 5 - 2]
    return corner.clone().set((corner.x & ~15) + 16 * x + (cell & 15), 16 * y + cell % 7, (corner.z & ~15) + 16 * z + (cell >> 4))
  })
  const file = joinPath(world.folder, 'all.csv')
  writeFileSync(file, ['x,y,z,block', ...places.map(({ x, y, z }, state) => `${x},${y},${z},"${states[state]}"`)].join('\n'))
  await world.run('changes', 'load', file, '--yes')

  for (const version of VERSIONS) {
    const bot = connect(t, world.port, 'Reader', { version })
    const chunks = []
    bot._client.on('map_chunk', ({ chunkData }) => chunks.push(chunkData))
    await once(bot, 'spawn')
    const arrived = () => places.map(at => describe(bot.registry, bot.world.getBlockStateId(at)))
    await until('the view is whole', () => chunks.length === 49)
    await until(`${version} has every state`, () => arrived().every((name, state) => name === states[state]))
    if (version === '26.1') assertFluidsAreCounted(bot, chunks)
  }
})

function assertFluidsAreCounted (bot, chunks) {
  const isWet = Object.keys(bot.registry.blocksByStateId).map(state => describe(bot.registry, Number(state)))
    .map(name => ALWAYS_WET.includes(name.split('[')[0]) || name.includes('waterlogged=true'))
  const column = new (bot.world.getColumns()[0].column.constructor)({ minY: -64, worldHeight: 384 })
  let total = 0
  for (const chunk of chunks) {
    column.load(chunk)
    for (const { data, fluidCount } of column.sections) {
      let fluids = 0
      for (let cell = 0; cell < 4096; cell++) fluids += isWet[data.get(cell)]
      assert.equal(fluidCount, fluids)
      total += fluids
    }
  }
  assert.ok(total > 9000)
}

testEachVersion('every item is stored under its own name, and one that worlds lack is taken back', async t => {
  const world = await World.serving(t)
  const bot = await join(t, world, 'Alex')
  await world.run('exec', 'gamemode creative Alex')
  await until('Alex is creative', () => bot.game.gameMode === 'creative')
  const [FIRST_SLOT, SLOTS] = [9, 36]
  const items = bot.registry.itemsArray.slice(1)
  const isStored = ({ name }) => storedName(name) in stored.itemsByName
  assert.equal(items.filter(isStored).length, stored.itemsArray.length - 1)

  for (let first = 0; first < items.length; first += SLOTS) {
    const batch = items.slice(Math.min(first, items.length - SLOTS)).slice(0, SLOTS)
    const corrected = new Set()
    const note = ({ slot, item }) => item.itemCount === 0 && corrected.add(batch[slot - FIRST_SLOT])
    bot._client.on('set_slot', note)
    batch.forEach(({ id }, index) => bot._client.write('set_creative_slot', { slot: FIRST_SLOT + index, item: one(id) }))
    await until('the newer items are taken back', () => batch.every(item => isStored(item) || corrected.has(item)))
    bot._client.off('set_slot', note)

    const window = once(bot._client, 'window_items', { signal: AbortSignal.timeout(20_000) })
    // A click with no state id is answered with the whole window.
    bot._client.write('window_click', { windowId: 0, stateId: -1, slot: -1, mouseButton: 0, mode: 0, changedSlots: [] })
    const shown = (await window)[0].items.slice(FIRST_SLOT, FIRST_SLOT + SLOTS)
    assert.deepEqual(shown.map(item => item.itemId), batch.map(item => isStored(item) ? item.id : undefined))
    const { inventory } = await world.json('players', 'show', 'Alex')
    assert.deepEqual(inventory.map(({ item }) => item).sort(), batch.filter(isStored).map(({ name }) => storedName(name)).sort())
  }
})

testEachVersion('block tags hold the ids of the version', async t => {
  const bot = connect(t, (await World.serving(t)).port, 'Alex')
  const [{ tags }] = await once(bot._client, 'tags')
  const blockTags = tags.find(group => group.tagType === 'minecraft:block').tags
  const members = name => blockTags.find(tag => tag.tagName === `minecraft:${name}`).entries.map(id => bot.registry.blocks[id].name)
  for (const tool of ['axe', 'shovel', 'hoe', 'pickaxe']) {
    const minable = members(`mineable/${tool}`).map(storedName)
    const expected = stored.blocksArray.filter(({ material }) => material.split(';').includes(`mineable/${tool}`))
    assert.deepEqual(expected.map(({ name }) => name).filter(name => !minable.includes(name)), [])
  }
  assert.deepEqual(members('infiniburn_end'), ['netherrack', 'magma_block', 'bedrock'])
})
