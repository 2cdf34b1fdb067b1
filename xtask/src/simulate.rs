//! `cargo xtask simulate`: the test suite's simulation of the whole server, for as long as asked.

use anyhow::Result;

use crate::shell;

/// Simulate players, an owner, disconnects and power cuts, and check that nothing is lost
#[derive(clap::Args)]
pub struct Options {
    /// Simulated hours; a run also goes on until every kind of event has happened
    #[arg(long, default_value_t = 24)]
    hours: u16,
    /// The same seed gives the same run
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(options: Options) -> Result<()> {
    shell::run(
        shell::cargo("test")
            .args(["--workspace", "--test", "server", "simulation::nothing_is_lost"])
            .args(["--", "--nocapture"])
            .env("TINORE_SIMULATE_HOURS", options.hours.to_string())
            .env("TINORE_SIMULATE_SEED", options.seed.to_string()),
    )
}
