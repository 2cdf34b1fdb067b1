// The conformance checker: replays a recorded connection as the vanilla client would take it.
import { AssertionError } from 'node:assert'
import { packets } from './packets.js'
import { Picture } from './picture.js'
import { READING, Unreadable } from './reader.js'
import chunks from './rules/chunks.js'
import configuration from './rules/configuration.js'
import entities from './rules/entities.js'
import greeting from './rules/greeting.js'
import play from './rules/play.js'
import windows from './rules/windows.js'
import { readSections } from './sections.js'

/** Rows of name, the server's packets that it judges (`*` for all), and a function that asserts it. */
const RULES = [greeting, configuration, play, chunks, entities, windows].flat()
  .map(([name, on, judge]) => ({ name, on: new Set(on.split(' ')), judge }))

export const RULE_NAMES = [...Object.values(READING), ...RULES.map(rule => rule.name)]

/**
 * Stops where the client would, at the first `breach`: `{ rule, protocol, lastRead, detail }`.
 * Also gives the `kinds` of packet that the server sent, and what the client has `seen`.
 */
export function check (recording) {
  const [seen, kinds] = [new Picture(), new Set()]
  let rule, place
  try {
    for (const packet of packets(recording)) {
      if (packet.from === 'server') {
        place = `${packet.phase} ${packet.name}`
        kinds.add(place)
        if (packet.name === 'map_chunk' && seen.dimension) packet.fields.sections = readSections(packet.fields.chunkData, seen)
        for (rule of RULES) if (rule.on.has(packet.name) || rule.on.has('*')) rule.judge(packet.fields, seen, packet)
      }
      seen.take(packet)
    }
  } catch (error) {
    if (!(error instanceof Unreadable || error instanceof AssertionError)) throw error
    const breach = { rule: error.rule ?? rule.name, protocol: seen.version?.protocol, lastRead: place, detail: error.message }
    return { breach, kinds, seen }
  }
  return { kinds, seen }
}
