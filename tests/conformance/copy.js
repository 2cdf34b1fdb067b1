// A copy of a recording, packet by packet, with the means to spoil it.
import assert from 'node:assert/strict'
import protocol from 'minecraft-protocol'
import { packets } from './packets.js'

export function varint (value) {
  return value < 0x80 ? [value] : [value & 0x7f | 0x80, ...varint(value >> 7)]
}

export const bytes = (...parts) => Buffer.concat(parts.map(part => Buffer.from(part)))
export const framed = payload => bytes(varint(payload.length), payload)

/** Packets are picked by name and an optional test of their fields. The first match is taken. */
export class Copy {
  constructor (version, list) {
    Object.assign(this, { version, list })
  }

  static of ({ version, recording }) { return new Copy(version, [...packets(recording)]) }

  clone () { return new Copy(this.version, this.list.map(packet => ({ ...packet }))) }

  get recording () { return this.list.map(({ from, at, frame }) => ({ from, at, bytes: frame })) }

  find (name, isWanted = () => true, from = 'server') {
    const found = this.list.find(packet => packet.from === from && packet.name === name && isWanted(packet.fields, packet))
    assert.ok(found, `the recording has no such ${name}`)
    return found
  }

  /** The first `name` from the server after another packet. */
  after (earlier, name) {
    const start = this.list.indexOf(earlier)
    return this.find(name, (_, packet) => this.list.indexOf(packet) > start)
  }

  drop (packet) { this.list.splice(this.list.indexOf(packet), 1) }

  dropAll (name, isWanted = () => true) {
    this.list = this.list.filter(packet => !(packet.from === 'server' && packet.name === name && isWanted(packet.fields)))
  }

  insertAfter (earlier, packet) {
    const twin = { ...packet, at: earlier.at }
    this.list.splice(this.list.indexOf(earlier) + 1, 0, twin)
    return twin
  }

  /** Replaces the id and fields. The packet goes uncompressed, which is always allowed. */
  rewrite (packet, change) {
    const isPlain = packet.phase === 'status' || (packet.phase === 'login' && packet.name !== 'success')
    packet.frame = framed(bytes(isPlain ? [] : [0], change(Buffer.from(packet.body))))
  }

  /** Changes fields as minecraft-protocol reads and writes them. `change` edits them or is assigned to them. */
  edit (name, change, isWanted) {
    const packet = this.find(name, isWanted)
    const { proto } = protocol.createDeserializer({ state: packet.phase, version: this.version.release })
    this.rewrite(packet, body => {
      const { data } = proto.parsePacketBuffer('packet', body)
      if (typeof change === 'function') change(data.params)
      else Object.assign(data.params, change)
      return proto.createPacketBuffer('packet', data)
    })
  }
}
