//! The same commands on the virtual board, once over TCP and once over its serial port. An emulator's
//! times say little of a chip's, but on a cable the bytes are what takes the time.

use std::path::Path;

use anyhow::Result;
use xtask::figures::{Figure, find};

use super::cable::Cable;
use super::{SCRIPT, SIZES, round};
use crate::board::machine::SERIAL;
use crate::harness::{Bench, GROWTH_TARGET};

pub fn measure(tinore: &Path) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for (size, changes) in SIZES {
        let bench = Bench::new(tinore)?;
        let board = bench.load_a_board(changes)?;
        let tcp = board.tcp_target();
        let over_tcp = round(&bench, &tcp, changes, |line| Ok(bench.time(line)?.wall_us))?;

        let cable = Cable::to(&bench.path().join(SERIAL))?;
        let over_serial = round(&bench, &cable.path.to_string_lossy(), changes, |line| {
            Ok((bench.time(line)?.wall_us, cable.take_bytes()))
        })?;
        for (((command, _), tcp), (serial, bytes)) in SCRIPT.iter().zip(over_tcp).zip(over_serial) {
            let found = [("tcp_us", tcp), ("serial_us", serial), ("serial_bytes", bytes)];
            figures.extend(found.map(|(measure, value)| (name(command, size, measure), value)));
        }
    }
    Ok(figures)
}

pub fn targets(figures: &[Figure]) -> Vec<Figure> {
    let growth = SCRIPT.iter().filter_map(|(command, _)| {
        let [small, large] = SIZES.map(|(size, _)| name(command, size, "serial_bytes"));
        Some((large, find(figures, &small)? * GROWTH_TARGET))
    });
    growth.collect()
}

fn name(command: &str, size: &str, measure: &str) -> String {
    format!("board_commands.{command}_{size}.{measure}")
}
