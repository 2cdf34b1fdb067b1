//! Spaces out heavy work on a slow processor, so that no tick holds much of it. Connections that
//! have some take turns in a circle. Late ticks and the store's upkeep go before them.
//!
//! The times are fixed, not measured, so a chip and the virtual board do the same in a tick.
//! About 35,000 instructions earn a millisecond of rest.

use core::time::Duration;

use crate::Instant;

pub(crate) const MOST_CONNECTIONS: usize = u64::BITS as usize;
/// Then the next in line is called too, so a stalled socket holds up nobody.
const ANSWER_WITHIN: Duration = Duration::from_millis(1);
/// After a stall, such as a slow erase, the ticks that were missed come this far apart.
const LATE_TICKS_APART: Duration = Duration::from_millis(15);
const UPKEEP_APART: Duration = Duration::from_millis(9);
/// Between two erases, connections may run up this much rest, which the second one gives them. Or
/// compaction, which erases most of the time, would leave too few turns for chunks.
const BETWEEN_ERASES: Duration = Duration::from_millis(48);
/// Work that stands alone goes ahead after this many waits for a quiet that late ticks keep ending.
const MOST_POSTPONEMENTS: u8 = 10;
const AFTER_COPY: Duration = Duration::from_millis(4);

/// Beyond [`Effort::CHUNK`]: a longer chunk took longer, and one that overflowed was made twice.
pub(crate) const AFTER_CHUNK_BYTE: Duration = Duration::from_nanos(3500);
pub(crate) const AFTER_OVERFLOW: Duration = Duration::from_millis(8);

/// A connection's piece of heavy work.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// Before the next piece may start.
    rest: Duration,
    /// Whether it needs as long a quiet before it.
    stands_alone: bool,
}

impl Effort {
    pub const CHUNK: Self = Self { rest: Duration::from_millis(2), stands_alone: false };
    pub const REQUEST: Self = Self { rest: Duration::from_millis(5), stands_alone: false };
    /// It cannot be cut smaller, so it gets a tick to itself.
    pub const KEY_EXCHANGE: Self = Self { rest: Duration::from_millis(50), stands_alone: true };
}

#[derive(Default)]
pub(crate) struct Pace {
    pub earliest_tick: Instant,
    pub earliest_upkeep: Instant,
    next_call: Instant,
    last_work: Instant,
    /// When all the work so far will have had its rest. Up to `owed_until`, that holds up nobody.
    rested: Instant,
    owed_until: Instant,
    has_just_erased: bool,
    /// A bit for each who was refused, and for each who has since been told to ask again.
    waiting: u64,
    called: u64,
    first_in_line: u32,
    postponements: u8,
}

impl Pace {
    /// When [`Self::call_next`] has somebody to name.
    pub fn deadline(&self) -> Option<Instant> {
        (self.waiting != 0).then(|| self.next_turn())
    }

    fn next_turn(&self) -> Instant {
        if self.rested < self.owed_until { self.next_call } else { self.next_call.max(self.rested) }
    }

    /// Whose turn has come.
    pub fn call_next(&mut self, now: Instant) -> Option<usize> {
        self.deadline().filter(|&due| due <= now)?;
        let behind = self.waiting.rotate_right(self.first_in_line).trailing_zeros();
        let who = (self.first_in_line + behind) % u64::BITS;
        self.waiting &= !(1 << who);
        self.called |= 1 << who;
        self.next_call = now + ANSWER_WITHIN;
        Some(who as usize)
    }

    /// For heavy work that takes no turn.
    pub fn note_work(&mut self, now: Instant) {
        self.last_work = now;
    }

    /// For a tick that ends with the next one due.
    pub fn note_late_tick(&mut self, now: Instant) {
        (self.earliest_tick, self.last_work) = (now + LATE_TICKS_APART, now);
        self.earliest_upkeep = self.earliest_upkeep.max(self.earliest_tick);
        self.next_call = self.next_call.max(self.earliest_tick);
    }

    pub fn note_upkeep(&mut self, now: Instant, is_erase: bool) {
        (self.earliest_upkeep, self.last_work) = (now + UPKEEP_APART, now);
        if !is_erase {
            self.rest(now, AFTER_COPY);
        }
        if core::mem::replace(&mut self.has_just_erased, is_erase) && !is_erase {
            self.owed_until = now + BETWEEN_ERASES;
        }
    }

    /// The last erase is long past by the time that upkeep starts again.
    pub fn note_end_of_upkeep(&mut self) {
        self.has_just_erased = false;
    }

    fn take(&mut self, who: usize, effort: Effort, now: Instant) -> bool {
        let bit = 1 << who;
        let is_free = self.waiting == 0 && now >= self.next_turn();
        if !is_free && self.called & bit == 0 {
            self.waiting |= bit;
            return false;
        }
        self.called = 0;
        if effort.stands_alone {
            let start = now.max(self.last_work + effort.rest);
            (self.earliest_upkeep, self.owed_until) = (start + effort.rest, now);
            if now < start && self.postponements < MOST_POSTPONEMENTS {
                self.postponements += 1;
                self.waiting |= bit;
                (self.next_call, self.first_in_line) = (start, who as u32);
                return false;
            }
            self.postponements = 0;
        }
        (self.last_work, self.next_call, self.first_in_line) = (now, now, who as u32 + 1);
        self.rest(now, effort.rest);
        true
    }

    fn rest(&mut self, now: Instant, time: Duration) {
        self.rested = self.rested.max(now) + time;
    }
}

/// The right of one connection to ask for a turn now.
pub(crate) struct Turn<'a> {
    /// `None` while nothing has to wait.
    pub pace: Option<&'a mut Pace>,
    pub who: usize,
    pub now: Instant,
}

impl Turn<'_> {
    /// Whether the work may be done now. If not, the connection is woken when it may.
    pub fn take(&mut self, effort: Effort) -> bool {
        self.pace.as_mut().is_none_or(|pace| pace.take(self.who, effort, self.now))
    }

    /// Whether the connection stands in line.
    pub fn is_awaited(&self) -> bool {
        self.pace.as_ref().is_some_and(|pace| pace.waiting & 1 << self.who != 0)
    }

    /// Adds to the rest after the turn just taken.
    pub fn rest(&mut self, longer: Duration) {
        if let Some(pace) = &mut self.pace {
            pace.rest(self.now, longer);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_that_stay_late_do_not_keep_an_admin_out() {
        let mut pace = Pace::default();
        let is_let_in = (1..50).any(|round| {
            let now = Instant::default() + Duration::from_millis(60) * round;
            pace.call_next(now);
            pace.note_late_tick(now);
            pace.take(3, Effort::KEY_EXCHANGE, now)
        });
        assert!(is_let_in);
    }
}
