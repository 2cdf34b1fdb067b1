//! `tinore manual`: one manual page for all the commands, made from their definitions.

use std::io::{self, Write};

use clap::{Arg, Command};
use clap_mangen::Man;

use crate::command_line::definition;

const CLOSING: &str = "\
.SH EXIT STATUS
0 for done, 1 for failed, 2 for wrong usage.
.SH SEE ALSO
The docs folder of the release archive or the source has the whole manual.
Its settings.md lists the environment variables.";

type Section = fn(&Man, &mut dyn Write) -> io::Result<()>;

pub fn run() -> anyhow::Result<()> {
    let mut root = definition().disable_help_subcommand(true);
    root.build();
    let (man, mut page) = (Man::new(root.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    writeln!(page, ".SH COMMANDS")?;
    describe_subcommands(&root, &mut page)?;
    writeln!(page, "{CLOSING}")?;
    Ok(io::stdout().write_all(&page)?)
}

fn describe_subcommands(parent: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    for command in parent.get_subcommands() {
        writeln!(page, ".SS \"{}\"", command.get_bin_name().unwrap_or_default())?;
        let man = Man::new(command.clone().mut_args(hide_if_shared));
        let sections: [Section; 3] = [
            Man::render_description_section,
            Man::render_synopsis_section,
            Man::render_options_section,
        ];
        for render in sections {
            let mut section = Vec::new();
            render(&man, &mut section)?;
            // What would be a section of the command's own page is a paragraph of this one.
            for line in String::from_utf8_lossy(&section).lines() {
                writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
            }
        }
        describe_subcommands(command, page)?;
    }
    Ok(())
}

/// The options that every command takes are described once, at the top.
fn hide_if_shared(arg: Arg) -> Arg {
    if arg.is_global_set() || arg.get_id() == "help" { arg.hide(true) } else { arg }
}
