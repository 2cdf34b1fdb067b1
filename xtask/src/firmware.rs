//! `cargo xtask firmware`: builds each board's image, and holds it to its memory budget.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use object::elf::PT_LOAD;
use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol, SectionKind};
use tinore_schemas::layout;

use crate::{riscv, shell};

pub const MANIFEST: [&str; 2] = ["--manifest-path", "firmware/Cargo.toml"];
const IMAGES: &str = "target/firmware";
/// One for all boards, so that they share their macros and build scripts.
const TARGET_DIR: &str = "target/firmware/build";

const KIB: u64 = 1024;
const LEAST_STACK: u64 = 32 * KIB;
const LEAST_HEAP: u64 = 80 * KIB;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Board {
    pub name: &'static str,
    pub target: &'static str,
}

pub const QEMU: Board = Board { name: "qemu", target: riscv::RV32IMC };
pub const BOARDS: [Board; 3] = [
    Board { name: "esp32c3", target: riscv::RV32IMC },
    Board { name: "esp32c6", target: "riscv32imac-unknown-none-elf" },
    QEMU,
];

impl Board {
    /// `cargo SUBCOMMAND` for this board's firmware.
    pub fn cargo(self, subcommand: &str) -> Result<Command> {
        let mut cargo = riscv::cargo(subcommand, self.target)?;
        cargo.args(MANIFEST).args(["--release", "--target-dir", TARGET_DIR]);
        cargo.args(["--features", self.name]);
        Ok(cargo)
    }

    pub fn image(self) -> PathBuf {
        shell::root().join(IMAGES).join(self.name).with_extension("elf")
    }

    /// Returns the image's path.
    pub fn build(self) -> Result<PathBuf> {
        shell::run(&mut self.cargo("build")?)?;
        let built = shell::root().join(TARGET_DIR).join(self.target).join("release");
        let image = self.image();
        // Renamed into place, as a virtual board may be loading the last one.
        let staged = image.with_extension(std::process::id().to_string());
        fs::copy(built.join(layout::PROJECT_NAME), &staged)?;
        fs::rename(staged, &image)?;
        Ok(image)
    }
}

/// In bytes.
pub struct Budget {
    pub flash: u64,
    /// Without the heap. On a chip, this includes the code that must run from RAM.
    pub statics: u64,
    heap: u64,
    stack: u64,
}

pub fn build_all() -> Result<()> {
    let mut budgets = Vec::new();
    for board in BOARDS {
        budgets.push((board, Budget::of(&fs::read(board.build()?)?)?));
    }
    println!("{:<28}{:>10}{:>10}{:>12}{:>10}", "bytes", "flash", "statics", "Wi-Fi heap", "stack");
    for (board, Budget { flash, statics, heap, stack }) in &budgets {
        let image = format!("{IMAGES}/{}.elf", board.name);
        println!("{image:<28}{flash:>10}{statics:>10}{heap:>12}{stack:>10}");
    }
    budgets.iter().try_for_each(|(board, budget)| budget.check(*board))
}

impl Budget {
    pub fn of(image: &[u8]) -> Result<Self> {
        let elf = ElfFile32::<LittleEndian>::parse(image)?;
        let address = |name| {
            let symbol =
                elf.symbol_by_name(name).with_context(|| format!("no {name} in the image"));
            symbol.map(|symbol| symbol.address())
        };
        let is_heap = |name: &str| name.contains("tinore_firmware") && name.contains("4HEAP");
        let heaps = elf.symbols().filter(|symbol| symbol.name().is_ok_and(is_heap));
        let heap = heaps.map(|symbol| symbol.size()).sum();
        let is_static = |name: &str| {
            [".data", ".bss", ".noinit", ".rwtext", ".trap", ".dram2"]
                .iter()
                .any(|kind| name.starts_with(kind))
        };
        let statics = elf.sections().filter(|section| {
            section.kind() != SectionKind::Other && section.name().is_ok_and(is_static)
        });
        let loaded = elf.elf_program_headers().iter();
        let loaded = loaded.filter(|segment| segment.p_type(LittleEndian) == PT_LOAD);
        Ok(Self {
            flash: loaded.map(|segment| u64::from(segment.p_filesz(LittleEndian))).sum(),
            statics: statics.map(|section| section.size()).sum::<u64>() - heap,
            heap,
            stack: address("_stack_start")? - address("_stack_end")?,
        })
    }

    fn check(&self, board: Board) -> Result<()> {
        let (name, Self { flash, heap, stack, .. }) = (board.name, self);
        ensure!(*stack >= LEAST_STACK, "{name} has {stack} B of stack, under {LEAST_STACK}");
        ensure!(
            board == QEMU || *heap >= LEAST_HEAP,
            "{name} has {heap} B of Wi-Fi heap, under {LEAST_HEAP}"
        );
        // An image pads its code to a page of the flash's cache.
        let room = u64::from(layout::APP.len) - 64 * KIB;
        ensure!(*flash <= room, "{name} takes {flash} B of flash, over {room}");
        Ok(())
    }
}
