//! The server's totals, turned into the time that each kind of work takes in a tick.

use std::collections::VecDeque;

use tinore_schemas::Ticks;
use tinore_schemas::admin::{Timing, Work};

pub const TICK_MS: u64 = 1000 / Ticks::PER_SECOND;
/// More than the widest chart shows.
const READINGS: usize = 400;
/// The readings that the present figures are a mean of.
const RECENT: usize = 5;

#[derive(Default)]
pub struct State {
    pub latest: Option<Timing>,
    /// Between one reading and the next, oldest first.
    spans: VecDeque<Span>,
}

struct Span {
    millis: u64,
    micros: [u64; Work::ALL.len()],
}

impl State {
    pub fn record(&mut self, now: Timing) {
        match self.latest.take() {
            // The server has restarted.
            Some(last) if now.uptime_ms < last.uptime_ms => self.spans.clear(),
            Some(last) if now.uptime_ms > last.uptime_ms => {
                let micros = Work::ALL.map(|it| now.totals[it].saturating_sub(last.totals[it]));
                self.spans.push_back(Span { millis: now.uptime_ms - last.uptime_ms, micros });
                self.spans.retain_back(READINGS);
            }
            _ => {}
        }
        self.latest = Some(now);
    }

    /// Microseconds in each tick's 50 ms: of late, or since the start until a second reading comes.
    pub fn per_tick(&self, work: Work) -> u64 {
        let recent = self.spans.iter().rev().take(RECENT);
        let sums = recent.map(|it| (it.micros[work as usize], it.millis));
        let sums = sums.reduce(|a, b| (a.0 + b.0, a.1 + b.1));
        let whole_run = self.latest.as_ref().map(|it| (it.totals[work], it.uptime_ms));
        sums.or(whole_run).map_or(0, |(micros, millis)| micros * TICK_MS / millis.max(1))
    }

    /// The same at each reading, newest first.
    pub fn history(&self, work: Work) -> impl Iterator<Item = u64> {
        self.spans.iter().rev().map(move |it| it.micros[work as usize] * TICK_MS / it.millis)
    }
}
