//! `tinore completions`: a script that teaches a shell the commands and options.

use std::io::{self, Write};

use clap_complete::Shell;

use crate::command_line::definition;

pub fn run(shell: Shell) -> anyhow::Result<()> {
    // clap_complete panics at a closed pipe, so it is given memory to write to.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut definition(), "tinore", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
