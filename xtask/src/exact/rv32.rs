//! Builds the program in `rv32-bench`, and reads the figures that it prints under QEMU.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::figures::Figure;
use crate::{riscv, shell};

pub const MANIFEST: [&str; 2] = ["--manifest-path", "xtask/rv32-bench/Cargo.toml"];
const TARGET_DIR: &str = "target/rv32-bench";

/// The instruction set of an ESP32-C3, with a clock that ticks once an instruction.
const MACHINE: &str = "-M virt -cpu rv32,a=false,f=false,d=false -icount shift=0 \
                       -bios none -display none -monitor none -serial stdio";

/// `cargo SUBCOMMAND` for the program.
pub fn cargo(subcommand: &str) -> Result<Command> {
    let mut cargo = riscv::cargo(subcommand, riscv::RV32IMC)?;
    cargo.args(MANIFEST).args(["--release", "--target-dir", TARGET_DIR]);
    Ok(cargo)
}

pub fn measure() -> Result<Vec<Figure>> {
    shell::run(&mut cargo("build")?)?;
    let program = format!("{TARGET_DIR}/{}/release/rv32-bench", riscv::RV32IMC);
    let mut qemu = riscv::qemu()?;
    let output = qemu.args(MACHINE.split(' ')).args(["-kernel", &program]).output()?;
    let [printed, complaint] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    ensure!(output.status.success(), "the benchmark failed:\n{printed}{complaint}");
    let figure = |line: &str| {
        let (name, value) = line.split_once(' ')?;
        Some((name.to_owned(), value.parse().ok()?))
    };
    printed
        .lines()
        .map(|line| figure(line).with_context(|| format!("not a figure: {line}")))
        .collect()
}
