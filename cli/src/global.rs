//! The options that every command takes.

use std::path::{Path, PathBuf};

use tinore_desktop::Folder;
use tinore_link::{LinkError, Target};

use crate::output::usage_error;

#[derive(clap::Args)]
#[command(next_help_heading = "Options for every command", next_display_order = 100)]
pub struct Global {
    /// A world folder, a backup file, HOST:PORT, a serial port or a saved board's name
    /// [default: ./world, or the only board]
    #[arg(short, long, global = true, env = "TINORE_TARGET")]
    pub target: Vec<PathBuf>,
    /// The file with the admin key for HOST:PORT, in place of TINORE_KEY
    #[arg(long, global = true, value_name = "FILE")]
    pub key_file: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Go ahead without asking
    #[arg(short, long, global = true)]
    pub yes: bool,
    /// Say what would change, and change nothing
    #[arg(long, global = true)]
    pub dry_run: bool,
    /// The target is from the command line. One from the environment is only a default.
    #[arg(skip)]
    pub is_target_typed: bool,
}

impl Global {
    /// The folder that a command was given as DIR, unless `-t` says otherwise.
    pub fn folder(&self, dir: &Path) -> anyhow::Result<Folder> {
        if self.is_target_typed && self.target != [dir] {
            return Err(usage_error("DIR and --target name different worlds; leave out either"));
        }
        Ok(Folder::new(dir))
    }

    /// The one target of a command that may write, which never guesses between candidates.
    pub fn target(&self) -> anyhow::Result<Target> {
        if self.target.is_empty() {
            Target::only().map_err(to_usage)
        } else {
            self.target_to_read()
        }
    }

    /// The one target of a command that only reads, which prefers `./world` to any board.
    pub fn target_to_read(&self) -> anyhow::Result<Target> {
        if self.target.len() > 1 {
            return Err(usage_error("this command takes one --target"));
        }
        let name = self.target.first().map(PathBuf::as_path);
        Target::resolve(name, self.key_file.as_deref()).map_err(to_usage)
    }

    /// The targets of a command that watches any number of them.
    pub fn targets_to_read(&self) -> anyhow::Result<Vec<Target>> {
        let resolve = |name| Target::resolve(name, self.key_file.as_deref()).map_err(to_usage);
        match &self.target[..] {
            [] => Ok(vec![resolve(None)?]),
            names => names.iter().map(|name| resolve(Some(name))).collect(),
        }
    }
}

fn to_usage(error: LinkError) -> anyhow::Error {
    match error {
        LinkError::Ambiguous(_) => usage_error(error),
        error => error.into(),
    }
}
