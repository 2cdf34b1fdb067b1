// What a real client makes of the server list, refusals and awkward chunks.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { connect as connectSocket, createServer } from 'node:net'
import { join as joinPath } from 'node:path'
import { test } from 'node:test'
import protocol from 'minecraft-protocol'
import { Vec3 } from 'vec3'
import { breaches, connect, faults, join, testEachVersion, until, versionOf } from './support/bots.js'
import { World } from './support/tinore.js'

test('a byte left over in a packet is a fault', async t => {
  const loginSuccess = [2, ...Array(16).fill(0), 1, 65, 0]
  const mock = createServer(socket => socket.once('data', () => socket.end(Buffer.from([loginSuccess.length + 1, ...loginSuccess, 0]))))
  await once(mock.listen(0, '127.0.0.1'), 'listening')
  t.after(() => mock.close())
  await once(connect(t, mock.address().port, 'A'), 'end')
  assert.ok(faults.splice(0).includes('success has 1 bytes left over'))
  assert.deepEqual(breaches().map(breach => breach.rule), ['no byte is left over'])
})

testEachVersion('the server list shows the message of the day and the players', async t => {
  const world = await World.serving(t, '--max-players', '7')
  await world.run('config', 'set', 'motd', 'Say "hi" \\ é')
  const bot = await join(t, world, 'Alex')
  const listing = await protocol.ping({ host: '127.0.0.1', port: world.port, version: versionOf(t) })
  assert.equal(listing.description.text, 'Say "hi" \\ é')
  assert.deepEqual(listing.players, { online: 1, max: 7 })
  assert.deepEqual(listing.version, { name: '1.21.7 to 26.1.2', protocol: bot.protocolVersion })
})

testEachVersion('another version, a full server and a second login are each told why', async t => {
  const world = await World.serving(t, '--max-players', '1')
  const old = connect(t, world.port, 'Old', { version: '1.20.4' })
  assert.match(await until('a refusal', () => old.kickedFor), /1\.21\.7 to 26\.1\.2\. Pick one/)
  const { version } = await protocol.ping({ host: '127.0.0.1', port: world.port, version: '1.20.4' })
  assert.deepEqual(version, { name: '1.21.7 to 26.1.2', protocol: 775 })

  const first = await join(t, world, 'Alex')
  const extra = connect(t, world.port, 'Sam')
  assert.match(await until('a refusal', () => extra.kickedFor), /full/)
  await join(t, world, 'Alex')
  assert.match(await until('a kick', () => first.kickedFor), /logged in from elsewhere/)
})

testEachVersion('a malformed or oversized packet closes only its own connection, with a logged reason', async t => {
  const world = await World.serving(t)
  const bot = await join(t, world, 'Alex')
  for (const [bytes, reason] of [[[2, 0, 0x80], /malformed packet/], [[0xff, 0xff, 0x7f], /oversized packet/]]) {
    const socket = connectSocket(world.port, '127.0.0.1').resume()
    socket.write(Buffer.from(bytes))
    await once(socket, 'close')
    await until(`${reason} is logged`, () => reason.test(world.log))
  }
  bot._client.write('custom_payload', { channel: 'mod:hello', data: Buffer.alloc(30_000, 7) })
  bot.chat('still here')
  await until('chat works', () => bot.heard.includes('<Alex> still here'))
})

for (const profile of ['desktop', 'esp32c3']) {
  test(`a section of 4,096 different states arrives whole (${profile})`, async t => {
    const world = await World.serving(t, '--profile', profile)
    const first = await join(t, world, 'First')
    const { x, z } = first.entity.position.floored()
    const corner = new Vec3(x & ~15, 160, z & ~15)
    const at = index => corner.offset(index & 15, index >> 8, index >> 4 & 15)
    const state = index => 1 + index * 6
    const Block = first.blockAt(corner).constructor
    const rows = Array.from({ length: 4096 }, (_, index) => {
      const block = Block.fromStateId(state(index), 0)
      const properties = Object.entries(block.getProperties()).map(pair => pair.join('=')).join()
      return `${at(index).x},${at(index).y},${at(index).z},"${block.name}${properties && `[${properties}]`}"`
    })
    const file = joinPath(world.folder, 'mix.csv')
    writeFileSync(file, ['x,y,z,block', ...rows].join('\n'))
    await world.run('changes', 'load', file, '--yes')

    for (const bot of [first, await join(t, world, 'Second')]) {
      await until(`${bot.username} has every state`, () => rows.every((_, index) => bot.world.getBlockStateId(at(index)) === state(index)))
    }
  })
}

testEachVersion('daylight reaches the ground, and caves are dark', async t => {
  const bot = await join(t, await World.serving(t), 'Alex')
  const feet = bot.entity.position.floored()
  assert.ok(bot.world.getSkyLight(feet) >= 10)
  const cave = new Vec3(feet.x, 24, feet.z)
  assert.deepEqual([bot.blockAt(cave).name, bot.world.getSkyLight(cave)], ['air', 0])
})
