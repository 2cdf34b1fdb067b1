//! `cargo xtask bench`: measures the figures of docs/performance.md, a part at a time.

// It reads a process's time and memory from /proc.
#[cfg(target_os = "linux")]
mod dashboard;
pub mod exact;
mod harness;
mod link;
mod maps;
#[path = "../../../cli/tests/cli/player.rs"]
mod player;
mod report;
pub mod rv32;
#[path = "../../../cli/tests/cli/throttle.rs"]
mod throttle;
mod toolkit;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;

use crate::shell;

/// A name such as `rv32_instructions.chunk`, and its value.
type Figure = (String, u64);

/// Figures that are taken with the release `tinore`, and depend on the machine and its load.
struct Part {
    name: &'static str,
    measure: fn(&Path) -> Result<Vec<Figure>>,
    /// The most that each figure may be, which may follow from what was measured.
    targets: fn(&[Figure]) -> Vec<Figure>,
}

const EXACT: &str = "exact";
const PARTS: &[Part] = &[
    Part { name: "toolkit", measure: toolkit::measure, targets: toolkit::targets },
    Part { name: "maps", measure: maps::measure, targets: |_| maps::targets() },
    Part { name: "link", measure: link::measure, targets: |_| link::targets().collect() },
    #[cfg(target_os = "linux")]
    Part { name: "dashboard", measure: dashboard::measure, targets: |_| dashboard::targets() },
];

/// Measure the figures of docs/performance.md
#[derive(clap::Args)]
pub struct Options {
    /// Only these; the default is all
    #[arg(value_parser = PossibleValuesParser::new(PARTS.iter().map(|part| part.name).chain([EXACT])))]
    parts: Vec<String>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    /// Save the exact figures as those that the tests compare with
    #[arg(long)]
    record: bool,
    /// Time this `tinore` instead of making a release build
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

pub fn run(options: Options) -> Result<()> {
    let is_chosen = |name| options.parts.is_empty() || options.parts.iter().any(|it| it == name);
    let (mut figures, mut targets, mut verdict) = (Vec::new(), Vec::new(), Ok(()));
    if is_chosen(EXACT) || options.record {
        (figures, targets) = (exact::measure()?, exact::targets());
        if options.record {
            exact::record(&figures)?;
        }
        verdict = exact::check(&figures);
    }
    let parts: Vec<_> = PARTS.iter().filter(|part| is_chosen(part.name)).collect();
    if !parts.is_empty() {
        let binary = std::path::absolute(options.binary.map_or_else(release_binary, Ok)?)?;
        for part in parts {
            eprintln!("measuring {}", part.name);
            figures.extend((part.measure)(&binary).context(part.name)?);
            targets.extend((part.targets)(&figures));
        }
    }
    match options.json {
        true => println!("{:#}", report::grouped(&figures)),
        false => report::print_table(&figures, &targets),
    }
    // Only an exact figure can fail the run.
    for miss in report::misses(&figures, &targets)? {
        eprintln!("warning: {miss}");
    }
    verdict
}

fn release_binary() -> Result<PathBuf> {
    shell::built_tinore(shell::cargo("build").args(["--release", "--package", "tinore"]))
}
