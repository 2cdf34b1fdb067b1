//! The core's surface: bytes and the time go in through `handle_*`; bytes, wake-ups and the next
//! deadline come out through `poll_*`. After any call, a driver checks all the `poll_*`s.

mod budget;
mod capacities;
mod connections;
mod memory;
mod schedule;
mod slots;
mod statics;

use core::net::IpAddr;

use tinore_schemas::admin::{AdminKey, CloseReason, LogEvent, Traffic};

pub use self::budget::BOARD_RAM;
pub use self::capacities::most_players;
pub use self::memory::ServerMemory;
pub use self::slots::ConnId;
use self::slots::Slots;
pub use self::statics::{BoardBuffers, BoardServerMemory};
use crate::admin::{Admin, Gate, TickTimer, Views};
use crate::client::{ChunkPool, Client};
use crate::feed::Cursor;
use crate::game::{Game, Limits};
use crate::pace::{self, Pace};
use crate::platform::Slice;
use crate::store::Barrier;
use crate::{Instant, Platform, WorldOf};

/// What a connection is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Game {
        peer: IpAddr,
    },
    /// Must prove that it has the admin key.
    AdminTcp,
    /// A serial port, or the toolkit's own process.
    AdminTrusted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transmit {
    /// This many bytes were written, and there may be more.
    Bytes(usize),
    /// Nothing, until [`Server::poll_ready`] names the connection.
    Idle,
    /// All is said: flush, close, and call [`Server::handle_close`].
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the server has no place for another connection")]
pub struct Full;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// With none, nobody gets in over TCP.
    pub admin_key: Option<AdminKey>,
    /// In place of the world's setting, for this run.
    pub view_distance: Option<u8>,
    /// In place of the world's setting, for this run.
    pub max_players: Option<u16>,
}

pub struct Server<P: Platform> {
    platform: P,
    game: Game<P>,
    pool: ChunkPool<P::Memory>,
    /// Game connections first, then admins.
    slots: Slots<P::Memory>,
    clients: Slice<P, Option<Client>>,
    client_bytes: Slice<P, u8>,
    admins: Slice<P, Option<Admin>>,
    admin_bytes: Slice<P, u8>,
    views: Views<P::Memory>,
    admin_inbox: usize,
    gate: Gate,
    timer: TickTimer,
    pace: Pace,
    traffic: Traffic,
    /// When to look for game connections that have run out of time.
    next_sweep: Option<Instant>,
    /// The job can do nothing until the next tick, or the store has been maintained or synced.
    is_job_waiting: bool,
    /// Since the last tick.
    job_steps: u8,
    /// The end of the log when admins were last woken for it.
    announced_log: Cursor,
    is_stopping: bool,
}

impl<P: Platform> Server<P> {
    pub fn new(
        platform: P,
        world: WorldOf<P>,
        memory: ServerMemory<P::Memory>,
        options: Options,
        now: Instant,
    ) -> Self {
        let capacities = memory.capacities;
        let limits = Limits {
            player_capacity: capacities.players as u16,
            view_capacity: capacities.view_distance,
            max_players: options.max_players,
            view_distance: options.view_distance,
        };
        Self {
            platform,
            game: Game::new(world, memory.game, limits, now),
            pool: ChunkPool::new(memory.pool, capacities.max_packet, capacities.prepared_radius),
            slots: Slots::new(memory.slots),
            clients: memory.clients,
            client_bytes: memory.client_bytes,
            admins: memory.admins,
            admin_bytes: memory.admin_bytes,
            views: memory.views,
            admin_inbox: capacities.admin_inbox,
            gate: Gate::new(options.admin_key),
            timer: TickTimer::default(),
            pace: Pace::default(),
            traffic: Traffic::default(),
            next_sweep: None,
            is_job_waiting: false,
            job_steps: 0,
            announced_log: Cursor::default(),
            is_stopping: false,
        }
    }

    pub fn world(&self) -> &WorldOf<P> {
        &self.game.world
    }

    /// For the driver to lend the world more room.
    pub fn world_mut(&mut self) -> &mut WorldOf<P> {
        &mut self.game.world
    }

    pub fn connection_slots(&self) -> usize {
        self.slots.len()
    }

    /// A connection that may have something to transmit, or room for more input.
    pub fn poll_ready(&mut self) -> Option<ConnId> {
        self.slots.next_ready()
    }

    /// A connection that the server has forgotten, whose socket the driver should drop.
    pub fn poll_evicted(&mut self) -> Option<ConnId> {
        self.slots.next_evicted()
    }

    /// Asks the driver to make all that was written so far durable, and then to report it.
    pub fn poll_barrier(&mut self) -> Option<Barrier> {
        self.game.world.poll_barrier()
    }

    pub fn handle_barrier(&mut self, now: Instant, barrier: Barrier) {
        self.enter(now);
        self.game.world.handle_barrier(barrier);
        self.game.save_leavers();
        self.is_job_waiting = false;
        self.wake_admins();
    }

    /// Adds something that only the driver knows of to the log.
    pub fn handle_log(&mut self, now: Instant, event: LogEvent<'_>) {
        self.enter(now);
        self.game.log(event);
        self.leave();
    }

    /// Disconnects every player and saves. Keep driving the server until [`Self::is_stopped`].
    pub fn handle_shutdown(&mut self, now: Instant) {
        self.enter(now);
        self.is_stopping = true;
        (0..self.clients.len())
            .for_each(|index| self.close_client(index, CloseReason::ServerStopped));
        self.admins.iter_mut().flatten().for_each(|admin| admin.abandon_upload(&mut self.game));
        let _ = self.game.save();
        self.leave();
    }

    /// True after a shutdown once all is durable, or the storage has failed.
    /// An admin's `stop` starts a shutdown too, so a driver checks this after every call.
    pub fn is_stopped(&self) -> bool {
        self.is_stopping && (self.game.is_saved() || self.game.world.has_failed())
    }

    /// Starts a call from the driver, and returns the stopwatch.
    fn enter(&mut self, now: Instant) -> u32 {
        self.game.now = self.game.now.max(now);
        self.platform.micros()
    }

    fn micros_since(&self, start: u32) -> u32 {
        self.platform.micros().wrapping_sub(start)
    }

    /// Ends a call from the driver.
    fn leave(&mut self) {
        let is_busy = self.game.player_stats().online > 0 || self.game.world.job().is_some();
        self.timer.set_running(is_busy, self.game.now);
        let head = self.game.log.head();
        if core::mem::replace(&mut self.announced_log, head) != head {
            self.wake_admins();
        }
    }

    /// Whether heavy work is being spaced out. The driver may then do likewise with its own.
    pub fn is_paced(&self) -> bool {
        self.platform.is_paced()
            && self.slots.len() <= pace::MOST_CONNECTIONS
            && self.game.player_stats().online > 0
    }

    fn wake_admins(&mut self) {
        for (index, admin) in (self.clients.len()..).zip(self.admins.iter()) {
            if admin.is_some() {
                self.slots.wake(index);
            }
        }
    }
}
