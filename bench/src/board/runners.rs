//! Players who sprint apart by the board's clock, so that a slow host does not lighten their load.

use std::f64::consts::TAU;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tinore_bots::{Atlas, Client, Sprint};
use tinore_schemas::{BlockPos, ChunkPos, PlayerName, Ticks};
use tokio::sync::Mutex;
use tokio::task::JoinSet;

use super::machine::Machine;
use super::meter::{Meter, Millis};

pub const TICK: Millis = 1000 / Ticks::PER_SECOND as Millis;
pub const VIEW_DISTANCE: i32 = 6;

/// What the players' thread and the owner's share.
pub struct Course {
    pub machine: Machine,
    pub meter: Meter,
    pub players: usize,
    /// Those who are in, and have their whole view.
    pub ready: AtomicUsize,
    pub start: OnceLock<Millis>,
    pub is_over: AtomicBool,
}

/// What one player did.
pub struct Run {
    pub strides: usize,
    /// Those that came a tick or more after their time.
    pub late_strides: usize,
    pub blocks_placed: u64,
}

pub fn name(number: usize) -> PlayerName {
    PlayerName::new(&format!("Runner{number}")).expect("it is short and plain")
}

pub fn across(a: BlockPos, b: BlockPos) -> f64 {
    f64::from(a.x - b.x).hypot(f64::from(a.z - b.z))
}

impl Course {
    pub fn new(machine: Machine, meter: Meter, players: usize) -> Arc<Self> {
        let (ready, start, is_over) = Default::default();
        Arc::new(Self { machine, meter, players, ready, start, is_over })
    }

    /// Evenly around the compass.
    pub fn angle(&self, number: usize) -> f64 {
        TAU * number as f64 / self.players as f64
    }

    /// Plays on this thread until the course is over, or anyone fails.
    pub fn run(self: Arc<Self>) -> Result<Vec<Run>> {
        tinore_bots::block_on(async {
            let (mut players, door) = (JoinSet::new(), Rc::default());
            for number in 0..self.players {
                players.spawn_local(self.clone().play(number, Rc::clone(&door)));
            }
            let mut runs = Vec::new();
            while let Some(run) = players.join_next().await {
                runs.push(run??);
            }
            Ok(runs)
        })?
    }

    /// They pass the `door` one at a time, as a board has one connection to spare.
    async fn play(self: Arc<Self>, number: usize, door: Rc<Mutex<Atlas>>) -> Result<Run> {
        let mut client =
            Client::join(self.machine.game, &name(number), &*door.lock().await).await?;
        while !has_view(&client, VIEW_DISTANCE) {
            self.idle(&mut client).await?;
        }
        self.ready.fetch_add(1, Ordering::Relaxed);
        loop {
            match self.start.get() {
                Some(&start) => return self.sprint(&mut client, number, start).await,
                None => self.idle(&mut client).await?,
            }
        }
    }

    async fn idle(&self, client: &mut Client) -> Result<()> {
        ensure!(!self.is_over.load(Ordering::Relaxed), "the sprint never began");
        Ok(client.tick().await?)
    }

    /// Fails unless the server let the player come all the way, and kept up with their view.
    async fn sprint(&self, client: &mut Client, number: usize, start: Millis) -> Result<Run> {
        let (from, before) = (client.pos().block(), client.tally());
        let mut sprint = Sprint::new(self.angle(number), true);
        // Real clients do not tick together, which would let the board serve all at one waking.
        let first = start + TICK * number / self.players;
        let (mut strides, mut late_strides) = (0, 0);
        while !self.is_over.load(Ordering::Relaxed) {
            let due = first + strides * TICK;
            late_strides += usize::from(self.listen_until(client, due).await? >= due + TICK);
            sprint.stride(client);
            strides += 1;
            // The outer ring may have come into view only now.
            ensure!(has_view(client, VIEW_DISTANCE - 1), "a view fell behind, {strides} ticks in");
        }
        let (to, tally) = (client.pos().block(), client.tally());
        let (covered, whole) = (across(from, to), strides as f64 * Sprint::BLOCKS_A_STRIDE);
        ensure!(covered + 2.0 >= whole, "a player covered {covered:.0} of {whole:.0} blocks");
        let chunks = tally.chunks_received - before.chunks_received;
        let rows = u64::from(from.chunk().distance(to.chunk())).saturating_sub(1);
        let owed = rows * (2 * VIEW_DISTANCE as u64 + 1);
        ensure!(chunks >= owed, "a player got {chunks} of {owed} chunks");
        Ok(Run { strides, late_strides, blocks_placed: tally.blocks_placed })
    }

    /// Returns the time. The board's clock is never the faster, so no wait is too long.
    async fn listen_until(&self, client: &mut Client, due: Millis) -> Result<Millis> {
        loop {
            let now = self.meter.now()?;
            let left = Duration::from_millis(due.saturating_sub(now) as u64);
            if let Ok(ended) = tokio::time::timeout(left, client.rest(Ticks(u64::MAX))).await {
                ended.context("a player was dropped")?;
            }
            if left.is_zero() {
                return Ok(now);
            }
        }
    }
}

/// Whether the client has every chunk that near.
fn has_view(client: &Client, distance: i32) -> bool {
    let ChunkPos { x, z } = client.pos().block().chunk();
    let holds = |dx, dz| client.holds(ChunkPos::new(x + dx, z + dz));
    (-distance..=distance).all(|dx| (-distance..=distance).all(|dz| holds(dx, dz)))
}
