//! The size and the colours of the terminal that a map is printed on.

use std::env;
use std::io::{self, IsTerminal};

use tinore_maps::color::Depth;
use tinore_maps::text::Page;

/// The terminal, less a line for the prompt; 80 x 24 if output is piped.
pub fn page() -> Page {
    match io::stdout().is_terminal().then(crossterm::terminal::size) {
        Some(Ok((columns @ 1.., lines @ 1..))) => {
            Page { columns: columns.into(), lines: u32::from(lines) - 1 }
        }
        _ => Page { columns: 80, lines: 24 },
    }
}

#[derive(clap::Args)]
pub struct ColorArgs {
    /// Print in colour, with this many [default: what COLORTERM or TERM says]
    #[arg(long, value_parser = crate::args::one_of([Depth::True, Depth::Indexed, Depth::Sixteen], name))]
    colors: Option<Depth>,
}

fn name(depth: Depth) -> &'static str {
    match depth {
        Depth::True => "true",
        Depth::Indexed => "256",
        Depth::Sixteen => "16",
    }
}

impl ColorArgs {
    pub fn depth(&self) -> Depth {
        // On Windows the count also turns escape sequences on, so it is always taken.
        let detected = tinore_tui::terminal_depth();
        self.colors.unwrap_or(detected)
    }

    /// `None` for a pipe, a dumb terminal or `NO_COLOR`, unless the command line asks for colour.
    pub fn wanted(&self) -> Option<Depth> {
        let is_unwanted = tinore_tui::wanted_depth().is_none()
            || env::var_os("TERM").is_some_and(|term| term == "dumb")
            || !io::stdout().is_terminal();
        (self.colors.is_some() || !is_unwanted).then(|| self.depth())
    }
}
