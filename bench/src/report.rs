//! Prints figures beside their targets and their peers, or as JSON.

use serde_json::{Value, json};
use xtask::figures::{Figure, find};

/// The best that another server does, as docs/performance.md explains.
const PEERS: &[(&str, &str, u64)] = &[
    ("rv32_instructions.chunk", "Bareiron", 5_252_578),
    ("rv32_instructions.chunk_20k_changes", "Bareiron", 9_397_570),
    ("rv32_instructions.block_at", "Bareiron", 718),
    ("rv32_instructions.block_at_20k_changes", "Bareiron", 221_223),
    ("wire_bytes.chunk", "Bareiron", 145_123),
    ("serving.new_chunk.cpu_ns", "Bareiron", 467_000),
    ("serving.changes_20k.accepts_us", "UCraft", 8_000),
    ("serving.changes_20k.idle_cpu_us_per_s", "UCraft", 6_000),
    ("serving.changes_20k.idle_resident_kib", "Bareiron", 1_600),
    ("crowd.players_500.cpu_us_per_s", "Pumpkin, with 200 players", 1_200_000),
    ("crowd.players_500.peak_kib", "Pumpkin, with 200 players", 636 * 1024),
];

pub fn print_table(figures: &[Figure], targets: &[Figure]) {
    println!("{:<56}{:>11}{:>11}  peer", "figure", "measured", "at most");
    for (name, value) in figures {
        let target = find(targets, name).map_or(String::new(), |target| target.to_string());
        let peer = PEERS.iter().find(|(compared, ..)| compared == name);
        let peer = peer.map_or(String::new(), |(_, peer, theirs)| {
            format!("{peer}: {theirs}, {:.1} times ours", *theirs as f64 / *value.max(&1) as f64)
        });
        println!("{}", format!("{name:<56}{value:>11}{target:>11}  {peer}").trim_end());
    }
}

/// The dots of a name become the nesting.
pub fn grouped(figures: &[Figure]) -> Value {
    let mut groups = json!({});
    for (name, value) in figures {
        *name.split('.').fold(&mut groups, |group, key| &mut group[key]) = json!(value);
    }
    groups
}
