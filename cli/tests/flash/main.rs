//! `tinore flash` against a simulated ROM loader, with the real firmware images.
//!
//! It needs those images, the virtual board and esptool, so `cargo xtask test` runs it.
#![cfg(target_os = "linux")]

#[path = "../cli/harness.rs"]
pub mod harness;
#[path = "../rig/mod.rs"]
pub mod rig;

mod archive;
mod esptool;
mod rom;
mod setup;
mod virtual_board;
mod writing;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};

use harness::{Outcome, Process, Sandbox};
use rig::board::{Board, Kept, PASSWORD};
use rig::line::Line;
use rom::{Model, Rom};
use tinore_schemas::layout::{FLASH_BYTES, Partition, SETTINGS, WORLD};

/// Something that `cargo xtask test` puts under `target`.
fn built(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target").join(name);
    assert!(path.exists(), "{} is missing; run `cargo xtask test`", path.display());
    path
}

fn span(partition: Partition) -> Range<usize> {
    partition.offset as usize..partition.end() as usize
}

fn is_blank(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0xff)
}

/// A board in download mode on the port `tty`. A pseudo-terminal has no reset line, so the tests
/// press the buttons.
struct Bench {
    sandbox: Sandbox,
    line: Line,
    rom: Arc<Mutex<Rom>>,
    board: Board,
}

impl Bench {
    fn new(model: Model, flash_bytes: u32) -> Self {
        let sandbox = Sandbox::new();
        let rom = Arc::new(Mutex::new(Rom::new(model, vec![0xff; flash_bytes as usize])));
        let line = Line::plugged_in_at(sandbox.path("tty"));
        line.attach(rom.clone());
        Self { board: Board::new(sandbox.path("partition")), sandbox, line, rom }
    }

    fn blank() -> Self {
        Self::new(rom::C3, FLASH_BYTES)
    }

    /// Flashed, on Wi-Fi, built in, and back in download mode.
    fn in_use() -> Self {
        let bench = Self::blank();
        bench.flash_ok("--wifi home --seed 7");
        bench.sandbox.ok("changes fill 0 200 0 9 200 9 glass -t tty --yes");
        bench.enter_download_mode();
        bench
    }

    fn flash_bytes(&self) -> Vec<u8> {
        self.rom.lock().unwrap().flash.clone()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.sandbox.command(line);
        command.env("TINORE_FIRMWARE_DIR", built("firmware")).env("TINORE_WIFI_PASSWORD", PASSWORD);
        command
    }

    /// Returns once the write is over and the command waits for the firmware.
    fn write(&self, command: &mut Command) -> Process {
        let process = Process::start(command);
        process.err.find("Press the board's reset button");
        process
    }

    fn flash(&self, arguments: &str) -> Outcome {
        let process = self.write(&mut self.command(&format!("flash -t tty {arguments}")));
        self.boot();
        process.finish()
    }

    #[track_caller]
    fn flash_ok(&self, arguments: &str) -> String {
        let outcome = self.flash(arguments);
        assert_eq!(outcome.code, Some(0), "{outcome:?}");
        outcome.out
    }

    /// Checks the error, and that no byte of the flash changed.
    #[track_caller]
    fn refuses(&self, arguments: &str, cause: &str) {
        let before = self.flash_bytes();
        let outcome =
            Process::start(&mut self.command(&format!("flash -t tty {arguments}"))).finish();
        assert!(outcome.code != Some(0) && outcome.err.contains(cause), "{outcome:?}");
        assert!(self.flash_bytes() == before);
        self.rom.lock().unwrap().reset();
    }

    /// Hands the port to the core, running on what the flash holds.
    fn boot(&self) {
        let flash = self.flash_bytes();
        fs::remove_file(&self.board.store).ok();
        if !is_blank(&flash[span(WORLD)]) {
            fs::write(&self.board.store, &flash[span(WORLD)]).unwrap();
        }
        if is_blank(&flash[span(SETTINGS)]) {
            *self.board.kept() = Kept::default();
        }
        self.line.attach(self.board.boot());
    }

    fn enter_download_mode(&self) {
        self.line.wire().device = None;
        let mut rom = self.rom.lock().unwrap();
        rom.reset();
        rom.flash[span(WORLD)].copy_from_slice(&fs::read(&self.board.store).unwrap());
        // These stand for the settings, which the rig keeps in memory.
        rom.flash[span(SETTINGS)].fill(0x5e);
        drop(rom);
        self.line.attach(self.rom.clone());
    }

    /// The one file in the sandbox whose name starts so.
    fn file_starting(&self, prefix: &str) -> PathBuf {
        let mut files =
            fs::read_dir(self.sandbox.path("")).unwrap().map(|entry| entry.unwrap().path());
        files.find(|path| path.file_name().unwrap().to_string_lossy().starts_with(prefix)).unwrap()
    }
}
