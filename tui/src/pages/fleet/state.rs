//! What the fleet's table says of each target.

use tinore_link::Mode;
use tinore_link::words::describe_spec;
use tinore_schemas::admin::Status;

use super::draw::COLUMNS;
use crate::health::{self, Mood};
use crate::watch::Watch;
use crate::widgets::Table;

/// Seconds of tick times in a row's chart.
pub const CHART_WIDTH: u16 = 20;

pub struct State {
    pub table: Table<Row>,
}

pub struct Row {
    pub index: usize,
    pub name: String,
    pub mood: Mood,
    pub sentence: String,
    pub world: String,
    /// `None` while the link is down, so that no stale number passes for a fresh one.
    pub status: Option<Status>,
    pub is_live: bool,
    /// The 99th percentiles, oldest first.
    pub tick_times: Vec<u32>,
    pub bytes_per_second: u64,
}

impl Default for State {
    fn default() -> Self {
        Self { table: Table::new(COLUMNS, |a, b| a.index == b.index) }
    }
}

impl State {
    pub fn refresh(&mut self, fleet: &[Watch]) {
        self.table.set_rows(fleet.iter().enumerate().map(Row::of).collect());
    }
}

impl Row {
    fn of((index, watch): (usize, &Watch)) -> Self {
        let (mood, sentence) = health::summary(watch);
        let recent = watch.history.newest_first().take(CHART_WIDTH.into());
        let mut tick_times: Vec<_> =
            recent.map(|it| if it.ticks.paused { 0 } else { it.ticks.p99_us }).collect();
        tick_times.reverse();
        Self {
            index,
            name: watch.name.clone(),
            mood,
            sentence: watch.fault.clone().filter(|_| watch.info.is_none()).unwrap_or(sentence),
            world: watch.info.as_ref().map_or_default(|info| describe_spec(&info.spec)),
            status: (watch.info.is_some() && watch.fault.is_none()).then(|| watch.status.clone()),
            is_live: watch.mode == Mode::Live,
            tick_times,
            bytes_per_second: watch.history.rates(|it| it.traffic.bytes_out).next().unwrap_or(0),
        }
    }

    /// The status of a server that is running and answers.
    pub fn live(&self) -> Option<&Status> {
        self.status.as_ref().filter(|_| self.is_live)
    }

    pub fn ticking(&self) -> Option<&Status> {
        self.live().filter(|status| !status.ticks.paused)
    }
}
