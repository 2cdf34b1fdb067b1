// A player who is given nothing, and works up to an iron pickaxe and a cooked meal.
import assert from 'node:assert/strict'
import { Vec3 } from 'vec3'
import { count, join, leave, sees, until } from './bots.js'
import { approach, flatDistance, standOn } from './walking.js'

const UP = new Vec3(0, 1, 0)
const MEATS = { cow: 'beef', pig: 'porkchop', sheep: 'mutton', chicken: 'chicken' }

const find = (bot, name, options) => bot.findBlocks({ matching: bot.registry.blocksByName[name].id, maxDistance: 48, ...options })

async function hold (bot, name) {
  await bot.equip(bot.inventory.items().find(item => item.name === name), 'hand')
}

async function mine (bot, at, yields) {
  await until('the feet are on the ground', () => bot.entity.onGround)
  const before = yields && count(bot, yields)
  await bot.dig(bot.blockAt(at), true)
  if (yields) await until(`${yields} is picked up`, () => count(bot, yields) > before)
}

async function craft (bot, name, times, table) {
  const [recipe] = bot.recipesFor(bot.registry.itemsByName[name].id, null, 1, table)
  assert.ok(recipe, `there are ingredients for ${name}`)
  await bot.craft(recipe, times, table)
}

/** Digs out a block beside the player, and puts another in its place. */
async function install (bot, name, dx, dz) {
  const at = bot.entity.position.floored().offset(dx, -1, dz)
  if (bot.blockAt(at).boundingBox === 'block') await mine(bot, at)
  await hold(bot, name)
  await bot.placeBlock(bot.blockAt(at.minus(UP)), UP)
  return bot.blockAt(at)
}

async function hunt (bot) {
  const prey = bot.nearestEntity(entity => entity.name in MEATS)
  const meat = MEATS[prey.name]
  await hold(bot, 'wooden_sword')
  for (let blows = 0; count(bot, meat) === 0; blows++) {
    assert.ok(blows < 20, `the ${prey.name} survives`)
    await approach(bot, () => prey.position, 2)
    bot.attack(prey)
    await bot.waitForTicks(13)
  }
  return meat
}

/** The nearest column of plain ground from which, sixteen blocks down, three iron ores are in reach. */
function prospect (bot) {
  const ores = find(bot, 'iron_ore', { count: 600 })
  for (const top of find(bot, 'grass_block', { count: 3000 })) {
    const eyes = top.offset(0, -14, 0)
    const near = ores.filter(ore => ore.distanceTo(eyes) < 4.5 && flatDistance(ore, eyes) > 1.5)
    const isPlain = depth => ['stone', 'dirt'].includes(bot.blockAt(top.offset(0, -depth, 0)).name)
    const isClear = [1, 2, 3].every(up => bot.blockAt(top.offset(0, up, 0)).name === 'air')
    if (near.length >= 3 && isClear && Array.from({ length: 17 }, (_, depth) => depth + 1).every(isPlain)) return [top, near.slice(0, 3)]
  }
  assert.fail('there is no iron nearby')
}

async function smelt (bot, block, input, amount) {
  const furnace = await bot.openFurnace(block)
  await furnace.putFuel(bot.registry.itemsByName.oak_planks.id, null, Math.ceil(amount / 1.5))
  await furnace.putInput(bot.registry.itemsByName[input].id, null, amount)
  await until(`the ${input} is done`, () => furnace.outputItem()?.count === amount)
  await furnace.takeOutput()
  furnace.close()
}

export async function playThrough (t, world) {
  let bot = await join(t, world, 'Settler', { viewDistance: 4 })
  const witness = await join(t, world, 'Witness', { viewDistance: 6 })
  await until('there is an animal', () => bot.nearestEntity(entity => entity.name in MEATS))

  const [trunk] = find(bot, 'oak_log').map(at => find(bot, 'oak_log', { point: at, maxDistance: 8, count: 40 })
    .filter(log => flatDistance(log, at) === 0).sort((a, b) => a.y - b.y))
  await approach(bot, () => trunk[0].offset(0.5, 0, 0.5), 1.2)
  for (const log of trunk.slice(0, 5)) await mine(bot, log, 'oak_log')
  await craft(bot, 'oak_planks', 5)
  await craft(bot, 'stick', 2)
  await craft(bot, 'crafting_table', 2)
  let table = await install(bot, 'crafting_table', 2, 0)
  await craft(bot, 'wooden_pickaxe', 1, table)
  await craft(bot, 'wooden_sword', 1, table)
  const meat = await hunt(bot)

  const [top, ores] = prospect(bot)
  await standOn(bot, top)
  await hold(bot, 'wooden_pickaxe')
  // Each drop of four blocks hurts a little, and healing makes a player hungry.
  for (let depth = 0; depth < 16; depth += 4) {
    for (const below of [3, 2, 1, 0]) await mine(bot, top.offset(0, -depth - below, 0))
    await until('the fall is over', () => bot.entity.onGround && bot.entity.position.y === top.y - depth - 3)
  }
  table = await install(bot, 'crafting_table', 1, 0)
  await craft(bot, 'stone_pickaxe', 1, table)
  await craft(bot, 'furnace', 1, table)
  await hold(bot, 'stone_pickaxe')
  for (const ore of ores) await mine(bot, ore, 'raw_iron')

  const furnace = await install(bot, 'furnace', -1, 0)
  await smelt(bot, furnace, 'raw_iron', 3)
  await smelt(bot, furnace, meat, 1)
  await craft(bot, 'iron_pickaxe', 1, table)
  await until('hunger sets in', () => bot.food < 20)
  await hold(bot, `cooked_${meat}`)
  await until('the witness sees the meal', () => witness.players.Settler.entity?.heldItem?.name === `cooked_${meat}`)
  await bot.consume()
  await until('the meal is eaten', () => count(bot, `cooked_${meat}`) === 0 && bot.food === 20)
  await sees(witness, furnace.position, 'furnace')
  await sees(witness, ores[2], 'air')

  await leave(bot)
  bot = await join(t, world, 'Settler')
  assert.deepEqual([count(bot, 'iron_pickaxe'), count(bot, 'raw_iron'), count(bot, 'iron_ingot')], [1, 0, 0])
  assert.ok(bot.inventory.items().find(item => item.name === 'stone_pickaxe').durabilityUsed >= 3)
}
