// Daily life through an ordinary client's own functions, judged after a rejoin or by a second client.
import assert from 'node:assert/strict'
import { Vec3 } from 'vec3'
import { count, join, leave, sees, testEachVersion, testEachVersionApart, until, xyz } from './support/bots.js'
import { World } from './support/tinore.js'

const FEET = new Vec3(8, 200, 8)
const UP = new Vec3(0, 1, 0)

/** A player on a stone floor in the sky. */
async function settle (t) {
  const world = await World.serving(t)
  await world.run('changes', 'fill', xyz(FEET.offset(-8, -1, -8)), xyz(FEET.offset(8, -1, 8)), 'stone', '--yes')
  const bot = await join(t, world, 'Alex')
  await world.run('exec', 'tp Alex 8.5 200 8.5')
  await until('Alex is on the floor', () => bot.entity.position.y === FEET.y && bot.entity.onGround)
  return [world, bot]
}

async function give (world, bot, name, amount = 1) {
  await world.run('exec', `give ${bot.username} ${name} ${amount}`)
  await until(`the ${name} arrives`, () => count(bot, name) >= amount)
  return bot.inventory.items().find(item => item.name === name)
}

async function rejoin (t, world, bot) {
  await bot.waitForTicks(5)
  await leave(bot)
  return join(t, world, bot.username)
}

testEachVersionApart('crafting in both grids uses up exactly its ingredients and gives back the buckets', async t => {
  const [world, bot] = await settle(t)
  await world.run('changes', 'set', xyz(FEET.offset(2, 0, 0)), 'crafting_table')
  for (const [name, amount] of Object.entries({ birch_log: 3, coal: 2, milk_bucket: 3, sugar: 2, egg: 1, wheat: 3, iron_ingot: 7 })) await give(world, bot, name, amount)
  const table = bot.blockAt(FEET.offset(2, 0, 0))
  for (const [name, times, station] of [['birch_planks', 3], ['stick', 1], ['torch', 2], ['shears', 1], ['birch_door', 1, table], ['iron_helmet', 1, table], ['cake', 1, table]]) {
    const [recipe] = bot.recipesFor(bot.registry.itemsByName[name].id, null, 1, station)
    await bot.craft(recipe, times, station)
  }
  const again = await rejoin(t, world, bot)
  assert.deepEqual(Object.fromEntries(again.inventory.items().map(({ name }) => [name, count(again, name)])),
    { birch_planks: 4, stick: 2, torch: 8, shears: 1, birch_door: 3, iron_helmet: 1, cake: 1, bucket: 3 })
})

testEachVersion('what a creative player takes is kept', async t => {
  const [world, bot] = await settle(t)
  const Item = (await give(world, bot, 'dirt')).constructor
  await world.run('exec', 'gamemode creative Alex')
  await until('Alex is creative', () => bot.game.gameMode === 'creative')
  await bot.creative.setInventorySlot(36, new Item(bot.registry.itemsByName.gold_block.id, 40))
  await bot.placeBlock(bot.blockAt(FEET.offset(2, -1, 0)), UP)
  const again = await rejoin(t, world, bot)
  assert.deepEqual([count(again, 'gold_block'), again.blockAt(FEET.offset(2, 0, 0)).name], [40, 'gold_block'])
})

testEachVersion('a zombie hurts by night, a bed brings the morning, and a deadly fall ends at that bed', async t => {
  const [world, bot] = await settle(t)
  const bed = FEET.offset(2, 0, 0)
  await bot.equip(await give(world, bot, 'red_bed'), 'hand')
  await bot.placeBlock(bot.blockAt(bed.minus(UP)), UP)
  await sees(bot, bed, 'red_bed')
  await world.run('exec', 'time set midnight')
  await world.run('exec', 'summon zombie 4 200 4')
  await until('the zombie strikes', () => bot.health < 20)
  await bot.activateBlock(bot.blockAt(bed))
  await until('it is morning', () => bot.time.timeOfDay < 1000)
  await until('the zombie burns', () => bot.nearestEntity(entity => entity.name === 'zombie')?.metadata[0] & 1)

  await world.run('exec', 'tp Alex 2.5 230 14.5')
  await until('the fall kills', () => bot.heard.includes('Alex fell from a high place'))
  await until('Alex is back', () => bot.health > 0 && bot.entity.position.distanceTo(bed) < 3)
})
