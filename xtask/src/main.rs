//! Developer tasks, run as `cargo xtask TASK`.

use std::process::ExitCode;

use clap::Parser;
use xtask::{bench, board, dist, exact, firmware, fuzz, simulate, tables, test};

/// Developer tasks for tinore
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Task {
    /// Set up what the tests need, then run all of them and the linters
    Test,
    /// Build each board's image in target/firmware, and print its memory budget
    Firmware,
    Board(board::Options),
    Dist(dist::Options),
    /// Measure the figures of docs/performance.md
    #[command(disable_help_flag = true)]
    Bench {
        #[arg(allow_hyphen_values = true)]
        options: Vec<String>,
    },
    /// Measure only instructions, bytes, RAM and image sizes, and check them as the tests do
    Exact {
        /// Save them as those that the tests compare with
        #[arg(long)]
        record: bool,
    },
    Simulate(simulate::Options),
    Fuzz(fuzz::Options),
    /// Generate the game tables from minecraft-data
    Tables {
        /// Only check that they are current
        #[arg(long)]
        check: bool,
    },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Test => test::all(),
        Task::Firmware => firmware::build_all(),
        Task::Board(options) => board::run(options),
        Task::Dist(options) => dist::run(options),
        Task::Bench { options } => bench::run(&options),
        Task::Exact { record } => exact::run(record),
        Task::Simulate(options) => simulate::run(options),
        Task::Fuzz(options) => fuzz::run(options),
        Task::Tables { check: false } => tables::write(),
        Task::Tables { check: true } => tables::check(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
