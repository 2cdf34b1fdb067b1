//! Generates `server-core/src/wire/generated`: packet names, and a `Version` for each protocol.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::packet::COMPRESSION_THRESHOLD;
use super::protocols::{PROTOCOLS, Protocol};
use super::registries::Contents;
use super::rust::{RustFile, pascal_case};
use super::source::{Fields, Release, Source};
use super::{Output, ids, tags};

const FOLDER: &str = "server-core/src/wire/generated";

/// One version's packets in one direction, as variant names in order of id.
struct PacketNames {
    config: Vec<String>,
    play: Vec<String>,
}

struct Tables {
    protocol: &'static Protocol,
    release: Release,
    registries: Vec<Contents>,
    clientbound: PacketNames,
    serverbound: PacketNames,
}

pub fn generate(source: &Source, stored: &Release) -> Result<Vec<Output>> {
    let versions = PROTOCOLS.iter().map(|protocol| Tables::load(source, protocol));
    let versions = versions.collect::<Result<Vec<_>>>()?;

    // The server can send what every version has, and may receive what any has.
    let everywhere = |name: &&String| versions.iter().all(|v| v.clientbound.id(name).is_ok());
    let clientbound: Vec<_> = versions[0].clientbound.all().filter(everywhere).collect();
    let mut serverbound = Vec::new();
    for name in versions.iter().flat_map(|version| version.serverbound.all()) {
        if !serverbound.contains(&name) {
            serverbound.push(name);
        }
    }

    let mut outputs = vec![index(&clientbound, &serverbound)];
    for version in &versions {
        let mut includes = Vec::new();
        for (field, bytes) in version.configuration_packets()? {
            // Versions with the same packets share one copy.
            let index =
                outputs.iter().position(|known| known.bytes == bytes).unwrap_or_else(|| {
                    let path = format!("{FOLDER}/v{}_{field}.bin", version.protocol.number);
                    outputs.push(Output { path, bytes });
                    outputs.len() - 1
                });
            let name = &outputs[index].path[FOLDER.len() + 1..];
            includes.push(format!("    {field}: include_bytes!({name:?}),"));
        }
        outputs.push(version.module(source, stored, &clientbound, &includes)?);
    }
    Ok(outputs)
}

fn index(clientbound: &[&String], serverbound: &[&String]) -> Output {
    let mut file = RustFile::new("Every protocol version, and the names of their packets.");
    let modules: Vec<_> = PROTOCOLS.iter().map(|row| format!("v{}", row.number)).collect();
    file.item(modules.iter().map(|name| format!("mod {name};")).collect::<Vec<_>>().join("\n"));
    file.item("/// The versions that can join, oldest first.");
    file.line("pub static VERSIONS: &[super::version::Version] = &[");
    file.values(1, modules.iter().map(|name| format!("{name}::VERSION")));
    file.line("];");
    file.item("/// Packets of this many bytes or more may be compressed.");
    file.line(format!("pub const COMPRESSION_THRESHOLD: usize = {COMPRESSION_THRESHOLD};"));
    let enums = [("Clientbound", "to", clientbound), ("Serverbound", "from", serverbound)];
    for (name, direction, variants) in enums {
        file.item(format!("/// A configuration or play packet {direction} the client."));
        file.line(format!("#[derive(Clone, Copy, Debug, PartialEq, Eq)]\npub enum {name} {{"));
        file.values(1, variants);
        file.line("}");
    }
    file.item(format!("pub const CLIENTBOUND_COUNT: usize = {};", clientbound.len()));
    file.save_as(format!("{FOLDER}/mod.rs"))
}

impl PacketNames {
    fn read(protocol: &Value, direction: &str) -> Result<Self> {
        let phase = |phase: &str, prefix: &str| -> Result<Vec<String>> {
            let names = &protocol[phase][direction]["types"]["packet"][1][0]["type"][1]["mappings"];
            let count = names.as_object().context("no packet ids")?.len();
            let name =
                |id| Ok(format!("{prefix}{}", pascal_case(names.text(&format!("{id:#04x}"))?)));
            (0..count).map(name).collect()
        };
        Ok(Self { config: phase("configuration", "Config")?, play: phase("play", "")? })
    }

    fn all(&self) -> impl Iterator<Item = &String> {
        self.config.iter().chain(&self.play)
    }

    fn id(&self, name: &str) -> Result<usize> {
        let find = |names: &[String]| names.iter().position(|known| known == name);
        find(&self.config).or(find(&self.play)).with_context(|| format!("no packet {name}"))
    }
}

impl Tables {
    fn load(source: &Source, protocol: &'static Protocol) -> Result<Self> {
        let release = protocol.tables;
        let number = source.table(release, "version")?.number("version")?;
        ensure!(number == protocol.number, "{release} speaks protocol {number}");
        let packets = source.table(release, "protocol")?;
        let registries = protocol.registries.iter().copied().flatten();
        let registries = registries.map(|row| Contents::load(source, release, row));
        Ok(Self {
            protocol,
            release: source.release(release)?,
            registries: registries.collect::<Result<_>>()?,
            clientbound: PacketNames::read(&packets, "toClient")?,
            serverbound: PacketNames::read(&packets, "toServer")?,
        })
    }

    fn module(
        &self,
        source: &Source,
        stored: &Release,
        clientbound: &[&String],
        includes: &[String],
    ) -> Result<Output> {
        let Protocol { number, releases, .. } = self.protocol;
        let mut file = RustFile::new(&format!("Protocol {number}."));
        file.item("use tinore_schemas::admin::MobKind;");
        file.item("use super::Serverbound::*;\nuse crate::wire::layouts::Layouts;");
        file.line("use crate::wire::version::{Ids, Renumbering, Version};");
        file.item("pub const VERSION: Version = Version {");
        file.line(format!("    protocol: {number},\n    releases: &{releases:?},"));
        for (field, ids) in [("blocks", self.states(stored)?), ("items", self.items(stored)?)] {
            file.line(format!("    {field}: Renumbering(&["));
            file.values(2, runs(&ids).iter().map(|run| format!("{run:?}")));
            file.line("    ]),");
        }
        ids::write(&mut file, source, self.protocol)?;
        let has = |row: &Protocol| row.number <= *number;
        let layouts = PROTOCOLS.iter().flat_map(|row| {
            row.new_layouts.iter().map(move |name| format!("{name}: {}", has(row)))
        });
        file.line("    layouts: Layouts {");
        file.values(2, layouts);
        file.line("    },");
        let ids = clientbound.iter().map(|name| self.clientbound.id(name));
        file.line("    clientbound_ids: [");
        file.values(2, ids.collect::<Result<Vec<_>>>()?);
        file.line("    ],");
        let PacketNames { config, play } = &self.serverbound;
        for (field, names) in [("config_packets", config), ("play_packets", play)] {
            file.line(format!("    {field}: &["));
            file.values(2, names);
            file.line("    ],");
        }
        file.line(includes.join("\n"));
        file.line("};");
        Ok(file.save_as(format!("{FOLDER}/v{number}.rs")))
    }

    fn configuration_packets(&self) -> Result<[(&'static str, Vec<u8>); 3]> {
        let registry_id = self.clientbound.id("ConfigRegistryData")?;
        let registries = |knows_core_pack| -> Result<Vec<u8>> {
            let packets =
                self.registries.iter().map(|row| row.packet(registry_id, knows_core_pack));
            Ok(packets.collect::<Result<Vec<_>>>()?.concat())
        };
        let tags =
            tags::packet(self.clientbound.id("ConfigTags")?, &self.release, &self.registries);
        Ok([
            ("registries_by_name", registries(true)?),
            ("registries_in_full", registries(false)?),
            ("tags", tags?),
        ])
    }

    fn current_name<'a>(&self, stored: &'a str) -> &'a str {
        self.protocol.renamed.iter().find(|row| row.0 == stored).map_or(stored, |row| row.1)
    }

    /// This version's id for each stored item.
    fn items(&self, stored: &Release) -> Result<Vec<u16>> {
        stored
            .items
            .iter()
            .map(|item| self.release.item_id(self.current_name(&item.name)))
            .collect()
    }

    /// This version's id for each stored state. A property that it adds keeps its default.
    fn states(&self, stored: &Release) -> Result<Vec<u16>> {
        let mut ids = Vec::new();
        for old in &stored.blocks {
            let new = self.release.block(self.current_name(&old.name))?;
            for state in old.states.clone() {
                let mut offset = 0;
                for property in &new.properties {
                    let name = &property.name;
                    let value = old.value(state, name).or(new.value(new.default_state, name));
                    let index = property.values.iter().position(|v| Some(v.as_str()) == value);
                    let index = index.with_context(|| format!("{} lost a {name}", new.name))?;
                    offset = offset * property.values.len() + index;
                }
                ids.push(new.states.start() + u16::try_from(offset)?);
            }
        }
        Ok(ids)
    }
}

/// Each place where `ids` stops counting up by one, as `(index, id)`.
fn runs(ids: &[u16]) -> Vec<(usize, u16)> {
    let starts_run = |&(index, id): &(usize, u16)| {
        id != index.checked_sub(1).map_or(0, |previous| ids[previous] + 1)
    };
    ids.iter().copied().enumerate().filter(starts_run).collect()
}

#[test]
fn runs_start_only_where_the_numbering_jumps() {
    assert_eq!(runs(&[0, 1, 2]), []);
    assert_eq!(runs(&[0, 1, 5, 6, 2]), [(2, 5), (4, 2)]);
}
