//! The program that `cargo xtask bench` runs under QEMU. It prints each figure as `NAME VALUE`.
//!
//! To add a figure, gather it in a [`Tally`] and [`report`] it from a function that
//! [`measure_all`] calls. The part of its name before the dot is its group in the JSON.

#![no_std]
#![no_main]

mod chunks;
mod machine;
#[path = "../../../server-core/tests/support/pins.rs"]
mod pins;
mod store;

use core::fmt::{Display, Write};
use core::hint::black_box;

fn measure_all() {
    chunks::measure();
    store::measure();
    report("ram_bytes.core", tinore_core::BOARD_RAM as u32);
}

fn report(name: impl Display, value: u32) {
    let _ = writeln!(machine::Serial, "{name} {value}");
}

/// Samples of one figure.
#[derive(Default)]
struct Tally {
    total: u64,
    samples: u64,
    most: u32,
}

impl Tally {
    fn add(&mut self, sample: u32) {
        self.total += u64::from(sample);
        self.samples += 1;
        self.most = self.most.max(sample);
    }

    /// Runs `work`, and adds the instructions that it took.
    fn count<T>(&mut self, mut work: impl FnMut() -> T) -> T {
        // Hidden from the optimiser, which could otherwise do some of the work beforehand.
        let work = black_box(&mut work as &mut dyn FnMut() -> T);
        let before = machine::instructions_retired();
        let result = work();
        self.add(machine::instructions_retired().wrapping_sub(before));
        result
    }

    fn mean(&self) -> u32 {
        self.total.div_ceil(self.samples) as u32
    }
}
