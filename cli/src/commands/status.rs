//! `tinore status`: one reading of a world.

use std::time::Duration;

use indicatif::HumanBytes;
use serde::Serialize;
use tinore_link::Mode;
use tinore_link::saved::format_mac;
pub use tinore_link::words::describe_spec;
use tinore_link::words::{RATED_ERASES, grouped};
use tinore_schemas::admin::{
    BoardInfo, BoardStatus, Disconnects, Status, StoreUsage, TickStats, Timing, Work, WorldInfo,
};

use crate::global::Global;
use crate::output::{count, printable, report, warn_of_damage};
use crate::wifi;

#[derive(Serialize)]
struct Reading {
    mode: Mode,
    world: WorldInfo,
    #[serde(flatten)]
    status: Status,
}

pub fn run(global: &Global) -> anyhow::Result<()> {
    let target = global.target_to_read()?;
    let mut client = target.connect()?;
    let reading = Reading { mode: client.mode(), world: client.info()?, status: client.status()? };
    let Reading { mode, world, status } = &reading;
    let state = match mode {
        Mode::Live => {
            let uptime = Duration::from_secs(status.uptime_ms / 1000);
            format!("running for {}", humantime::format_duration(uptime))
        }
        Mode::Stopped => "stopped".into(),
        Mode::Backup => "a backup".into(),
    };
    let mut rows = vec![
        ("World", format!("{target}, {state}")),
        ("Terrain", describe_spec(&world.spec)),
        ("Spawn", world.spawn.to_string()),
        ("Profile", world.profile.name().into()),
        ("Changes", describe_usage(&status.changes)),
    ];
    if *mode == Mode::Live {
        rows.extend(live_rows(status));
        rows.extend(recent_rows(&client.timing()?, &client.disconnects()?));
    }
    warn_of_damage(&status.changes);
    if let Some(board) = &status.board {
        rows.extend(board_rows(&client.board()?));
        rows.extend(health_rows(board, &status.changes));
    }
    report(global, &reading, table(&rows))
}

type Row = (&'static str, String);

pub fn table(rows: &[Row]) -> String {
    rows.iter().map(|(name, text)| format!("{name:<8} {text}")).collect::<Vec<_>>().join("\n")
}

pub fn board_rows(info: &BoardInfo) -> Vec<Row> {
    let (chip, mac) = (info.chip.name(), format_mac(info.mac));
    let key = if info.has_key { "" } else { "; no admin key, so only a cable reaches it" };
    let mut rows = vec![
        ("Board", format!("{}, {chip}, {mac}{key}", info.host_name)),
        ("Wi-Fi", wifi::describe(info)),
        ("Radio", format!("{}, country {}", info.tx_power_in_use, info.country)),
    ];
    rows.extend(info.world_fault.map(|fault| ("Fault", fault.to_string())));
    rows
}

fn health_rows(board: &BoardStatus, usage: &StoreUsage) -> Vec<Row> {
    let bytes = |bytes: u32| HumanBytes(bytes.into());
    let (peak, size) = (bytes(board.stack_peak), bytes(board.stack_size));
    let (wear, rated) = (count(usage.erases_per_sector, "erase"), grouped(RATED_ERASES));
    let rows = [
        ("Signal", board.signal_dbm.map(|dbm| format!("{dbm} dBm"))),
        ("Stack", Some(format!("{peak} of {size} at its peak"))),
        ("Heap", board.heap_free.map(|free| format!("{} free", bytes(free)))),
        ("Wear", Some(format!("{wear} a sector, of the {rated} that flash is rated for"))),
        ("Started", Some(format!("after {}", board.last_reset))),
        ("Panic", board.last_panic.as_deref().map(printable)),
    ];
    rows.into_iter().filter_map(|(name, text)| Some((name, text?))).collect()
}

fn live_rows(status: &Status) -> [(&'static str, String); 4] {
    let Status { players, mobs, ticks, traffic, view_distance, .. } = status;
    let (online, max) = (players.online, players.max);
    let (received, sent) = (HumanBytes(traffic.bytes_in), HumanBytes(traffic.bytes_out));
    let chunks = count(traffic.chunks_sent, "chunk");
    [
        ("Players", format!("{online} of {max}, view distance {view_distance}")),
        ("Mobs", format!("{} of {}", mobs.alive, mobs.capacity)),
        ("Ticks", describe_ticks(ticks)),
        ("Traffic", format!("{received} in, {sent} out, {chunks} sent")),
    ]
}

fn recent_rows(timing: &Timing, disconnects: &Disconnects) -> Vec<Row> {
    let ago = |uptime_s: u32| {
        let seconds = (timing.uptime_ms / 1000).saturating_sub(uptime_s.into());
        format!("{} ago", humantime::format_duration(Duration::from_secs(seconds)))
    };
    let total: u64 = Work::ALL.map(|work| timing.totals[work]).iter().sum();
    let shares = Work::ALL.into_iter().filter_map(|work| {
        let percent = (100 * timing.totals[work]).checked_div(total).filter(|&it| it > 0)?;
        Some(format!("{} {percent}%", work.name()))
    });
    let shares = (total > 0).then(|| shares.collect::<Vec<_>>().join(", "));
    let slowest = timing.slowest.first().map(|tick| {
        let (millis, cause) = (tick.micros as f32 / 1000.0, tick.cause.name());
        format!("{millis:.2} ms, {}; {}% of it {cause}", ago(tick.uptime_s), tick.cause_percent)
    });
    let left =
        disconnects.recent.iter().rev().find_map(|it| {
            Some(format!("{}, {}: {}", it.name.as_ref()?, ago(it.uptime_s), it.reason))
        });
    let rows = [("Work", shares), ("Slowest", slowest), ("Last out", left)];
    rows.into_iter().filter_map(|(name, text)| Some((name, text?))).collect()
}

fn describe_usage(usage: &StoreUsage) -> String {
    let [used, capacity] = [usage.used, usage.capacity].map(grouped);
    let (chunks, percent) = (count(usage.chunks, "chunk"), f32::from(usage.full_permille) / 10.0);
    format!("{used} of {capacity}, in {chunks}; the store is {percent}% full")
}

pub fn describe_ticks(ticks: &TickStats) -> String {
    if ticks.paused {
        return "paused while nobody is online".into();
    }
    let [p50, p99, max] = [ticks.p50_us, ticks.p99_us, ticks.max_us].map(|us| us as f32 / 1000.0);
    format!("{} a second, taking {p50:.2} ms (p99 {p99:.2}, max {max:.2})", ticks.per_second)
}
