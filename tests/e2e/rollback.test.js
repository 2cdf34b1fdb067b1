// Real players build, one of them badly, and the owner takes that back.
import assert from 'node:assert/strict'
import { count, join, sees, testEachVersion, until, xyz } from './support/bots.js'
import { World } from './support/tinore.js'

testEachVersion('a rollback takes back one player, before the eyes of both, and an undo brings it back', async t => {
  const world = await World.serving(t)
  const [alex, sam] = await Promise.all(['Alex', 'Sam'].map(name => join(t, world, name)))
  const feet = alex.entity.position.floored()
  const at = (x, y, z) => feet.offset(x, 120 - feet.y + y, z)
  await world.run('changes', 'fill', xyz(at(-5, -1, -5)), xyz(at(5, -1, 5)), 'stone', '--yes')
  for (const [bot, spot, items] of [[alex, at(0, 0, 0), ['dirt 9', 'chest']], [sam, at(1, 0, 0), ['clay 9']]]) {
    await sees(bot, at(5, -1, 5), 'stone')
    await world.run('exec', `tp ${bot.username} ${xyz(spot.offset(0.5, 0, 0.5)).join(' ')}`)
    await until('the player stands on the floor', () => bot.entity.position.y === 120 && bot.entity.onGround)
    for (const item of items) await world.run('exec', `give ${bot.username} ${item}`)
  }
  const bothSee = (position, name) => Promise.all([alex, sam].map(bot => sees(bot, position, name)))
  const place = async (bot, name, position) => {
    await bot.equip(await until(name, () => bot.inventory.items().find(item => item.name === name)), 'hand')
    await bot.placeBlock(bot.blockAt(position.offset(0, -1, 0)), position.scaled(0).offset(0, 1, 0))
    await bothSee(position, name)
  }
  const dig = async (bot, position) => {
    await bot.dig(bot.blockAt(position))
    await bothSee(position, 'air')
  }

  const [stolen, litter, rebuilt, chest] = [at(0, 0, 2), at(2, 0, 2), at(1, 0, -2), at(-2, 0, 0)]
  await place(sam, 'clay', stolen)
  await dig(alex, stolen)
  await place(alex, 'dirt', litter)
  await place(alex, 'dirt', rebuilt)
  await dig(sam, rebuilt)
  await place(sam, 'clay', rebuilt)
  await place(alex, 'chest', chest)
  const window = await sam.openContainer(sam.blockAt(chest))
  await window.deposit(sam.registry.itemsByName.clay.id, null, 7)
  window.close()
  await until('Sam has put the clay away', async () => count(sam, 'clay') === 0 &&
    (await world.json('changes', 'list', '--block', 'chest'))[0].items[0]?.count === 7)

  const history = await world.json('changes', 'history', '--since', '10m', '--box', [...xyz(stolen), ...xyz(stolen)].join())
  assert.deepEqual(history.map(it => [it.player, it.from, it.to, it.approximate]), [['Sam', 'air', 'clay', false], ['Alex', 'clay', 'air', false]])

  const rollback = ['changes', 'rollback', '--player', 'alex', '--since', '1h']
  const before = await world.json('changes', 'list')
  const { plan } = await world.json(...rollback, '--dry-run')
  assert.deepEqual([plan.edits, plan.blocks, plan.changed_since, plan.kept_containers.map(xyz)], [4, 2, 1, [xyz(chest)]])
  assert.equal((await world.json(...rollback, '--yes')).changed, 2)
  await Promise.all([bothSee(stolen, 'clay'), bothSee(litter, 'air'), bothSee(rebuilt, 'clay'), bothSee(chest, 'chest')])

  await world.stop()
  await world.run('changes', 'undo', '--yes')
  assert.deepEqual(await world.json('changes', 'list'), before)
})
