//! The last few minutes of readings from one run of a server, and the rates that they give.

use std::collections::VecDeque;
use std::time::Duration;

use tinore_schemas::admin::{Status, StoreUsage};

/// One a second: enough for a column each on the widest terminal.
const READINGS: usize = 400;
/// Readings closer together than this would give a noisy rate.
const SHORTEST_STEP_MS: u64 = 500;
/// Players build in bursts, so growth is averaged over a long time.
const GROWTH_WINDOW_MS: u64 = 300_000;
const SHORTEST_GROWTH_WINDOW_MS: u64 = 5_000;

#[derive(Clone, Default)]
pub struct History(VecDeque<Status>);

#[derive(Debug, PartialEq)]
pub enum Outlook {
    TooEarly,
    NotGrowing,
    FullIn(Duration),
}

impl History {
    pub fn push(&mut self, status: Status) {
        let step = self.0.back().map(|last| status.uptime_ms.saturating_sub(last.uptime_ms));
        if step.is_some_and(|step| step < SHORTEST_STEP_MS) {
            return;
        }
        self.0.push_back(status);
        self.0.retain_back(READINGS);
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &Status> {
        self.0.iter().rev()
    }

    /// How much a total rose per second between each two readings, newest first.
    pub fn rates(&self, total: fn(&Status) -> u64) -> impl Iterator<Item = u64> {
        self.newest_first().zip(self.newest_first().skip(1)).map(move |(new, old)| {
            let rise = total(new).saturating_sub(total(old));
            rise.saturating_mul(1000) / (new.uptime_ms - old.uptime_ms)
        })
    }

    /// When the store will meet the first of its limits, if it grows as it lately has.
    pub fn outlook(&self) -> Outlook {
        let Some(new) = self.0.back() else { return Outlook::TooEarly };
        let age = |status: &Status| new.uptime_ms - status.uptime_ms;
        let old = self.0.iter().find(|old| age(old) <= GROWTH_WINDOW_MS).unwrap_or(new);
        if age(old) < SHORTEST_GROWTH_WINDOW_MS {
            return Outlook::TooEarly;
        }
        let times = limits(old.changes, new.changes).into_iter().filter_map(|(rise, room)| {
            age(old).saturating_mul(room.into()).checked_div(rise.into())
        });
        times.min().map_or(Outlook::NotGrowing, |ms| Outlook::FullIn(Duration::from_millis(ms)))
    }
}

/// For each of the store's limits, how far usage rose and how much room is left.
fn limits(old: StoreUsage, new: StoreUsage) -> [(u32, u32); 3] {
    let limit = |old: u32, new: u32, max: u32| (new.saturating_sub(old), max.saturating_sub(new));
    [
        limit(old.used, new.used, new.capacity),
        limit(old.chunks, new.chunks, new.chunk_capacity),
        // This one is rounded, so its first step up may be no real growth.
        limit(u32::from(old.full_permille) + 1, new.full_permille.into(), 1000),
    ]
}
