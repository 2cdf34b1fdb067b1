// One client of each version, in one world. Each thing here has an id or a layout that differs.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { Vec3 } from 'vec3'
import { count, join, sees, until, VERSIONS, xyz } from './bots.js'

const FEET = new Vec3(8, 200, 8)
const UP = new Vec3(0, 1, 0)

export async function playTogether (t, world) {
  const exec = line => world.run('exec', line)
  await world.run('changes', 'fill', xyz(FEET.offset(-12, -1, -12)), xyz(FEET.offset(12, -1, 12)), 'deepslate', '--yes')
  const bots = []
  for (const [place, version] of VERSIONS.entries()) {
    const bot = await join(t, world, `Player${place}`, { version })
    await exec(`tp ${bot.username} ${FEET.x + place + 0.5} ${FEET.y} ${FEET.z + 0.5}`)
    bots.push(bot)
  }
  const everyone = (what, condition) => Promise.all(bots.map(bot => until(`${bot.version} ${what}`, () => condition(bot))))
  const entityOf = (bot, other) => bot.players[other.username]?.entity
  await everyone('sees the others', bot => bot.entity.onGround && bots.every(other => entityOf(bot, other)?.position.y === FEET.y))
  await everyone('knows the spawn point', bot => bot.spawnPoint.y > 0 && bot.spawnPoint.equals(bots[0].spawnPoint))
  await exec('time set 9000')
  await everyone('knows the time', ({ time }) => time.timeOfDay >= 9000 && time.timeOfDay < 10_000 && time.doDaylightCycle)

  await exec('give @a tuff_bricks 2')
  await exec('give @a shears')
  await everyone('has the gifts', bot => count(bot, 'shears') === 1 && count(bot, 'tuff_bricks') === 2)
  for (const [place, bot] of bots.entries()) {
    const at = FEET.offset(place, 0, 2)
    await bot.placeBlock(bot.blockAt(at.minus(UP)), UP)
    await Promise.all(bots.map(other => sees(other, at, 'tuff_bricks')))
    bot.setQuickBarSlot(1)
    bot.setControlState('sneak', true)
    const others = condition => other => other === bot || condition(entityOf(other, bot))
    await everyone('sees the shears and the crouch', others(seen => seen.heldItem?.name === 'shears' && seen.metadata[6] === 5))
    bot.setControlState('sneak', false)
  }

  for (const [place, bot] of bots.entries()) {
    await exec(`summon sheep ${FEET.x + place + 0.5} ${FEET.y} ${FEET.z - 0.5}`)
    const wool = other => other.registry.entitiesByName.sheep.metadataKeys.indexOf('wool')
    const sheep = await until('a sheep appears', () => bot.nearestEntity(it => it.name === 'sheep' && it.position.y > 150 && it.metadata[wool(bot)] === 0))
    bot._client.write('use_entity', { target: sheep.id, mouse: 0, hand: 0, location: new Vec3(0, 0.5, 0), sneaking: false })
    await everyone('sees it shorn', other => other.entities[sheep.id]?.metadata[wool(other)] === 0x10)
  }

  // Each is struck by a neighbour, straight along the row, and all must be thrown alike.
  const pushes = []
  for (const [place, bot] of bots.entries()) {
    const striker = bots[place ^ 1]
    for (const [who, x] of [[striker, 0.5], [bot, 2.5]]) await exec(`tp ${who.username} ${x} ${FEET.y} 0.5`)
    await until('they are in line', () => striker.entity.position.x === 0.5 && entityOf(striker, bot).position.x === 2.5)
    const pushed = once(bot._client, 'entity_velocity', { signal: AbortSignal.timeout(20_000) })
    striker.attack(entityOf(striker, bot))
    const [{ velocity }] = await pushed
    pushes.push(new Vec3(...xyz(velocity)).scaled(place === 0 ? 1 / 8000 : 1))
  }
  assert.ok(pushes[0].x > 0.1 && pushes[0].y > 0.1, `${pushes}`)
  assert.ok(pushes.every(push => push.distanceTo(pushes[0]) < 0.001), `${pushes}`)
}
