// A scripted client that does only what it is told. Unlike mineflayer it can accept the core pack.
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import protocol from 'minecraft-protocol'
import { tapped } from './tap.js'

export class Visitor {
  recording = []
  /** Packets that no `gets` has claimed. */
  unclaimed = []
  sequence = 0
  reflexes = { ...REFLEXES }

  constructor (version, acceptsPack, name) {
    Object.assign(this, { version, acceptsPack, name })
    this.client = new protocol.Client(false, version.release)
    this.client.on('error', error => { this.error = error })
    this.client.on('packet', (fields, { name }) => {
      this.unclaimed.push({ name, fields })
      this.reflexes[name]?.(this, fields)
    })
  }

  async open (port, phase, protocolVersion = this.version.protocol) {
    this.client.setSocket(await tapped(port, this.recording))
    this.send('set_protocol', { protocolVersion, serverHost: 'localhost', serverPort: port, nextState: phase === 'status' ? 1 : 2 })
    this.client.state = phase
    if (phase === 'login') this.send('login_start', { username: this.name, playerUUID: '0'.repeat(32) })
    return this
  }

  send (name, fields = {}) { this.client.write(name, fields) }

  /** Sends a block action under the next sequence number. */
  act (name, fields) { this.send(name, { ...fields, sequence: ++this.sequence }) }

  enterPlay () {
    this.send('finish_configuration')
    this.client.state = 'play'
  }

  /** Waits for a packet of this name, or of one of these, that has not been claimed yet, and claims it. */
  async gets (name, isWanted = () => true) {
    for (const end = Date.now() + 20_000; Date.now() < end && !this.error; await sleep(5)) {
      const index = this.unclaimed.findIndex(packet => [name].flat().includes(packet.name) && isWanted(packet.fields))
      if (index >= 0) return this.unclaimed.splice(index, 1)[0].fields
    }
    assert.fail(`${this.name} never got ${name}: ${this.error ?? JSON.stringify(this.unclaimed.at(-1))}`)
  }

  /** Waits until the server has dealt with all that was sent, and forgets its answers. */
  async catchUp () {
    this.send('tab_complete', { transactionId: this.recording.length, text: '/' })
    await this.gets('tab_complete')
    this.unclaimed = []
  }
}

const REFLEXES = {
  compress (visitor, { threshold }) { visitor.client.compressionThreshold = threshold },
  success (visitor) {
    visitor.send('login_acknowledged')
    visitor.client.state = 'configuration'
  },
  select_known_packs (visitor, { packs }) {
    visitor.send('select_known_packs', { packs: packs.filter(pack => visitor.acceptsPack && pack.version === visitor.version.release) })
  },
  login (visitor, { entityId }) { visitor.id = entityId },
  keep_alive (visitor, fields) { visitor.send('keep_alive', fields) },
  position (visitor, { teleportId }) { visitor.send('teleport_confirm', { teleportId }) }
}
