// Rules for entering a world, the client's own player, and answers to what it does.
import assert from 'node:assert/strict'
import { bare } from '../versions.js'

const ARRIVAL = ['position', 'level_chunks_load_start', 'update_view_position']
/** A respawn gives the client a new player, which has none of these. */
const OWN_STATE = ['window_items', 'held_item_slot', 'abilities', 'entity_metadata', 'entity_update_attributes', 'update_time', 'spawn_position']
const CLIENT_PATIENCE_MS = 20_000

export const within = (value, least, most) => assert.ok(value >= least && value <= most, `${value} is not in ${least} to ${most}`)

export default [
  ['play opens with one login', '*', (_, seen, { phase, name }) => {
    if (phase === 'play' && name !== 'kick_disconnect') assert.equal(name === 'login', seen.ownId === undefined)
  }],

  ['a world is a listed one, with the dimension type of its name', 'login respawn', ({ worldState, worldNames }, seen) => {
    assert.ok((worldNames ?? seen.worldNames).includes(worldState.name), worldState.name)
    assert.equal(seen.entry('dimension_type', worldState.dimension)?.[0], bare(worldState.name))
  }],

  ['position, game event 13 and centre come before chunks, after each login and respawn', 'map_chunk', (_, { sinceSpawn }) => {
    assert.deepEqual([...sinceSpawn].filter(name => ARRIVAL.includes(name)), ARRIVAL)
  }],

  ['keep-alives come before the client gives up', '*', (_, { idleSince }, { at }) => {
    if (idleSince !== undefined) within(at - idleSince, 0, CLIENT_PATIENCE_MS)
  }],

  ['health and food are within their bars', 'update_health', ({ health, food, foodSaturation }) => {
    for (const value of [health, food, foodSaturation]) within(value, 0, 20)
  }],

  ['the death screen names the own player', 'death_combat_event', ({ playerId }, seen) => assert.equal(playerId, seen.ownId)],

  ['the time sets the clock of the sky, from 775 on', 'update_time', ({ clockUpdates }, seen) => {
    if (!clockUpdates) return
    const clocks = clockUpdates.map(({ id }) => seen.entry('world_clock', id)?.[0])
    assert.ok(clocks.every(Boolean) && clocks.includes('overworld'), `${clocks}`)
  }],

  ['the command graph is a tree of its own nodes', 'declare_commands', ({ nodes, rootIndex }) => {
    const visit = (index, depth) => {
      assert.ok(nodes[index] && depth <= nodes.length, `node ${index}`)
      assert.equal(nodes[index].flags.command_node_type === 0, depth === 0)
      nodes[index].children.forEach(child => visit(child, depth + 1))
    }
    visit(rootIndex, 0)
  }],

  ['only a sequence number that was sent is acknowledged', 'acknowledge_player_digging', ({ sequenceId }, seen) => {
    within(sequenceId, 0, seen.highestSequence)
  }],

  ['a finished dig is acknowledged after its block update, even if refused', 'acknowledge_player_digging', ({ sequenceId }, { debts }) => {
    assert.deepEqual(debts.filter(debt => debt.sequence <= sequenceId && debt.needsUpdate && debt.places && !debt.isUpdated), [])
  }],

  // Other actions may change nothing, so only an update in the same breath is taken for theirs.
  ['a block update does not trail the acknowledgement of its action', 'block_change', ({ location }, seen, { at }) => {
    const isAbout = debt => seen.isAbout(debt, location)
    if (seen.previous.at !== at || seen.debts.some(isAbout)) return
    assert.deepEqual(seen.previous.settled?.filter(debt => isAbout(debt) && !debt.isUpdated) ?? [], [])
  }],

  // A recording may end at any moment, so these take the answer to a completion request as proof
  // that the server has dealt with all before it.
  ['every block action is acknowledged, and a stale click gets the whole window', 'tab_complete', ({ transactionId }, seen) => {
    assert.deepEqual(seen.questions.get(transactionId)?.debts.filter(debt => seen.debts.includes(debt)), [])
  }],

  ['a login or respawn is followed by the state of the player', 'tab_complete', ({ transactionId }, seen) => {
    if (seen.questions.get(transactionId).sinceSpawn === seen.sinceSpawn) assert.deepEqual(OWN_STATE.filter(name => !seen.sinceSpawn.has(name)), [])
  }]
]
