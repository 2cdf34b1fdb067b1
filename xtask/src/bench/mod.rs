//! `cargo xtask bench`: measures the figures of docs/performance.md, and holds them to their limits.

// It reads a process's time and memory from /proc.
#[cfg(target_os = "linux")]
mod dashboard;
mod link;
mod maps;
#[path = "../../../cli/tests/cli/player.rs"]
mod player;
pub mod rv32;
#[path = "../../../cli/tests/cli/throttle.rs"]
mod throttle;
mod toolkit;

use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::shell;

/// A name such as `rv32_instructions.chunk`, and its value.
type Figure = (String, u64);

/// The figures that may not grow past a limit.
const LIMITS: &[(&str, u64)] = &[
    ("rv32_instructions.chunk", 175_000),
    ("rv32_instructions.chunk_775", 190_000),
    ("rv32_instructions.chunk_elsewhere", 175_000),
    ("rv32_instructions.chunk_classic", 260_000),
    ("rv32_instructions.chunk_density", 1_500_000),
    ("rv32_instructions.chunk_20k_changes", 260_000),
    ("rv32_instructions.chunk_20k_changes_full_store", 260_000),
    ("rv32_instructions.block_at_20k_changes", 1_500),
    ("rv32_instructions.block_at_20k_changes_full_store", 1_500),
    ("rv32_instructions.mount_full_store", 40_000_000),
    ("rv32_instructions.mount_full_store_small_records", 40_000_000),
    ("rv32_instructions.mount_full_store_after_load", 40_000_000),
    ("past_one_outbox.chunk", 0),
    ("past_one_outbox.chunk_elsewhere", 0),
    ("past_one_outbox.chunk_classic", 1),
    ("past_one_outbox.chunk_density", 9),
    ("wire_bytes.chunk", 1_450),
    ("wire_bytes.chunk_elsewhere", 1_450),
];

pub fn run(as_json: bool) -> Result<()> {
    let mut figures = rv32::measure()?;
    let binary = release_binary()?;
    figures.extend(toolkit::measure(&binary)?);
    figures.extend(maps::measure(&binary)?);
    figures.extend(link::measure(&binary)?);
    #[cfg(target_os = "linux")]
    figures.extend(dashboard::measure(&binary)?);
    let targets =
        toolkit::targets(&figures).into_iter().chain(maps::targets()).chain(link::targets());
    #[cfg(target_os = "linux")]
    let targets = targets.chain(dashboard::targets());
    let limits: Vec<_> = exact_limits().chain(targets).collect();
    if as_json {
        println!("{:#}", grouped(&figures));
    } else {
        for (name, value) in &figures {
            let limit = limits.iter().find(|(limited, _)| limited == name);
            let limit = limit.map_or(String::new(), |(_, limit)| format!("  (at most {limit})"));
            println!("{name:<52}{value:>11}{limit}");
        }
    }
    check_limits(&figures)?;
    // Times depend on the machine and its load, so a miss is told and is no failure.
    for miss in misses(&figures, limits)? {
        eprintln!("warning: {miss}");
    }
    Ok(())
}

/// Holds the figures that are the same on every machine to their limits.
pub fn check_limits(figures: &[Figure]) -> Result<()> {
    let misses = misses(figures, exact_limits())?;
    ensure!(misses.is_empty(), "{}", misses.join("; "));
    Ok(())
}

fn exact_limits() -> impl Iterator<Item = Figure> {
    LIMITS.iter().map(|&(name, limit)| (name.into(), limit))
}

fn misses(figures: &[Figure], limits: impl IntoIterator<Item = Figure>) -> Result<Vec<String>> {
    let mut misses = Vec::new();
    for (name, limit) in limits {
        let figure = figures.iter().find(|(measured, _)| *measured == name);
        let &(_, value) = figure.with_context(|| format!("{name} was not measured"))?;
        misses.extend(
            (value > limit).then(|| format!("{name} is {value}, over its limit of {limit}")),
        );
    }
    Ok(misses)
}

fn grouped(figures: &[Figure]) -> Value {
    let mut groups = json!({});
    for (name, value) in figures {
        *name.split('.').fold(&mut groups, |group, key| &mut group[key]) = json!(value);
    }
    groups
}

fn release_binary() -> Result<PathBuf> {
    let mut cargo = shell::cargo("build");
    cargo.args(["--release", "--package", "tinore", "--message-format=json"]);
    let messages = shell::output(cargo.stderr(Stdio::inherit()))?;
    let mut built = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let binary = built.find_map(|built| built["executable"].as_str().map(PathBuf::from));
    binary.context("Cargo built no `tinore`")
}
