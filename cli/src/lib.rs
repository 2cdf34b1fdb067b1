//! The `tinore` command: parses the command line, runs one command, and sets the exit status.

pub mod args;
mod command_line;
mod commands;
mod confirm;
mod flash;
mod global;
mod output;
mod progress;
mod screen;
mod wifi;

use std::process::ExitCode;

pub use crate::command_line::definition;
use crate::output::note;

pub fn run() -> ExitCode {
    let cli = command_line::parse();
    let Err(error) = cli.command.run(&cli.global) else { return ExitCode::SUCCESS };
    if output::is_closed_pipe(&error) {
        return ExitCode::SUCCESS;
    }
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        usage.exit();
    }
    if !error.is::<output::Reported>() {
        note!("error: {}", output::printable(&format!("{error:#}")));
    }
    ExitCode::FAILURE
}
