// The protocol's primitives and NBT, read without the leniency of the bots' libraries.
import { isUtf8 } from 'node:buffer'

/** The rules that a packet must keep to be read at all. */
export const READING = {
  prefix: 'a length prefix has at most three bytes',
  deflate: 'a compressed packet inflates to its stated length, with nothing after it',
  threshold: 'nothing below the threshold is compressed',
  id: 'a packet id exists in its phase and version',
  short: 'no field is cut short',
  leftOver: 'no byte is left over',
  value: 'booleans, enums and numbers have legal values',
  utf8: 'strings are UTF-8',
  nbt: 'NBT is well formed',
  modifiedUtf8: 'NBT strings are modified UTF-8',
  sections: 'a chunk has as many sections as its dimension, and no byte more',
  width: 'palettes have a width that the client reads as sent',
  palette: 'every cell is in its palette'
}

export class Unreadable extends Error {
  constructor (rule, detail) {
    super(detail)
    this.rule = rule
  }
}

export class Reader {
  at = 0

  /** Reading past the end breaks the rule `whenShort`. */
  constructor (bytes, whenShort = READING.short) {
    Object.assign(this, { bytes, whenShort })
  }

  get left () { return this.bytes.length - this.at }

  take (count) {
    if (count < 0 || count > this.left) throw new Unreadable(this.whenShort, `${count} bytes wanted, ${this.left} left`)
    return this.bytes.subarray(this.at, this.at += count)
  }

  times (count, read) {
    if (count < 0 || count > this.left) throw new Unreadable(this.whenShort, `a count of ${count}`)
    return Array.from({ length: count }, read)
  }

  u8 () { return this.take(1)[0] }
  i8 () { return this.take(1).readInt8() }
  u16 () { return this.take(2).readUInt16BE() }
  i16 () { return this.take(2).readInt16BE() }
  u32 () { return this.take(4).readUInt32BE() }
  i32 () { return this.take(4).readInt32BE() }
  i64 () { return this.take(8).readBigInt64BE() }
  f32 () { return legal(this.take(4).readFloatBE(), Number.isFinite) }
  f64 () { return legal(this.take(8).readDoubleBE(), Number.isFinite) }
  bool () { return legal(this.u8(), byte => byte <= 1) === 1 }
  UUID () { return this.take(16).toString('hex') }
  restBuffer () { return this.take(this.left) }
  void () {}
  varint () { return Number(BigInt.asIntN(32, this.varlong(5))) }

  varlong (longest = 10) {
    let value = 0n
    for (let place = 0; place < longest; place++) {
      const byte = this.u8()
      value |= BigInt(byte & 0x7f) << BigInt(7 * place)
      if (byte < 0x80) return value
    }
    throw new Unreadable(READING.value, `a varint of over ${longest} bytes`)
  }

  string () {
    const bytes = this.take(this.varint())
    if (!isUtf8(bytes)) throw new Unreadable(READING.utf8, bytes.toString('hex'))
    return bytes.toString()
  }

  /** The compact velocity: a scale and three 15-bit fractions, in blocks a tick. */
  lpVec3 () {
    const first = this.u8()
    if (first === 0) return { x: 0, y: 0, z: 0 }
    const bits = first + this.u8() * 2 ** 8 + this.u32() * 2 ** 16
    const scale = (first & 3) + (first & 4 ? 4 * this.varint() : 0)
    const [x, y, z] = [3, 18, 33].map(shift => (Math.floor(bits / 2 ** shift) % 2 ** 15 / 16383 - 1) * scale)
    return { x, y, z }
  }

  anonymousNbt () { return this.tag(this.u8()) }

  tag (type) {
    const list = read => this.times(this.i32(), read)
    switch (type) {
      case 1: return this.i8()
      case 2: return this.i16()
      case 3: return this.i32()
      case 4: return this.i64()
      case 5: return this.f32()
      case 6: return this.f64()
      case 7: return list(() => this.i8())
      case 8: return this.modifiedUtf8()
      case 9: {
        const inner = this.u8()
        return list(() => this.tag(inner))
      }
      case 10: {
        const compound = {}
        for (let inner; (inner = this.u8()) !== 0;) compound[this.modifiedUtf8()] = this.tag(inner)
        return compound
      }
      case 11: return list(() => this.i32())
      case 12: return list(() => this.i64())
      default: throw new Unreadable(READING.nbt, `a tag of type ${type}`)
    }
  }

  /** One to three bytes for each UTF-16 unit, and no zero byte. */
  modifiedUtf8 () {
    const bytes = this.take(this.u16())
    const refuse = () => { throw new Unreadable(READING.modifiedUtf8, bytes.toString('hex')) }
    const tail = at => bytes[at] >> 6 === 2 ? bytes[at] & 0x3f : refuse()
    let text = ''
    for (let at = 0; at < bytes.length;) {
      const head = bytes[at++]
      if (head > 0 && head < 0x80) text += String.fromCharCode(head)
      else if (head >> 5 === 6) text += String.fromCharCode((head & 0x1f) << 6 | tail(at++))
      else if (head >> 4 === 14) text += String.fromCharCode((head & 0xf) << 12 | tail(at++) << 6 | tail(at++))
      else refuse()
    }
    return text.isWellFormed() ? text : refuse()
  }
}

export function legal (value, isLegal) {
  if (!isLegal(value)) throw new Unreadable(READING.value, `the value ${value}`)
  return value
}
