// Unpatched mineflayer clients, whose every connection goes through the conformance checker.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { after, afterEach, mock, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import protocol from 'minecraft-protocol'
import mineflayer from 'mineflayer'
import { check } from '../../conformance/check.js'
import { tapped } from '../../conformance/tap.js'

/** A release of each protocol, oldest first. Worlds are stored in the ids of the first. */
export const VERSIONS = ['1.21.8', '1.21.9', '1.21.11', '26.1']

/** The version of a test's clients, unless they ask for another. */
export const versionOf = t => VERSIONS.includes(t.name) ? t.name : VERSIONS[0]

/** Runs a test once for each version, side by side, since most of a test is waiting. */
export function testEachVersion (name, body) {
  test(name, { concurrency: true }, t => {
    VERSIONS.forEach(compileCodecs)
    return Promise.all(VERSIONS.map(version => t.test(version, body)))
  })
}

/**
 * The same with a process for each version, for tests that craft: the client keeps its recipes in
 * a global, so all in one process use the item ids of the last to connect.
 */
export function testEachVersionApart (name, body) {
  const own = process.env.TINORE_TEST_VERSION
  if (own) return test(name, t => t.test(own, body))
  const runApart = async ({ name: version, signal }) => {
    const args = ['--test-reporter=tap', `--test-name-pattern=^(${name}|${version})$`, process.argv[1]]
    const env = { ...process.env, NODE_TEST_CONTEXT: undefined, TINORE_TEST_VERSION: version }
    const { stdout } = await promisify(execFile)(process.execPath, args, { env, signal })
      .catch(error => assert.fail(error.stdout + error.stderr))
    assert.ok(stdout.includes(` ok 1 - ${version}\n`), stdout)
  }
  test(name, { concurrency: true }, t => Promise.all(VERSIONS.map(version => t.test(version, runApart))))
}

/** A version's first client would do this, and stall the others for seconds in mid-login. */
function compileCodecs (version) {
  for (const state of Object.values(protocol.states)) {
    protocol.createSerializer({ state, version })
    protocol.createDeserializer({ state, version })
  }
}

/** What the clients found wrong. Any entry fails the test. */
export const faults = []
// The client reports a short or badly compressed packet only on the console.
for (const method of ['log', 'warn', 'error']) mock.method(console, method, text => faults.push(String(text)))
afterEach(() => assert.deepEqual(faults.splice(0), []))

const connections = []
/** Checks the connections so far, and forgets them. */
export const breaches = () => connections.splice(0).flatMap(({ who, recording }) => {
  const { breach } = check(recording)
  return breach ? { who, ...breach } : []
})
// After all the tests, since checking would hold up clients that still play.
after(() => assert.deepEqual(breaches(), []))

export function connect (t, port, username, options = {}) {
  const recording = []
  connections.push({ who: `${username} in "${t.fullName}"`, recording })
  const throughTap = async client => client.setSocket(await tapped(port, recording))
  const bot = mineflayer.createBot({ host: '127.0.0.1', port, connect: throughTap, username, version: versionOf(t), auth: 'offline', logErrors: false, ...options })
  bot.heard = []
  bot.on('messagestr', text => bot.heard.push(text))
  bot.on('kicked', reason => { bot.kickedFor = JSON.stringify(reason) })
  bot.on('end', () => { bot.hasEnded = true })
  bot.on('error', error => {
    if (!['ECONNRESET', 'EPIPE'].includes(error.code)) faults.push(`${username}: ${error.stack}`)
  })
  bot._client.on('packet', (_, { name, size }, bytes, whole) => {
    if (size !== whole.length) faults.push(`${name} has ${whole.length - size} bytes left over`)
  })
  t.after(() => leave(bot))
  return bot
}

export async function join (t, world, username, options) {
  const bot = connect(t, world.port, username, options)
  await once(bot, 'spawn', { signal: AbortSignal.timeout(30_000) })
  await until(`${username} stands among chunks`, () => bot.entity.onGround && bot.world.getColumns().length >= 25)
  return bot
}

export async function leave (bot) {
  if (bot.hasEnded) return
  bot.end()
  await once(bot, 'end')
}

/** Polls until `condition` gives something truthy, and returns that. */
export async function until (what, condition, seconds = 20) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(25)) {
    const result = await condition()
    if (result) return result
  }
  assert.fail(`never happened: ${what}`)
}

export function sees (bot, position, name) {
  return until(`${bot.username} sees ${name} at ${position}`, () => bot.blockAt(position)?.name === name)
}

export function count (bot, name) {
  return bot.inventory.items().filter(item => item.name === name).reduce((sum, item) => sum + item.count, 0)
}

/** The ground block at an offset from the bot, which must be plain grass with air above. */
export function grassNear (bot, nth = 0) {
  const feet = bot.entity.position.floored()
  const found = bot.findBlocks({ matching: bot.registry.blocksByName.grass_block.id, maxDistance: 4, count: 100 })
    .filter(at => Math.max(Math.abs(at.x - feet.x), Math.abs(at.z - feet.z)) === 2)
    .filter(at => bot.blockAt(at.offset(0, 1, 0)).name === 'air')
  assert.ok(found.length > nth, 'there is grass nearby')
  return found[nth]
}

export const xyz = ({ x, y, z }) => [x, y, z]

/** A single plain item, as the protocol has it. */
export const one = itemId => ({ itemId, itemCount: 1, addedComponentCount: 0, removedComponentCount: 0, components: [], removeComponents: [] })
