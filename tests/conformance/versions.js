// What each protocol's client knows and insists on. Nothing here comes from the server's own tables.
import minecraftData from 'minecraft-data'
import nbt from 'prismarine-nbt'

export const bare = identifier => identifier.replace(/^minecraft:/, '')
const words = text => text.split(/\s+/)
const ANY = []
const ALL = 'all'

const TIERS = words('wooden gold stone iron diamond netherite')
const DIMENSION = 'has_skylight has_ceiling coordinate_scale min_y height logical_height infiniburn ambient_light ' +
  'monster_spawn_light_level monster_spawn_block_light_limit'
const SOUNDS = ['cat', 'chicken', 'cow', 'pig'].map(animal => [`${animal}_sound_variant`, ANY])

/** Each row holds what changed since the row before. */
const CHANGES = [{
  protocol: 772,
  releases: ['1.21.7', '1.21.8'],
  // The recorded registries of these releases are stale, so a later release's fill the gaps.
  packFrom: ['1.21.3', '1.21.11'],
  // The entries that a registry must have, if it must have any.
  registries: {
    dimension_type: ANY,
    'worldgen/biome': ['plains'],
    damage_type: ALL,
    ...Object.fromEntries(words('cat chicken cow frog pig wolf wolf_sound painting').map(kind => [`${kind}_variant`, ANY]))
  },
  tags: {
    fluid: ['water', 'lava'],
    block: ['climbable', ...words('pickaxe axe shovel hoe').map(tool => `mineable/${tool}`), ...TIERS.map(tier => `incorrect_for_${tier}_tool`)]
  },
  // The fields without a default.
  fields: {
    dimension_type: `${DIMENSION} ultrawarm natural bed_works respawn_anchor_works piglin_safe has_raids`,
    'worldgen/biome': 'has_precipitation temperature downfall effects.fog_color effects.sky_color effects.water_color effects.water_fog_color',
    damage_type: 'message_id scaling exhaustion',
    painting_variant: 'asset_id width height',
    wolf_variant: 'assets.wild assets.tame assets.angry',
    wolf_sound_variant: 'ambient_sound death_sound growl_sound hurt_sound pant_sound whine_sound',
    ...Object.fromEntries(words('cat chicken cow frog pig').map(kind => [`${kind}_variant`, 'asset_id']))
  }
}, {
  protocol: 773,
  releases: ['1.21.9', '1.21.10'],
  tags: { block: ['incorrect_for_copper_tool'] }
}, {
  protocol: 774,
  releases: ['1.21.11'],
  packFrom: ['1.21.11'],
  registries: { zombie_nautilus_variant: ANY, timeline: ALL },
  tags: { timeline: ['in_overworld'] },
  fields: {
    dimension_type: DIMENSION,
    'worldgen/biome': 'has_precipitation temperature downfall effects.water_color',
    zombie_nautilus_variant: 'asset_id'
  }
}, {
  protocol: 775,
  releases: ['26.1', '26.1.1', '26.1.2'],
  packFrom: ['26.1'],
  hasFluidCount: true,
  registries: {
    ...Object.fromEntries(SOUNDS),
    world_clock: ANY,
    chicken_variant: ['cold', 'temperate', 'warm'],
    instrument: ['ponder_goat_horn'],
    jukebox_song: ALL,
    trim_material: ALL
  },
  tags: {
    damage_type: ['is_fire', 'is_explosion', 'bypasses_shield'],
    banner_pattern: words('bordure_indented creeper field_masoned flow flower globe guster mojang piglin skull').map(item => `pattern_item/${item}`)
  },
  fields: {
    dimension_type: `${DIMENSION} has_ender_dragon_fight`,
    timeline: 'clock',
    wolf_variant: 'assets.wild baby_assets.wild',
    wolf_sound_variant: 'adult_sounds baby_sounds',
    ...Object.fromEntries(words('cat chicken cow pig').map(kind => [`${kind}_variant`, 'asset_id baby_asset_id']))
  }
}]

const AIRS = words('air cave_air void_air')
const ALWAYS_WET = words('water lava bubble_column kelp kelp_plant seagrass tall_seagrass')

class Version {
  #pack
  #states

  constructor (before, change) {
    Object.assign(this, before, change)
    this.registries = { ...before?.registries, ...change.registries }
    this.fields = { ...before?.fields, ...change.fields }
    this.tags = { ...before?.tags }
    for (const [registry, tags] of Object.entries(change.tags)) this.tags[registry] = [...this.tags[registry] ?? [], ...tags]
    this.release = this.releases.findLast(release => minecraftData.supportedVersions.pc.includes(release))
  }

  get data () { return minecraftData(this.release) }

  /** The core pack, as NBT by registry and entry. */
  get pack () {
    const registries = release => Object.values(minecraftData(release).loginPacket.dimensionCodec).map(({ id, entries }) =>
      [bare(id), new Map(entries.map(({ key, value }) => [bare(key), nbt.simplify(value)]))])
    return (this.#pack ??= new Map(this.packFrom.toReversed().flatMap(registries)))
  }

  requiredEntries (registry) {
    return this.registries[registry] === ALL ? [...this.pack.get(registry).keys()] : this.registries[registry]
  }

  /** For each block state, 1 if it is other than air and 1 if it holds a fluid. */
  get states () {
    if (this.#states) return this.#states
    const count = this.data.blocksArray.at(-1).maxStateId + 1
    const [isBlock, isFluid] = [new Uint8Array(count), new Uint8Array(count)]
    for (const { name, minStateId, maxStateId, states } of this.data.blocksArray) {
      const place = states.findIndex(state => state.name === 'waterlogged')
      const stride = states.slice(place + 1).reduce((product, state) => product * state.num_values, 1)
      for (let id = minStateId; id <= maxStateId; id++) {
        isBlock[id] = !AIRS.includes(name)
        // A boolean property lists true first.
        isFluid[id] = ALWAYS_WET.includes(name) || (place >= 0 && Math.floor((id - minStateId) / stride) % 2 === 0)
      }
    }
    return (this.#states = { count, isBlock, isFluid })
  }
}

export const VERSIONS = CHANGES.reduce((versions, change) => [...versions, new Version(versions.at(-1), change)], [])
export const versionOf = protocol => VERSIONS.find(version => version.protocol === protocol)
