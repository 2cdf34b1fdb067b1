//! Times `tinore map` and `tinore seeds` in the release build, as a user runs them.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use wait4::Wait4;
use xtask::figures::Figure;

use crate::harness::{self, SEED};

const RUNS: usize = 5;
const VIEWS: [&str; 5] = ["height", "biome", "top", "slice", "iso"];
const SCALES: [u32; 4] = [1, 4, 16, 10_000];
const HEIGHTS: &str = "--area -2048,-2048,2047,2047 -o map.png --yes";
const COLUMNS: u64 = 4096 * 4096;

/// The most that each figure may be.
pub fn targets() -> Vec<Figure> {
    let screens = VIEWS.map(|view| (format!("maps.screen_{view}.wall_us"), 15_000));
    let heights = ["classic", "bareiron"].into_iter().flat_map(|name| {
        // The first is 300 million columns a second.
        [("sampling_us", COLUMNS / 300), ("wall_us", 500_000)]
            .map(|(measure, limit)| (format!("maps.heights_{name}.{measure}"), limit))
    });
    screens.into_iter().chain(heights).chain([("maps.iso_png.wall_us".into(), 300_000)]).collect()
}

pub fn measure(tinore: &Path) -> Result<Vec<Figure>> {
    let folder = tempfile::tempdir()?;
    let median = |line: &str, threads: &str| -> Result<[u64; 3]> {
        let runs = (0..RUNS).map(|_| time(tinore, folder.path(), line, threads));
        let runs = runs.collect::<Result<Vec<_>>>()?;
        Ok([0, 1, 2].map(|measure| harness::median(runs.iter().map(|run| run[measure]))))
    };
    let mut figures = Vec::new();
    let mut record = |name: &str, values: &[u64]| {
        let names =
            ["wall_us", "cpu_us", "sampling_us"].map(|measure| format!("maps.{name}.{measure}"));
        figures.extend(names.into_iter().zip(values.iter().copied()));
    };

    for view in VIEWS {
        let at = |scale| {
            median(&format!("map --seed {SEED} --view {view} --scale {scale} --colors true"), "0")
        };
        let scales = SCALES.into_iter().map(at).collect::<Result<Vec<_>>>()?;
        let worst = |measure: usize| scales.iter().map(|run| run[measure]).fold(0, u64::max);
        record(&format!("screen_{view}"), &[worst(0), worst(1)]);
    }
    for name in ["classic", "bareiron"] {
        let line = format!("map --seed {SEED} --generator {name} {HEIGHTS} --json");
        record(&format!("heights_{name}"), &median(&line, "1")?);
    }
    let iso = format!("map --seed {SEED} --view iso --area -128,-128,127,127 -o map.png --yes");
    record("iso_png", &median(&iso, "0")?[..2]);
    record("seeds", &median("seeds --tries 10000", "0")?[..2]);
    Ok(figures)
}

/// Microseconds by the clock, of CPU, and of sampling if the command reports that.
/// With "0" `threads`, there is one for each core.
fn time(tinore: &Path, folder: &Path, line: &str, threads: &str) -> Result<[u64; 3]> {
    let [out, err] = ["out", "err"].map(|name| folder.join(name));
    let mut command = Command::new(tinore);
    command.args(line.split(' ')).current_dir(folder).env("RAYON_NUM_THREADS", threads);
    command.stdout(File::create(&out)?).stderr(File::create(&err)?);
    let start = Instant::now();
    let ended = command.spawn()?.wait4()?;
    let (wall, cpu) = (start.elapsed(), ended.rusage.utime + ended.rusage.stime);
    ensure!(ended.status.success(), "`tinore {line}` failed: {}", fs::read_to_string(err)?);
    let mut sampling = 0;
    if line.ends_with("--json") {
        let report: Value = serde_json::from_slice(&fs::read(out)?)?;
        sampling = report["sampling_us"].as_u64().context("the report has no sampling time")?;
    }
    Ok([wall.as_micros() as u64, cpu.as_micros() as u64, sampling])
}
