//! The licences of the crates that the binary and its firmware are built from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::bundle;
use crate::{firmware, shell};

const INTRODUCTION: &str = "\
tinore and its firmware are built from these crates, whose source is at
https://crates.io/crates/NAME/VERSION. The notices that they ship follow the list.
";
const NOTICE_NAMES: [&str; 5] = ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"];

pub fn text(host: &str) -> Result<String> {
    let mut crates = dependencies(&["--manifest-path", "cli/Cargo.toml"], host)?;
    for chip in bundle::chips() {
        let selection = [firmware::MANIFEST, ["--features", chip.name]].concat();
        crates.extend(dependencies(&selection, chip.target)?);
    }
    let mut text = format!("{INTRODUCTION}\n");
    // Many crates ship the same text, which is given once.
    let mut notices: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (name, package) in &crates {
        let licence = package["license"].as_str().unwrap_or("see its notice");
        text += &format!("{name}: {licence}\n");
        let manifest = Path::new(package["manifest_path"].as_str().unwrap_or_default());
        for notice in notices_in(&manifest.with_file_name(""))? {
            notices.entry(notice).or_default().push(name);
        }
    }
    for (notice, names) in notices {
        text += &format!("\n{}\n{}\n\n{notice}\n", "=".repeat(79), names.join("\n"));
    }
    Ok(text)
}

/// Cargo's description of each crate from a registry that a package links, by name and version.
fn dependencies(selection: &[&str], target: &str) -> Result<BTreeMap<String, Value>> {
    let mut cargo = shell::cargo("metadata");
    cargo.args(["--locked", "--format-version=1", "--filter-platform", target]).args(selection);
    let metadata: Value = serde_json::from_str(&shell::output(&mut cargo)?)?;
    let graph = &metadata["resolve"];
    let (mut reached, mut waiting) = (BTreeSet::new(), vec![&graph["root"]]);
    while let Some(id) = waiting.pop() {
        if reached.insert(id.as_str()) {
            let node = items(&graph["nodes"]).find(|node| node["id"] == *id);
            let edges = items(&node.with_context(|| format!("Cargo lists no {id}"))?["deps"]);
            // The other kinds are for tests and build scripts.
            let is_linked =
                |edge: &&Value| items(&edge["dep_kinds"]).any(|it| it["kind"].is_null());
            waiting.extend(edges.filter(is_linked).map(|edge| &edge["pkg"]));
        }
    }
    let theirs = items(&metadata["packages"]).filter(|package| {
        reached.contains(&package["id"].as_str()) && package["source"].is_string()
    });
    let name = |package: &Value| {
        ["name", "version"].map(|key| package[key].as_str().unwrap_or_default()).join(" ")
    };
    Ok(theirs.map(|package| (name(package), package.clone())).collect())
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn notices_in(folder: &Path) -> Result<Vec<String>> {
    let mut notices = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if NOTICE_NAMES.iter().any(|start| name.starts_with(start)) && entry.path().is_file() {
            notices.push(String::from_utf8_lossy(&fs::read(entry.path())?).trim().to_owned());
        }
    }
    Ok(notices)
}
