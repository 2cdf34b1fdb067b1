//! Results go to standard output, and messages to standard error. Neither panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;
pub use tinore_link::backup::file_time;
use tinore_link::words::damage_warning;
pub use tinore_link::words::{count, printable};
use tinore_schemas::admin::StoreUsage;
use tinore_schemas::{Dimension, EntityPos};

use crate::global::Global;

/// Prints a line for the person at the terminal. If nobody can read it, the command goes on.
macro_rules! note {
    ($($format:tt)*) => {{
        use std::io::Write as _;
        let line = format!("{}\n", format_args!($($format)*));
        std::io::stderr().write_all(line.as_bytes()).ok();
    }};
}
pub(crate) use note;

/// For every command whose result would otherwise pass for the whole world.
pub fn warn_of_damage(usage: &StoreUsage) {
    if let Some(warning) = damage_warning(usage) {
        note!("{warning}");
    }
}

/// Prints a line of a result.
pub fn print(line: impl Display) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// Prints a value on one line.
pub fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    print(serde_json::to_string(value)?)
}

/// Whether the command failed only because its reader, such as `head`, had seen enough.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// A failure that the command's result has already told of. It exits with status 1.
#[derive(Debug)]
pub struct Reported;

impl Display for Reported {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("see the result")
    }
}

impl std::error::Error for Reported {}

/// A mistake on the command line that only a command can see. It exits with status 2.
pub fn usage_error(message: impl Display) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).into()
}

/// Prints a command's result: `value` with `--json`, else `words`.
pub fn report(global: &Global, value: &impl Serialize, words: impl Display) -> anyhow::Result<()> {
    if global.json { print_json(value) } else { print(words) }
}

/// The headings above [`place_columns`].
pub fn place_heading() -> String {
    format!("{:<10} {:>9} {:>6} {:>9}", "dimension", "x", "y", "z")
}

/// Where an entity is, as columns of a table.
pub fn place_columns(dimension: Dimension, pos: EntityPos) -> String {
    let [x, y, z] = pos.to_blocks();
    format!("{:<10} {x:>9.1} {y:>6.1} {z:>9.1}", dimension.name())
}
