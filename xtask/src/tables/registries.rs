//! The registry packets of the configuration phase.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::packet::Packet;
use super::protocols::{Edit, Entries, Registry};
use super::source::{Fields, Source};

/// A registry's entries, in order of wire id.
pub struct Contents {
    pub registry: &'static Registry,
    entries: Vec<Entry>,
}

struct Entry {
    name: String,
    nbt: Value,
    overrides_core_pack: bool,
}

impl Contents {
    pub fn load(source: &Source, release: &str, registry: &'static Registry) -> Result<Self> {
        let login = source.table(registry.from.unwrap_or(release), "loginPacket")?;
        let rows = login["dimensionCodec"][format!("minecraft:{}", registry.name)].list("entries");
        let entries = rows?.iter().map(|row| {
            let name = row.text("key")?.trim_prefix("minecraft:").to_owned();
            Ok(Entry { name, nbt: row["value"].clone(), overrides_core_pack: false })
        });
        let mut contents = Self { registry, entries: entries.collect::<Result<_>>()? };
        let chosen = match registry.entries {
            Entries::All => None,
            Entries::Only(names) => Some(names.to_vec()),
            Entries::Tagged => Some(registry.tags.iter().flat_map(|tag| tag.1).copied().collect()),
        };
        if let Some(names) = chosen {
            let take = |name: &&str| Ok(contents.entries.remove(contents.id(name)?));
            contents.entries = names.iter().map(take).collect::<Result<_>>()?;
        }
        registry.edits.iter().copied().flatten().try_for_each(|edit| contents.apply(edit))?;
        Ok(contents)
    }

    pub fn id(&self, name: &str) -> Result<usize> {
        let id = self.entries.iter().position(|entry| entry.name == name);
        id.with_context(|| format!("{} has no entry {name}", self.registry.name))
    }

    pub fn packet(&self, packet_id: usize, knows_core_pack: bool) -> Result<Vec<u8>> {
        let mut packet = Packet::new(packet_id);
        packet.identifier(self.registry.name);
        packet.varint(self.entries.len());
        for entry in &self.entries {
            let needs_nbt = !knows_core_pack || entry.overrides_core_pack;
            packet.identifier(&entry.name);
            packet.boolean(needs_nbt);
            if needs_nbt {
                packet.nbt(&entry.nbt).with_context(|| format!("in {}", entry.name))?;
            }
        }
        Ok(packet.framed())
    }

    fn apply(&mut self, edit: &Edit) -> Result<()> {
        match *edit {
            Edit::Remove(path) => {
                let (field, parents) = path.split_last().context("an empty path")?;
                for entry in &mut self.entries {
                    let parent =
                        parents.iter().fold(&mut entry.nbt, |tag, name| &mut tag["value"][name]);
                    parent["value"].as_object_mut().context("not a compound")?.shift_remove(*field);
                }
            }
            Edit::Supply { entry, field, value } | Edit::Override { entry, field, value } => {
                let id = self.id(entry)?;
                let entry = &mut self.entries[id];
                let tag = &mut entry.nbt["value"][field];
                *tag = json!({ "type": tag["type"].as_str().unwrap_or("int"), "value": value });
                entry.overrides_core_pack |= matches!(edit, Edit::Override { .. });
            }
        }
        Ok(())
    }
}
