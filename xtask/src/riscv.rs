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
        eprintln!("rustup cannot add it; building it from source");
        build_libraries(&sysroot, target)
            .with_context(|| format!("install the target: `rustup target add {target}`"))?;
    }
    Ok(Some(sysroot))
}

fn library_folder(sysroot: &Path, target: &str) -> PathBuf {
    sysroot.join("lib/rustlib").join(target).join("lib")
}

/// Has Cargo build the standard library for an empty crate, and keeps the result.
fn build_libraries(sysroot: &Path, target: &str) -> Result<()> {
    shell::run(shell::command("rustup").args(["component", "add", "rust-src"]))?;
    let folder = sysroot.join("lib/rustlib").join(target);
    fs::create_dir_all(&folder)?;
    let (empty, staged) = (tempfile::tempdir_in(&folder)?, tempfile::tempdir_in(&folder)?);
    fs::write(empty.path().join("lib.rs"), "#![no_std]\n")?;
    let manifest =
        "package = { name = 'empty', edition = '2024' }\nlib.path = 'lib.rs'\n[workspace]";
    fs::write(empty.path().join("Cargo.toml"), manifest)?;

    let built = shell::built_files(
        plain_cargo("build", target)
            .args(["--release", "--target-dir", "built", "-Zbuild-std=core,alloc"])
            .arg("-Zbuild-std-features=compiler-builtins-mem")
            .current_dir(&empty)
            .env("RUSTC_BOOTSTRAP", "1")
            // Link-time optimisation needs the bitcode.
            .env("RUSTFLAGS", "-Cembed-bitcode=yes"),
    )?;
    for file in built {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        if LIBRARIES.iter().any(|prefix| name.starts_with(prefix)) {
            fs::copy(&file, staged.path().join(&*name))?;
        }
    }
    // The folder appears whole or not at all, so an interrupted build is simply done again.
    Ok(fs::rename(staged.keep(), library_folder(sysroot, target))?)
}
