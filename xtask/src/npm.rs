//! The npm packages in `tests/`: the real client, the linter and the game data.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell;

/// Installs the packages unless they came from this very lock file, and returns their folder.
pub fn ensure_packages() -> Result<PathBuf> {
    let tests = shell::root().join("tests");
    let packages = tests.join("node_modules");
    let lock = fs::read(tests.join("package-lock.json")).context("cannot read npm's lock file")?;
    let installed_lock = packages.join(".installed-lock.json");
    if !fs::read(&installed_lock).is_ok_and(|installed| installed == lock) {
        shell::output(npm().arg("--version"))
            .context("install Node.js 26, with npm (https://nodejs.org)")?;
        shell::run(npm().args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]))?;
        fs::write(installed_lock, lock)?;
    }
    Ok(packages)
}

/// npm, in `tests/`.
pub fn npm() -> Command {
    let mut npm = shell::command(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.current_dir(shell::root().join("tests"));
    npm
}
