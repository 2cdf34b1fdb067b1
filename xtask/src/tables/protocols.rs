//! What to generate for each protocol version. Another version is another row of `PROTOCOLS`.

/// In order of wire id.
pub const BIOMES: &[&str] = &[
    "plains",
    "mangrove_swamp",
    "desert",
    "snowy_plains",
    "beach",
    "forest",
    "taiga",
    "ocean",
    "nether_wastes",
    "the_end",
];

/// The variants of `MobKind`.
pub const MOBS: &[&str] = &["chicken", "cow", "pig", "sheep", "zombie"];

pub struct Protocol {
    pub number: u16,
    /// Oldest first.
    pub releases: &'static [&'static str],
    /// The release under which minecraft-data has its tables.
    pub tables: &'static str,
    /// The fields of `wire`'s `Layouts` that are true, less those of the rows above.
    pub new_layouts: &'static [&'static str],
    /// The ids of the kinds of window, which minecraft-data lacks.
    pub menus: &'static [(&'static str, u8)],
    /// Blocks and items whose stored name this version has replaced.
    pub renamed: &'static [(&'static str, &'static str)],
    /// In groups, so that versions can share some.
    pub registries: &'static [&'static [Registry]],
}

pub struct Registry {
    pub name: &'static str,
    /// The release whose `loginPacket` supplies the entries, if that of the version itself is
    /// a stale copy of an older one.
    pub from: Option<&'static str>,
    pub entries: Entries,
    pub edits: &'static [&'static [Edit]],
    /// Tags, with the entries in each.
    pub tags: &'static [(&'static str, &'static [&'static str])],
}

pub enum Entries {
    All,
    Only(&'static [&'static str]),
    /// The members of its tags.
    Tagged,
}

pub enum Edit {
    /// Takes the field at this path out of every entry.
    Remove(&'static [&'static str]),
    /// Adds to an entry an integer field that the core pack has and the source lacks.
    Supply { entry: &'static str, field: &'static str, value: i32 },
    /// Departs from the core pack, so the entry is sent whole even to a client that has the pack.
    Override { entry: &'static str, field: &'static str, value: i32 },
}

const fn all(name: &'static str) -> Registry {
    Registry { name, from: None, entries: Entries::All, edits: &[], tags: &[] }
}

const fn only(name: &'static str, entries: &'static [&'static str]) -> Registry {
    Registry { entries: Entries::Only(entries), ..all(name) }
}

const DIMENSIONS: Registry = only("dimension_type", &["overworld", "the_nether", "the_end"]);

/// Every dimension has the overworld's height, so that one chunk layout serves all, and only the
/// overworld has sky light.
const DIMENSION_EDITS: &[Edit] = &[
    Edit::Override { entry: "the_nether", field: "min_y", value: -64 },
    Edit::Override { entry: "the_nether", field: "height", value: 384 },
    Edit::Override { entry: "the_end", field: "min_y", value: -64 },
    Edit::Override { entry: "the_end", field: "height", value: 384 },
    Edit::Override { entry: "the_end", field: "has_skylight", value: 0 },
];

/// The client wants at least one entry in each.
const fn variants(from: Option<&'static str>, chickens: &'static [&'static str]) -> [Registry; 8] {
    [
        Registry { from, ..only("cat_variant", &["tabby"]) },
        Registry { from, ..only("chicken_variant", chickens) },
        Registry { from, ..only("cow_variant", &["temperate"]) },
        Registry { from, ..only("frog_variant", &["temperate"]) },
        Registry { from, ..only("pig_variant", &["temperate"]) },
        Registry { from, ..only("wolf_variant", &["pale"]) },
        Registry { from, ..only("wolf_sound_variant", &["classic"]) },
        Registry { from, ..only("painting_variant", &["kebab"]) },
    ]
}

/// Their layout is the same from 1.21.5 to 1.21.11.
const VARIANTS_772: &[Registry] = &variants(Some("1.21.11"), &["temperate"]);

const WORLD_772: &[Registry] = &[
    Registry {
        from: Some("1.21.3"),
        edits: &[
            &[Edit::Supply { entry: "overworld", field: "cloud_height", value: 192 }],
            DIMENSION_EDITS,
        ],
        ..DIMENSIONS
    },
    Registry {
        from: Some("1.21.3"),
        // Music is optional, and became a weighted list after the source was recorded.
        edits: &[&[Edit::Remove(&["effects", "music"])]],
        ..only("worldgen/biome", BIOMES)
    },
    Registry { from: Some("1.21.3"), ..all("damage_type") },
];

const WORLD_774: &[Registry] = &[
    Registry { edits: &[DIMENSION_EDITS], ..DIMENSIONS },
    only("worldgen/biome", BIOMES),
    only("zombie_nautilus_variant", &["temperate"]),
    Registry {
        tags: &[
            ("universal", &["villager_schedule"]),
            ("in_overworld", &["villager_schedule", "day", "moon", "early_game"]),
            ("in_nether", &["villager_schedule"]),
            ("in_end", &["villager_schedule"]),
        ],
        ..all("timeline")
    },
];

/// From 26.1 a client builds its items when it joins, and fails if one names what was not sent.
const NAMED_BY_ITEMS: &[Registry] = &[
    Registry {
        tags: &[
            (
                "is_fire",
                &[
                    "in_fire",
                    "campfire",
                    "on_fire",
                    "lava",
                    "hot_floor",
                    "unattributed_fireball",
                    "fireball",
                ],
            ),
            ("is_explosion", &["fireworks", "explosion", "player_explosion", "bad_respawn_point"]),
            // Only the server consults it, and here shields stop nothing.
            ("bypasses_shield", &[]),
        ],
        ..all("damage_type")
    },
    only("instrument", &["ponder_goat_horn"]),
    all("jukebox_song"),
    all("trim_material"),
    Registry {
        entries: Entries::Tagged,
        tags: &[
            ("pattern_item/bordure_indented", &["curly_border"]),
            ("pattern_item/creeper", &["creeper"]),
            ("pattern_item/field_masoned", &["bricks"]),
            ("pattern_item/flow", &["flow"]),
            ("pattern_item/flower", &["flower"]),
            ("pattern_item/globe", &["globe"]),
            ("pattern_item/guster", &["guster"]),
            ("pattern_item/mojang", &["mojang"]),
            ("pattern_item/piglin", &["piglin"]),
            ("pattern_item/skull", &["skull"]),
        ],
        ..all("banner_pattern")
    },
];

const ADDED_IN_775: &[Registry] = &[
    // The time packet names the overworld's clock as 0.
    only("world_clock", &["overworld", "the_end"]),
    only("cat_sound_variant", &["classic"]),
    only("chicken_sound_variant", &["classic"]),
    only("cow_sound_variant", &["classic"]),
    only("pig_sound_variant", &["classic"]),
];

const V772: Protocol = Protocol {
    number: 772,
    releases: &["1.21.7", "1.21.8"],
    tables: "1.21.8",
    new_layouts: &[],
    menus: &[("chest", 2), ("crafting", 12), ("furnace", 14)],
    renamed: &[],
    registries: &[WORLD_772, VARIANTS_772],
};

const V773: Protocol = Protocol {
    number: 773,
    releases: &["1.21.9", "1.21.10"],
    tables: "1.21.9",
    new_layouts: &["has_compact_velocity", "has_global_spawn"],
    renamed: &[("chain", "iron_chain")],
    ..V772
};

const V774: Protocol = Protocol {
    number: 774,
    releases: &["1.21.11"],
    tables: "1.21.11",
    new_layouts: &[],
    registries: &[WORLD_774, &[all("damage_type")], VARIANTS_772],
    ..V773
};

const V775: Protocol = Protocol {
    number: 775,
    releases: &["26.1", "26.1.1", "26.1.2"],
    tables: "26.1",
    new_layouts: &["has_world_clocks", "has_fluid_count", "has_attack_packet"],
    registries: &[
        WORLD_774,
        NAMED_BY_ITEMS,
        ADDED_IN_775,
        &variants(None, &["temperate", "cold", "warm"]),
    ],
    ..V774
};

/// No enchantments are listed, since each refers to tags that would then have to be sent.
pub const PROTOCOLS: &[Protocol] = &[V772, V773, V774, V775];
