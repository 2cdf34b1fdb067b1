//! Numbers as short text.

use std::time::Duration;

pub use tinore_link::words::{clock, count, grouped};
use tinore_schemas::{Dimension, EntityPos, Rotation};

/// `12 70 -8`, and the dimension unless that is the overworld.
pub fn place(dimension: Dimension, pos: EntityPos) -> String {
    let block = pos.block();
    let place = format!("{} {} {}", block.x, block.y, block.z);
    match dimension {
        Dimension::Overworld => place,
        other => format!("{place} {}", other.name().trim_prefix("the_")),
    }
}

/// `NE`, and `NE 20°↓` for a head that is not level.
pub fn facing(rotation: Rotation) -> String {
    let (compass, degrees) = (rotation.compass(), i32::from(rotation.pitch) * 360 / 256);
    match degrees {
        0 => compass.into(),
        _ => format!("{compass} {}°{}", degrees.abs(), if degrees > 0 { '↓' } else { '↑' }),
    }
}

pub fn micros(micros: u32) -> String {
    scaled(micros.into(), &["µs", "ms", "s"])
}

pub fn bytes(bytes: u64) -> String {
    scaled(bytes, &["B", "kB", "MB", "GB", "TB"])
}

/// An estimate, in one unit.
pub fn roughly(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..120 => format!("{seconds} s"),
        seconds @ ..7_200 => format!("{} min", seconds / 60),
        seconds @ ..172_800 => format!("{} h", seconds / 3600),
        seconds @ ..63_072_000 => format!("{} days", seconds / 86_400),
        _ => "years".into(),
    }
}

/// In the largest unit that fits, each a thousand of the one before.
fn scaled(number: u64, units: &[&str]) -> String {
    let power = (number.max(1).ilog(1000) as usize).min(units.len() - 1);
    let value = number as f64 / 1000_f64.powi(power as i32);
    let decimals = usize::from(power > 0 && value < 100.0);
    format!("{value:.decimals$} {}", units[power])
}
