//! The few ids of a version's built-in registries that the server uses: `wire`'s `Ids`.

use anyhow::{Context, Result};
use serde_json::Value;

use super::protocols::{MOBS, Protocol};
use super::rust::{RustFile, pascal_case};
use super::source::{Fields, Source};

/// Entries of entity metadata: an entity that has it, its name, and the name of its type.
const METADATA: &[(&str, &str, &str)] = &[
    ("player", "shared_flags", "byte"),
    ("player", "air_supply", "int"),
    ("player", "pose", "pose"),
    ("player", "living_entity_flags", "byte"),
    ("player", "health", "float"),
    ("player", "player_mode_customisation", "byte"),
    ("item", "item", "item_stack"),
    ("sheep", "wool", "byte"),
];

pub fn write(file: &mut RustFile, source: &Source, protocol: &Protocol) -> Result<()> {
    let table = |kind| source.table(protocol.tables, kind);
    let (entities, attributes, packets) =
        (table("entities")?, table("attributes")?, table("protocol")?);
    let types = &packets["types"];
    let entity = |name: &str| -> Result<&Value> {
        Ok(&entities[position(&entities, |row| row["name"] == name).context(name.to_owned())?])
    };

    file.line("    ids: Ids {\n        mob: |kind| match kind {");
    for mob in MOBS {
        let id = entity(mob)?.number("id")?;
        file.line(format!("            MobKind::{} => {id},", pascal_case(mob)));
    }
    file.line("        },");
    let mut fields = Vec::new();
    for name in ["player", "item"] {
        fields.push(format!("{name}_entity: {}", entity(name)?.number("id")?));
    }
    for &(owner, name, kind) in METADATA {
        let index = position(&entity(owner)?["metadataKeys"], |key| key == name).context(name)?;
        fields.push(format!("{name}: [{index}, {}]", mapped(&types["entityMetadataEntry"], kind)?));
    }
    for name in ["armor", "attack_speed"] {
        let resource = format!("minecraft:{name}");
        let id = position(&attributes, |row| row["resource"] == *resource).context(name)?;
        fields.push(format!("{name}_attribute: {id}"));
    }
    for (name, parser) in [("string", "brigadier:string"), ("entity", "minecraft:entity")] {
        fields.push(format!("{name}_parser: {}", mapped(&types["command_node"], parser)?));
    }
    fields.push(format!("damage_component: {}", mapped(&types["SlotComponentType"], "damage")?));
    fields.extend(protocol.menus.iter().map(|(name, id)| format!("{name}_menu: {id}")));
    file.values(2, fields);
    file.line("    },");
    Ok(())
}

fn position(list: &Value, is_wanted: impl Fn(&Value) -> bool) -> Result<usize> {
    list.as_array().and_then(|rows| rows.iter().position(is_wanted)).context("it is not listed")
}

/// The number that `name` has in the first mapping within a type's description that knows it.
fn mapped(description: &Value, name: &str) -> Result<u8> {
    fn search<'a>(value: &'a Value, name: &str) -> Option<&'a String> {
        if let Some(mappings) = value["mappings"].as_object() {
            return mappings.iter().find(|(_, known)| *known == name).map(|(id, _)| id);
        }
        let fields = value.as_object().into_iter().flat_map(|fields| fields.values());
        fields.chain(value.as_array().into_iter().flatten()).find_map(|inner| search(inner, name))
    }
    Ok(search(description, name).with_context(|| format!("no id for {name}"))?.parse()?)
}
