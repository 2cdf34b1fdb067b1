//! `tinore top`: the dashboard, for one target or several, or for a seed.

use std::io::{IsTerminal, stdout};

use signal_hook::consts::TERM_SIGNALS;
use tinore_core::terrain::{Builtin, Generator};
use tinore_tui::Options;

use crate::args::SpecArgs;
use crate::global::Global;
use crate::output::usage_error;

pub fn run(args: &SpecArgs, global: &Global) -> anyhow::Result<()> {
    let seed = args.instead_of_target(global)?;
    seed.as_ref().map(Builtin::for_world).transpose().map_err(usage_error)?;
    if global.json || !stdout().is_terminal() {
        return Err(usage_error(
            "`top` draws on a terminal; in a script, use `tinore status` or `tinore monitor`",
        ));
    }
    let targets = if seed.is_some() { Vec::new() } else { global.targets_to_read()? };
    // Dying of a signal would leave the terminal in raw mode.
    let options = Options { seed, ..Options::default() };
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, options.stop.clone())?;
    for &signal in TERM_SIGNALS {
        signal_hook::flag::register(signal, options.stop.clone())?;
    }
    Ok(tinore_tui::run(targets, options)?)
}
