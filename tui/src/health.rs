//! Says in one sentence how a target is doing.

use tinore_link::Mode;
use tinore_link::words::RATED_ERASES;
use tinore_schemas::Ticks;
use tinore_schemas::admin::BoardStatus;

use crate::format;
use crate::watch::{LogKind, Watch};

/// From here on the store counts as nearly full.
pub const NEARLY_FULL_PERMILLE: u16 = 900;
/// The time that a tick may take.
pub const TICK_US: u32 = 1_000_000 / Ticks::PER_SECOND as u32;
/// Rounding alone can make twenty ticks a second read as nineteen.
const SLOWEST_HEALTHY_RATE: u8 = 19;
/// How long trouble in the log is repeated at the top of the screen.
const TROUBLE_SHOWN_MS: u64 = 600_000;

/// Room for a few Wi-Fi frames.
const LEAST_HEAP: u32 = 4096;
const WEAK_SIGNAL_DBM: i8 = -80;

#[derive(Clone, Copy, PartialEq)]
pub enum Mood {
    Well,
    Idle,
    Trouble,
}

/// The most pressing thing to know.
pub fn summary(watch: &Watch) -> (Mood, String) {
    if let Some(trouble) = trouble(watch) {
        return (Mood::Trouble, trouble);
    }
    let (mood, sentence) = match (watch.mode, watch.status.job) {
        _ if watch.info.is_none() => (Mood::Idle, "Connecting"),
        (Mode::Stopped, _) => (Mood::Idle, "This world is stopped; `tinore serve` runs it"),
        (Mode::Backup, _) => (Mood::Idle, "This is a backup, open read-only"),
        (Mode::Live, Some(job)) => {
            let percent = job.done.saturating_mul(100) / job.total.max(1);
            return (Mood::Well, format!("A fill, load or restore is {percent}% done"));
        }
        _ if watch.status.ticks.paused => (Mood::Idle, "Ticks paused, nobody online"),
        _ => (Mood::Well, "All is well"),
    };
    (mood, sentence.into())
}

fn trouble(watch: &Watch) -> Option<String> {
    let status = &watch.status;
    let (ticks, permille) = (status.ticks, status.changes.full_permille);
    let is_ticking = watch.info.is_some() && watch.mode == Mode::Live && !ticks.paused;
    let logged = watch.log.iter().rev().find(|row| {
        let age = status.uptime_ms.checked_sub(row.uptime_ms);
        row.kind == LogKind::Trouble && age.is_some_and(|age| age < TROUBLE_SHOWN_MS)
    });
    Some(if let Some(fault) = &watch.fault {
        match watch.info {
            Some(_) if watch.is_busy => format!("Stale: {fault}"),
            Some(_) => format!("Stale, reconnecting: {fault}"),
            None => "Not connected; trying again".into(),
        }
    } else if permille >= 1000 {
        "The world's store is full, and new block changes are refused".into()
    } else if permille >= NEARLY_FULL_PERMILLE {
        format!("The world's store is {}% full", permille / 10)
    } else if let Some(row) = logged {
        format!("At {}, {}", format::clock(row.uptime_ms), row.text)
    } else if is_ticking && (1..SLOWEST_HEALTHY_RATE).contains(&ticks.per_second) {
        format!("Falling behind: {} of 20 ticks a second", ticks.per_second)
    } else if is_ticking && ticks.p99_us > TICK_US {
        format!("Slow ticks: some take {} of the 50 ms allowed", format::micros(ticks.p99_us))
    } else if status.changes.damaged > 0 {
        let records = format::count(status.changes.damaged, "damaged record");
        format!("Skipped {records}; check the world against a backup")
    } else {
        return board_trouble(status.board.as_ref()?, status.changes.erases_per_sector);
    })
}

/// The most of its stack that a board has used.
pub fn stack_percent(board: &BoardStatus) -> u64 {
    u64::from(board.stack_peak) * 100 / u64::from(board.stack_size.max(1))
}

fn board_trouble(board: &BoardStatus, erases: u32) -> Option<String> {
    let stack = stack_percent(board);
    Some(if stack >= 90 {
        format!("The board has used {stack}% of its stack")
    } else if let Some(free) = board.heap_free.filter(|&free| free < LEAST_HEAP) {
        format!("The board's Wi-Fi has only {} of heap left", format::bytes(free.into()))
    } else if erases >= RATED_ERASES / 10 * 9 {
        "The board's flash is nearly worn out; back the world up".into()
    } else {
        let dbm = board.signal_dbm.filter(|&dbm| dbm <= WEAK_SIGNAL_DBM)?;
        format!("Weak Wi-Fi, {dbm} dBm; move the board nearer to the router")
    })
}
