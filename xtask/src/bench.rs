//! `cargo xtask bench`: builds `tinore` and the benchmarks in `bench/`, and runs those.

use anyhow::Result;

use crate::shell;

const BENCH: &str = "tinore-bench";

/// The benchmarks are optimised too, since their clients' own time is part of what they measure.
pub fn run(options: &[String]) -> Result<()> {
    let mut cargo = shell::cargo("build");
    let tinore = shell::built_tinore(cargo.args(["--release", "-p", "tinore", "-p", BENCH]))?;
    shell::run(std::process::Command::new(tinore.with_file_name(BENCH)).args(options))
}
