//! Developer tasks, run as `cargo xtask TASK`.

mod bench;
mod board;
mod esptool;
mod firmware;
mod fuzz;
mod npm;
mod prometheus;
mod riscv;
mod shell;
mod simulate;
mod tables;
mod test;

use std::process::ExitCode;

use clap::Parser;

/// Developer tasks for tinore
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Task {
    /// Set up what the tests need, then run all of them and the linters
    Test,
    /// Build each board's image in target/firmware, and print its memory budget
    Firmware,
    Board(board::Options),
    Bench(bench::Options),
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
        Task::Bench(options) => bench::run(options),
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
