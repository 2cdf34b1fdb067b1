//! When ticks are due, how long the recent ones took, and where the time went.

use core::time::Duration;

use heapless::HistoryBuf;
use tinore_schemas::Ticks;
use tinore_schemas::admin::{SlowTick, SlowTicks, TickStats, Timing, Work, WorkTotals};

use crate::game::Game;
use crate::{Instant, Platform};

const TICK: Duration = Duration::from_millis(1000 / Ticks::PER_SECOND);
/// Ticks that are late by more than this are dropped, not hurried through.
const CATCH_UP_LIMIT: Duration = Duration::from_millis(500);
const WINDOW: usize = 5 * Ticks::PER_SECOND as usize;

#[derive(Default)]
pub(crate) struct TickTimer {
    /// `None` while paused.
    next: Option<Instant>,
    count: u64,
    /// When the last second's ticks began, in wrapping milliseconds.
    starts: HistoryBuf<u32, { Ticks::PER_SECOND as usize + 1 }>,
    durations_us: HistoryBuf<u32, WINDOW>,
    /// Of the present tick.
    work_us: [u32; Work::ALL.len()],
    longest_slice: Option<(u32, Work)>,
    totals: WorkTotals,
    slowest: SlowTicks,
}

impl TickTimer {
    pub fn next_tick(&self) -> Option<Instant> {
        self.next
    }

    pub fn set_running(&mut self, is_running: bool, now: Instant) {
        if is_running && self.next.is_none() {
            self.starts.clear();
            self.starts.write(now.wrapping_millis());
            (self.work_us, self.longest_slice) = Default::default();
        }
        self.next = is_running.then(|| self.next.unwrap_or(now + TICK));
    }

    /// If a tick is due, closes the account of the last one and returns true.
    pub fn begin_tick<P: Platform>(&mut self, game: &Game<P>) -> bool {
        let now = game.now;
        let Some(due) = self.next.filter(|&due| due <= now) else { return false };
        self.next = Some(if now > due + CATCH_UP_LIMIT { now } else { due } + TICK);
        self.count += 1;
        self.starts.write(now.wrapping_millis());
        if let Some((micros, work)) = self.longest_slice.take() {
            self.charge_tick(work, micros);
        }
        let work_us = core::mem::take(&mut self.work_us);
        let micros = work_us.into_iter().fold(0, u32::saturating_add);
        self.durations_us.write(micros);
        let uptime_s = game.uptime_s();
        if self.make_room_for(micros, uptime_s) {
            let causes = Work::ALL.into_iter().zip(work_us);
            let (cause, cause_us) = causes.max_by_key(|it| it.1).unwrap_or((Work::Other, 0));
            let cause_percent = (u64::from(cause_us) * 100 / u64::from(micros)) as u8;
            let players = game.player_stats().online;
            let place = self.slowest.partition_point(|tick| tick.micros >= micros);
            let tick = SlowTick { uptime_s, micros, cause, cause_percent, players };
            self.slowest.insert(place, tick).ok();
        }
        true
    }

    /// Whether a tick of this length is among the slowest recent ones.
    fn make_room_for(&mut self, micros: u32, uptime_s: u32) -> bool {
        self.slowest.retain(|tick| is_recent(tick, uptime_s));
        if self.slowest.is_full() && self.slowest.last().is_some_and(|it| it.micros < micros) {
            self.slowest.pop();
        }
        micros > 0 && !self.slowest.is_full()
    }

    fn charge_tick(&mut self, work: Work, micros: u32) {
        let spent = &mut self.work_us[work as usize];
        *spent = spent.saturating_add(micros);
    }

    pub fn add_work(&mut self, work: Work, micros: u32) {
        self.totals[work] += u64::from(micros);
        self.charge_tick(work, micros);
    }

    /// Background work fills the time between ticks, and only one slice of it can delay one.
    pub fn add_background(&mut self, work: Work, micros: u32) {
        self.totals[work] += u64::from(micros);
        if self.longest_slice.is_none_or(|(longest, _)| longest < micros) {
            self.longest_slice = Some((micros, work));
        }
    }

    pub fn timing(&self, uptime_ms: u64) -> Timing {
        let mut slowest = self.slowest.clone();
        slowest.retain(|tick| is_recent(tick, (uptime_ms / 1000) as u32));
        Timing { uptime_ms, ticks: self.count, totals: self.totals, slowest }
    }

    pub fn stats(&self, now: Instant) -> TickStats {
        let mut sorted: heapless::Vec<u32, WINDOW> = self.durations_us.iter().copied().collect();
        sorted.sort_unstable();
        let percentile = |percent: usize| {
            let rank = (sorted.len() * percent).div_ceil(100);
            sorted.get(rank.saturating_sub(1)).copied().unwrap_or(0)
        };
        TickStats {
            paused: self.next.is_none(),
            per_second: self.rate(now).unwrap_or(0),
            p50_us: percentile(50),
            p99_us: percentile(99),
            max_us: percentile(100),
            count: self.count,
        }
    }

    fn rate(&self, now: Instant) -> Option<u8> {
        let overdue_ms = now.millis_since(self.next?) as u32;
        let span_ms = self.starts.recent()?.wrapping_sub(*self.starts.oldest()?) + overdue_ms;
        let ticks = self.starts.len() as u32 - 1;
        let rate = (ticks * 1000 + span_ms / 2).checked_div(span_ms)?;
        Some(rate.min(Ticks::PER_SECOND as u32) as u8)
    }
}

fn is_recent(tick: &SlowTick, uptime_s: u32) -> bool {
    uptime_s.wrapping_sub(tick.uptime_s) < SlowTick::KEPT_SECONDS
}
