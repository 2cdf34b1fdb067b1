// A visit that draws every kind of packet from the real server, for all visitors in one world.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { World } from '../e2e/support/tinore.js'
import { VERSIONS } from './versions.js'
import { Visitor } from './visitor.js'

const [FLOOR, FEET] = [199, 200]
const STATIONS = { chest: { x: 6, y: FEET, z: 10 }, furnace: { x: 8, y: FEET, z: 11 }, crafting_table: { x: 10, y: FEET, z: 10 } }
const [START_DIGGING, FINISH_DIGGING, THROW_ONE] = [0, 2, 4]
const UP = 1
const CROUCHING = 5
const MOBS = ['chicken', 'cow', 'pig', 'sheep', 'zombie']
/** What gives modified UTF-8 each of its lengths, and a surrogate pair. */
export const GREETING = 'hé ☃ 😀'

/** Resolves to a party for each version and answer about packs: its player, and its other connections. */
export async function tour (t) {
  const world = new World(t)
  await world.serveAsSet('--seed', '1')
  await build(world)
  const parties = []
  for (const version of VERSIONS) {
    for (const acceptsPack of [true, false]) {
      const visitor = name => new Visitor(version, acceptsPack, name)
      parties.push({ ...await knock(world, visitor), player: visitor(`Guest${parties.length}`) })
    }
  }
  const players = parties.map(party => party.player)
  const everyone = act => Promise.all(players.map(act))
  const exec = line => world.run('exec', line)
  for (const player of players) await enter(world, player)
  for (const stop of [meet, work, fight, travel]) await stop({ world, players, everyone, exec })
  await exec('stop')
  await everyone(player => player.gets('kick_disconnect'))
  return parties
}

/** A floor in the sky with stations, a pool, and sections of every palette width. */
async function build (world) {
  const rows = Object.entries(STATIONS).map(([block, { x, y, z }]) => [x, y, z, block])
  for (let cell = 0; cell < 256; cell++) rows.push([cell & 15, FLOOR, cell >> 4, 'stone'])
  rows.push([1, FEET, 1, 'torch'], [1, 180, 1, 'oak_slab[waterlogged=true]'], [1, 160, 1, 'water'])
  const blocks = VERSIONS[0].data.blocksArray.slice(1)
  for (const [section, kinds] of [20, 40, 80, 160, 320].entries()) {
    blocks.slice(0, kinds).forEach(({ name }, cell) => rows.push([16 + (cell & 15), 224 + 16 * section + (cell >> 8), cell >> 4 & 15, name]))
  }
  const file = join(world.folder, 'stage.csv')
  writeFileSync(file, ['x,y,z,block', ...rows].join('\n'))
  await world.run('changes', 'load', file, '--yes')
  await world.run('config', 'set', 'view-distance', 2)
  await world.run('config', 'set', 'motd', `"${GREETING}"`)
}

/** The server list, and a refusal in each phase before play. */
async function knock ({ port }, visitor) {
  const [listing, oldListing] = [visitor(), visitor()]
  for (const [asker, protocol] of [[listing], [oldListing, 771]]) {
    await asker.open(port, 'status', protocol)
    asker.send('ping_start')
    await asker.gets('server_info')
    asker.send('ping', { time: -2n })
    await asker.gets('ping')
  }
  const [tooNew, badName, unruly] = [visitor('New'), visitor('no name'), visitor('Unruly')]
  await (await tooNew.open(port, 'login', 776)).gets('disconnect')
  await (await badName.open(port, 'login')).gets('disconnect')
  unruly.reflexes.select_known_packs = () => unruly.send('finish_configuration')
  await (await unruly.open(port, 'login')).gets('disconnect')
  return { listing, oldListing, tooNew, badName, unruly }
}

async function enter ({ port }, player) {
  await (await player.open(port, 'login')).gets('finish_configuration')
  player.enterPlay()
  await player.gets('update_health')
}

async function meet ({ world, players, everyone, exec }) {
  const passer = new Visitor(VERSIONS[0], true, 'Passer')
  await enter(world, passer)
  await everyone(player => player.gets('player_info', ({ data }) => data[0].player?.name === 'Passer'))
  await exec('kick Passer')
  await everyone(player => player.gets('player_remove'))

  await exec('tp @a 200 300 200')
  await everyone(player => player.gets('unload_chunk'))
  await everyone(player => player.catchUp())
  await exec(`tp @a 8.5 ${FEET} 18.5`)
  await everyone(player => player.gets('multi_block_change', ({ chunkCoordinates: { x, y } }) => x === 1 && y === 18))
  await everyone(player => player.gets('multi_block_change', ({ chunkCoordinates: { x, y } }) => x === 0 && y === FEET >> 4))
  // If all are moved and have their ground within one tick, they never lose sight of each other.
  const arrivals = ['spawn_entity', 'sync_entity_position']
  await everyone(player => player.gets(arrivals, ({ entityId, y }) => y === FEET && players.some(({ id }) => id === entityId)))
  await exec(`tp @a 8.5 ${FEET} 8.5`)
  await everyone(player => player.gets('sync_entity_position'))
  await everyone(player => player.catchUp())
  await everyone(async player => {
    player.send('position_look', { x: 8.25, y: FEET, z: 8.5, yaw: 90, pitch: -30, flags: { onGround: true } })
    player.send('player_input', { inputs: { shift: true } })
    player.send('arm_animation', { hand: 0 })
    player.send('chat_message', { message: GREETING, timestamp: 0n, salt: 0n, offset: 0, acknowledged: Buffer.alloc(3), checksum: 0 })
    await player.gets('entity_move_look', ({ dX, dY, dZ, yaw }) => `${[dX, dY, dZ, yaw]}` === '-1024,0,0,64')
    for (const name of ['entity_head_rotation', 'animation', 'system_chat']) await player.gets(name)
    await player.gets('entity_metadata', ({ metadata }) => metadata.some(({ type, value }) => type === 'pose' && value === CROUCHING))
    player.send('player_input', { inputs: {} })
  })
}

function use (player, location) {
  player.act('block_place', { hand: 0, location, direction: UP, cursorX: 0.5, cursorY: 1, cursorZ: 0.5, insideBlock: false, worldBorderHit: false })
}

async function work ({ world, everyone, exec }) {
  for (const gift of ['poppy 8', 'golden_apple', 'iron_pickaxe']) await exec(`give @a ${gift}`)
  await everyone(player => player.gets('entity_equipment', ({ equipments }) => equipments[0].item.itemCount > 0))
  await world.run('changes', 'fill', 5, FLOOR, 6, 12, FLOOR, 6, 'dirt', '--yes')
  await everyone(async (player, place) => {
    const [soil, flower] = [FLOOR, FEET].map(y => ({ x: 5 + place, y, z: 6 }))
    use(player, soil)
    await player.gets('acknowledge_player_digging')
    player.act('block_dig', { status: START_DIGGING, location: flower, face: UP })
    await player.gets('world_event')
    // Never started, so it is refused.
    player.act('block_dig', { status: FINISH_DIGGING, location: soil, face: UP })
    player.send('held_item_slot', { slotId: 1 })
    player.act('use_item', { hand: 0, rotation: { x: 0, y: 0 } })
    await player.gets('entity_status')
    player.send('held_item_slot', { slotId: 0 })
    player.send('block_dig', { status: THROW_ONE, location: { x: 0, y: 0, z: 0 }, face: 0, sequence: 0 })
    for (const location of Object.values(STATIONS)) {
      use(player, location)
      const { windowId } = await player.gets('open_window')
      player.send('window_click', { windowId, stateId: -1, slot: 1, mouseButton: 0, mode: 0, changedSlots: [] })
      await player.catchUp()
    }
  })
  await world.run('changes', 'set', Object.values(STATIONS.crafting_table), 'air')
  await everyone(player => player.gets('close_window'))
}

async function fight ({ players, everyone, exec }) {
  await everyone(async (player, place) => {
    const target = players.at(place - 1).id
    player.send('held_item_slot', { slotId: 2 })
    if (player.version.data.protocol.play.toServer.types.packet_attack) player.send('attack', { entityId: target })
    else player.send('use_entity', { target, mouse: 1, sneaking: false })
    await player.gets('entity_velocity')
    await player.gets('set_slot', ({ item }) => item.components?.[0]?.type === 'damage')
  })
  for (const mob of MOBS) await exec(`summon ${mob} 3 ${FEET} 3`)
  await everyone(async player => {
    for (const mob of MOBS) await player.gets('spawn_entity', ({ type, y }) => y >= FLOOR && type === player.version.data.entitiesByName[mob].id)
    await player.catchUp()
  })
  await exec('kill @a')
  await everyone(async player => {
    await player.gets('death_combat_event')
    player.send('client_command', { actionId: 0 })
    await arrive(player)
  })
}

async function arrive (player) {
  await player.gets('respawn')
  await player.gets('update_health', ({ health }) => health > 0)
  await player.catchUp()
}

async function travel ({ world, everyone, exec }) {
  await exec('gamemode creative @a')
  for (const dimension of ['the_nether', 'the_end', 'overworld']) {
    await everyone(player => player.catchUp())
    await exec(`execute in ${dimension} run tp @a 0 64 0`)
    await everyone(arrive)
  }
  await world.run('config', 'set', 'view-distance', 3)
  await everyone(player => player.gets('update_view_distance'))
}
