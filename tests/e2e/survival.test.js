// The survival game, judged by what a second client sees or what is there after a rejoin.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { count, join, leave, sees, testEachVersion, testEachVersionApart, until, xyz } from './support/bots.js'
import { playThrough } from './support/playthrough.js'
import { World } from './support/tinore.js'

testEachVersionApart('a player gets from bare hands to an iron pickaxe and a cooked meal', async t => {
  await playThrough(t, await World.serving(t, '--view-distance', '6'))
})

testEachVersion('two players share a chest live, and its contents outlast a restart', async t => {
  const world = await World.serving(t)
  const [alex, sam] = [await join(t, world, 'Alex'), await join(t, world, 'Sam')]
  const at = alex.entity.position.floored().offset(2, 1, 0)
  await world.run('changes', 'set', xyz(at), 'chest')
  await world.run('exec', 'give Alex diamond 10')
  await Promise.all([alex, sam].map(bot => sees(bot, at, 'chest')))
  const [alexChest, samChest] = await Promise.all([alex, sam].map(bot => bot.openContainer(bot.blockAt(at))))
  const diamond = alex.registry.itemsByName.diamond.id

  await alexChest.deposit(diamond, null, 7)
  await until('Sam sees them', () => samChest.containerCount(diamond) === 7)
  await samChest.withdraw(diamond, null, 2)
  await until('Alex sees them go', () => alexChest.containerCount(diamond) === 5)

  assert.equal(await world.stop(), 0)
  await world.serve()
  const [alexAgain, samAgain] = [await join(t, world, 'Alex'), await join(t, world, 'Sam')]
  const chest = await samAgain.openContainer(samAgain.blockAt(at))
  assert.deepEqual([count(alexAgain, 'diamond'), count(samAgain, 'diamond'), chest.containerCount(diamond)], [3, 2, 5])
})

testEachVersion('players see each other sneak, swing, wear, throw, get hurt, die and come back', async t => {
  const world = await World.serving(t)
  const [alex, sam] = [await join(t, world, 'Alex'), await join(t, world, 'Sam')]
  const seen = await until('Sam sees Alex', () => sam.players.Alex?.entity)

  alex.setControlState('sneak', true)
  await until('Alex sneaks', () => seen.metadata[0] & 2)
  alex.swingArm()
  assert.equal((await once(sam, 'entitySwingArm', { signal: AbortSignal.timeout(20_000) }))[0], seen)

  await world.run('exec', 'give Alex iron_chestplate')
  await world.run('exec', 'give Alex apple 3')
  await until('the gifts arrive', () => count(alex, 'apple') === 3)
  await alex.equip(alex.inventory.items().find(item => item.name === 'iron_chestplate'), 'torso')
  await until('the armour shows', () => seen.equipment.some(item => item?.name === 'iron_chestplate') && !seen.heldItem)
  await alex.toss(alex.registry.itemsByName.apple.id, null, 2)
  await until('the apples lie there', () => sam.nearestEntity(entity => entity.getDroppedItem()?.count === 2))

  // A punch heals within a second, which a poll on a busy machine could miss.
  const healths = []
  sam.on('health', () => healths.push(sam.health))
  alex.attack(alex.players.Sam.entity)
  await until('Sam is hurt', () => healths.some(health => health < 20))
  await world.run('exec', 'kill Alex')
  await until('the death is told', () => sam.heard.includes('Alex was killed'))
  await until('Alex is back', () => alex.health === 20 && sam.players.Alex.entity && sam.players.Alex.entity !== seen)

  await world.run('exec', 'tp Alex 900 120 900')
  await until('Alex is out of range but still listed', () => sam.players.Alex && !sam.players.Alex.entity)
  await leave(alex)
})
