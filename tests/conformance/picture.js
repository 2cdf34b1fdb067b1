// What a client knows at each point of a connection. The rules judge a packet against it.
import { bare, versionOf } from './versions.js'

const chunkKey = (x, z) => `${x},${z}`
const blockKey = ({ x, y, z }) => `${x},${y},${z}`
const FACES = [[0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1], [-1, 0, 0], [1, 0, 0]]
const FINISHED_DIGGING = 2

export class Picture {
  /** The last of each packet that the client sent, by phase and name. */
  said = {}
  /** Registries hold each entry's NBT, from the server or else from the core pack. */
  registries = new Map()
  tags = new Map()
  listed = new Set()
  entities = new Map()
  chunks = new Map()
  /** The names of packets, and of game events, since the last login or respawn. */
  sinceSpawn = new Set()
  /** What the server has still to answer: block actions, and clicks with a stale state id. */
  debts = []
  highestSequence = 0
  /** Where the player was put before the chunk there had come. */
  fallingAt
  /** For each completion request, the debts and the spawn that came before it. */
  questions = new Map()

  get hasCorePack () {
    return this.said['configuration select_known_packs']?.packs.some(pack => pack.id === 'core')
  }

  entry (registry, id) { return [...this.registries.get(registry) ?? []][id] }

  holds ({ x, z }) { return this.chunks.has(chunkKey(x >> 4, z >> 4)) }

  take (packet) {
    const { from, phase, name, fields } = packet
    if (from === 'client') {
      this.said[`${phase} ${name}`] = fields
      FROM_CLIENT[name]?.(this, fields, packet)
    } else {
      FROM_SERVER[name]?.(this, fields, packet)
      this.sinceSpawn.add(name === 'game_state_change' ? fields.reason : name)
      this.previous = packet
    }
  }

  spawn ({ dimension, name }) {
    if (name !== this.world) {
      this.entities.clear()
      this.chunks.clear()
    }
    this.entities.set(this.ownId, { type: this.version.data.entitiesByName.player })
    this.world = name
    this.dimension = this.entry('dimension_type', dimension)[1]
    this.sinceSpawn = new Set()
    this.window = this.fallingAt = undefined
    for (const debt of this.debts) debt.places = undefined
  }

  /** `places` are the blocks that the client may have changed ahead of the server's answer. */
  act (sequence, places, needsUpdate) {
    this.highestSequence = Math.max(this.highestSequence, sequence)
    this.debts.push({ sequence, places: places.map(blockKey), needsUpdate })
  }

  isAbout (debt, location) { return debt.places?.includes(blockKey(location)) }
}

const FROM_CLIENT = {
  set_protocol (seen, { protocolVersion }) { seen.version = versionOf(protocolVersion) },
  keep_alive (seen, _, { at }) { seen.idleSince = at },
  block_dig (seen, { status, location, sequence }) {
    if (status <= FINISHED_DIGGING) seen.act(sequence, [location], status === FINISHED_DIGGING && seen.holds(location))
  },
  block_place (seen, { location, direction, sequence }) {
    const [dx, dy, dz] = FACES[direction] ?? [0, 0, 0]
    seen.act(sequence, [location, { x: location.x + dx, y: location.y + dy, z: location.z + dz }])
  },
  use_item (seen, { sequence }) { seen.act(sequence, []) },
  window_click (seen, { stateId }) { if (stateId < 0) seen.debts.push({ isClick: true }) },
  tab_complete (seen, { transactionId }) {
    seen.questions.set(transactionId, { debts: [...seen.debts], sinceSpawn: seen.sinceSpawn })
  }
}

const FROM_SERVER = {
  disconnect (seen) { seen.isDismissed = true },
  kick_disconnect (seen) { seen.isDismissed = true },
  registry_data (seen, { id, entries }) {
    const pack = seen.version.pack.get(bare(id))
    seen.registries.set(bare(id), new Map(entries.map(({ key, value }) => [bare(key), value ?? pack.get(bare(key))])))
  },
  tags (seen, { tags }) {
    for (const group of tags) seen.tags.set(bare(group.tagType), new Map(group.tags.map(tag => [bare(tag.tagName), tag.entries])))
  },
  login (seen, { entityId, worldNames, viewDistance, worldState }, { at }) {
    Object.assign(seen, { ownId: entityId, worldNames, viewDistance, idleSince: at })
    seen.spawn(worldState)
  },
  respawn (seen, { worldState }) { seen.spawn(worldState) },
  keep_alive (seen) { seen.idleSince = undefined },
  update_view_distance (seen, { viewDistance }) { seen.viewDistance = viewDistance },
  update_view_position (seen, centre) { seen.centre = centre },
  position (seen, { x, z }) {
    const place = { x: Math.floor(x), z: Math.floor(z) }
    seen.fallingAt = seen.holds(place) ? undefined : place
  },
  map_chunk (seen, { x, z }) { seen.chunks.set(chunkKey(x, z), { x, z }) },
  unload_chunk (seen, { chunkX, chunkZ }) { seen.chunks.delete(chunkKey(chunkX, chunkZ)) },
  block_change (seen, { location }) {
    for (const debt of seen.debts) debt.isUpdated ||= seen.isAbout(debt, location)
  },
  acknowledge_player_digging (seen, { sequenceId }, packet) {
    packet.settled = seen.debts.filter(debt => debt.sequence <= sequenceId)
    seen.debts = seen.debts.filter(debt => !packet.settled.includes(debt))
  },
  player_info (seen, { action, data }) { if (action.add_player) data.forEach(({ uuid }) => seen.listed.add(uuid)) },
  player_remove (seen, { players }) { players.forEach(uuid => seen.listed.delete(uuid)) },
  spawn_entity (seen, { entityId, objectUUID, type }) {
    seen.entities.set(entityId, { uuid: objectUUID, type: seen.version.data.entities[type] })
  },
  entity_metadata (seen, { entityId }) { seen.entities.get(entityId).isDescribed = true },
  entity_destroy (seen, { entityIds }) { entityIds.forEach(id => seen.entities.delete(id)) },
  open_window (seen, window) { seen.window = window },
  close_window (seen) { seen.window = undefined },
  window_items (seen) { seen.debts = seen.debts.filter(debt => !debt.isClick) }
}
