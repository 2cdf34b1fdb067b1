//! The tags packet. Without it a client cannot swim or climb, and tools give it no speed.
//!
//! minecraft-data has no tags, so they are rebuilt from each block's materials and tools.

use anyhow::Result;

use super::packet::Packet;
use super::registries::Contents;
use super::source::{Block, Release};

/// Any block that needs more than a wooden pickaxe has this material in place of its tool's.
const NEEDS_BETTER_PICKAXE: &str = "incorrect_for_wooden_tool";

/// Block tags: the materials that imply each, and further members by name.
const BLOCK_TAGS: &[(&str, &[&str], &str)] = &[
    ("mineable/pickaxe", &["mineable/pickaxe", NEEDS_BETTER_PICKAXE], ""),
    ("mineable/axe", &["mineable/axe"], "bamboo"),
    ("mineable/shovel", &["mineable/shovel"], ""),
    ("mineable/hoe", &["mineable/hoe"], ""),
    ("incorrect_for_wooden_tool", &[NEEDS_BETTER_PICKAXE], ""),
    ("incorrect_for_gold_tool", &[NEEDS_BETTER_PICKAXE], ""),
    ("sword_efficient", &["leaves", "plant", "gourd"], ""),
    ("sword_instantly_mines", &["sword_instantly_mines"], ""),
    ("leaves", &["leaves"], ""),
    ("wool", &["wool"], ""),
    (
        "climbable",
        &[],
        "ladder vine scaffolding weeping_vines weeping_vines_plant twisting_vines \
         twisting_vines_plant cave_vines cave_vines_plant",
    ),
    ("infiniburn_overworld", &[], "netherrack magma_block"),
    ("infiniburn_nether", &[], "netherrack magma_block"),
    ("infiniburn_end", &[], "netherrack magma_block bedrock"),
];

/// Each tier, and the one whose pickaxe mines the same blocks. A version without copper tools
/// ignores their tag.
const BETTER_TIERS: [(&str, &str); 5] = [
    ("stone", "stone"),
    ("copper", "stone"),
    ("iron", "iron"),
    ("diamond", "diamond"),
    ("netherite", "netherite"),
];

/// The fluid registry is fixed: empty, flowing water, water, flowing lava, lava.
const FLUID_TAGS: [(&str, [usize; 2]); 2] = [("water", [2, 1]), ("lava", [4, 3])];

type Tag = (String, Vec<usize>);

pub fn packet(packet_id: usize, release: &Release, registries: &[Contents]) -> Result<Vec<u8>> {
    let fluid_tags = FLUID_TAGS.map(|(name, ids)| (name.to_owned(), ids.to_vec()));
    let mut groups = vec![("block", block_tags(release)?), ("fluid", fluid_tags.to_vec())];
    for contents in registries.iter().filter(|contents| !contents.registry.tags.is_empty()) {
        let tags = contents.registry.tags.iter().map(|&(tag, entries)| {
            Ok((tag.into(), entries.iter().map(|name| contents.id(name)).collect::<Result<_>>()?))
        });
        groups.push((contents.registry.name, tags.collect::<Result<_>>()?));
    }

    let mut packet = Packet::new(packet_id);
    packet.varint(groups.len());
    for (registry, tags) in groups {
        packet.identifier(registry);
        packet.varint(tags.len());
        for (name, members) in tags {
            packet.identifier(&name);
            packet.varint(members.len());
            members.into_iter().for_each(|id| packet.varint(id));
        }
    }
    Ok(packet.framed())
}

fn block_tags(release: &Release) -> Result<Vec<Tag>> {
    let ids = |belongs: &dyn Fn(&Block) -> bool| -> Vec<usize> {
        (0..release.blocks.len()).filter(|&id| belongs(&release.blocks[id])).collect()
    };
    let mut tags = Vec::new();
    for &(tag, materials, names) in BLOCK_TAGS {
        let mut members = ids(&|block| materials.iter().any(|name| block.is_made_of(name)));
        for name in names.split_whitespace() {
            members.push(release.block_id(name)?.into());
        }
        tags.push((tag.into(), members));
    }
    for (tier, equal) in BETTER_TIERS {
        let pickaxe = release.item_id(&format!("{equal}_pickaxe"))?;
        let too_hard = |block: &Block| {
            block.is_made_of(NEEDS_BETTER_PICKAXE)
                && !block.harvest_tools.is_empty()
                && !block.harvest_tools.contains(&pickaxe)
        };
        tags.push((format!("incorrect_for_{tier}_tool"), ids(&too_hard)));
    }
    Ok(tags)
}
