// Rules for known packs, registries and tags.
import assert from 'node:assert/strict'
import { Reader } from '../reader.js'
import { bare } from '../versions.js'

const FLUIDS = ['empty', 'flowing_water', 'water', 'flowing_lava', 'lava']
/** Fields of entries that name a tag or an entry, and the registry that it is in. */
const REFERENCES = { infiniburn: 'block', timelines: 'timeline', default_clock: 'world_clock', clock: 'world_clock' }
/** Blocks that a tag must have, and must not. State ids in place of block ids would miss them. */
const SAMPLES = {
  climbable: ['ladder vine scaffolding', 'stone'],
  'mineable/pickaxe': ['stone iron_ore obsidian furnace', 'dirt oak_log'],
  'mineable/axe': ['oak_log crafting_table ladder', 'stone'],
  'mineable/shovel': ['dirt sand snow', 'stone'],
  'mineable/hoe': ['hay_block oak_leaves', 'dirt'],
  incorrect_for_wooden_tool: ['iron_ore obsidian', 'coal_ore'],
  incorrect_for_gold_tool: ['iron_ore obsidian', 'coal_ore'],
  incorrect_for_stone_tool: ['diamond_ore obsidian', 'iron_ore'],
  incorrect_for_iron_tool: ['obsidian', 'diamond_ore']
}

const none = offenders => assert.ok(offenders.length === 0, offenders.map(it => it.key ?? it).join(', '))
const allEntries = seen => [...seen.registries.values()].flatMap(entries => [...entries.values()])

export default [
  ['the brand is one string', 'custom_payload', ({ channel, data }) => {
    const reader = new Reader(data)
    if (bare(channel) === 'brand') assert.ok(reader.string() && reader.left === 0)
  }],

  ['the core pack is offered once for each release', 'select_known_packs', ({ packs }, { version }) => {
    const offered = packs.map(pack => `${pack.namespace}:${pack.id} ${pack.version}`)
    assert.deepEqual(offered.sort(), version.releases.map(release => `minecraft:core ${release}`).sort())
  }],

  ['registries wait for the answer about packs', 'registry_data', (_, seen) => assert.notEqual(seen.hasCorePack, undefined)],

  ['identifiers have only legal characters', 'registry_data tags feature_flags login', ({ id, entries = [], tags = [], features = [], worldNames = [] }) => {
    const names = [id ?? [], entries.map(entry => entry.key), tags.map(group => [group.tagType, group.tags.map(tag => tag.tagName)]), features, worldNames]
    none(names.flat(3).filter(name => !/^([a-z0-9_.-]+:)?[a-z0-9_./-]+$/.test(name)))
  }],

  ['a registry is one that the client has, sent once, with no entry twice', 'registry_data', ({ id, entries }, seen) => {
    assert.ok(seen.version.pack.has(bare(id)) && !seen.registries.has(bare(id)), id)
    assert.equal(new Set(entries.map(entry => bare(entry.key))).size, entries.length, id)
  }],

  ['NBT is left out only if the client accepted the pack', 'registry_data', ({ entries }, seen) => {
    if (!seen.hasCorePack) none(entries.filter(entry => !entry.value))
  }],

  ['an entry without NBT is in the pack', 'registry_data', ({ id, entries }, { version }) => {
    none(entries.filter(({ key, value }) => !value && !version.pack.get(bare(id)).has(bare(key))))
  }],

  ['an entry with NBT has the fields of its version', 'registry_data', ({ id, entries }, { version }) => {
    const paths = version.fields[bare(id)]?.split(' ') ?? []
    const lacks = (value, path) => path.split('.').reduce((inner, field) => inner?.[field], value) === undefined
    none(entries.flatMap(({ key, value }) => paths.filter(path => value && lacks(value, path)).map(path => `${key} ${path}`)))
  }],

  ['required registries and entries are present', 'finish_configuration', (_, { version, registries }) => {
    for (const registry of Object.keys(version.registries)) {
      assert.ok(registries.get(registry)?.size > 0, registry)
      none(version.requiredEntries(registry).filter(name => !registries.get(registry).has(name)))
    }
  }],

  ['a dimension is whole sections high', 'finish_configuration', (_, { registries }) => {
    for (const [name, { min_y: floor, height, logical_height: logical }] of registries.get('dimension_type')) {
      assert.ok(floor % 16 === 0 && height % 16 === 0 && height > 0 && logical <= height, name)
    }
  }],

  ['required tags are present', 'finish_configuration', (_, { version, tags }) => {
    for (const [registry, names] of Object.entries(version.tags)) none(names.filter(name => !tags.get(registry)?.has(name)))
  }],

  ['tags and entries that an entry refers to are sent', 'finish_configuration', (_, seen) => {
    assert.ok(!seen.registries.get('enchantment')?.size, 'enchantments refer to tags of items and entities')
    for (const [field, registry] of Object.entries(REFERENCES)) {
      const isSent = name => (name.startsWith('#') ? seen.tags : seen.registries).get(registry)?.has(bare(name.replace('#', '')))
      none(allEntries(seen).flatMap(entry => entry[field] ?? []).filter(name => !isSent(name)))
    }
  }],

  ['the members of tags are in range', 'finish_configuration', (_, { version: { data }, registries, tags }) => {
    const builtIn = { block: data.blocksArray, item: data.itemsArray, entity_type: data.entitiesArray, fluid: FLUIDS }
    for (const [registry, group] of tags) {
      assert.ok(registry in builtIn || registries.has(registry), registry)
      const size = builtIn[registry]?.length ?? registries.get(registry).size
      none([...group].filter(([, ids]) => ids.some(id => id < 0 || id >= size)).map(([name]) => name))
    }
  }],

  ['tags let players swim, climb and mine at the right speed', 'finish_configuration', (_, { version, tags }) => {
    for (const fluid of ['water', 'lava']) assert.deepEqual(tags.get('fluid').get(fluid).map(id => FLUIDS[id]).sort(), [`flowing_${fluid}`, fluid])
    for (const [tag, [members, others]] of Object.entries(SAMPLES)) {
      const isIn = name => tags.get('block').get(tag).includes(version.data.blocksByName[name].id)
      assert.equal(`${members} ${others}`.split(' ').filter(isIn).join(' '), members)
    }
  }]
]
