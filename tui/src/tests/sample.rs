//! Made-up readings.

use tinore_link::Event;
use tinore_schemas::admin::*;
use tinore_schemas::{BlockPos, Dimension, EntityPos, PlayerName, WorldSpec};

use crate::watch::Update;

pub fn status(second: u64, online: u16) -> Status {
    let (second32, spike) = (second as u32, if second % 20 < 5 { 900 } else { 0 });
    let used = 12_000 + 5 * second32;
    let p50_us = 300 + second32 * 37 % 200;
    Status {
        uptime_ms: 1000 * second,
        changes: StoreUsage {
            used,
            capacity: 50_000,
            chunks: 212,
            chunk_capacity: 4096,
            full_permille: (used / 50) as u16,
            ..StoreUsage::default()
        },
        players: PlayerStats { online, max: 64 },
        mobs: MobStats { alive: 11, capacity: 64 },
        ticks: TickStats {
            paused: online == 0,
            per_second: 20,
            p50_us,
            p99_us: 2 * p50_us,
            max_us: 2 * p50_us + spike,
            count: 20 * second,
        },
        traffic: Traffic {
            bytes_in: 840 * second,
            bytes_out: 21_000 * second + second * second % 19_000,
            chunks_sent: 14 * second,
            rejected: 0,
        },
        ..Status::default()
    }
}

pub fn name(number: u16) -> PlayerName {
    PlayerName::new(&format!("player_{number}")).unwrap()
}

pub fn reading(status: Status) -> Update {
    let spec = WorldSpec {
        seed: 42,
        generator: "bareiron".try_into().unwrap(),
        options: Default::default(),
    };
    let spawn = BlockPos::new(8, 70, 8);
    let info = WorldInfo { spec, profile: Default::default(), settings: Default::default(), spawn };
    let player = |number: u16| PlayerInfo {
        name: name(number),
        dimension: Dimension::Overworld,
        pos: EntityPos::standing_in(spawn.offset(-150 * i32::from(number), 0, 0)),
        health: 20 - (number % 20) as u8,
        food: 20,
        ping_ms: 3 * number,
        protocol: 772,
        game_mode: Default::default(),
        rotation: Default::default(),
        backlog: Default::default(),
    };
    Update::Reading { info, players: (1..=status.players.online).map(player).collect(), status }
}

pub fn log(second: u64, event: LogEvent<'_>) -> Update {
    Update::Event(Event::Log(LogEntry { uptime_ms: 1000 * second, event }.into()))
}

pub fn lost(is_passing: bool) -> Update {
    Update::Lost { reason: "the server closed the link".into(), is_passing }
}

pub fn mobs(count: u16) -> Update {
    let mob = |slot: u16| MobInfo {
        slot,
        generation: 0,
        kind: [MobKind::Sheep, MobKind::Cow, MobKind::Sheep, MobKind::Pig][usize::from(slot % 4)],
        dimension: Dimension::Overworld,
        pos: EntityPos::standing_in(BlockPos::new(i32::from(slot) * 37 % 90 - 40, 70, slot.into())),
        rotation: Default::default(),
        health: 10,
        mood: Default::default(),
        is_burning: false,
        is_sheared: false,
    };
    Update::Event(Event::Mobs((0..count).map(mob).collect()))
}
