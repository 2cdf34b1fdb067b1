// Real clients play on the firmware under QEMU, while the toolkit manages it.
import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join as joinPath } from 'node:path'
import { test } from 'node:test'
import protocol from 'minecraft-protocol'
import { Board } from './support/board.js'
import { connect, count, grassNear, join, leave, sees, testEachVersionApart, until, VERSIONS, xyz } from './support/bots.js'
import { playTogether } from './support/mixed.js'
import { playThrough } from './support/playthrough.js'
import { tinore } from './support/tinore.js'

const PLAYERS = 10
const STACK_BYTES = 32 * 1024

function newKey (board, name) {
  const file = joinPath(board.folder, name)
  writeFileSync(file, randomBytes(32).toString('hex'))
  return file
}

const overTcp = (board, key, ...args) => tinore(...args, '-t', board.admin, '--key-file', key)
const ping = board => protocol.ping({ host: '127.0.0.1', port: board.port, version: VERSIONS[0] })

async function assertStackHasRoom (t, board) {
  const { stack_peak: peak, stack_size: size, last_panic: panic } = (await board.json('status')).board
  t.diagnostic(`stack peak: ${peak} of ${size} bytes`)
  assert.equal(panic, null)
  assert.equal(size, STACK_BYTES)
  assert.ok(peak > 4096 && peak <= STACK_BYTES * 3 / 4, `the stack's peak is ${peak} bytes`)
}

test('ten players of every version play at view distance 6 while the owner works over serial and TCP', async t => {
  const board = await Board.serving(t, '--view-distance', 6)
  const key = newKey(board, 'key')
  await board.run('flash', '--set-up-only', '--key-file', key)

  const bots = []
  for (let number = 1; number <= PLAYERS; number++) bots.push(await join(t, board, `Player${number}`, { version: VERSIONS[number % VERSIONS.length] }))
  const [first, last] = [bots[0], bots.at(-1)]
  const inView = bot => bot.world.getColumns().length
  await until('the whole view has arrived', () => inView(first) >= 113 && bots.every(bot => inView(bot) === inView(first)), 90)
  await until('everyone is listed', () => bots.every(bot => Object.keys(bot.players).length === PLAYERS))

  assert.equal((await ping(board)).players.online, PLAYERS)
  const eleventh = connect(t, board.port, 'Eleventh')
  await until('the eleventh is told why not', () => /server is full/.test(eleventh.kickedFor))

  bots.forEach(bot => bot.chat(`hello from ${bot.username}`))
  await until('everyone hears everyone', () => bots.every(bot => bot.heard.filter(line => /hello from/.test(line)).length === PLAYERS))
  const hole = grassNear(first)
  await first.dig(first.blockAt(hole))
  await Promise.all(bots.map(bot => sees(bot, hole, 'air')))

  const backup = joinPath(board.folder, 'saved.tinore')
  await board.run('backup', backup)
  const [low, high] = [hole.offset(-20, 20, -20), hole.offset(20, 21, 20)]
  await overTcp(board, key, 'changes', 'fill', xyz(low), xyz(high), 'glass', '--yes')
  await Promise.all(bots.map(bot => sees(bot, high, 'glass')))
  assert.equal((await board.changes()).length, 1 + 41 * 2 * 41)
  await overTcp(board, key, 'backup', joinPath(board.folder, 'glass.tinore'))
  await board.run('restore', backup, '--yes')
  await sees(last, high, 'air')
  await sees(last, hole, 'air')

  assert.equal(JSON.parse(await overTcp(board, key, 'status', '--json')).players.online, PLAYERS)
  assert.deepEqual(bots.filter(bot => bot.hasEnded), [])
  await leave(first)
  await until('the place is free', () => !last.players.Player1)
  await join(t, board, 'Eleventh')
  await assertStackHasRoom(t, board)
})

testEachVersionApart('a player gets from bare hands to an iron pickaxe and a cooked meal', async t => {
  const board = await Board.serving(t, '--view-distance', 6)
  await playThrough(t, board)
  await assertStackHasRoom(t, board)
})

test('clients of every version share one world', async t => {
  const board = await Board.serving(t)
  await playTogether(t, board)
  await assertStackHasRoom(t, board)
})

test('stop tells the players, saves, and restarts the board', async t => {
  const board = await Board.serving(t)
  const bot = await join(t, board, 'Alex')
  await board.run('exec', 'give Alex apple 3')
  await board.run('exec', 'stop')
  await until('Alex is told', () => /server stopped/.test(bot.kickedFor))
  await until('the board is back', () => ping(board).catch(() => false), 60)
  assert.equal(count(await join(t, board, 'Alex'), 'apple'), 3)
})

test('the admin port is closed until a key is set, and then takes only that key', async t => {
  const board = new Board(t)
  await board.serve()
  const [key, other] = [newKey(board, 'key'), newKey(board, 'other')]
  await assert.rejects(overTcp(board, key, 'status'))
  // The core never heard of that connection.
  assert.doesNotMatch((await board.logLines(t)).join('\n'), /admin key/)

  await board.run('flash', '--set-up-only', '--key-file', key)
  await assert.rejects(overTcp(board, other, 'status'), /key/)
  assert.match((await board.logLines(t)).join('\n'), /wrong admin key/)
  await overTcp(board, key, 'status')

  await board.stop('SIGKILL')
  await board.serve()
  await overTcp(board, key, 'status')
})

test('a serial port that nobody reads holds up nothing', async t => {
  const board = await Board.serving(t)
  const alex = await join(t, board, 'Alex')
  const monitor = await board.follow(t, 'monitor', '--interval', '50ms', '--mobs')
  monitor.kill('SIGKILL')
  let samples = 0
  await until('the port stays full', async () => (samples = await board.isSerialFull() ? samples + 1 : 0) === 20, 90)

  const sam = await join(t, board, 'Sam')
  const hole = grassNear(alex)
  await alex.dig(alex.blockAt(hole))
  await sees(sam, hole, 'air')
  assert.ok(await board.isSerialFull())
  assert.equal((await board.json('status')).players.online, 2)
})

test('the world is whole after the power is cut in mid-play', async t => {
  const board = await Board.serving(t)
  let alex = await join(t, board, 'Alex')
  const hole = grassNear(alex)
  await alex.dig(alex.blockAt(hole))
  await until('the dirt is picked up', () => count(alex, 'dirt') === 1)
  const [low, high] = [hole.offset(-30, 20, -30), hole.offset(30, 29, 30)]
  const fill = block => board.run('changes', 'fill', xyz(low), xyz(high), block, '--yes')
  const key = newKey(board, 'key')
  await board.run('flash', '--set-up-only', '--key-file', key)
  await fill('glass')

  for (const block of ['stone', 'oak_planks']) {
    const before = await board.changes()
    const status = async () => JSON.parse(await overTcp(board, key, 'status', '--json'))
    const filling = fill(block).catch(error => error)
    await until('the fill is under way', async () => (await status()).job?.done > 0)
    await Promise.all([board.stop('SIGKILL'), once(alex, 'end'), filling])

    await board.serve()
    const after = await board.changes()
    const filled = before.map(row => row.endsWith(',air') ? row : row.replace(/[^,]+$/, block))
    assert.ok([before, filled].some(rows => rows.join() === after.join()), 'all of the fill or none of it')
    assert.equal(after.length, 1 + 61 * 10 * 61)
    assert.equal((await status()).changes.damaged, 0)
    alex = await join(t, board, 'Alex')
    await sees(alex, hole, 'air')
    assert.equal(count(alex, 'dirt'), 1)
  }
  await assertStackHasRoom(t, board)
})

test('a reboot tells the players why, and saves first', async t => {
  const board = await Board.serving(t)
  const alex = await join(t, board, 'Alex')
  const hole = grassNear(alex)
  await alex.dig(alex.blockAt(hole))
  await until('the dirt is picked up', () => count(alex, 'dirt') === 1)
  assert.equal(await board.stop(), 0)
  await until('Alex is told why', () => /server stopped/.test(alex.kickedFor))
  await board.serve()
  assert.equal(count(await join(t, board, 'Alex'), 'dirt'), 1)
})
