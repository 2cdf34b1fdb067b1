//! The figures that are the same on every machine: instructions, bytes, RAM and image sizes. The
//! test suite holds them to their limits, and to within 5% of the recorded ones.

pub mod rv32;

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, ensure};

use crate::figures::{Figure, misses};
use crate::firmware::{BOARDS, Budget};
use crate::shell;

const RECORD: &str = "xtask/exact-figures.json";
const ALLOWED_GROWTH_PERCENT: u64 = 5;

/// These hold whatever is recorded.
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

pub fn run(is_recording: bool) -> Result<()> {
    let figures = measure()?;
    figures.iter().for_each(|(name, value)| println!("{name:<56}{value:>11}"));
    if is_recording {
        record(&figures)?;
    }
    check(&figures)
}

pub fn measure() -> Result<Vec<Figure>> {
    let mut figures = rv32::measure()?;
    for board in BOARDS {
        let Budget { flash, statics, .. } = Budget::of(&fs::read(board.build()?)?)?;
        figures.push((format!("image_bytes.{}", board.name), flash));
        figures.push((format!("ram_bytes.{}", board.name), statics));
    }
    Ok(figures)
}

pub fn targets() -> Vec<Figure> {
    LIMITS.iter().map(|&(name, limit)| (name.into(), limit)).collect()
}

pub fn check(figures: &[Figure]) -> Result<()> {
    let misses = misses(figures, &targets())?;
    ensure!(misses.is_empty(), "{}", misses.join("; "));
    let recorded = fs::read(shell::root().join(RECORD)).context(RECORD)?;
    let drifts = drifts(figures, serde_json::from_slice(&recorded).context(RECORD)?);
    ensure!(
        drifts.is_empty(),
        "{}. If that is meant, `cargo xtask exact --record` updates {RECORD}",
        drifts.join("; ")
    );
    Ok(())
}

fn record(figures: &[Figure]) -> Result<()> {
    let sorted: BTreeMap<_, _> = figures.iter().cloned().collect();
    Ok(fs::write(shell::root().join(RECORD), serde_json::to_string_pretty(&sorted)? + "\n")?)
}

/// A figure that only one side has would escape the comparison, so it is a drift too.
fn drifts(figures: &[Figure], mut recorded: BTreeMap<String, u64>) -> Vec<String> {
    let mut drifts = Vec::new();
    for (name, value) in figures {
        match recorded.remove(name) {
            None => drifts.push(format!("{name} is not recorded")),
            Some(was) if value * 100 > was * (100 + ALLOWED_GROWTH_PERCENT) => drifts
                .push(format!("{name} grew from {was} to {value}, over {ALLOWED_GROWTH_PERCENT}%")),
            Some(_) => {}
        }
    }
    drifts.extend(recorded.keys().map(|name| format!("{name} is no longer measured")));
    drifts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drifts_from_1000(name: &str, value: u64) -> Vec<String> {
        drifts(&[(name.into(), value)], [("chunk".into(), 1000)].into())
    }

    #[test]
    fn a_figure_may_shrink_or_grow_by_a_twentieth_and_no_more() {
        assert!([0, 1000, 1050].iter().all(|&value| drifts_from_1000("chunk", value).is_empty()));
        assert_eq!(drifts_from_1000("chunk", 1051), ["chunk grew from 1000 to 1051, over 5%"]);
    }

    #[test]
    fn a_renamed_figure_does_not_slip_through() {
        let expected = ["block is not recorded", "chunk is no longer measured"];
        assert_eq!(drifts_from_1000("block", 1), expected);
    }
}
