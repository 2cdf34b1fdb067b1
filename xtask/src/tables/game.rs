//! Generates `server-core/src/data/generated`: the facts about blocks and items that rules need.

use anyhow::Result;

use super::patterns::matches;
use super::properties::Layouts;
use super::protocols::BIOMES;
use super::rust::{RustFile, pascal_case};
use super::source::{Block, Release};
use super::{Output, behaviour};

const FOLDER: &str = "server-core/src/data/generated";

const AIR: &str = "air cave_air void_air";

/// With air, vanilla's `replaceable` tag. minecraft-data has no tags.
const REPLACEABLE: &str = "water lava bubble_column fire soul_fire snow light structure_void \
    short_grass tall_grass short_dry_grass tall_dry_grass fern large_fern bush dead_bush \
    seagrass tall_seagrass vine glow_lichen resin_clump leaf_litter hanging_roots \
    crimson_roots warped_roots nether_sprouts";

/// Items that place a block of another name.
const PLACES: &[(&str, &str)] = &[
    ("beetroot_seeds", "beetroots"),
    ("carrot", "carrots"),
    ("cocoa_beans", "cocoa"),
    ("glow_berries", "cave_vines"),
    ("melon_seeds", "melon_stem"),
    ("pitcher_pod", "pitcher_crop"),
    ("potato", "potatoes"),
    ("pumpkin_seeds", "pumpkin_stem"),
    ("redstone", "redstone_wire"),
    ("string", "tripwire"),
    ("sweet_berries", "sweet_berry_bush"),
    ("torchflower_seeds", "torchflower_crop"),
    ("wheat_seeds", "wheat"),
];

/// Items that share a block's name but place nothing.
const PLACES_NOTHING: &str = "air wheat";

/// minecraft-data's drops are one roll of each loot table, made with no player and in the default
/// state. These are the usual results where that roll gave another.
const DROPS: &[(&str, &str)] = &[
    ("dark_oak_leaves", "air"),
    ("resin_clump", "resin_clump"),
    ("snow", "snowball"),
    ("chorus_flower", "chorus_flower"),
];

/// Not whole cubes, but closed across the top or the bottom, like slabs and stairs.
const CLOSED_SHAPES: &str = "snow farmland dirt_path daylight_detector enchanting_table \
    end_portal_frame lectern stonecutter sculk_sensor calibrated_sculk_sensor sculk_shrieker";

/// Blocks, or the ends of their names, that the client draws wholly or partly from a block entity.
const ENTITY_DRAWN: &str = "banner beacon bed bell campfire chest conduit decorated_pot \
    enchanting_table end_gateway end_portal head lectern shulker_box sign skull spawner vault";

/// Blocks that hold a fluid without being waterlogged.
const FLUIDS: &str = "water lava bubble_column kelp kelp_plant seagrass tall_seagrass";

/// Properties that decide whether a block glows, each with the value that means dark.
const LIGHT_SWITCHES: &[(&str, &str)] = &[
    ("lit", "false"),
    ("berries", "false"),
    ("charges", "0"),
    ("trial_spawner_state", "inactive"),
];

pub fn generate(release: &Release) -> Result<Vec<Output>> {
    let states = release.blocks.iter().map(|block| (&block.name, block.default_state));
    let items = release.items.iter().map(|item| &item.name).zip(0..);
    Ok(vec![
        constants("The default state of every block.", "BlockState", states)
            .save_as(format!("{FOLDER}/blocks.rs")),
        constants("Every item.", "Item", items).save_as(format!("{FOLDER}/items.rs")),
        behaviour::file(release)?.save_as(format!("{FOLDER}/behaviour.rs")),
        Layouts::of(release).file().save_as(format!("{FOLDER}/properties.rs")),
        facts(release)?.save_as(format!("{FOLDER}/mod.rs")),
        Output { path: format!("{FOLDER}/states.bin"), bytes: state_table(release) },
    ])
}

fn constants<'a>(
    summary: &str,
    of: &str,
    values: impl Iterator<Item = (&'a String, u16)>,
) -> RustFile {
    let mut file = RustFile::new(summary);
    file.item(format!("constants! {{ tinore_schemas::{of};"));
    file.values(1, values.map(|(name, id)| format!("{} = {id}", name.to_uppercase())));
    file.line("}");
    file
}

fn facts(release: &Release) -> Result<RustFile> {
    let Release { blocks, items } = release;
    let mut file = RustFile::new("Facts in order of block id or item id. Zero stands for none.");
    file.item("pub mod blocks;\npub mod item_facts;\npub mod items;\npub mod recipes;");
    file.item("pub mod behaviour;\npub mod properties;");

    file.item("/// The biomes that generators may use. `biome as u8` is the id on the wire.");
    file.line("#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\n#[repr(u8)]\npub enum Biome {");
    file.values(1, BIOMES.iter().map(|name| pascal_case(name)));
    file.line("}");
    file.array("BIOME_NAMES", "&str", BIOMES.iter().map(|name| format!("{name:?}")));

    file.item("/// Flags for each block state.");
    file.line("pub static STATE_FLAGS: &[u8] = include_bytes!(\"states.bin\");");
    file.array("FIRST_STATES", "u16", blocks.iter().map(|block| block.states.start()));
    let default_offset = |block: &Block| block.default_state - block.states.start();
    file.array("DEFAULT_OFFSETS", "u16", blocks.iter().map(default_offset));
    file.array("FLAGS", "u8", blocks.iter().map(flags));
    let drops: Result<Vec<_>> = blocks.iter().map(|block| plain_drop(release, block)).collect();
    file.array("DROPS", "u16", drops?);
    let placed: Result<Vec<_>> = items.iter().map(|item| placed(release, &item.name)).collect();
    file.array("PLACED_STATES", "u16", placed?);
    file.array("STACK_SIZES", "u8", items.iter().map(|item| item.stack_size));
    Ok(file)
}

fn correction<'a>(table: &[(&str, &'a str)], name: &str) -> Option<&'a str> {
    table.iter().find(|row| row.0 == name).map(|row| row.1)
}

/// The bits that `data::Block` reads.
fn flags(block: &Block) -> u8 {
    let air = matches(AIR, &block.name);
    let replaceable = air || matches(REPLACEABLE, &block.name);
    let bits = [air, replaceable, block.collides, block.hardness < 0.0];
    bits.into_iter().zip(0..).map(|(set, bit)| u8::from(set) << bit).sum()
}

fn plain_drop(release: &Release, block: &Block) -> Result<u16> {
    match correction(DROPS, &block.name) {
        Some(item) => release.item_id(item),
        // The roll was made on the foot, and it is the head that drops the bed.
        None if block.name.ends_with("_bed") => release.item_id(&block.name),
        None => Ok(block.drop.unwrap_or(0)),
    }
}

fn placed(release: &Release, item: &str) -> Result<u16> {
    let block = match correction(PLACES, item) {
        Some(name) => Some(release.block(name)?),
        None if matches(PLACES_NOTHING, item) => None,
        None => release.block(item).ok(),
    };
    Ok(block.map_or(0, |block| block.default_state))
}

/// A byte for each state, with the bits that `data` reads. minecraft-data describes only a block's
/// default state, so the others are worked out from their properties.
fn state_table(release: &Release) -> Vec<u8> {
    const GLOWS: u8 = 8;
    const DRAWN_BY_ENTITY: u8 = 16;
    const HOLDS_FLUID: u8 = 32;
    let mut table = Vec::new();
    for block in &release.blocks {
        let is_drawn_by_entity = block.name != "piston_head"
            && ENTITY_DRAWN
                .split(' ')
                .any(|kind| block.name == kind || block.name.ends_with(&format!("_{kind}")));
        table.extend(block.states.clone().map(|state| {
            let holds_fluid =
                matches(FLUIDS, &block.name) || block.value(state, "waterlogged") == Some("true");
            sky_bits(block, state)
                + u8::from(holds_fluid) * HOLDS_FLUID
                + u8::from(glows(block, state)) * GLOWS
                + u8::from(is_drawn_by_entity) * DRAWN_BY_ENTITY
        }));
    }
    table
}

fn glows(block: &Block, state: u16) -> bool {
    let switch =
        LIGHT_SWITCHES.iter().find_map(|&(name, off)| Some(block.value(state, name)? != off));
    // Lichen glows on any face, and its default state has none.
    switch.unwrap_or(block.emits_light || block.name == "glow_lichen")
}

fn sky_bits(block: &Block, state: u16) -> u8 {
    const FILTERS: u8 = 1;
    const SHADES: u8 = 2;
    const OPAQUE: u8 = 4;
    let has = |state, property, value| block.value(state, property) == Some(value);

    let retracted = !has(state, "extended", "true");
    let whole = has(state, "type", "double") || has(state, "layers", "8");
    if whole || (block.filters_light == 15 && retracted) {
        return OPAQUE | SHADES;
    }
    let filters_when_dry =
        block.filters_light == 1 && !has(block.default_state, "waterlogged", "true");
    let filters = filters_when_dry || has(state, "waterlogged", "true");
    let closed = block.name.ends_with("_slab")
        || block.name.ends_with("_stairs")
        || matches(CLOSED_SHAPES, &block.name);
    u8::from(filters) * FILTERS + u8::from(closed) * SHADES
}
