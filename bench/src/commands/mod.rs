//! Times every command that reads or edits a world, on each kind of target, with a board's usual
//! world and one of ten times the size.

#[cfg(unix)]
pub mod board;
#[cfg(unix)]
mod cable;
mod others;

use std::path::Path;

use anyhow::{Result, ensure};
use xtask::figures::{Figure, find};

use crate::harness::{Bench, GROWTH_TARGET, median};

const SIZES: [(&str, u64); 2] = [("20k", 20_000), ("200k", 200_000)];
const RUNS: usize = 5;
/// A round of them leaves the world as it was. `BOX` is in the sky, and grows with the world.
const SCRIPT: [(&str, &str); 20] = [
    ("status", "status"),
    ("players", "players --all"),
    ("mobs", "mobs"),
    ("block", "block 8 130 8"),
    ("config_set", "config set motd Hello"),
    ("exec", "exec time set day"),
    ("set", "changes set 3 200 3 gold_block"),
    ("undo", "changes undo"),
    ("fill", "changes fill CORNERS glass"),
    ("history", "changes history"),
    ("remove", "changes remove --box BOX"),
    ("list_box", "changes list --box 0,0,0,31,255,31"),
    ("list", "changes list --format csv"),
    ("stats", "changes stats"),
    ("map", "map --view top --center 64,8"),
    ("schematic", "export hut.schem --box 0,112,0,31,143,31"),
    ("backup", "backup world.tinore"),
    ("diff", "diff world.tinore TARGET"),
    ("restore", "restore world.tinore"),
    ("load", "changes load changes.csv"),
];

const TARGET_US: u64 = 250_000;

pub fn measure(tinore: &Path) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for (size, changes) in SIZES {
        let bench = Bench::new(tinore)?;
        bench.load(changes)?;
        let time_rounds = |place: &str| {
            let time = |line: &str| Ok(bench.time(line)?.wall_us);
            let rounds = (0..RUNS).map(|_| round(&bench, "world", changes, time));
            let rounds = rounds.collect::<Result<Vec<_>>>()?;
            let times = SCRIPT.iter().enumerate().map(|(step, (command, _))| {
                let time = median(rounds.iter().map(|round| round[step]));
                (format!("commands.{place}.{command}_{size}_us"), time)
            });
            anyhow::Ok(Vec::from_iter(times))
        };
        figures.extend(time_rounds("folder")?);
        let _server = bench.serve_a_player()?;
        figures.extend(time_rounds("tcp")?);
    }
    figures.extend(others::measure(tinore)?);
    Ok(figures)
}

pub fn targets(figures: &[Figure]) -> Vec<Figure> {
    let [(small, _), (large, _)] = SIZES;
    let own = figures.iter().filter(|(name, _)| name.starts_with("commands."));
    own.map(|(name, _)| {
        let tenth = find(figures, &name.replace(large, small)).filter(|_| name.contains(large));
        (name.clone(), tenth.map_or(TARGET_US, |time| TARGET_US.min(time * GROWTH_TARGET)))
    })
    .collect()
}

/// What `measure` finds for each line of the [`SCRIPT`], on a target with that many changes.
fn round<T>(
    bench: &Bench,
    target: &str,
    changes: u64,
    mut measure: impl FnMut(&str) -> Result<T>,
) -> Result<Vec<T>> {
    let corners = format!("0 210 0 9 {} 9", 209 + changes / 5_000);
    let found = SCRIPT.iter().map(|(_, line)| {
        let line = line.replace("CORNERS", &corners).replace("BOX", &corners.replace(' ', ","));
        match line.contains("TARGET") {
            true => measure(&line.replace("TARGET", target)),
            false => measure(&format!("--yes -t {target} {line}")),
        }
    });
    let found = found.collect::<Result<_>>()?;
    let left = &bench.status(target)?["changes"]["used"];
    ensure!(*left == changes, "the commands left {left} changes, not {changes}");
    Ok(found)
}
