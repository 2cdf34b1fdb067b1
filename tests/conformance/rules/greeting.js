// Rules for the server list, logging in, the turns of phase, and text.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { VERSIONS } from '../versions.js'

const isText = value => typeof value === 'string' || typeof (value?.text ?? value?.translate) === 'string'

function json (text) {
  try {
    return JSON.parse(text)
  } catch {
    assert.fail(`not JSON: ${text}`)
  }
}

function offlineUuid (name) {
  const hash = createHash('md5').update(`OfflinePlayer:${name}`).digest()
  hash[6] = hash[6] & 0x0f | 0x30
  hash[8] = hash[8] & 0x3f | 0x80
  return hash.toString('hex')
}

const OPENED_BY = { status: 'handshaking set_protocol', configuration: 'login login_acknowledged', play: 'configuration finish_configuration' }

export default [
  ['nothing follows a refusal', '*', (_, seen) => assert.ok(!seen.isDismissed)],

  ['a phase waits for the client to enter it', '*', (_, seen, { phase, name }) => {
    // A client reads play packets from the end of configuration on, so a refusal need not wait.
    if (phase in OPENED_BY && name !== 'kick_disconnect') assert.ok(seen.said[OPENED_BY[phase]], phase)
  }],

  ['the listing is JSON with a version, players and a description', 'server_info', ({ response }) => {
    const { version, players, description } = json(response)
    assert.ok(typeof version?.name === 'string' && isText(description), response)
    assert.ok([version.protocol, players?.max, players?.online].every(Number.isInteger), response)
  }],

  ['the listing shows a client its own protocol only if it can join', 'server_info', ({ response }, seen) => {
    assert.equal(json(response).version.protocol === seen.said['handshaking set_protocol'].protocolVersion, Boolean(seen.version))
  }],

  ['a pong repeats its ping', 'ping', ({ time }, seen, { phase }) => {
    if (phase === 'status') assert.equal(time, seen.said['status ping']?.time)
  }],

  ['a refusal during login is JSON text', 'disconnect', ({ reason }, _, { phase }) => {
    if (phase === 'login') assert.ok(isText(json(reason)), reason)
  }],

  ['another version is told which to pick', 'disconnect compress success', ({ reason }, seen) => {
    if (seen.version || !seen.said['handshaking set_protocol']) return
    for (const release of [VERSIONS[0].releases[0], VERSIONS.at(-1).releases[0]]) assert.ok(reason?.includes(release), reason)
  }],

  ['a login succeeds under the name that was asked for, with its offline UUID', 'success', ({ uuid, username }, seen) => {
    assert.deepEqual([username, uuid], [seen.said['login login_start']?.username, offlineUuid(username)])
  }],

  ['text after login is an NBT text component', 'disconnect kick_disconnect system_chat death_combat_event open_window tab_complete', (_, __, { found }) => {
    assert.ok(found.anonymousNbt.every(isText))
  }]
]
