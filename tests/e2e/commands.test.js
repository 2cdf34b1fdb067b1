// Commands in the game and from the owner's terminal, as real clients meet them.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { connect, count, join, testEachVersion, until, xyz } from './support/bots.js'
import { World } from './support/tinore.js'

const hears = (bot, text) => until(`${bot.username} hears ${text}`, () => bot.heard.some(line => line.includes(text)))
const isSentAway = async (bot, why) => assert.match(await until(`${bot.username} is sent away`, () => bot.kickedFor), why)

testEachVersion('players list each other, whisper and complete commands', async t => {
  const world = await World.serving(t, '--profile', 'esp32c3')
  const kai = connect(t, world.port, 'Kai')
  const [{ nodes, rootIndex }] = await once(kai._client, 'declare_commands')
  const forms = node => [
    ...node.flags.has_command ? [[]] : [],
    ...node.children.flatMap(index => forms(nodes[index]).map(rest => [nodes[index].extraNodeData, ...rest]))
  ]
  const usages = forms(nodes[rootIndex]).map(form => form.map(({ name, parser }) => parser ?? name).join(' '))
  assert.deepEqual(usages, ['help', 'list', ...['msg', 'tell', 'w'].map(name => `${name} minecraft:entity brigadier:string`)])

  const alex = await join(t, world, 'Alex')
  const sam = await join(t, world, 'Sam')
  const complete = async text => (await alex.tabComplete(text)).map(({ match }) => match)
  assert.deepEqual(await complete('/'), ['help', 'list', 'msg', 'tell', 'w'])
  assert.deepEqual(await complete('/tell s'), ['Sam'])
  assert.deepEqual(await complete('/msg Sam é'), [])
  alex.chat('/help')
  alex.chat('/list')
  await hears(alex, '/msg <player> <message>')
  await hears(alex, 'There are 3 of a max of 10 players online: Kai, Alex, Sam')

  const whispers = []
  sam.on('whisper', (from, text) => whispers.push([from, text]))
  const secrets = Array.from({ length: 30 }, (_, number) => `secret ${number} ${'x'.repeat(200)}`)
  for (const secret of secrets) alex.whisper('Sam', secret)
  alex.chat('that was all')
  await Promise.all([hears(sam, 'that was all'), hears(kai, 'that was all')])
  await until('the log has caught up', () => world.log.includes('that was all'))
  assert.deepEqual(whispers, secrets.map(secret => ['Alex', secret]))
  assert.doesNotMatch(kai.heard.join() + world.log, /secret/)
})

testEachVersion('the owner runs the game from a terminal', async t => {
  const world = await World.serving(t)
  const exec = line => world.run('exec', line)
  const alex = await join(t, world, 'Alex')
  const sam = await join(t, world, 'Sam')

  await exec('/say Dinner in "five"')
  await hears(sam, '[Server] Dinner in "five"')
  assert.equal(await exec('give @a bread 70'), 'Gave 70 bread to Alex.\nGave 70 bread to Sam.\n')
  await until('both have bread', () => count(alex, 'bread') === 70 && count(sam, 'bread') === 70)
  await exec('time set noon')
  await until('it is noon', () => alex.time.timeOfDay >= 6000 && alex.time.timeOfDay < 7000)
  await exec('gamemode creative Alex')
  await until('Alex is creative', () => alex.game.gameMode === 'creative')

  await world.run('changes', 'fill', -210, 150, 95, -190, 150, 105, 'stone', '--yes')
  const standsAt = (bot, ...place) => until(`${bot.username} is at ${place}`, () => `${xyz(bot.entity.position)}` === `${place}`)
  await exec('tp Alex -200 151 100')
  await standsAt(alex, -199.5, 151, 100.5)
  await exec('tp Alex ~3 ~ ~-1.25')
  await standsAt(alex, -196.5, 151, 99.25)
  await exec('tp Sam Alex')
  await standsAt(sam, -196.5, 151, 99.25)

  await exec('execute at Sam run summon cow ~2 ~ ~')
  const cow = await until('Sam sees a cow', () => sam.nearestEntity(it => it.name === 'cow' && it.position.y > 150))
  await exec('kill @e[type=cow]')
  await until('the cow is gone', () => sam.entities[cow.id] !== cow)
  await Promise.all([once(sam, 'death', { signal: AbortSignal.timeout(20_000) }), exec('kill Sam')])

  await exec('execute in the_nether run tp Alex 0 200 0')
  await until('Alex is in the nether', () => alex.game.dimension === 'the_nether')
  await assert.rejects(exec('tp Alex 0 99999 0'), { code: 1, stderr: /outside the world/ })

  const ended = once(world.server, 'close')
  await exec('stop')
  await isSentAway(alex, /the server stopped/)
  assert.equal((await ended)[0], 0)
})

testEachVersion('kicks, bans and the whitelist tell players why', async t => {
  const world = await World.serving(t)
  const exec = line => world.run('exec', line)
  const [alex, sam, kai] = await Promise.all(['Alex', 'Sam', 'Kai'].map(name => join(t, world, name)))
  await exec('kick Alex time for bed')
  await isSentAway(alex, /kicked.*time for bed/)
  await exec('ban sam too much lava')
  await isSentAway(sam, /banned.*too much lava/)
  await exec('whitelist add sam')
  await world.run('config', 'set', 'whitelist', 'true')
  await isSentAway(kai, /whitelist/)

  await world.stop('SIGKILL')
  await world.serve()
  await isSentAway(connect(t, world.port, 'SAM'), /banned.*too much lava/)
  await isSentAway(connect(t, world.port, 'Kai'), /whitelist/)
  await exec('pardon Sam')
  await join(t, world, 'Sam')
})
