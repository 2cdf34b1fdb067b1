//! The firmware images that go inside the binary.

use std::fs;
use std::process::Command;

use anyhow::Result;
use object::build::elf::Builder;

use crate::firmware::{self, Board};
use crate::shell;

const FOLDER: &str = "target/firmware/bundle";

/// The boards that `tinore flash` writes to.
pub(super) fn chips() -> impl Iterator<Item = Board> {
    firmware::BOARDS.into_iter().filter(|&board| board != firmware::QEMU)
}

/// Copies the built images without their symbols, which are over half of each file.
pub fn prepare() -> Result<()> {
    let folder = shell::root().join(FOLDER);
    fs::create_dir_all(&folder)?;
    for image in chips().map(Board::image) {
        let stripped = strip(&fs::read(&image)?)?;
        let copy = folder.join(image.file_name().unwrap_or_default());
        // Cargo goes by a file's time, and would build tinore again.
        if !fs::read(&copy).is_ok_and(|present| present == stripped) {
            fs::write(copy, stripped)?;
        }
    }
    Ok(())
}

fn strip(image: &[u8]) -> Result<Vec<u8>> {
    let mut elf = Builder::read(image)?;
    for symbol in &mut elf.symbols {
        // espflash reads the chip and its least revision from these.
        symbol.delete = !symbol.name.starts_with(b"build_info.");
    }
    let mut stripped = Vec::new();
    elf.write(&mut stripped)?;
    Ok(stripped)
}

/// `cargo SUBCOMMAND` for a `tinore` that holds the prepared images.
pub fn cargo(subcommand: &str) -> Command {
    let mut cargo = shell::cargo(subcommand);
    cargo.env("TINORE_BUNDLE_FIRMWARE", FOLDER);
    cargo
}
