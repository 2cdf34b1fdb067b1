//! Loads the release `tinore serve` with the walking players of `tinore bots`.

use std::io;
use std::ops::RangeInclusive;
use std::path::Path;
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tinore_schemas::Ticks;
use xtask::figures::Figure;

use crate::harness::{Bench, Process};
use crate::usage::Pid;

/// How many play, and how many others the median one must see. More of a small crowd is at its edge.
const CROWDS: [(u64, RangeInclusive<u64>); 2] = [(50, 11..=23), (500, 17..=23)];
/// From when the last has joined until all have reached their homes.
const SPREAD: Duration = Duration::from_secs(5);
const WATCH: Duration = Duration::from_secs(20);
/// The bots stay this much longer, so that none has left at the last reading.
const MARGIN: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(200);
/// A walk is 4.3, but bots also climb, swim and pause.
const LEAST_BLOCKS_A_SECOND: u64 = 1;

/// The most that each figure may be.
pub fn targets() -> Vec<Figure> {
    // The watch need not begin or end with a tick.
    let targets = [("ticks_missed", 1), ("cpu_us_per_s", 500_000), ("peak_kib", 64 * 1024)];
    targets.map(|(name, most)| figure(500, name, most)).into()
}

pub fn measure(tinore: &Path) -> Result<Vec<Figure>> {
    let crowds =
        CROWDS.map(|(players, neighbours)| host(&Bench::new(tinore)?, players, neighbours));
    Ok(crowds.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

fn figure(players: u64, name: &str, value: u64) -> Figure {
    (format!("crowd.players_{players}.{name}"), value)
}

fn host(bench: &Bench, players: u64, neighbours: RangeInclusive<u64>) -> Result<Vec<Figure>> {
    let options = format!("--max-players {players} --view-distance 6");
    let (server, address) = bench.serve_with(&options)?;
    let stay = (SPREAD + WATCH + MARGIN).as_secs();
    let mut bots = bench.command(&format!("bots {address} --count {players} --duration {stay}s"));
    let mut bots =
        Process(bots.arg("--json").stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
    let output = bots.0.stdout.take().context("the bots have no output")?;
    let report = thread::spawn(|| io::read_to_string(output));
    while bench.status("world")?["players"]["online"] != players && !report.is_finished() {
        thread::sleep(POLL);
    }
    thread::sleep(SPREAD);

    let (pid, before) = (Pid(server.0.id()), bench.status("world")?);
    let (cpu, after) = (pid.cpu_us_per_s(WATCH)?, bench.status("world")?);
    let report = report.join().ok().context("the bots' report was lost")??;
    ensure!(bots.0.wait()?.success(), "not all of the bots stayed: {report}");
    let report: Value = serde_json::from_str(&report)?;
    let in_sight = number(&report, "/players_in_sight")?;
    let has_walked = number(&report, "/blocks_walked")? >= LEAST_BLOCKS_A_SECOND * players * stay;
    ensure!(neighbours.contains(&in_sight) && has_walked, "the load was not as meant: {report}");
    ensure!(after["players"]["online"] == players, "the bots left too soon: {after}");

    let growth = |path| anyhow::Ok(number(&after, path)? - number(&before, path)?);
    let (ticks, millis) = (growth("/ticks/count")?, growth("/uptime_ms")?);
    let figures = [
        ("ticks_per_s", (ticks * 1000 + millis / 2) / millis),
        ("ticks_missed", (millis * Ticks::PER_SECOND / 1000).saturating_sub(ticks)),
        ("tick_p99_us", number(&after, "/ticks/p99_us")?),
        ("cpu_us_per_s", cpu),
        ("peak_kib", pid.peak_kib()?),
        ("in_sight", in_sight),
    ];
    Ok(figures.map(|(name, value)| figure(players, name, value)).into())
}

fn number(json: &Value, path: &str) -> Result<u64> {
    json.pointer(path).and_then(Value::as_u64).with_context(|| format!("no {path} in {json}"))
}
