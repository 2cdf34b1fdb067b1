//! `cargo xtask bench`: measures the figures of docs/performance.md, a part at a time.

// Its serial port is a pseudo-terminal.
#[cfg(unix)]
mod board;
// Those for Linux alone read a process's time and memory from /proc.
mod commands;
#[cfg(target_os = "linux")]
mod crowd;
#[cfg(target_os = "linux")]
mod dashboard;
mod harness;
mod link;
mod maps;
#[cfg(target_os = "linux")]
mod peer;
#[path = "../../cli/tests/cli/player.rs"]
mod player;
#[cfg(unix)]
mod pty;
mod report;
#[cfg(target_os = "linux")]
mod serving;
#[path = "../../cli/tests/cli/throttle.rs"]
mod throttle;
mod toolkit;
#[cfg(target_os = "linux")]
mod usage;
#[cfg(target_os = "linux")]
mod visits;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use xtask::exact;
use xtask::figures::{Figure, misses};

/// Figures that are taken with the release `tinore`, and depend on the machine and its load.
struct Part {
    name: &'static str,
    measure: fn(&Path) -> Result<Vec<Figure>>,
    /// The most that each figure may be, which may follow from what was measured.
    targets: fn(&[Figure]) -> Vec<Figure>,
}

const EXACT: &str = "exact";
const PARTS: &[Part] = &[
    #[cfg(unix)]
    Part {
        name: "board",
        measure: |tinore| board::Load::EightPlayers.measure(tinore),
        targets: |_| board::Load::EightPlayers.targets(),
    },
    #[cfg(unix)]
    Part {
        name: "full_board",
        measure: |tinore| board::Load::FullBoard.measure(tinore),
        targets: |_| board::Load::FullBoard.targets(),
    },
    Part { name: "toolkit", measure: toolkit::measure, targets: toolkit::targets },
    Part { name: "commands", measure: commands::measure, targets: commands::targets },
    #[cfg(unix)]
    Part {
        name: "board_commands",
        measure: commands::board::measure,
        targets: commands::board::targets,
    },
    Part { name: "maps", measure: maps::measure, targets: |_| maps::targets() },
    Part { name: "link", measure: link::measure, targets: |_| link::targets().collect() },
    #[cfg(target_os = "linux")]
    Part { name: "dashboard", measure: dashboard::measure, targets: |_| dashboard::targets() },
    #[cfg(target_os = "linux")]
    Part { name: "serving", measure: serving::measure, targets: |_| serving::targets() },
    #[cfg(target_os = "linux")]
    Part { name: "crowd", measure: crowd::measure, targets: |_| crowd::targets() },
];

/// Measure the figures of docs/performance.md
#[derive(Parser)]
#[command(name = "cargo xtask bench", bin_name = "cargo xtask bench")]
struct Options {
    /// Only these; the default is all
    #[arg(value_parser = PossibleValuesParser::new(PARTS.iter().map(|part| part.name).chain([EXACT])))]
    parts: Vec<String>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    /// Time this `tinore` instead of the release build
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Instead, compare with the 1.21.8 server that runs on this machine at this address
    #[cfg(target_os = "linux")]
    #[arg(long, value_name = "ADDR:PORT", requires = "peer_pid", conflicts_with = "parts")]
    peer: Option<String>,
    /// That server's process
    #[cfg(target_os = "linux")]
    #[arg(long, value_name = "PID", requires = "peer")]
    peer_pid: Option<u32>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let beside = std::env::current_exe()?.with_file_name("tinore");
    let binary = std::path::absolute(options.binary.unwrap_or(beside))?;
    #[cfg(target_os = "linux")]
    if let Some((address, pid)) = options.peer.zip(options.peer_pid) {
        let comparison = peer::compare(&binary, &address, pid)?;
        match options.json {
            true => println!("{:#}", comparison.to_json()),
            false => comparison.print_table(),
        }
        return Ok(());
    }
    let is_chosen = |name| options.parts.is_empty() || options.parts.iter().any(|it| it == name);
    let (mut figures, mut targets, mut verdict) = (Vec::new(), Vec::new(), Ok(()));
    if is_chosen(EXACT) {
        (figures, targets) = (exact::measure()?, exact::targets());
        verdict = exact::check(&figures);
    }
    for part in PARTS.iter().filter(|part| is_chosen(part.name)) {
        eprintln!("measuring {}", part.name);
        figures.extend((part.measure)(&binary).context(part.name)?);
        targets.extend((part.targets)(&figures));
    }
    match options.json {
        true => println!("{:#}", report::grouped(&figures)),
        false => report::print_table(&figures, &targets),
    }
    // Only an exact figure can fail the run.
    for miss in misses(&figures, &targets)? {
        eprintln!("warning: {miss}");
    }
    verdict
}
