//! `cargo xtask fuzz`: runs the fuzz targets under libFuzzer, one after another.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{self, cargo};

/// Fuzz the parsers
#[derive(clap::Args)]
pub struct Options {
    /// Only this target; `cargo fuzz list` names them
    target: Option<String>,
    /// How long each target runs
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    minutes: u16,
    /// Run the target on this one input instead, such as a finding
    #[arg(long, requires = "target", conflicts_with = "minutes")]
    replay: Option<std::path::PathBuf>,
}

/// An input may have 4 KiB, and take 20 s. Quick inputs are mutated more often than slow ones.
const FLAGS: [&str; 4] =
    ["-max_len=4096", "-timeout=20", "-entropic_scale_per_exec_time=1", "-print_final_stats=1"];

pub fn run(options: Options) -> Result<()> {
    if shell::output(cargo("fuzz").arg("--version")).is_err() {
        shell::run(cargo("install").args(["--locked", "cargo-fuzz"]))?;
    }
    let all = shell::output(cargo("fuzz").arg("list"))?;
    let mut targets: Vec<_> = all.lines().collect();
    if let Some(only) = options.target.as_deref() {
        ensure!(
            targets.contains(&only),
            "no target is called {only:?}; use {}",
            targets.join(", ")
        );
        targets = vec![only];
    }
    if let Some(input) = options.replay {
        return shell::run(fuzzer(targets[0]).arg(std::path::absolute(input)?));
    }
    let time = format!("-max_total_time={}", 60 * u32::from(options.minutes));
    targets.into_iter().try_for_each(|target| {
        shell::run(fuzzer(target).args(["--", &time]).args(FLAGS))
            .with_context(|| format!("fuzzing {target} (a finding is in fuzz/artifacts/{target})"))
    })
}

/// Sanitizers need a nightly compiler, and have nothing to find in code with no `unsafe`.
/// cargo-fuzz turns on debug assertions, and with them overflow checks.
fn fuzzer(target: &str) -> Command {
    let mut cargo = cargo("fuzz");
    cargo.env("CARGO_PROFILE_RELEASE_LTO", "off").env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "2");
    cargo.args(["run", "--sanitizer", "none", "--features", "libfuzzer"]);
    cargo.args(["--codegen-units", "16", "--target-dir", "target/fuzz", target]);
    cargo
}
