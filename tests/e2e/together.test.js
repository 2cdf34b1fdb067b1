// Two players and an owner with the toolkit, from a new world to a restored backup.
import assert from 'node:assert/strict'
import { join as joinPath } from 'node:path'
import { Vec3 } from 'vec3'
import { count, grassNear, join, leave, sees, testEachVersion, until, xyz } from './support/bots.js'
import { World } from './support/tinore.js'

const UP = new Vec3(0, 1, 0)

for (const profile of ['desktop', 'esp32c3']) {
  testEachVersion(`two players build while the owner edits, backs up and restores (${profile})`, async t => {
    const world = await World.serving(t, '--profile', profile)
    let alex = await join(t, world, 'Alex')
    let sam = await join(t, world, 'Sam')
    await until('they see each other', () => alex.players.Sam?.entity && sam.players.Alex?.entity)

    const chat = new Promise(resolve => sam.once('chat', (...said) => resolve(said.slice(0, 2))))
    alex.chat('hello "Sam", ça va?')
    assert.deepEqual(await chat, ['Alex', 'hello "Sam", ça va?'])

    const [hole, base] = [grassNear(alex, 0), grassNear(alex, 1)]
    const placed = base.plus(UP)
    await alex.dig(alex.blockAt(hole))
    await sees(sam, hole, 'air')
    await until('the dirt is picked up', () => count(alex, 'dirt') === 1)
    await alex.placeBlock(alex.blockAt(base), UP)
    await sees(sam, placed, 'dirt')
    await until('the dirt is used up', () => count(alex, 'dirt') === 0)
    const row = (at, block) => ['overworld', ...xyz(at), block].join()
    assert.deepEqual((await world.changes()).sort(), [row(hole, 'air'), row(placed, 'dirt')].sort())

    const stairs = placed.offset(0, 20, 0)
    await world.run('changes', 'set', xyz(stairs), 'oak_stairs[facing=east]')
    await Promise.all([alex, sam].map(bot => sees(bot, stairs, 'oak_stairs')))
    assert.equal(sam.blockAt(stairs).getProperties().facing, 'east')

    await sam.dig(sam.blockAt(grassNear(sam)))
    await until('Sam has dirt', () => count(sam, 'dirt') === 1)
    const backup = joinPath(world.folder, 'saved.tinore')
    await world.run('backup', backup)
    const saved = await world.changes()

    await sam.placeBlock(sam.blockAt(placed), UP)
    await sees(alex, placed.plus(UP), 'dirt')
    const [low, high] = [stairs.offset(-20, 0, -20), stairs.offset(20, 2, 20)]
    await world.run('changes', 'fill', xyz(low), xyz(high), 'glass', '--yes')
    await Promise.all([low, stairs, high].map(at => sees(alex, at, 'glass')))

    assert.equal(await world.stop(), 0)
    await until('they are told why', () => /server stopped/.test(alex.kickedFor))
    await world.serve()
    alex = await join(t, world, 'Alex')
    sam = await join(t, world, 'Sam')
    await sees(alex, high, 'glass')
    assert.equal(count(sam, 'dirt'), 0)

    await world.run('restore', backup, '--yes')
    await sees(alex, high, 'air')
    await sees(alex, stairs, 'oak_stairs')
    await sees(alex, placed.plus(UP), 'air')
    await until('Sam has the dirt back', () => count(sam, 'dirt') === 1)
    assert.deepEqual(await world.changes(), saved)

    await leave(sam)
    await until('Sam is off the list', () => !alex.players.Sam)
  })
}

testEachVersion('a player walks into new terrain, and another sees where to', async t => {
  const world = await World.serving(t)
  const watcher = await join(t, world, 'Watcher')
  const start = watcher.entity.position.floored()
  // A tunnel of air over a floor, so that no tree is in the way.
  await world.run('changes', 'fill', xyz(start.offset(-1, -1, -1)), xyz(start.offset(45, -1, 1)), 'stone', '--yes')
  await world.run('changes', 'fill', xyz(start.offset(-1, 0, -1)), xyz(start.offset(45, 2, 1)), 'air', '--yes')
  const walker = await join(t, world, 'Walker')
  const [ahead, behind] = [start.offset(5 * 16, 0, 0), start.offset(-3 * 16, 0, 0)]
  await until('the first view is whole', () => walker.world.getColumns().length === 49)
  assert.equal(walker.blockAt(ahead), null)

  await walker.look(-Math.PI / 2, 0, true)
  walker.setControlState('forward', true)
  walker.setControlState('sprint', true)
  await until('two chunks are crossed', () => walker.entity.position.x > start.x + 33, 40)
  walker.clearControlStates()

  await until('the watcher sees where', () => watcher.players.Walker.entity.position.distanceTo(walker.entity.position) < 0.01)
  await until('the view has moved', () => walker.blockAt(ahead) && !walker.blockAt(behind))
  for (let y = -2; y < 80; y += 9) {
    const at = new Vec3(ahead.x, y, ahead.z)
    assert.equal(walker.blockAt(at).name, (await world.run('block', xyz(at))).trim().split('[')[0])
  }
})

testEachVersion('telemetry shows the players, the ticks and the mobs that a client sees', async t => {
  const world = await World.serving(t, '--view-distance', '6')
  assert.equal((await world.json('status')).ticks.paused, true)
  const bot = await join(t, world, 'Alex')
  const animals = () => Object.values(bot.entities).filter(entity => entity.type === 'animal')
  await until('the table and the client agree', async () => {
    const table = (await world.json('mobs')).map(mob => mob.kind).sort()
    return table.length > 0 && table.join() === animals().map(animal => animal.name).sort().join()
  })
  const status = await world.json('status')
  assert.equal(status.players.online, 1)
  assert.equal(status.ticks.paused, false)
  assert.ok(status.ticks.count > 0 && status.ticks.max_us >= status.ticks.p50_us && status.ticks.p50_us > 0)
})

testEachVersion('play survives SIGKILL once two seconds have passed', async t => {
  const world = await World.serving(t)
  const bot = await join(t, world, 'Alex')
  const hole = grassNear(bot)
  await bot.dig(bot.blockAt(hole))
  await until('the dirt is picked up', () => count(bot, 'dirt') === 1)
  const { count: dugAt } = (await world.json('status')).ticks
  await until('forty ticks pass', async () => (await world.json('status')).ticks.count >= dugAt + 40)
  await world.stop('SIGKILL')

  await world.serve()
  const back = await join(t, world, 'Alex')
  assert.equal(back.blockAt(hole).name, 'air')
  assert.equal(count(back, 'dirt'), 1)
})
