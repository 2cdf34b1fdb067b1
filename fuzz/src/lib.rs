//! Fuzz targets for the parsers of tinore. Each is a plain function that panics at a fault, run by
//! libFuzzer (`cargo xtask fuzz`) and by quick seeded tests.

pub mod admin;
pub mod backup;
pub mod bareiron;
pub mod deflate;
pub mod game;
mod input;
mod rig;
pub mod store;
pub mod text;

use std::alloc::System;
use std::fs;
use std::path::Path;

/// No input is longer than a few kilobytes, so one that needs more than this is a finding.
#[global_allocator]
static ALLOCATOR: cap::Cap<System> = cap::Cap::new(System, 256 << 20);

pub struct Target {
    pub name: &'static str,
    /// Returns whether the input was accepted, which shows that seeds get past the outer checks.
    pub run: fn(&[u8]) -> bool,
    /// Inputs that are accepted, for mutations to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

impl Target {
    /// Puts the seeds where `cargo fuzz run` looks for them.
    pub fn write_seeds(&self) {
        let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(self.name);
        fs::create_dir_all(&corpus).expect("the corpus folder can be made");
        for (number, seed) in (self.seeds)().into_iter().enumerate() {
            fs::write(corpus.join(format!("seed-{number}")), seed).expect("a seed can be written");
        }
    }
}

/// What is printed must not be able to drive a terminal.
#[track_caller]
fn assert_printable(text: impl ToString) {
    let text = text.to_string();
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "not printable: {text:?}");
}
