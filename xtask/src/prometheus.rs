//! Prometheus and promtool, which the tests of `tinore metrics` run.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{self, run};

const FOLDER: &str = "target/prometheus";

/// Unless they are on the PATH, unpacks Debian's packages. To install them would start a service.
pub fn ensure_installed() -> Result<()> {
    let folder = shell::root().join(FOLDER);
    let works = |program: &mut Command| shell::output(program.arg("--version")).is_ok();
    // Older releases have promtool in the first package.
    for name in ["prometheus", "promtool"] {
        let is_unpacked = || works(&mut Command::new(folder.join("usr/bin").join(name)));
        if is_unpacked() || works(&mut shell::command(name)) {
            continue;
        }
        ensure!(
            works(&mut shell::command("apt-get")),
            "install Prometheus, so that {name} is on the PATH: `brew install prometheus`, or \
             https://prometheus.io/download"
        );
        let downloads = tempfile::tempdir()?;
        let download =
            || run(Command::new("apt-get").args(["download", "-qq", name]).current_dir(&downloads));
        download()
            .or_else(|_| {
                run(shell::command("apt-get").args(["update", "-qq"])).and_then(|()| download())
            })
            .context("run `sudo apt-get update`, and try again")?;
        fs::create_dir_all(&folder)?;
        for package in fs::read_dir(&downloads)? {
            run(shell::command("dpkg-deb").arg("--extract").arg(package?.path()).arg(&folder))?;
        }
        ensure!(
            is_unpacked(),
            "the package {name} brought no {name} that runs; put one on the PATH"
        );
    }
    Ok(())
}
