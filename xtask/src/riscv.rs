//! The RISC-V toolchain and emulator: installs what is missing, or says what to install.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell;

/// The ESP32-C3's target, and the virtual board's.
pub const RV32IMC: &str = "riscv32imc-unknown-none-elf";

const QEMU: &str = "qemu-system-riscv32";
const LIBRARIES: [&str; 3] = ["libcore-", "liballoc-", "libcompiler_builtins-"];

/// `cargo SUBCOMMAND --target TARGET` in the workspace's root, for any bare-metal RISC-V target.
pub fn cargo(subcommand: &str, target: &str) -> Result<Command> {
    let mut cargo = plain_cargo(subcommand, target);
    if let Some(sysroot) = ensure_target(target)? {
        // Unlike RUSTFLAGS, this adds to the flags in Cargo's configuration files.
        let flags = serde_json::json!(["--sysroot", sysroot]);
        cargo.arg("--config").arg(format!("target.{target}.rustflags={flags}"));
    }
    Ok(cargo)
}

/// The emulator, with no arguments yet.
pub fn qemu() -> Result<Command> {
    let elsewhere = "`brew install qemu` or `winget install SoftwareFreedomConservancy.QEMU`";
    shell::ensure_program([QEMU, "--version"], "qemu-system-misc", elsewhere)?;
    Ok(shell::command(QEMU))
}

fn plain_cargo(subcommand: &str, target: &str) -> Command {
    let mut cargo = shell::cargo(subcommand);
    // Flags that are meant for the host would replace the target's own.
    cargo.args(["--target", target]).env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
    cargo
}

/// Returns a sysroot of our own if the toolchain neither has the target nor can add it.
fn ensure_target(target: &str) -> Result<Option<PathBuf>> {
    let toolchain = shell::output(shell::command("rustc").args(["--print", "sysroot"]))?;
    if library_folder(Path::new(&toolchain), target).is_dir() {
        return Ok(None);
    }
    let version = shell::output(shell::command("rustc").arg("--version"))?;
    let version = version.split(' ').nth(1).context("rustc did not give its version")?;
    let sysroot = shell::root().join("target/riscv-sysroot").join(version);
    if !library_folder(&sysroot, target).is_dir() {
        eprintln!("adding the {target} target");
        if shell::output(shell::command("rustup").args(["target", "add", target])).is_ok() {
            return Ok(None);
        }
        eprintln!("rustup cannot add it; building it from conda-forge's rust-src");
        build_libraries(&sysroot, version, target)
            .with_context(|| format!("install the target: `rustup target add {target}`"))?;
    }
    Ok(Some(sysroot))
}

fn library_folder(sysroot: &Path, target: &str) -> PathBuf {
    sysroot.join("lib/rustlib").join(target).join("lib")
}

/// Has Cargo build the standard library for an empty crate, and keeps the result.
fn build_libraries(sysroot: &Path, version: &str, target: &str) -> Result<()> {
    let scratch = shell::root().join("target/riscv-scratch");
    if scratch.exists() {
        fs::remove_dir_all(&scratch)?;
    }
    let (source, empty, staged) = (scratch.join("src"), scratch.join("empty"), scratch.join("lib"));
    fs::create_dir_all(empty.join("src"))?;
    fs::create_dir_all(&staged)?;
    fs::write(empty.join("src/lib.rs"), "#![no_std]\n")?;
    fs::write(
        empty.join("Cargo.toml"),
        "[package]\nname = 'empty'\nedition = '2024'\n[workspace]\n",
    )?;

    shell::run(
        shell::command("micromamba")
            .args(["create", "--quiet", "--yes", "--no-deps", "--channel", "conda-forge"])
            .arg(format!("rust-src={version}"))
            .arg("--prefix")
            .arg(&source),
    )?;
    shell::run(
        plain_cargo("build", target)
            .args(["--release", "--target-dir", "built", "-Zbuild-std=core,alloc"])
            .arg("-Zbuild-std-features=compiler-builtins-mem")
            .current_dir(&empty)
            .env("RUSTC_BOOTSTRAP", "1")
            // Link-time optimisation needs the bitcode.
            .env("RUSTFLAGS", "-Cembed-bitcode=yes")
            .env("__CARGO_TESTS_ONLY_SRC_ROOT", source.join("lib/rustlib/src/rust/library")),
    )?;

    for file in fs::read_dir(empty.join("built").join(target).join("release/deps"))? {
        let file = file?;
        if LIBRARIES.iter().any(|prefix| file.file_name().to_string_lossy().starts_with(prefix)) {
            fs::copy(file.path(), staged.join(file.file_name()))?;
        }
    }
    // The folder appears whole or not at all, so an interrupted build is simply done again.
    fs::create_dir_all(sysroot.join("lib/rustlib").join(target))?;
    fs::rename(staged, library_folder(sysroot, target))?;
    Ok(fs::remove_dir_all(scratch)?)
}
