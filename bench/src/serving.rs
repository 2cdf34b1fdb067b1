//! Times the release `tinore serve` for one player: its start, its rest, a join, new land, a reply.

use std::net::SocketAddr;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tinore_bots::{Client, Spot};
use tinore_schemas::{Settings, Ticks};
use xtask::figures::Figure;

use crate::harness::{Bench, median, micros};
use crate::usage::Pid;
use crate::visits::{ChunkCost, fly, headings, time_view, visit};

const WORLDS: [(&str, u64); 2] = [("20k", 20_000), ("200k", 200_000)];
const RUNS: usize = 9;
/// For a new server to prepare its spawn area.
const SETTLE: Duration = Duration::from_millis(500);
const IDLE: Duration = Duration::from_secs(5);
const DISTANCES: [u8; 2] = [10, *Settings::VIEW_DISTANCES.end()];
/// Out of sight of the spawn point and of the changes.
const FAR_AWAY: Spot = Spot { x: -5000, z: -5000 };
/// Fewer than a player may say at once.
const REPLIES: usize = 21;

/// The most that each figure may be.
pub fn targets() -> Vec<Figure> {
    let targets = [
        ("changes_20k.accepts_us", 5_000),
        ("changes_20k.idle_cpu_us_per_s", 2_000),
        ("changes_20k.idle_resident_kib", 8 * 1024),
        ("view_10.at_spawn_us", 50_000),
        ("view_10.in_new_land_us", 50_000),
    ];
    targets.map(|(name, most)| figure(name, most)).into()
}

pub fn measure(tinore: &Path) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for (size, changes) in WORLDS {
        let bench = Bench::new(tinore)?;
        bench.load(changes)?;
        let measured = starts(&bench)?.into_iter().chain(rest(&bench, changes)?);
        figures.extend(measured.map(|(name, it)| figure(&format!("changes_{size}.{name}"), it)));
    }
    let bench = Bench::new(tinore)?;
    bench.load(WORLDS[0].1)?;
    figures.extend(joins(&bench)?);

    let (server, address) = bench.serve_with("")?;
    figures.extend(visit(address, "Builder", async |client| replies(&bench, client).await)?);
    let flights = headings().take(RUNS).map(|heading| fly(address, Pid(server.0.id()), heading));
    let ChunkCost { cpu, bytes } = ChunkCost::of_all(&flights.collect::<Result<Vec<_>>>()?);
    figures.push(figure("new_chunk.cpu_ns", cpu.as_nanos() as u64));
    figures.push(figure("new_chunk.bytes", bytes));
    Ok(figures)
}

fn figure(name: &str, value: u64) -> Figure {
    (format!("serving.{name}"), value)
}

/// From starting the process until its game port is open, and until a player stands on the ground.
fn starts(bench: &Bench) -> Result<[(&'static str, u64); 2]> {
    let (mut accepts, mut ground) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        let start = Instant::now();
        let (_server, address) = bench.serve_with("")?;
        accepts.push(start.elapsed());
        ground.push(visit(address, "Early", async |_| Ok(start.elapsed()))?);
    }
    Ok([("accepts_us", micros(median(accepts))), ("first_ground_us", micros(median(ground)))])
}

fn rest(bench: &Bench, changes: u64) -> Result<[(&'static str, u64); 3]> {
    let (server, _) = bench.serve_with("")?;
    thread::sleep(SETTLE);
    let pid = Pid(server.0.id());
    let (cpu, resident, own) = (pid.cpu_us_per_s(IDLE)?, pid.resident_kib()?, pid.own_kib()?);
    let status = bench.status("world")?;
    ensure!(status["mode"] == "live" && status["changes"]["used"] == changes, "it is {status}");
    Ok([("idle_cpu_us_per_s", cpu), ("idle_resident_kib", resident), ("idle_own_kib", own)])
}

/// Each run has a new server, which has made no chunk but those of its spawn area.
fn joins(bench: &Bench) -> Result<Vec<Figure>> {
    strand(bench, "Traveller")?;
    let mut figures = Vec::new();
    for distance in DISTANCES {
        let (mut near, mut far) = (Vec::new(), Vec::new());
        for _ in 0..RUNS {
            let (_server, address) = bench.serve_with(&format!("--view-distance {distance}"))?;
            thread::sleep(SETTLE);
            near.push(time_view(address, "Newcomer", distance.into())?);
            far.push(time_view(address, "Traveller", distance.into())?);
            expect_far_away(address, "Traveller")?;
        }
        for (place, times) in [("at_spawn", near), ("in_new_land", far)] {
            figures.push(figure(&format!("view_{distance}.{place}_us"), micros(median(times))));
        }
    }
    Ok(figures)
}

/// Has the world remember a player as being [`FAR_AWAY`].
fn strand(bench: &Bench, name: &str) -> Result<()> {
    let (_server, address) = bench.serve_with("")?;
    visit(address, name, async |client| {
        client.teleport(FAR_AWAY).await?;
        client.round_trip().await?;
        bench.exec("save-all")
    })
}

fn expect_far_away(address: SocketAddr, name: &str) -> Result<()> {
    let spot = visit(address, name, async |client| Ok(Spot::of(client.pos().block())))?;
    ensure!(spot == FAR_AWAY, "{name} joined at {spot:?}");
    Ok(())
}

/// The median times until a player sees the block that they placed, and the line that they said.
async fn replies(bench: &Bench<'_>, client: &mut Client) -> Result<[Figure; 2]> {
    bench.exec("give Builder dirt 64")?;
    client.rest(Ticks(Ticks::PER_SECOND / 2)).await?;
    let (feet, mut placed, mut said) = (client.pos().block(), Vec::new(), Vec::new());
    let ring = (-2..=2).flat_map(|dx| [(dx, -2), (dx, 2), (-2, dx), (2, dx)]);
    for pos in (-1..=2).flat_map(|up| ring.clone().map(move |(dx, dz)| feet.offset(dx, up, dz))) {
        let start = Instant::now();
        if client.place(pos).await? {
            placed.push(start.elapsed());
        }
    }
    ensure!(placed.len() >= REPLIES, "only {} blocks were placed", placed.len());
    for _ in 0..REPLIES {
        let (start, heard) = (Instant::now(), client.tally().messages_heard);
        client.say("how long does this take?");
        client.wait_until(|client| client.tally().messages_heard > heard).await?;
        said.push(start.elapsed());
    }
    let times = [("round_trip.block_us", placed), ("round_trip.chat_us", said)];
    Ok(times.map(|(name, times)| figure(name, micros(median(times)))))
}
