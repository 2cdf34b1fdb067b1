//! Parses the command line.

use std::iter::successors;
use std::path::PathBuf;

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, CommandFactory, FromArgMatches, Parser};

use crate::commands::Command;
use crate::global::Global;

const TARGET: &str = "target";

/// A Minecraft Java server that fits a microcontroller, and its toolkit
#[derive(Parser)]
#[command(name = "tinore", version, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

/// Every command and option, as clap describes them.
pub fn definition() -> clap::Command {
    Cli::command()
}

/// Of a global option, clap keeps only the values after the last subcommand that has any. No `-t`
/// may go unnoticed, so each level has its own, and they are gathered here.
pub fn parse() -> Cli {
    let any_path = OsStringValueParser::new().map(PathBuf::from);
    let root = definition().mut_arg(TARGET, |arg| arg.global(false).value_parser(any_path));
    let target = root.get_arguments().find(|arg| arg.get_id() == TARGET).cloned();
    let mut root = offer_below(root, &target.expect("every command takes a target"));
    let matches = root.get_matches_mut();
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());

    let mut typed: Vec<PathBuf> = Vec::new();
    let levels = successors(Some(&matches), |level| Some(level.subcommand()?.1));
    for level in levels.filter(|it| it.value_source(TARGET) == Some(ValueSource::CommandLine)) {
        typed.extend(level.get_many(TARGET).into_iter().flatten().cloned());
    }
    typed.dedup();
    let is_empty = |name: &PathBuf| name.as_os_str().is_empty();
    if typed.iter().any(is_empty) {
        root.error(ErrorKind::InvalidValue, "--target is empty; name a world").exit();
    } else if typed.is_empty() {
        // To a shell script, an empty variable is an unset one.
        cli.global.target.retain(|name| !is_empty(name));
    } else {
        (cli.global.target, cli.global.is_target_typed) = (typed, true);
    }
    cli
}

fn offer_below(command: clap::Command, arg: &Arg) -> clap::Command {
    command.mut_subcommands(|subcommand| offer_below(subcommand.arg(arg), arg))
}
