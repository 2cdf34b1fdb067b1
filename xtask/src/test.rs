//! `cargo xtask test`: every linter and test, quickest first. It stops at the first failure.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::dist::bundle;
use crate::exact::{self, rv32};
use crate::shell::{self, cargo, run};
use crate::{firmware, npm, prometheus, riscv, tables};

const WORKSPACE: [&str; 2] = ["--locked", "--workspace"];
const DENY_WARNINGS: [&str; 3] = ["--", "--deny", "warnings"];

pub fn all() -> Result<()> {
    set_up()?;
    lint()?;
    firmware::build_all()?;
    exact::check(&exact::measure()?)?;
    // As in a release, the binary that is tested holds the firmware.
    bundle::prepare()?;
    run(bundle::cargo("test").args(WORKSPACE).env("INSTA_UPDATE", "no"))?;
    javascript_tests()?;
    crate::esptool::test_flashing()?;
    eprintln!("everything passed");
    Ok(())
}

/// Done first, so that a missing tool is named before minutes of compiling.
fn set_up() -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if shell::output(cargo(subcommand).arg("--version")).is_err() {
            run(shell::command("rustup").args(["component", "add", component]))
                .with_context(|| format!("install {component}"))?;
        }
    }
    if cfg!(target_os = "linux") {
        shell::ensure_program(["tmux", "-V"], "tmux", "or your system's package")?;
    }
    npm::ensure_packages()?;
    riscv::qemu()?;
    prometheus::ensure_installed()?;
    riscv::cargo("build", riscv::RV32IMC)?;
    Ok(())
}

fn lint() -> Result<()> {
    run(cargo("fmt").args(["--all", "--check"]))?;
    run(cargo("fmt").args(rv32::MANIFEST).arg("--check"))?;
    run(cargo("fmt").args(firmware::MANIFEST).arg("--check"))?;
    tables::check()?;
    run(npm::npm().args(["run", "--silent", "lint"]))?;
    let everything = ["--all-targets", "--features", "tinore-fuzz/libfuzzer"];
    run(cargo("clippy").args(WORKSPACE).args(everything).args(DENY_WARNINGS))?;
    run(rv32::cargo("clippy")?.args(DENY_WARNINGS))?;
    // Of the firmware's dependencies, these two are ours, and may have 32-bit faults of their own.
    let mut core_clippy = riscv::cargo("clippy", riscv::RV32IMC)?;
    let core = ["--locked", "--package", "tinore-schemas", "--package", "tinore-core"];
    run(core_clippy.args(core).args(DENY_WARNINGS))?;
    firmware::BOARDS.iter().try_for_each(|board| run(board.cargo("clippy")?.args(DENY_WARNINGS)))
}

fn javascript_tests() -> Result<()> {
    let binary = shell::built_tinore(bundle::cargo("test").args(WORKSPACE).arg("--no-run"))?;
    let mut node = shell::command("node");
    // The clients play in real time, so most of a test is waiting, however few the cores.
    node.args(["--test", "--test-concurrency=4"]).env("TINORE_BIN", binary);
    node.env("TINORE_XTASK", std::env::current_exe()?);
    node.env("TINORE_QEMU_IMAGE", firmware::QEMU.image());
    // Node would pass if a pattern matched nothing.
    for folder in ["tests/conformance", "tests/e2e"] {
        let entries = fs::read_dir(shell::root().join(folder));
        let entries = entries.with_context(|| format!("cannot list {folder}"))?;
        let mut files = Vec::new();
        for entry in entries {
            files.push(format!("{folder}/{}", entry?.file_name().to_string_lossy()));
        }
        files.retain(|file| file.ends_with(".test.js"));
        ensure!(!files.is_empty(), "{folder} has no tests");
        files.sort();
        node.args(files);
    }
    run(&mut node)
}
