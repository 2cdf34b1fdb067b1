//! `tinore changes stats`: where the room for changes went.

use serde_json::{Value, json};
use tinore_link::names::block_name;
use tinore_link::words::grouped;

use crate::args::PlaceArgs;
use crate::global::Global;
use crate::output::{count, report, warn_of_damage};
use crate::progress;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: PlaceArgs,
    /// How many blocks and chunks to show
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
}

pub fn run(Args { place, top }: Args, global: &Global) -> anyhow::Result<()> {
    let mut client = global.target_to_read()?.connect()?;
    let stats = progress::during(&mut client, |it| it.stats(place.dimension, place.area))?;
    let usage = client.status()?.changes;
    warn_of_damage(&usage);
    let mut words = format!(
        "{} in {}. The store is {:.1}% full, and has room for {} in all.",
        count(stats.changes, "change"),
        count(stats.by_chunk.len() as u64, "chunk"),
        f64::from(usage.full_permille) / 10.0,
        count(usage.capacity, "change"),
    );
    let mut facts = json!({
        "changes": stats.changes, "chunks": stats.by_chunk.len(), "capacity": usage.capacity,
        "full_permille": usage.full_permille,
    });
    let mut section = |key: &str, heading: &str, rows: Vec<(String, Value, u64)>| {
        if !rows.is_empty() {
            words += &format!("\n\n{:>11} {:>6}  {heading}", "changes", "share");
        }
        let rows = rows.into_iter().map(|(label, mut row, changes)| {
            let share = 100.0 * changes as f64 / stats.changes as f64;
            words += &format!("\n{:>11} {share:>5.1}%  {label}", grouped(changes));
            row["changes"] = changes.into();
            row
        });
        facts[key] = rows.collect();
    };
    let blocks = stats.by_block.iter().take(top).map(|&(block, changes)| {
        (block_name(block), json!({ "block": block_name(block) }), changes)
    });
    section("by_block", "block", blocks.collect());
    let dimensions = stats.by_dimension.iter().map(|&(dimension, changes)| {
        (dimension.name().into(), json!({ "dimension": dimension }), changes)
    });
    section("by_dimension", "dimension", dimensions.collect());
    let chunks = stats.by_chunk.iter().take(top).map(|&(chunk, changes)| {
        let (dimension, x, z) = (chunk.dimension.name(), chunk.pos.x * 16, chunk.pos.z * 16);
        let label = format!("{dimension}, x {x} to {}, z {z} to {}", x + 15, z + 15);
        (label, json!({ "dimension": dimension, "x": x, "z": z }), changes)
    });
    section("by_chunk", "chunk", chunks.collect());
    report(global, &facts, words)
}
