// For each rule, one or more ways to spoil a real recording so that it is the first rule broken.
import { deflateSync } from 'node:zlib'
import nbt from 'prismarine-nbt'
import { bytes, framed, varint } from './copy.js'
import { READING } from './reader.js'
import { GREETING } from './tour.js'
import { bare } from './versions.js'

const edit = (...how) => copy => copy.edit(...how)
const drop = (...which) => copy => copy.drop(copy.find(...which))
const rewrite = (name, change) => copy => copy.rewrite(copy.find(name), change)
const repeat = name => copy => copy.insertAfter(copy.find(name), copy.find(name))
const reframe = (name, frame) => copy => { copy.find(name).frame = frame(copy.find(name).body) }
const deflated = (body, length, tail = []) => framed(bytes(varint(length), deflateSync(body), tail))
const dropAfterRespawn = name => copy => copy.drop(copy.after(copy.find('respawn'), name))
const chat = text => rewrite('system_chat', body => bytes([body[0], 8, 0, text.length], text, [0]))
const listing = change => edit('server_info', fields => { fields.response = JSON.stringify(change(JSON.parse(fields.response))) })

const isRegistry = name => ({ id }) => bare(id) === name
const registry = (name, change) => edit('registry_data', ({ entries }) => change(entries), isRegistry(name))
const tagsOf = (name, change) => edit('tags', ({ tags }) => change(tags.find(group => bare(group.tagType) === name).tags))
const tag = (group, name, change) => tagsOf(group, tags => change(tags.find(({ tagName }) => bare(tagName) === name)))
const rename = it => { it.tagName = 'minecraft:other' }

const [AIR, STONE] = [[0, 0], [0, 1]]
const section = ({ blockCount = 4096, fluidCount = 0, blocks = STONE, biomes = [0, 0] }) =>
  bytes([blockCount >> 8, blockCount & 0xff, fluidCount >> 8, fluidCount & 0xff], blocks, biomes)
const sections = (first, count = 24) => edit('map_chunk', { chunkData: bytes(section(first), ...Array(count - 1).fill(section({ blockCount: 0, blocks: AIR }))) })
const packed = (width, palette, fill) => bytes([width, palette.length, ...palette], Buffer.alloc(8 * Math.ceil(4096 / Math.floor(64 / width)), fill))
const isPlayer = copy => ({ type }) => type === copy.version.data.entitiesByName.player.id
const FAR = 30_000

function acknowledgeAtOnce (copy, name, isWanted) {
  const action = copy.find(name, isWanted, 'client')
  const acknowledgement = copy.insertAfter(action, copy.find('acknowledge_player_digging'))
  copy.rewrite(acknowledgement, body => bytes([body[0]], varint(action.fields.sequence)))
  return [action.fields, acknowledgement]
}

/** Rows of rule, spoiler, and the connection to spoil if not the player's who refused the pack. */
export const SPOILERS = [
  [READING.prefix, reframe('held_item_slot', body => bytes([body.length + 1 | 0x80, 0x80, 0x80, 0, 0], body))],
  [READING.deflate, reframe('map_chunk', body => deflated(body, body.length + 1))],
  [READING.deflate, reframe('map_chunk', body => deflated(body, body.length, [0]))],
  [READING.deflate, reframe('map_chunk', body => framed(bytes(varint(body.length), deflateSync(body).subarray(0, -4), [0, 0, 0, 0])))],
  [READING.threshold, reframe('held_item_slot', body => deflated(body, body.length))],
  [READING.id, rewrite('held_item_slot', () => varint(250))],
  [READING.short, rewrite('position', body => body.subarray(0, -1))],
  [READING.leftOver, rewrite('position', body => bytes(body, [0]))],
  [READING.leftOver, rewrite('disconnect', body => bytes(body, [0])), 'unruly'],
  [READING.value, rewrite('login', body => body.fill(2, body.length - 1))],
  [READING.value, edit('position', { x: NaN })],
  [READING.utf8, rewrite('feature_flags', body => body.fill(0xff, body.length - 1))],
  [READING.nbt, rewrite('system_chat', body => body.fill(13, 1, 2))],
  [READING.modifiedUtf8, chat(Buffer.from(GREETING))],
  [READING.modifiedUtf8, chat([65, 0])],
  [READING.modifiedUtf8, chat([0xed, 0xa0, 0xbd])],
  [READING.sections, sections({}, 23)],
  [READING.sections, sections({}, 25)],
  [READING.width, sections({ blocks: packed(2, [0, 1], 0) })],
  [READING.width, sections({ blocks: bytes([9], Buffer.alloc(8 * 586)) })],
  [READING.palette, sections({ blocks: packed(5, [0, 1], 0x80) })],

  ['nothing follows a refusal', repeat('disconnect'), 'badName'],
  ['a phase waits for the client to enter it', drop('finish_configuration', undefined, 'client')],
  ['the listing is JSON with a version, players and a description', listing(it => ({ ...it, description: 7 })), 'listing'],
  ['the listing shows a client its own protocol only if it can join', listing(it => ({ ...it, version: { name: '', protocol: 772 } })), 'listing'],
  ['the listing shows a client its own protocol only if it can join', listing(it => ({ ...it, version: { name: '', protocol: 771 } })), 'oldListing'],
  ['a pong repeats its ping', edit('ping', { time: 1n }), 'listing'],
  ['a refusal during login is JSON text', edit('disconnect', { reason: 'Go away' }), 'badName'],
  ['another version is told which to pick', edit('disconnect', { reason: '{"text":"Outdated"}' }), 'tooNew'],
  ['a login succeeds under the name that was asked for, with its offline UUID', edit('success', { uuid: '0'.repeat(32) })],
  ['text after login is an NBT text component', edit('disconnect', { reason: nbt.comp({ txt: nbt.string('Bye') }) }), 'unruly'],

  ['the brand is one string', edit('custom_payload', { data: bytes([1, 65, 66]) })],
  ['the core pack is offered once for each release', edit('select_known_packs', ({ packs }) => packs.pop())],
  ['registries wait for the answer about packs', drop('select_known_packs', undefined, 'client')],
  ['identifiers have only legal characters', registry('cat_variant', ([cat]) => { cat.key = 'Tabby' })],
  ['a registry is one that the client has, sent once, with no entry twice', repeat('registry_data')],
  ['a registry is one that the client has, sent once, with no entry twice', edit('registry_data', { id: 'minecraft:dragon_variant' })],
  ['a registry is one that the client has, sent once, with no entry twice', registry('cat_variant', cats => cats.push(cats[0]))],
  ['NBT is left out only if the client accepted the pack', registry('cat_variant', ([cat]) => delete cat.value)],
  ['an entry without NBT is in the pack', registry('cat_variant', ([cat]) => { cat.key = 'minecraft:tiger' }), 'playerWithPack'],
  ['an entry with NBT has the fields of its version', registry('dimension_type', ([first]) => delete first.value.value.has_ceiling)],
  ['required registries and entries are present', drop('registry_data', isRegistry('frog_variant'))],
  ['required registries and entries are present', registry('damage_type', types => types.pop()), 'playerWithPack'],
  ['a dimension is whole sections high', registry('dimension_type', ([first]) => { first.value.value.min_y.value = -60 })],
  ['required tags are present', tag('block', 'climbable', rename)],
  ['tags and entries that an entry refers to are sent', tag('block', 'infiniburn_overworld', rename), 'playerWithPack'],
  ['the members of tags are in range', tag('block', 'climbable', ({ entries }) => entries.push(FAR))],
  ['tags let players swim, climb and mine at the right speed', tag('block', 'mineable/pickaxe', it => { it.entries = it.entries.slice(1) })],
  ['tags let players swim, climb and mine at the right speed', tag('fluid', 'water', ({ entries }) => entries.pop())],

  ['play opens with one login', drop('login')],
  ['play opens with one login', repeat('login')],
  ['a world is a listed one, with the dimension type of its name', edit('login', ({ worldState }) => { worldState.dimension = 9 })],
  ['position, game event 13 and centre come before chunks, after each login and respawn', drop('game_state_change')],
  ['position, game event 13 and centre come before chunks, after each login and respawn', dropAfterRespawn('game_state_change')],
  ['keep-alives come before the client gives up', copy => { copy.find('position').at += 21_000 }],
  ['health and food are within their bars', edit('update_health', { foodSaturation: 50 })],
  ['the death screen names the own player', edit('death_combat_event', { playerId: FAR })],
  ['the time sets the clock of the sky, from 775 on', edit('update_time', { clockUpdates: [] })],
  ['the command graph is a tree of its own nodes', edit('declare_commands', ({ nodes }) => nodes[0].children.push(0))],
  ['only a sequence number that was sent is acknowledged', edit('acknowledge_player_digging', { sequenceId: FAR })],
  ['a finished dig is acknowledged after its block update, even if refused', copy => acknowledgeAtOnce(copy, 'block_dig', ({ status }) => status === 2)],
  ['a block update does not trail the acknowledgement of its action', copy => {
    const [action, acknowledgement] = acknowledgeAtOnce(copy, 'block_place')
    copy.insertAfter(acknowledgement, copy.find('block_change', ({ location: { x, y } }) => x === action.location.x && y === action.location.y + 1))
  }],
  ['every block action is acknowledged, and a stale click gets the whole window', copy => copy.dropAll('acknowledge_player_digging')],
  ['every block action is acknowledged, and a stale click gets the whole window', copy => copy.dropAll('window_items', ({ windowId }) => windowId > 0)],
  ['a login or respawn is followed by the state of the player', dropAfterRespawn('held_item_slot')],

  ['a chunk is within range of the centre', edit('map_chunk', { x: FAR })],
  ['chunks are unloaded before the centre leaves them out of range', drop('unload_chunk')],
  ['a player who was put where no chunk was is put back once it has come', copy => copy.drop(copy.after(copy.find('map_chunk'), 'position'))],
  ['block states are in range', sections({ blocks: [0, ...varint(2 ** 15)] })],
  ['block states are in range', edit('multi_block_change', { records: [2 ** 27] })],
  ['biomes are in range', sections({ biomes: [0, 99] })],
  ['a section counts at least its blocks', sections({ blockCount: 4095 })],
  ['a section counts at least its fluids, from 775 on', copy => sections({ blocks: [0, ...varint(copy.version.data.blocksByName.water.defaultState)] })(copy)],
  ['a heightmap has a height for each column', edit('map_chunk', { heightmaps: [{ type: 'motion_blocking', data: Array(36).fill(0n) }] })],
  ['light masks stay within the world, and none is both lit and dark', edit('map_chunk', { emptyBlockLightMask: [1n << 26n] })],
  ['light masks stay within the world, and none is both lit and dark', edit('map_chunk', chunk => { chunk.emptySkyLightMask = chunk.skyLightMask })],
  ['each lit section has an array of 2,048 bytes', edit('map_chunk', ({ skyLight }) => skyLight.pop())],
  ['each lit section has an array of 2,048 bytes', edit('map_chunk', ({ skyLight }) => skyLight[0].pop())],
  ['under a sky, light is stated for every section up to the highest block', edit('map_chunk', { skyLightMask: [], skyLight: [] })],
  ['block updates fall in chunks that the client holds', edit('block_change', ({ location }) => { location.x = FAR })],

  ['entity ids are not zero', edit('login', { entityId: 0 })],
  ['a new entity has an id and a UUID of its own', repeat('spawn_entity')],
  ['entity types are in range', edit('spawn_entity', { type: FAR })],
  ['a player is listed before their entity', copy => copy.dropAll('player_info')],
  ['only known entities are updated', copy => copy.drop(copy.find('spawn_entity', isPlayer(copy)))],
  ['only known entities are updated', copy => {
    const leaving = copy.find('respawn', ({ worldState }) => bare(worldState.name) === 'the_nether')
    copy.insertAfter(leaving, copy.find('animation'))
  }],
  ['only the living have attributes, wear gear, swing or collect', edit('collect', fields => { fields.collectorEntityId = fields.collectedEntityId })],
  ['metadata has the index and type of its entity', edit('entity_metadata', { metadata: [{ key: 0, type: 'int', value: 0 }] })],
  ['metadata has the index and type of its entity', edit('entity_metadata', { metadata: [{ key: 40, type: 'byte', value: 0 }] })],
  ['the first metadata of a player, the own too, turns on the layers of their skin', edit('entity_metadata', { metadata: [] })],
  ['equipment slots are in range', edit('entity_equipment', ({ equipments }) => { equipments[0].slot = 8 })],
  ['damage types are in range', edit('damage_event', { sourceTypeId: 50 })],
  ['velocities are ones that the game has', edit('entity_velocity', { velocity: { x: 3200, y: 0, z: 0 } })],

  ['items are in range, in stacks that they can form', edit('set_slot', ({ item }) => { item.itemId = FAR }, ({ item }) => item.itemCount > 0)],
  ['items are in range, in stacks that they can form', edit('set_slot', ({ item }) => { item.itemCount = 65 }, ({ item }) => item.itemCount > 0)],
  ['a window is of a known menu, and is not number 0', edit('open_window', { inventoryType: 25 })],
  ['only the open window and the inventory are updated', drop('open_window')],
  ['a window is filled with as many slots as its menu has', edit('open_window', { inventoryType: 0 })],
  ['a slot is in its window', edit('set_slot', { slot: 90 })],
  ['a property is one of the four of a furnace', edit('craft_progress_bar', { property: 4 })],
  ['the selected slot is on the hotbar', edit('held_item_slot', { slot: 9 })]
]
