//! Times the release `tinore` on large worlds, as a user runs it.

use std::path::Path;
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use xtask::figures::Figure;

use crate::harness::{Bench, Cost, GROWTH_TARGET, median};

const SMALL: (&str, u64) = ("200k", 200_000);
const LARGE: (&str, u64) = ("2m", 2_000_000);
const RUNS: usize = 5;
/// In the order that they must run in.
const COMMANDS: [(&str, &str); 5] = [
    ("load", "changes load changes.csv -t world --yes"),
    ("list", "changes list --format csv -t world"),
    ("backup", "backup world.tinore -t world"),
    ("restore", "restore world.tinore -t copy"),
    ("diff", "diff world copy"),
];
const MEASURES: [&str; 3] = ["wall_ms", "cpu_ms", "peak_kib"];

const SMALL_TARGET_MS: u64 = 250;
const FILL_TICK: &str = "toolkit.fill_million.longest_tick_us";
const FILL_TICK_TARGET_US: u64 = 10_000;
/// A server reports its last five seconds of ticks.
const TICK_WINDOW: Duration = Duration::from_millis(5500);

pub fn measure(tinore: &Path) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for (size, changes) in [SMALL, LARGE] {
        let runs = (0..RUNS).map(|_| run_commands(&Bench::new(tinore)?, changes));
        let runs = runs.collect::<Result<Vec<_>>>()?;
        for (place, (command, _)) in COMMANDS.iter().enumerate() {
            for (column, measure) in MEASURES.iter().enumerate() {
                let value = median(runs.iter().map(|run| run[place][column]));
                figures.push((name(command, size, measure), value));
            }
        }
    }
    figures.push((FILL_TICK.into(), longest_tick_of_fill(&Bench::new(tinore)?)?));
    Ok(figures)
}

/// The most that each figure may be. The large world's follow from the small one's.
pub fn targets(figures: &[Figure]) -> Vec<Figure> {
    let mut targets = vec![(FILL_TICK.into(), FILL_TICK_TARGET_US)];
    for (command, _) in COMMANDS {
        targets.push((name(command, SMALL.0, "wall_ms"), SMALL_TARGET_MS));
        for measure in ["cpu_ms", "peak_kib"] {
            let small = figures.iter().find(|it| it.0 == name(command, SMALL.0, measure));
            let limit = small.map_or(0, |(_, value)| value * GROWTH_TARGET);
            targets.push((name(command, LARGE.0, measure), limit));
        }
    }
    targets
}

fn name(command: &str, size: &str, measure: &str) -> String {
    format!("toolkit.{command}_{size}.{measure}")
}

/// The [`MEASURES`] of each of the [`COMMANDS`].
fn run_commands(bench: &Bench, changes: u64) -> Result<Vec<[u64; 3]>> {
    bench.write_changes(changes)?;
    let in_units = |it: Cost| [it.wall_us.div_ceil(1000), it.cpu_us.div_ceil(1000), it.peak_kib];
    let measures = COMMANDS.iter().map(|(_, line)| bench.time(line).map(in_units));
    let measures = measures.collect::<Result<_>>()?;
    let restored = &bench.status("copy")?["changes"]["used"];
    ensure!(*restored == changes, "the restored world has {restored} changes, not {changes}");
    Ok(measures)
}

fn longest_tick_of_fill(bench: &Bench) -> Result<u64> {
    // A player keeps the ticks going to the fill's very end, and has to be shown it.
    let _server = bench.serve_a_player()?;
    thread::sleep(TICK_WINDOW);

    let mut fill = bench.command("changes fill -50 150 -50 49 249 49 glass -t world --yes");
    let mut fill = fill.stdout(Stdio::null()).spawn()?;
    let mut longest = 0;
    loop {
        let ended = fill.try_wait()?;
        thread::sleep(Duration::from_secs(1));
        let status = bench.status("world")?;
        longest = longest.max(status["ticks"]["max_us"].as_u64().context("no tick times")?);
        if let Some(ended) = ended {
            let is_filled = ended.success() && status["changes"]["used"] == 1_000_000;
            ensure!(is_filled && status["players"]["online"] == 1, "the fill failed: {status}");
            return Ok(longest);
        }
    }
}
