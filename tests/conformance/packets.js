// Cuts a recording into packets, following both ends through compression and the phases.
import { inflateSync } from 'node:zlib'
import { readPacket } from './layout.js'
import { READING, Reader, Unreadable } from './reader.js'
import { VERSIONS, versionOf } from './versions.js'

const NEXT_PHASE = { success: 'configuration', login_acknowledged: 'configuration', finish_configuration: 'play' }
const LARGEST_INFLATED = 2 ** 23

/**
 * Yields `{ from, at, frame, body, phase, name, fields, found }`. Throws `Unreadable` for what the
 * server sent; a client's packet that cannot be read has no name, since tests send those on purpose.
 */
export function * packets (recording) {
  const ends = { client: { phase: 'handshaking', unread: Buffer.alloc(0) }, server: { phase: 'login', unread: Buffer.alloc(0) } }
  let version = VERSIONS.at(-1)
  let threshold
  for (const { from, at, bytes } of recording) {
    const end = ends[from]
    end.unread = Buffer.concat([end.unread, bytes])
    for (let cut; (cut = cutFrame(end.unread, from));) {
      end.unread = end.unread.subarray(cut.frame.length)
      const packet = { from, at, frame: cut.frame, phase: end.phase }
      try {
        packet.body = threshold === undefined ? cut.payload : inflated(cut.payload, threshold)
        Object.assign(packet, readPacket(version.data.protocol, end.phase, from, packet.body))
      } catch (error) {
        if (from === 'server') throw error
      }
      if (packet.name === 'set_protocol') {
        version = versionOf(packet.fields.protocolVersion) ?? version
        ends.client.phase = ends.server.phase = packet.fields.nextState === 1 ? 'status' : 'login'
      }
      if (packet.name === 'compress') threshold = packet.fields.threshold
      end.phase = NEXT_PHASE[packet.name] ?? end.phase
      yield packet
    }
  }
}

/** Nothing until the first frame is whole. */
function cutFrame (bytes, from) {
  const prefix = bytes.subarray(0, 3).findIndex(byte => byte < 0x80) + 1
  if (prefix === 0) {
    if (bytes.length >= 3 && from === 'server') throw new Unreadable(READING.prefix, bytes.toString('hex', 0, 4))
    return
  }
  const length = prefix + new Reader(bytes).varint()
  if (length <= bytes.length) return { frame: bytes.subarray(0, length), payload: bytes.subarray(prefix, length) }
}

function inflated (payload, threshold) {
  const reader = new Reader(payload)
  const [length, rest] = [reader.varint(), reader.restBuffer()]
  if (length === 0) return rest
  if (length < threshold) throw new Unreadable(READING.threshold, `${length} bytes`)
  let result
  try {
    result = inflateSync(rest, { info: true, maxOutputLength: LARGEST_INFLATED })
  } catch (error) {
    throw new Unreadable(READING.deflate, error.message)
  }
  const { buffer, engine } = result
  if (buffer.length !== length || engine.bytesWritten !== rest.length) {
    throw new Unreadable(READING.deflate, `${engine.bytesWritten} of ${rest.length} bytes gave ${buffer.length} of ${length}`)
  }
  return buffer
}
