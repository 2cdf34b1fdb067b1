// Rules for entities and the tab list.
import assert from 'node:assert/strict'
import { within } from './play.js'

/** minecraft-data names each index of an entity's metadata, but does not give its type. */
const METADATA_TYPES = {
  shared_flags: 'byte',
  air_supply: 'int',
  pose: 'pose',
  living_entity_flags: 'byte',
  health: 'float',
  item: 'item_stack',
  wool: 'byte',
  player_mode_customisation: 'byte'
}
const UPDATES = 'entity_move_look sync_entity_position entity_head_rotation entity_metadata entity_equipment entity_velocity ' +
  'entity_status entity_update_attributes animation damage_event collect entity_destroy'
/** In blocks a tick. The vanilla server sends no more. */
const FASTEST = 3.9

export default [
  ['entity ids are not zero', 'login spawn_entity', ({ entityId }) => assert.notEqual(entityId, 0)],

  ['a new entity has an id and a UUID of its own', 'spawn_entity', ({ entityId, objectUUID }, { entities }) => {
    assert.ok(!entities.has(entityId) && ![...entities.values()].some(({ uuid }) => uuid === objectUUID), `entity ${entityId}`)
  }],

  ['entity types are in range', 'spawn_entity', ({ type }, { version }) => assert.ok(version.data.entities[type], `type ${type}`)],

  ['a player is listed before their entity', 'spawn_entity', ({ type, objectUUID }, { version, listed }) => {
    if (version.data.entities[type].name === 'player') assert.ok(listed.has(objectUUID), objectUUID)
  }],

  ['only known entities are updated', UPDATES, ({ entityId, entityIds, collectedEntityId, collectorEntityId }, { entities }) => {
    const ids = entityIds ?? (entityId === undefined ? [collectedEntityId, collectorEntityId] : [entityId])
    assert.deepEqual(ids.filter(id => !entities.has(id)), [])
  }],

  ['only the living have attributes, wear gear, swing or collect', 'entity_update_attributes entity_equipment animation collect', (fields, { entities }) => {
    const { type } = entities.get(fields.entityId ?? fields.collectorEntityId)
    assert.ok(type.metadataKeys.includes('health'), type.name)
  }],

  ['metadata has the index and type of its entity', 'entity_metadata', ({ entityId, metadata }, { entities }) => {
    const { name, metadataKeys } = entities.get(entityId).type
    for (const { key, type } of metadata) assert.equal(type, METADATA_TYPES[metadataKeys[key]], `${name} has ${metadataKeys[key]} at ${key}, not a ${type}`)
  }],

  // Until then a skin is drawn without its hat, jacket, sleeves and trousers.
  ['the first metadata of a player, the own too, turns on the layers of their skin', 'entity_metadata', ({ entityId, metadata }, { entities }) => {
    const { type, isDescribed } = entities.get(entityId)
    const index = type.metadataKeys.indexOf('player_mode_customisation')
    if (type.name === 'player' && !isDescribed) assert.ok(metadata.find(({ key }) => key === index)?.value > 0, `entity ${entityId}`)
  }],

  ['equipment slots are in range', 'entity_equipment', ({ equipments }) => equipments.forEach(({ slot }) => within(slot, 0, 7))],

  ['damage types are in range', 'damage_event', ({ sourceTypeId }, seen) => assert.ok(seen.entry('damage_type', sourceTypeId), `type ${sourceTypeId}`)],

  ['velocities are ones that the game has', 'spawn_entity entity_velocity', ({ velocity }, { version }) => {
    const unit = version.data.protocol.types.lpVec3 ? 1 : 8000
    for (const part of Object.values(velocity)) within(part / unit, -FASTEST, FASTEST)
  }]
]
