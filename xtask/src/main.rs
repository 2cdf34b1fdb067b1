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

const USAGE: &str = "\
usage: cargo xtask TASK

  test               set up what the tests need, then run all of them and the linters
  firmware           build each board's image in target/firmware, and print its memory budget
  board [OPTIONS]    run the firmware on QEMU; --help lists the options
  bench [--json]     measure the figures of docs/performance.md
  simulate [OPTIONS] play a simulated day on the whole server; --help lists the options
  fuzz [OPTIONS]     fuzz the parsers; --help lists the options
  tables [--check]   generate the game tables from minecraft-data, or check that they are current";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = match arguments[..] {
        ["test"] => test::all(),
        ["firmware"] => firmware::build_all(),
        ["board", ref options @ ..] => board::run(options),
        ["bench"] => bench::run(false),
        ["bench", "--json"] => bench::run(true),
        ["simulate", ref options @ ..] => simulate::run(options),
        ["fuzz", ref options @ ..] => fuzz::run(options),
        ["tables"] => tables::write(),
        ["tables", "--check"] => tables::check(),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
