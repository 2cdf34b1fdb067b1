//! Measured figures, and how they stand against their targets.

use anyhow::{Context, Result};

/// A name such as `rv32_instructions.chunk`, and its value. Less is better.
pub type Figure = (String, u64);

/// The figures that are over their targets, the worst first.
pub fn misses(figures: &[Figure], targets: &[Figure]) -> Result<Vec<String>> {
    let mut misses = Vec::new();
    for (name, target) in targets {
        let value = find(figures, name).with_context(|| format!("{name} was not measured"))?;
        if value > *target {
            let words = format!("{name} is {value}, over its target of {target}");
            misses.push((value as f64 / *target as f64, words));
        }
    }
    misses.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(misses.into_iter().map(|(_, words)| words).collect())
}

pub fn find(figures: &[Figure], name: &str) -> Option<u64> {
    figures.iter().find(|(measured, _)| measured == name).map(|&(_, value)| value)
}
