//! Rations what a peer may do: so much at once, which comes back with time.

use core::time::Duration;

use crate::Instant;

pub(crate) struct Rate {
    pub a_second: u64,
    pub at_once: u64,
}

impl Rate {
    fn time_for(&self, count: u64) -> Duration {
        Duration::from_micros(count * (1_000_000 / self.a_second))
    }
}

/// When all that has been spent will have been earned.
#[derive(Default)]
pub(crate) struct Debt(Instant);

impl Debt {
    pub fn add(&mut self, count: usize, rate: &Rate, now: Instant) {
        self.0 = self.0.max(now) + rate.time_for(count as u64);
    }

    /// Adds `count`, and returns whether that was within the rate.
    pub fn spend(&mut self, count: usize, rate: &Rate, now: Instant) -> bool {
        self.add(count, rate, now);
        self.0 <= now + rate.time_for(rate.at_once)
    }

    pub fn allows_one_more(&self, rate: &Rate, now: Instant) -> bool {
        self.0 <= now + rate.time_for(rate.at_once - 1)
    }

    pub fn is_paid(&self, now: Instant) -> bool {
        self.0 <= now
    }
}
