//! What a client can measure of any 1.21.8 server: a join, a round trip, and the cost of new land.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tinore_bots::{Atlas, Client};
use tinore_schemas::{BlockPos, ChunkPos, EntityPos, PlayerName};

use crate::harness::median;
use crate::usage::Pid;

const ROUND_TRIPS: usize = 101;
/// Above the land, and within what the smallest servers can store.
const FLIGHT_LEVEL: i32 = 200;
/// Long beside the kernel's tick, by which a running thread's time may lag.
const FLIGHT_TIME: Duration = Duration::from_millis(400);
/// Keeps a flight within the packets that tinore takes at once.
const MOST_STEPS: i32 = 4000;
/// A step is a chunk. Up to twice this many wait at the server, so it never lacks work.
const STEPS_AT_ONCE: i32 = 4;

/// Runs `act` as a player who has just joined.
pub fn visit<T>(
    address: SocketAddr,
    name: &str,
    act: impl AsyncFnOnce(&mut Client) -> Result<T>,
) -> Result<T> {
    let name = PlayerName::new(name).context("that is no player's name")?;
    tinore_bots::block_on(async {
        act(&mut Client::join(address, &name, &Atlas::default()).await?).await
    })?
}

/// From connecting until every chunk within `distance` has come.
pub fn time_view(address: SocketAddr, name: &str, distance: u32) -> Result<Duration> {
    let (start, chunks) = (Instant::now(), (2 * distance as usize + 1).pow(2));
    visit(address, name, async |client| {
        let whole = client.wait_until(|client| client.chunks().len() >= chunks).await;
        whole.with_context(|| format!("a view of {chunks} chunks did not come"))?;
        Ok(start.elapsed())
    })
}

/// The median, for a block action that changes nothing.
pub fn time_round_trip(address: SocketAddr, name: &str) -> Result<Duration> {
    visit(address, name, async |client| {
        let mut times = Vec::new();
        for _ in 0..ROUND_TRIPS {
            times.push(client.round_trip().await?);
        }
        Ok(median(times))
    })
}

/// What each chunk of a flight cost.
#[derive(Clone, Copy)]
pub struct ChunkCost {
    pub cpu: Duration,
    /// With everything else that was sent meanwhile.
    pub bytes: u64,
}

impl ChunkCost {
    /// A server that polls spends CPU whenever the client keeps it waiting, so the quickest flight
    /// is the truest.
    pub fn of_all(flights: &[Self]) -> Self {
        let cpu = flights.iter().map(|flight| flight.cpu).min().unwrap_or_default();
        Self { cpu, bytes: median(flights.iter().map(|flight| flight.bytes)) }
    }
}

/// Along x and z by turns, so that no flight goes back over the last. The senses are random, so
/// that many runs stay near the origin, where small servers end, and still find new land.
pub fn headings() -> impl Iterator<Item = (i32, i32)> {
    let sense = || if fastrand::bool() { 1 } else { -1 };
    (0..).map(move |flight| if flight % 2 == 0 { (sense(), 0) } else { (0, sense()) })
}

/// Flies on from where the last flight ended, faster than the server can make chunks. So all the
/// CPU time of `server` goes to chunks, even if it would spin when idle.
pub fn fly(address: SocketAddr, server: Pid, (dx, dz): (i32, i32)) -> Result<ChunkCost> {
    visit(address, "Flyer", async |client| {
        let (origin, reach) = (client.pos().block(), client.view_distance() as i32);
        let steps_to = |chunk: ChunkPos| {
            (chunk.x - origin.chunk().x) * dx + (chunk.z - origin.chunk().z) * dz - reach
        };
        let mut steps = 0;
        let mut advance = async |client: &mut Client| {
            let due = steps;
            for step in due + 1..=due + STEPS_AT_ONCE {
                let to = origin.offset(16 * step * dx, 0, 16 * step * dz);
                client.move_to(EntityPos::standing_in(BlockPos { y: FLIGHT_LEVEL, ..to }), false);
            }
            steps += STEPS_AT_ONCE;
            let is_put_back = |client: &Client| client.tally().corrections > 0;
            let has_come = |client: &Client| client.chunks().any(|chunk| steps_to(chunk) >= due);
            client.wait_until(|client| has_come(client) || is_put_back(client)).await?;
            ensure!(
                !is_put_back(client),
                "the server puts back a player who flies; turn off its checks of movement"
            );
            Ok(steps)
        };
        // These leave behind the chunks that the join asked for.
        while advance(client).await? <= reach + 2 * STEPS_AT_ONCE {}
        let (cpu, before, start) = (server.stopwatch()?, client.tally(), Instant::now());
        while advance(client).await? < MOST_STEPS && start.elapsed() < FLIGHT_TIME {}
        let (cpu, after) = (cpu.read()?, client.tally());
        let chunks = after.chunks_received - before.chunks_received;
        ensure!(chunks > 0 && !cpu.is_zero(), "a flight took {cpu:?} for {chunks} chunks");
        let bytes = (after.bytes_received - before.bytes_received) / chunks;
        Ok(ChunkCost { cpu: cpu / chunks as u32, bytes })
    })
}
