// Reads a packet by minecraft-data's description of it.
import { READING, Reader, Unreadable, legal } from './reader.js'

/** Gives the packet's name and fields, and in `found` every item stack and NBT value in it. */
export function readPacket (description, phase, from, body) {
  const own = description[phase][from === 'server' ? 'toClient' : 'toServer'].types
  const layout = new Layout(body, name => own[name] ?? description.types[name])
  const [{ type: [, ids] }, { type: [, bodies] }] = own.packet[1]
  const id = layout.reader.varint()
  const name = ids.mappings[`0x${id.toString(16).padStart(2, '0')}`]
  if (!name) throw new Unreadable(READING.id, `id ${id}`)
  const fields = layout.read(bodies.fields[name], []) ?? {}
  if (layout.reader.left > 0) throw new Unreadable(READING.leftOver, `${layout.reader.left} after ${name}`)
  return { name, fields, found: layout.found }
}

/** The field at a path such as `../action/add_player`, from the innermost container that has it. */
function lookUp (scopes, path) {
  const steps = path.split('/').filter(step => step !== '..')
  return steps.reduce((value, step) => value[step], scopes.findLast(scope => steps[0] in scope))
}

class Layout {
  found = { Slot: [], anonymousNbt: [] }

  constructor (body, definition) {
    Object.assign(this, { reader: new Reader(body), definition })
  }

  read (type, scopes) {
    if (Array.isArray(type)) return this[type[0]](type[1], scopes)
    const value = type in this.reader ? this.reader[type]() : this.read(this.defined(type), scopes)
    this.found[type]?.push(value)
    return value
  }

  defined (type) {
    const definition = this.definition(type)
    if (!definition || definition === 'native') throw new Error(`the checker cannot read the type ${type} yet`)
    return definition
  }

  container (fields, outer) {
    const values = {}
    const scopes = [...outer, values]
    for (const { name, anon, type } of fields) {
      if (anon) Object.assign(values, this.read(type, scopes))
      else values[name] = this.read(type, scopes)
    }
    return values
  }

  count ({ count, countType }, scopes) {
    if (countType) return this.read(countType, scopes)
    return typeof count === 'number' ? count : lookUp(scopes, count)
  }

  array (options, scopes) {
    if (options.type === 'u8') return this.buffer(options, scopes)
    return this.reader.times(this.count(options, scopes), () => this.read(options.type, scopes))
  }

  buffer (options, scopes) { return this.reader.take(this.count(options, scopes)) }

  option (type, scopes) { return this.reader.bool() ? this.read(type, scopes) : undefined }

  switch ({ compareTo, fields, default: otherwise = 'void' }, scopes) {
    return this.read(fields[lookUp(scopes, compareTo)] ?? otherwise, scopes)
  }

  mapper ({ type, mappings }, scopes) {
    return mappings[legal(this.read(type, scopes), key => key in mappings)]
  }

  bitflags ({ type, flags }, scopes) {
    const bits = legal(this.read(type, scopes), bits => bits < 2 ** flags.length)
    return Object.fromEntries(flags.map((flag, place) => [flag, (bits >> place & 1) === 1]))
  }

  bitfield (fields) {
    let below = fields.reduce((sum, { size }) => sum + size, 0)
    const bits = BigInt(`0x${this.reader.take(below / 8).toString('hex')}`)
    return Object.fromEntries(fields.map(({ name, size, signed }) =>
      [name, Number((signed ? BigInt.asIntN : BigInt.asUintN)(size, bits >> BigInt(below -= size)))]))
  }

  entityMetadataLoop ({ type, endVal }, scopes) {
    const entries = []
    while (this.reader.u8() !== endVal) {
      this.reader.at--
      entries.push(this.read(type, scopes))
    }
    return entries
  }

  /** Only equipment has this shape. The top bit of an entry's slot says that another follows. */
  topBitSetTerminatedArray ({ type }, scopes) {
    const entries = []
    do entries.push(this.read(type, scopes)); while (entries.at(-1).slot < 0)
    return entries.map(entry => ({ ...entry, slot: entry.slot & 0x7f }))
  }
}
