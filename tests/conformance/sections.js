// The sections inside a chunk packet, which minecraft-data describes only as bytes.
import { READING, Reader, Unreadable } from './reader.js'

const bitsFor = count => Math.ceil(Math.log2(count))

/** Each section's stated counts, and how many cells hold each block state and each biome. */
export function readSections (bytes, { version, dimension, registries }) {
  const reader = new Reader(bytes, READING.sections)
  const sections = Array.from({ length: dimension.height / 16 }, () => ({
    blockCount: reader.i16(),
    fluidCount: version.hasFluidCount ? reader.i16() : undefined,
    blocks: tally(reader, 4096, [4, 8], bitsFor(version.states.count)),
    biomes: tally(reader, 64, [1, 3], bitsFor(registries.get('worldgen/biome').size))
  }))
  if (reader.left > 0) throw new Unreadable(READING.sections, `${reader.left} bytes after ${sections.length} sections`)
  return sections
}

/** A paletted container, as `[id, cells]` for every id that it names. */
function tally (reader, cells, [narrowest, widest], direct) {
  const width = reader.u8()
  if (width === 0) return [[reader.varint(), cells]]
  if (width < narrowest || (width > widest && width !== direct)) throw new Unreadable(READING.width, `${width} bits`)
  const palette = width <= widest && reader.times(reader.varint(), () => reader.varint())
  const perLong = Math.floor(64 / width)
  const longs = reader.take(8 * Math.ceil(cells / perLong))
  const counts = new Uint16Array(2 ** width)
  for (let cell = 0, at = 0; cell < cells; at += 8) {
    let [high, low] = [longs.readInt32BE(at), longs.readInt32BE(at + 4)]
    for (const end = Math.min(cells, cell + perLong); cell < end; cell++) {
      counts[low & (counts.length - 1)]++
      low = low >>> width | high << (32 - width)
      high >>>= width
    }
  }
  if (!palette) return [...counts.entries()].filter(([, count]) => count > 0)
  if (palette.length > counts.length || counts.subarray(palette.length).some(Boolean)) {
    throw new Unreadable(READING.palette, `${palette.length} entries at ${width} bits`)
  }
  return palette.map((id, index) => [id, counts[index]])
}
