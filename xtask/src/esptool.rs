//! The flashing tests, and Espressif's esptool, with which they check themselves.

use std::fs;

use anyhow::{Context, Result};

use crate::dist::bundle;
use crate::shell::{self, cargo, run};

const REQUIREMENT: &str = "esptool==5.7.0";
const FOLDER: &str = "target/esptool";

/// They need the firmware images to be built.
pub fn test_flashing() -> Result<()> {
    if !cfg!(target_os = "linux") {
        eprintln!("the serial and flashing tests did not run: they need Linux");
        return Ok(());
    }
    ensure_installed()?;
    let tests = ["--locked", "--workspace", "--test", "flash"];
    run(cargo("clippy").args(tests).args(["--", "--deny", "warnings"]))?;
    run(bundle::cargo("test").args(tests).env("TINORE_XTASK", std::env::current_exe()?))
}

/// Installs it in a Python environment of its own, unless this very version is there.
fn ensure_installed() -> Result<()> {
    let folder = shell::root().join(FOLDER);
    let stamp = folder.join("installed.txt");
    if fs::read_to_string(&stamp).is_ok_and(|installed| installed == REQUIREMENT) {
        return Ok(());
    }
    run(shell::command("python3").args(["-m", "venv", FOLDER]))
        .context("install Python 3.10 or newer, with its venv module (python3-venv on Debian)")?;
    run(std::process::Command::new(folder.join("bin/pip")).args([
        "install",
        "--quiet",
        REQUIREMENT,
    ]))?;
    Ok(fs::write(stamp, REQUIREMENT)?)
}
