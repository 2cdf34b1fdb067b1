//! Generates how blocks behave: what minecraft-data knows of mining, and by name, what it lacks.
//!
//! In a table, the first row that matches counts.

use anyhow::{Result, ensure};

use super::patterns::{fits, matches};
use super::rust::{RustFile, intern};
use super::source::{Block, Release};

type Table = &'static [(&'static str, &'static str)];

const TALL_PLANTS: &str =
    "sunflower lilac rose_bush peony tall_grass large_fern pitcher_plant small_dripleaf";
const CROPS: &str = "wheat carrots potatoes beetroots";
const FLOWERS: &str = "dandelion torchflower poppy blue_orchid allium azure_bluet *_tulip \
    oxeye_daisy cornflower wither_rose lily_of_the_valley *_eyeblossom pink_petals wildflowers";

const KINDS: Table = &[
    ("Plain", "potted_* bamboo_sapling iron_door iron_trapdoor"),
    ("Water", "water"),
    ("Lava", "lava"),
    ("Seaweed", "seagrass tall_seagrass kelp kelp_plant bubble_column"),
    ("Slab", "*_slab"),
    ("Stairs", "*_stairs"),
    ("Door", "*_door *_trapdoor"),
    ("Gate", "*_fence_gate"),
    ("BrickFence", "nether_brick_fence"),
    ("Fence", "*_fence"),
    ("Pane", "*_pane iron_bars"),
    ("Wall", "*_wall"),
    ("Bed", "*_bed"),
    ("Chest", "chest trapped_chest barrel"),
    ("Furnace", "furnace smoker blast_furnace"),
    ("CraftingTable", "crafting_table"),
    ("Composter", "composter"),
    ("Crop", CROPS),
    ("Loose", "sand red_sand gravel suspicious_* *_concrete_powder *anvil dragon_egg"),
    ("Unjoinable", "*_leaves *pumpkin jack_o_lantern melon *shulker_box barrier"),
    ("Soil", "*dirt grass_block podzol mycelium *moss_block mud muddy_mangrove_roots farmland"),
];

const SUPPORTS: Table = &[
    ("Nothing", "potted_* *_wall_hanging_sign sea_lantern jack_o_lantern"),
    ("Wall", "*wall_torch *_wall_sign *_wall_banner *_wall_fan ladder tripwire_hook"),
    ("Wall", "*_amethyst_bud amethyst_cluster lever *_button"),
    ("Ceiling", "*_hanging_sign spore_blossom hanging_roots cave_vines* weeping_vines*"),
    ("Ceiling", "pale_hanging_moss"),
    ("Floor", "*torch *_door *rail redstone_wire repeater comparator *_pressure_plate *lantern"),
    ("Floor", "*_mushroom *_fungus crimson_roots warped_roots nether_sprouts nether_wart"),
    ("Floor", "*seagrass sea_pickle *_coral *_coral_fan leaf_litter"),
    ("Anything", "snow *_carpet *_sign *_banner *cake kelp* twisting_vines* cactus_flower"),
    ("Farmland", CROPS),
    ("Farmland", "*melon_stem *pumpkin_stem *_crop"),
    ("SoilOrSand", "dead_bush *_dry_grass cactus sugar_cane bamboo bamboo_sapling"),
    ("Soil", "*_sapling *_propagule short_grass fern *bush azalea flowering_azalea"),
    ("Soil", FLOWERS),
    ("Soil", TALL_PLANTS),
    ("Water", "lily_pad frogspawn"),
];

const AIMS: Table = &[
    ("Ahead", "*_stairs *_door *_bed *_fence_gate *campfire decorated_pot bell grindstone"),
    ("Ahead", "observer calibrated_sculk_sensor lever *_button *_skull *_head"),
    ("Across", "*anvil"),
    ("Outward", "*shulker_box end_rod lightning_rod"),
    ("Inward", "hopper cocoa vine glow_lichen sculk_vein resin_clump"),
];

/// They have a collision box, but leave room for a player in the same cell.
const THIN: &str = "*_door *_trapdoor *_carpet ladder lily_pad scaffolding repeater comparator";
/// Not quite whole cubes, but they carry and join as if they were.
const NEARLY_CUBES: &str = "mud soul_sand";
/// They have no collision box, and still hold fluids back.
const DAMS: &str = "sugar_cane *_portal end_gateway *_banner *_pressure_plate powder_snow \
    structure_void moving_piston water lava *seagrass kelp* bubble_column";

/// The tool that is quick on each of minecraft-data's materials. Whatever needs more than a wooden
/// pickaxe has a material that says only that.
const TOOLS: &[(&str, &str)] = &[
    ("mineable/pickaxe", "Pickaxe"),
    ("incorrect_for_wooden_tool", "Pickaxe"),
    ("mineable/axe", "Axe"),
    ("mineable/shovel", "Shovel"),
    ("mineable/hoe", "Hoe"),
    ("sword_instantly_mines", "Axe"),
];

/// The speeds of a sword and of shears, in halves. The swiftest cuts anything at once.
const CUTS: &[(&str, [u8; 2])] = &[
    ("coweb", [30, 30]),
    ("leaves", [3, 30]),
    ("wool", [2, 10]),
    ("vine_or_glow_lichen", [3, 4]),
    ("plant", [3, 2]),
    ("gourd", [3, 2]),
    ("sword_instantly_mines", [u8::MAX, 2]),
];

/// Blocks that drop anything but one of their usual item: when, which item, the least and the most,
/// and one chance in how many. `=` is the block's own item, and `~` the sapling of its wood.
const LOOT: &[(&str, &str, &str, [u8; 3])] = &[
    ("*_leaves short_grass fern dead_bush bush *_dry_grass", "Sheared", "=", [1, 1, 1]),
    ("cobweb vine glow_lichen seagrass hanging_roots nether_sprouts", "Sheared", "=", [1, 1, 1]),
    ("small_dripleaf pale_hanging_moss", "Sheared", "=", [1, 1, 1]),
    ("tall_grass", "Sheared", "short_grass", [2, 2, 1]),
    ("large_fern", "Sheared", "fern", [2, 2, 1]),
    ("jungle_leaves", "Always", "~", [1, 1, 40]),
    ("*oak_leaves spruce_leaves birch_leaves acacia_leaves", "Always", "~", [1, 1, 20]),
    ("cherry_leaves *azalea_leaves", "Always", "~", [1, 1, 20]),
    ("*_leaves", "Always", "stick", [1, 2, 50]),
    ("oak_leaves dark_oak_leaves", "Always", "apple", [1, 1, 200]),
    ("short_grass fern tall_grass large_fern", "Always", "wheat_seeds", [1, 1, 8]),
    ("dead_bush", "Always", "stick", [0, 2, 1]),
    ("cobweb", "Always", "string", [1, 1, 1]),
    ("gravel", "Always", "flint", [1, 1, 10]),
    ("gravel", "Otherwise", "=", [1, 1, 1]),
    ("*copper_ore", "Always", "raw_copper", [2, 5, 1]),
    ("*redstone_ore", "Always", "redstone", [4, 5, 1]),
    ("*lapis_ore", "Always", "lapis_lazuli", [4, 9, 1]),
    ("nether_gold_ore", "Always", "gold_nugget", [2, 6, 1]),
    ("amethyst_cluster", "Always", "amethyst_shard", [4, 4, 1]),
    ("clay", "Always", "clay_ball", [4, 4, 1]),
    ("snow_block", "Always", "snowball", [4, 4, 1]),
    ("glowstone", "Always", "glowstone_dust", [2, 4, 1]),
    ("sea_lantern", "Always", "prismarine_crystals", [2, 3, 1]),
    ("melon", "Always", "melon_slice", [3, 7, 1]),
    ("bookshelf", "Always", "book", [3, 3, 1]),
    ("ender_chest", "Always", "obsidian", [8, 8, 1]),
    ("campfire", "Always", "charcoal", [2, 2, 1]),
    ("mangrove_propagule", "Always", "=", [1, 1, 1]),
    ("sweet_berry_bush", "Ripe", "sweet_berries", [2, 3, 1]),
    ("wheat", "Ripe", "wheat", [1, 1, 1]),
    ("wheat", "Ripe", "wheat_seeds", [1, 4, 1]),
    ("wheat", "Otherwise", "wheat_seeds", [1, 1, 1]),
    ("beetroots", "Ripe", "beetroot", [1, 1, 1]),
    ("beetroots", "Ripe", "beetroot_seeds", [1, 4, 1]),
    ("beetroots", "Otherwise", "beetroot_seeds", [1, 1, 1]),
    ("carrots", "Ripe", "carrot", [2, 5, 1]),
    ("carrots", "Otherwise", "carrot", [1, 1, 1]),
    ("potatoes", "Ripe", "potato", [2, 5, 1]),
    ("potatoes", "Otherwise", "potato", [1, 1, 1]),
];

/// The chance in a hundred that an item raises a composter's level.
const COMPOST: Table = &[
    ("100", "cake pumpkin_pie"),
    ("85", "baked_potato bread cookie hay_block *_mushroom_block *_wart_block flowering_azalea"),
    ("50", "cactus dried_kelp_block flowering_azalea_leaves glow_lichen melon_slice sugar_cane"),
    ("50", "nether_sprouts tall_grass vine *_vines"),
    ("30", "*_leaves *_sapling *_seeds *_berries *kelp *grass bush firefly_bush *moss_carpet"),
    ("30", "mangrove_propagule mangrove_roots hanging_roots leaf_litter pink_petals wildflowers"),
    ("30", "small_dripleaf cactus_flower pale_hanging_moss pitcher_pod"),
    ("65", "apple beetroot carrot potato wheat cocoa_beans *fern lily_pad melon *pumpkin azalea"),
    ("65", "*_mushroom *_fungus *_roots nether_wart sea_pickle shroomlight *moss_block"),
    ("65", FLOWERS),
    ("65", TALL_PLANTS),
];

fn look_up(table: Table, name: &str) -> Option<&'static str> {
    table.iter().find(|row| matches(row.1, name)).map(|row| row.0)
}

pub fn file(release: &Release) -> Result<RustFile> {
    check_spelling(release)?;
    let mut file = RustFile::new("How blocks are placed, mined and held up, and what they drop.");
    file.item("use crate::data::behaviour::{Aim, Behaviour, Kind, Support};");
    file.line("use crate::data::mining::{Loot, Tool, When};");

    let (mut rows, mut row_of) = (Vec::new(), Vec::new());
    for block in &release.blocks {
        row_of.push(intern(&mut rows, behaviour(release, block)?));
    }
    file.array("BEHAVIOURS", "Behaviour", rows);
    file.array("BEHAVIOUR_OF", "u8", row_of);
    file.array("LOOT", "Loot", loot(release)?);

    let wall_forms = release.blocks.iter().filter_map(|wall| {
        let standing = release.block(&wall.name.replace("wall_", "")).ok()?;
        let states = (standing.default_state, wall.default_state);
        (states.0 != states.1).then(|| format!("{states:?}"))
    });
    file.array("WALL_FORMS", "(u16, u16)", wall_forms);
    let compost = release.items.iter().enumerate().filter_map(|(id, item)| {
        look_up(COMPOST, &item.name).map(|percent| format!("({id}, {percent})"))
    });
    file.array("COMPOST", "(u16, u8)", compost);
    Ok(file)
}

fn check_spelling(release: &Release) -> Result<()> {
    let rows = [KINDS, SUPPORTS, AIMS, COMPOST].into_iter().flatten().map(|row| row.1);
    let lists = rows.chain(LOOT.iter().map(|row| row.0)).chain([THIN, NEARLY_CUBES, DAMS]);
    let blocks = release.blocks.iter().map(|block| &block.name);
    let names = blocks.chain(release.items.iter().map(|item| &item.name));
    for pattern in lists.flat_map(str::split_whitespace) {
        ensure!(names.clone().any(|name| fits(pattern, name)), "nothing is called {pattern}");
    }
    Ok(())
}

fn behaviour(release: &Release, block: &Block) -> Result<String> {
    let name = &block.name;
    let kind = look_up(KINDS, name).unwrap_or("Plain");
    let support = look_up(SUPPORTS, name).unwrap_or("Nothing");
    let aim = look_up(AIMS, name).unwrap_or("AtPlayer");
    let is_cube = block.is_cube || matches(NEARLY_CUBES, name);
    let is_thin = !block.collides || matches(THIN, name);
    let holds_water = block.value(block.default_state, "waterlogged").is_some();
    let is_frail = (!block.collides || fits("*_carpet", name)) && !holds_water;
    let washes_away = is_frail && !matches(DAMS, name);

    let hardness = (block.hardness.max(0.0) * 100.0).round();
    let tool = TOOLS.iter().find(|row| block.is_made_of(row.0)).map(|row| row.1);
    let cuts = CUTS.iter().find(|row| block.is_made_of(row.0)).map_or([2, 2], |row| row.1);
    let mut tier = u8::from(!block.harvest_tools.is_empty());
    if tier > 0 && tool == Some("Pickaxe") {
        for material in ["wooden", "stone", "iron"] {
            let pickaxe = release.item_id(&format!("{material}_pickaxe"))?;
            tier += u8::from(!block.harvest_tools.contains(&pickaxe));
        }
    }
    let tool = tool.map_or("None".into(), |tool| format!("Some(Tool::{tool})"));
    Ok(format!(
        "Behaviour {{ kind: Kind::{kind}, support: Support::{support}, aim: Aim::{aim}, \
         is_cube: {is_cube}, is_thin: {is_thin}, washes_away: {washes_away}, \
         hardness: {hardness}, tool: {tool}, tier: {tier}, cuts: {cuts:?} }}"
    ))
}

fn loot(release: &Release) -> Result<Vec<String>> {
    let mut rows = Vec::new();
    for (id, Block { name, .. }) in release.blocks.iter().enumerate() {
        for &(_, when, item, [least, most, one_in]) in LOOT.iter().filter(|r| matches(r.0, name)) {
            let item = match item {
                "=" => release.item_id(name)?,
                "~" => release
                    .item_id(&name.replace("leaves", "sapling"))
                    .or_else(|_| release.item_id(&name.replace("_leaves", "")))?,
                _ => release.item_id(item)?,
            };
            rows.push(format!(
                "Loot {{ block: {id}, when: When::{when}, item: {item}, least: {least}, \
                 most: {most}, one_in: {one_in} }}"
            ));
        }
    }
    Ok(rows)
}
