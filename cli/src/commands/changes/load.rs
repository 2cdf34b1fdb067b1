//! `tinore changes load`: applies a list of changes from a file.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use tinore_link::dump::{self, Dump};
use tinore_link::editing::{Patch, UndoLog};

use super::{confirm_patch, report_edit};
use crate::global::Global;
use crate::output::{count, note};
use crate::progress;

#[derive(clap::Args)]
pub struct Args {
    /// CSV or JSON with x, y, z, block and optionally dimension; - is standard input
    file: PathBuf,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    let target = global.target()?;
    // Read first: the list may be coming from a command that holds this same world.
    let patch = read(&args.file)?;
    let mut client = target.connect()?;
    client.check_writable()?;
    if !confirm_patch(&mut client, &patch, |blocks| format!("set {blocks} in {target}"), global)? {
        return Ok(());
    }
    let log = UndoLog::of(&target);
    report_edit(progress::during(&mut client, |it| it.apply(&log, patch))?, global)
}

fn read(path: &Path) -> anyhow::Result<Patch> {
    let (name, dump) = match path.to_str() {
        Some("-") => ("standard input".into(), dump::read(io::stdin())),
        _ => (path.display().to_string(), dump::read_file(path)),
    };
    let Dump { changes, containers, overridden, ignored } =
        dump.with_context(|| format!("nothing was loaded from {name}"))?;
    if !ignored.is_empty() {
        note!("Ignoring the columns {ignored:?}.");
    }
    if overridden > 0 {
        note!("Ignoring {} for blocks that later rows also set.", count(overridden, "row"));
    }
    Ok(Patch { changes, containers })
}
