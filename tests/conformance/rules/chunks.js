// Rules for chunks, their light, and block updates.
import assert from 'node:assert/strict'
import { within } from './play.js'

const LIGHT_BYTES = 2048
/** The client keeps this many rings beyond its view distance, and neither loads nor unloads any other chunk. */
const SPARE_RINGS = 3

const cellsWith = (flags, blocks) => blocks.reduce((sum, [state, cells]) => sum + flags[state] * cells, 0)
const bitSet = longs => longs.reduceRight((bits, long) => bits << 64n | BigInt.asUintN(64, long), 0n)
const ones = bits => bits.toString(2).replaceAll('0', '').length
const lightOf = chunk => [
  { lit: bitSet(chunk.skyLightMask), dark: bitSet(chunk.emptySkyLightMask), arrays: chunk.skyLight },
  { lit: bitSet(chunk.blockLightMask), dark: bitSet(chunk.emptyBlockLightMask), arrays: chunk.blockLight }
]

function assertInRange ({ x, z }, { chunkX, chunkZ }, viewDistance) {
  within(Math.max(Math.abs(x - chunkX), Math.abs(z - chunkZ)), 0, Math.max(2, viewDistance) + SPARE_RINGS)
}

function statesIn ({ sections, records, type, effectId, data }) {
  const BLOCK_BREAK = 2001
  if (sections) return sections.flatMap(section => section.blocks.map(([state]) => state))
  if (effectId) return effectId === BLOCK_BREAK ? [data] : []
  return records?.map(record => record >> 12) ?? [type]
}

export default [
  ['a chunk is within range of the centre', 'map_chunk', (chunk, { centre, viewDistance }) => assertInRange(chunk, centre, viewDistance)],

  ['chunks are unloaded before the centre leaves them out of range', 'update_view_position', (centre, { chunks, viewDistance }) => {
    for (const chunk of chunks.values()) assertInRange(chunk, centre, viewDistance)
  }],

  ['a player who was put where no chunk was is put back once it has come', 'map_chunk', (_, seen) => {
    assert.ok(!seen.fallingAt || !seen.holds(seen.fallingAt), JSON.stringify(seen.fallingAt))
  }],

  ['block states are in range', 'map_chunk block_change multi_block_change world_event', (fields, { version }) => {
    assert.deepEqual(statesIn(fields).filter(state => state < 0 || state >= version.states.count), [])
  }],

  ['biomes are in range', 'map_chunk', ({ sections }, { registries }) => {
    for (const [biome] of sections.flatMap(section => section.biomes)) within(biome, 0, registries.get('worldgen/biome').size - 1)
  }],

  // The client counts on from these and skips a section at zero, so only too low a count does harm.
  ['a section counts at least its blocks', 'map_chunk', ({ sections }, { version }) => {
    for (const { blockCount, blocks } of sections) within(blockCount, cellsWith(version.states.isBlock, blocks), 4096)
  }],

  ['a section counts at least its fluids, from 775 on', 'map_chunk', ({ sections }, { version }) => {
    if (!version.hasFluidCount) return
    for (const { fluidCount, blocks } of sections) within(fluidCount, cellsWith(version.states.isFluid, blocks), 4096)
  }],

  ['a heightmap has a height for each column', 'map_chunk', ({ heightmaps }, { dimension }) => {
    const perLong = Math.floor(64 / Math.ceil(Math.log2(dimension.height + 1)))
    for (const { data } of heightmaps) assert.equal(data.length, Math.ceil(256 / perLong))
  }],

  ['light masks stay within the world, and none is both lit and dark', 'map_chunk', chunk => {
    for (const { lit, dark } of lightOf(chunk)) assert.deepEqual([lit & dark, (lit | dark) >> BigInt(chunk.sections.length + 2)], [0n, 0n])
  }],

  ['each lit section has an array of 2,048 bytes', 'map_chunk', chunk => {
    for (const { lit, arrays } of lightOf(chunk)) assert.deepEqual(arrays.map(array => array.length), Array(ones(lit)).fill(LIGHT_BYTES))
  }],

  ['under a sky, light is stated for every section up to the highest block', 'map_chunk', (chunk, { dimension }) => {
    if (!dimension.has_skylight) return
    const [{ lit, dark }] = lightOf(chunk)
    // Bit 0 is the section below the world.
    const wanted = (1n << BigInt(chunk.sections.findLastIndex(section => section.blockCount > 0) + 2)) - 2n
    assert.equal((wanted & ~(lit | dark)).toString(2), '0')
  }],

  ['block updates fall in chunks that the client holds', 'block_change multi_block_change', ({ location, chunkCoordinates: section }, seen) => {
    const at = location ?? { x: 16 * section.x, y: 16 * section.y, z: 16 * section.z }
    assert.ok(seen.holds(at), JSON.stringify(at))
    within(at.y - seen.dimension.min_y, 0, seen.dimension.height - 1)
  }]
]
