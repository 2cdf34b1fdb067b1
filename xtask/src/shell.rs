//! Running other programs from the workspace's root.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the workspace")
}

pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    command
}

pub fn cargo(subcommand: &str) -> Command {
    let mut cargo = command("cargo");
    cargo.arg(subcommand);
    cargo
}

/// Shows the command and runs it. Anything but success is an error.
pub fn run(command: &mut Command) -> Result<()> {
    let line = command_line(command);
    eprintln!("$ {line}");
    let status = command.status().with_context(|| format!("cannot start `{line}`"))?;
    ensure!(status.success(), "`{line}` failed ({status})");
    Ok(())
}

/// What the command prints, trimmed.
pub fn output(command: &mut Command) -> Result<String> {
    let line = command_line(command);
    let output = command.output().with_context(|| format!("cannot start `{line}`"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "`{line}` failed: {}", complaint.trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Runs a Cargo command that builds, and returns every file that it made or found current.
pub fn built_files(cargo: &mut Command) -> Result<Vec<PathBuf>> {
    let messages =
        output(cargo.arg("--message-format=json-render-diagnostics").stderr(Stdio::inherit()))?;
    let mut files = Vec::new();
    for message in messages.lines() {
        let message: serde_json::Value = serde_json::from_str(message)?;
        let names = message["filenames"].as_array().into_iter().flatten();
        files.extend(names.filter_map(|name| name.as_str()).map(PathBuf::from));
    }
    Ok(files)
}

/// The `tinore` that a Cargo command builds, wherever its target folder is.
pub fn built_tinore(cargo: &mut Command) -> Result<PathBuf> {
    let name = format!("tinore{}", std::env::consts::EXE_SUFFIX);
    let binary = built_files(cargo)?.into_iter().find(|file| file.ends_with(&name));
    binary.context("Cargo built no `tinore`")
}

fn command_line(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

/// Installs a Debian package unless a program of it answers to a flag. Only root can.
pub fn ensure_program([program, flag]: [&str; 2], package: &str, elsewhere: &str) -> Result<()> {
    let works = |program, flag| output(command(program).arg(flag)).is_ok();
    if works(program, flag) {
        return Ok(());
    }
    let is_root = output(command("id").arg("-u")).is_ok_and(|id| id == "0");
    ensure!(
        is_root && works("apt-get", "--version"),
        "{program} must be on the PATH: `sudo apt-get install {package}`, {elsewhere}"
    );
    run(command("apt-get").args(["update", "-qq"]))?;
    let install = ["install", "-qq", "--no-install-recommends", package];
    run(command("apt-get").args(install).env("DEBIAN_FRONTEND", "noninteractive"))?;
    ensure!(works(program, flag), "{package} did not bring {program}; install what has it");
    Ok(())
}
