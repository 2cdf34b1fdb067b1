//! The table of metrics, and how a scrape is written from it.

use std::fmt;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, MetricEncoder, NoLabelSet};
use prometheus_client::metrics::MetricType;
use tinore_link::words::RATED_ERASES;
use tinore_schemas::admin::{BoardStatus, Status, Work};

use self::Source::{Board, Labelled, Server};
use super::probe::Reading;

type Labels = Vec<(&'static str, String)>;

enum Source {
    Server(fn(&Status) -> f64),
    /// Left out for a desktop, and where it is `None`.
    Board(fn(&BoardStatus) -> Option<f64>),
    Labelled(fn(&Reading) -> Vec<(Labels, f64)>),
}

/// Names, without the prefix; then help. The seed, names and Wi-Fi settings are nobody's business.
#[rustfmt::skip]
const GAUGES: &[(&str, &str, Source)] = &[
    ("world_info", "The world's generator and profile.", Labelled(world_info)),
    ("uptime_seconds", "Time since the server started.", Server(|it| it.uptime_ms as f64 / 1e3)),
    ("players_online", "Players online.", Server(|it| it.players.online.into())),
    ("players_max", "Players who may be online at once.", Server(|it| it.players.max.into())),
    ("mobs_alive", "Mobs alive.", Server(|it| it.mobs.alive.into())),
    ("mobs_capacity", "Mobs that there is room for.", Server(|it| it.mobs.capacity.into())),
    ("ticks_paused", "1 while an idle server runs no ticks.", Server(|it| it.ticks.paused.into())),
    ("ticks_per_second", "Over the last 5 s.", Server(|it| it.ticks.per_second.into())),
    ("tick_p50_seconds", "The median tick of the last 5 s.", Server(|it| seconds(it.ticks.p50_us))),
    ("tick_p99_seconds", "The 99th percentile of those.", Server(|it| seconds(it.ticks.p99_us))),
    ("tick_max_seconds", "The longest of those.", Server(|it| seconds(it.ticks.max_us))),
    ("changes_used", "Blocks that differ from terrain.", Server(|it| it.changes.used.into())),
    ("changes_capacity", "Changes that there is room for.", Server(|it| it.changes.capacity.into())),
    ("store_full_ratio", "Use of the store's nearest limit.",
        Server(|it| f64::from(it.changes.full_permille) / 1e3)),
    ("store_used_bytes", "Flash or file in use.", Server(|it| it.changes.bytes_used.into())),
    ("store_free_bytes", "Flash or file free.", Server(|it| it.changes.bytes_free.into())),
    ("store_players", "Players remembered.", Server(|it| it.changes.players.into())),
    ("store_players_capacity", "Players who can be remembered.",
        Server(|it| it.changes.player_capacity.into())),
    ("store_containers", "Chests and furnaces that hold something.",
        Server(|it| it.changes.containers.into())),
    ("store_containers_capacity", "Containers that there is room for.",
        Server(|it| it.changes.container_capacity.into())),
    ("board_stack_peak_bytes", "The most stack ever in use.", Board(|it| Some(it.stack_peak.into()))),
    ("board_stack_size_bytes", "The stack's size.", Board(|it| Some(it.stack_size.into()))),
    ("board_heap_free_bytes", "Heap left for Wi-Fi.", Board(|it| it.heap_free.map(f64::from))),
    ("board_wifi_signal_dbm", "Absent with no network.", Board(|it| it.signal_dbm.map(f64::from))),
    ("board_flash_wear_ratio", "Erases of a sector, out of 100,000.", Labelled(flash_wear)),
    ("board_last_reset_info", "Why the board last started.", Labelled(last_reset)),
];

/// All since the server started. The encoder adds `_total`.
#[rustfmt::skip]
const COUNTERS: &[(&str, &str, Source)] = &[
    ("ticks", "Ticks run.", Server(|it| it.ticks.count as f64)),
    ("work_seconds", "Time worked, by phase.", Labelled(work)),
    ("received_bytes", "Received on the game port.", Server(|it| it.traffic.bytes_in as f64)),
    ("sent_bytes", "Sent on the game port.", Server(|it| it.traffic.bytes_out as f64)),
    ("chunks_sent", "Chunks sent to players.", Server(|it| it.traffic.chunks_sent as f64)),
    ("disconnects", "Game connections that ended, by reason.", Labelled(disconnects)),
    ("store_damaged_records", "Records found damaged.", Server(|it| it.changes.damaged.into())),
];

fn seconds(micros: impl Into<u64>) -> f64 {
    micros.into() as f64 / 1e6
}

fn world_info(Reading { info, .. }: &Reading) -> Vec<(Labels, f64)> {
    let (generator, profile) = (info.spec.generator.to_string(), info.profile.name().into());
    vec![(vec![("generator", generator), ("profile", profile)], 1.0)]
}

fn flash_wear(Reading { status, .. }: &Reading) -> Vec<(Labels, f64)> {
    let wear = f64::from(status.changes.erases_per_sector) / f64::from(RATED_ERASES);
    status.board.iter().map(|_| (Labels::new(), wear)).collect()
}

fn last_reset(reading: &Reading) -> Vec<(Labels, f64)> {
    let cause =
        |board: &BoardStatus| serde_json::json!(board.last_reset).as_str().map(String::from);
    reading.status.board.iter().filter_map(cause).map(|it| (vec![("cause", it)], 1.0)).collect()
}

fn work(Reading { timing, .. }: &Reading) -> Vec<(Labels, f64)> {
    Work::ALL.map(|work| (vec![("phase", work.name().into())], seconds(timing.totals[work]))).into()
}

fn disconnects(reading: &Reading) -> Vec<(Labels, f64)> {
    let totals = reading.disconnects.by_reason();
    totals.map(|(reason, total)| (vec![("reason", reason.into())], total.into())).collect()
}

impl Source {
    fn samples(&self, reading: &Reading) -> Vec<(Labels, f64)> {
        let value = match self {
            Server(value) => Some(value(&reading.status)),
            Board(value) => reading.status.board.as_ref().and_then(value),
            Labelled(samples) => return samples(reading),
        };
        value.into_iter().map(|value| (Labels::new(), value)).collect()
    }
}

/// Each target's name and, unless it is down, its reading. The encoder escapes labels.
#[derive(Debug)]
pub struct Scrape(pub Vec<(String, Option<Reading>)>);

impl Collector for Scrape {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let help = "1 if the target's server is running and answered this scrape.";
        let mut up = encoder.encode_descriptor("up", help, None, MetricType::Gauge)?;
        for (target, reading) in &self.0 {
            up.encode_family(&[("target", target)])?.encode_gauge(&u32::from(reading.is_some()))?;
        }
        for (kind, families) in [(MetricType::Gauge, GAUGES), (MetricType::Counter, COUNTERS)] {
            for (name, help, source) in families {
                let samples = self.samples(source);
                if samples.is_empty() {
                    continue;
                }
                let mut family = encoder.encode_descriptor(name, help, None, kind)?;
                for (labels, value) in samples {
                    encode_value(family.encode_family(&labels)?, kind, value)?;
                }
            }
        }
        Ok(())
    }
}

impl Scrape {
    fn samples(&self, source: &Source) -> Vec<(Labels, f64)> {
        let mut all = Vec::new();
        for (target, reading) in &self.0 {
            for (mut labels, value) in reading.iter().flat_map(|it| source.samples(it)) {
                labels.insert(0, ("target", target.clone()));
                all.push((labels, value));
            }
        }
        all
    }
}

/// Whole numbers are written as such.
fn encode_value(mut sample: MetricEncoder<'_>, kind: MetricType, value: f64) -> fmt::Result {
    match (kind, value.fract() == 0.0) {
        (MetricType::Counter, true) => {
            sample.encode_counter::<NoLabelSet, _, u64>(&(value as u64), None)
        }
        (MetricType::Counter, false) => sample.encode_counter::<NoLabelSet, _, u64>(&value, None),
        (_, true) => sample.encode_gauge(&(value as i64)),
        (_, false) => sample.encode_gauge(&value),
    }
}
