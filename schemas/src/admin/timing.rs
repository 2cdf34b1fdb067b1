//! Where a server's time goes.

use core::ops::{Index, IndexMut};

use postcard_schema::Schema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum Work {
    /// Acting on what game clients send.
    #[serde(rename = "input")]
    Input,
    #[serde(rename = "mobs")]
    Mobs,
    /// Also falling blocks, and those that lose their support.
    #[serde(rename = "fluids")]
    Fluids,
    #[serde(rename = "chunks")]
    Chunks,
    /// Saving, erasing and compacting.
    #[serde(rename = "storage")]
    Storage,
    /// Requests, fills, loads and restores.
    #[serde(rename = "admin")]
    Admin,
    /// Players' bodies, items on the ground, and all output but chunks.
    #[serde(rename = "other")]
    Other,
}

impl Work {
    pub const ALL: [Self; 7] = [
        Self::Input,
        Self::Mobs,
        Self::Fluids,
        Self::Chunks,
        Self::Storage,
        Self::Admin,
        Self::Other,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Mobs => "mobs",
            Self::Fluids => "fluids",
            Self::Chunks => "chunks",
            Self::Storage => "storage",
            Self::Admin => "admin",
            Self::Other => "other",
        }
    }
}

/// Microseconds for each kind of [`Work`], in ticks and between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct WorkTotals([u64; Work::ALL.len()]);

impl Index<Work> for WorkTotals {
    type Output = u64;

    fn index(&self, work: Work) -> &u64 {
        &self.0[work as usize]
    }
}

impl IndexMut<Work> for WorkTotals {
    fn index_mut(&mut self, work: Work) -> &mut u64 {
        &mut self.0[work as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct SlowTick {
    pub uptime_s: u32,
    pub micros: u32,
    /// The work that took most of it, and how much.
    pub cause: Work,
    pub cause_percent: u8,
    /// Online at its end.
    pub players: u16,
}

impl SlowTick {
    /// How long one is remembered.
    pub const KEPT_SECONDS: u32 = 300;
}

pub type SlowTicks = heapless::Vec<SlowTick, 8>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Timing {
    pub uptime_ms: u64,
    /// Since the server started, as are the totals.
    pub ticks: u64,
    pub totals: WorkTotals,
    /// The slowest first.
    pub slowest: SlowTicks,
}
