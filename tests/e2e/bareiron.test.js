// A Bareiron world after an import, as a real client and an independent schematic reader see it.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join as joinPath } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import minecraftData from 'minecraft-data'
import nbt from 'prismarine-nbt'
import { Schematic } from 'prismarine-schematic'
import { Vec3 } from 'vec3'
import { join, leave, sees, testEachVersion, until, VERSIONS, xyz } from './support/bots.js'
import { World } from './support/tinore.js'

const fixture = name => fileURLToPath(new URL(`../fixtures/bareiron/${name}`, import.meta.url))
/** What clients saw on Bareiron itself. */
const seen = JSON.parse(readFileSync(fixture('world-a.json')))
const stateIds = new Map(readFileSync(fixture('palette.tsv'), 'utf8').split('\n')
  .map(row => row.split('\t')).map(([, name, , id]) => [name, Number(id)]))

/** A state id of 1.21.8 as that of another version, for blocks whose properties are unchanged. */
function stateIn (registry, state) {
  const { name, minStateId } = minecraftData(VERSIONS[0]).blocksByStateId[state]
  return registry.blocksByName[name].minStateId + state - minStateId
}

const at = ({ x, y, z }) => new Vec3(x, y, z)
/** Bareiron counts the hotbar first, and armour from the feet up. */
const windowSlot = slot => slot < 9 ? slot + 36 : slot < 36 ? slot : slot < 40 ? 44 - slot : 45
const stacks = slots => slots.flatMap((item, slot) => item ? [{ slot, item: item.name, count: item.count }] : [])

async function imported (t) {
  const world = new World(t)
  await world.run('import', fixture('world-a.bin'))
  return world
}

testEachVersion('players find their blocks, chests and inventories as they left them on Bareiron', async t => {
  const world = await imported(t)
  assert.equal((await world.changes()).length, seen.block_changes.length)
  await world.serve()
  for (const player of seen.players) {
    const bot = await join(t, world, player.name)
    assert.deepEqual(xyz(bot.entity.position.floored()), xyz(player.position))
    assert.deepEqual([bot.health, bot.food, bot.quickBarSlot], [player.health, player.hunger, player.selected_hotbar_slot])
    const expected = player.inventory.map(it => ({ ...it, slot: windowSlot(it.slot) }))
    assert.deepEqual(stacks(bot.inventory.slots), expected.sort((a, b) => a.slot - b.slot))
    for (const change of seen.block_changes) {
      const state = stateIn(bot.registry, stateIds.get(change.name))
      await until(`${change.name} at ${at(change)}`, () => bot.blockAt(at(change))?.stateId === state)
    }
    for (const chest of seen.chests) {
      const window = await bot.openContainer(bot.blockAt(at(chest)))
      assert.deepEqual(stacks(window.slots.slice(0, 27)), chest.slots)
      window.close()
    }
    await leave(bot)
  }
})

test('a schematic holds the blocks that a client sees, and what the chests hold', async t => {
  const world = await imported(t)
  const [min, max] = [new Vec3(-6, 55, -3), new Vec3(20, 101, 21)]
  // More than 127 kinds of block take two bytes each.
  const kinds = ['white', 'red', 'blue', 'lime', 'pink', 'gray', 'cyan', 'black', 'brown']
    .flatMap(colour => Array.from({ length: 16 }, (_, turn) => `${colour}_banner[rotation=${turn}]`))
  const rows = kinds.map((block, n) => `${n % 16},100,${n >> 4},${block}`)
  const [list, file] = ['more.csv', 'hut.schem'].map(name => joinPath(world.folder, name))
  writeFileSync(list, ['x,y,z,block', ...rows, `${xyz(max)},oak_stairs[facing=east]`].join('\n'))
  await world.run('changes', 'load', list, '--yes')
  await world.serve()
  const bot = await join(t, world, 'Alice')
  await sees(bot, max, 'oak_stairs')
  await world.run('export', file, '--box', [...xyz(max), ...xyz(min)].join())

  const schematic = await Schematic.read(readFileSync(file))
  assert.deepEqual(xyz(schematic.size), xyz(max.minus(min).offset(1, 1, 1)))
  await until('the schematic equals what the client sees', async () => {
    let differences = 0
    await schematic.forEach((block, pos) => { differences += block.stateId !== bot.world.getBlockStateId(pos.plus(min)) })
    return differences === 0
  })

  const { parsed } = await nbt.parse(readFileSync(file))
  const { Version, DataVersion, Offset, BlockEntities } = nbt.simplify(parsed)
  assert.deepEqual([parsed.name, Version, DataVersion, Offset], ['Schematic', 2, bot.registry.version.dataVersion, xyz(min)])
  assert.deepEqual(BlockEntities, seen.chests.map(chest => ({
    Pos: xyz(at(chest).minus(min)),
    Id: 'minecraft:chest',
    Items: chest.slots.map(({ slot, item, count }) => ({ Slot: slot, id: `minecraft:${item}`, count }))
  })))
})
