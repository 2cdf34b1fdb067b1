// The Nether and the End, as a real client meets them.
import assert from 'node:assert/strict'
import { join as joinPath } from 'node:path'
import { join, sees, testEachVersion, until, xyz } from './support/bots.js'
import { World } from './support/tinore.js'

const PLACES = [
  { dimension: 'the_nether', floor: 'netherrack', mark: 'gold_block' },
  { dimension: 'the_end', floor: 'end_stone', mark: 'iron_block' }
]

async function travel (world, bot, dimension, to) {
  await world.run('exec', `execute in ${dimension} run tp ${bot.username} ${to.join(' ')}`)
  await until(`the player is in ${dimension}`, () => bot.game.dimension === dimension)
  await until('there is ground', () => bot.entity.onGround && bot.world.getColumns().length >= 25)
}

testEachVersion('a player visits each dimension, and changes and backups keep them apart', async t => {
  const world = new World(t)
  await world.serve('--seed', '1', '--profile', 'esp32c3')
  assert.equal((await world.json('status')).world.spec.generator, 'classic')
  const alex = await join(t, world, 'Alex')
  const home = alex.entity.position.floored()
  const spot = home.clone().set(2, 66, 2)
  assert.ok(alex.world.getSkyLight(home) >= 13, 'daylight, or the shade of a tree')

  for (const { dimension, floor, mark } of PLACES) {
    await travel(world, alex, dimension, [0, 64, 0])
    await sees(alex, spot.offset(-2, -3, -2), floor)
    await sees(alex, spot, 'air')
    assert.deepEqual(xyz(alex.entity.position.floored()), [0, 64, 0])
    assert.equal(alex.world.getSkyLight(spot), 0)
    await world.run('changes', 'set', xyz(spot), mark, '--dimension', dimension)
    await sees(alex, spot, mark)
  }
  assert.equal(alex.health, 20)

  const backup = joinPath(world.folder, 'both.tinore')
  await world.run('backup', backup)
  const copy = new World(t)
  await copy.run('restore', backup, '--yes')
  await copy.serve()
  assert.deepEqual(await copy.changes(), PLACES.map(({ dimension, mark }) => `${dimension},2,66,2,${mark}`))
  const again = await join(t, copy, 'Alex')
  assert.equal(again.game.dimension, 'the_end')
  await sees(again, spot, 'iron_block')
  await travel(copy, again, 'the_nether', [0, 64, 0])
  await sees(again, spot, 'gold_block')
  await travel(copy, again, 'overworld', xyz(home))
  const generated = (await copy.json('block', xyz(spot))).terrain.replace(/\[.*/, '')
  await sees(again, spot, generated)
})
