//! The rules of the game, and the players and mobs that they move. Knows no connection.

mod access;
mod actions;
mod blocks;
mod body;
mod bulk;
mod combat;
mod commands;
mod gifts;
mod ground;
mod happenings;
mod inventory;
mod log;
mod loot;
mod mail;
mod mobs;
mod nature;
mod player;
mod roster;
mod saving;
mod sight;
mod windows;

use tinore_schemas::admin::{Disconnect, Disconnects, LogEvent, PlayerStats, Work};
use tinore_schemas::{BlockPos, BlockState, GroundItem, Item, Ticks, WorldState};

pub(crate) use self::access::Dismissal;
pub(crate) use self::bulk::BulkStep;
pub(crate) use self::commands::grammar;
use self::ground::Ground;
use self::happenings::Happenings;
pub(crate) use self::happenings::{Happening, PackedHappening};
pub(crate) use self::log::{Line, Log, MAX_LOG_ENTRY};
pub(crate) use self::mail::{Contents, Letter};
pub(crate) use self::mobs::Mob;
pub use self::player::offline_uuid;
pub(crate) use self::player::{Player, PlayerId, Unsynced};
use self::sight::Sights;
pub(crate) use self::sight::{Entity, Sight};
use crate::feed::Feed;
use crate::platform::Slice;
use crate::terrain::Generator;
use crate::wire::Hand;
use crate::{Instant, Memory, Platform, WorldOf};

/// Something to see in passing, which a client that is behind can do without.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Effect {
    Swing(Entity, Hand),
    Hurt(Entity),
    Break { by: PlayerId, pos: BlockPos, state: BlockState },
    Pickup { by: PlayerId, from: BlockPos, item: Item },
}

impl Effect {
    /// What a feed is filled with before its first entry.
    pub const UNUSED: Self = Self::Hurt(Entity::Mob(0));
}

pub(crate) struct GameMemory<M: Memory> {
    pub players: M::Slice<Option<Player>>,
    pub mobs: M::Slice<Option<Mob>>,
    /// How many mobs have left each slot.
    pub mob_generations: M::Slice<u16>,
    pub ground: M::Slice<Option<GroundItem>>,
    /// A byte for each pair of a player and an entity.
    pub sights: M::Slice<u8>,
    pub happenings: M::Slice<PackedHappening>,
    pub effects: M::Slice<Effect>,
    pub departures: M::Slice<[u8; 16]>,
    pub log: M::Slice<u8>,
}

/// The most that memory allows, and what the driver asked for in place of the settings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub player_capacity: u16,
    pub view_capacity: u8,
    pub max_players: Option<u16>,
    pub view_distance: Option<u8>,
}

pub(crate) struct Game<P: Platform> {
    pub world: WorldOf<P>,
    pub state: WorldState,
    pub spawn: BlockPos,
    pub happenings: Happenings<P::Memory>,
    pub effects: Feed<P::Memory, Effect>,
    pub ground: Ground<P::Memory>,
    /// The UUIDs of players who left, for tab lists.
    pub departures: Feed<P::Memory, [u8; 16]>,
    pub log: Log<P::Memory>,
    pub disconnects: Disconnects,
    /// Counts the calls of [`Self::spoil_snapshots`].
    pub era: u32,
    /// The time of the driver's present call.
    pub now: Instant,
    pub limits: Limits,
    started: Instant,
    clock_at_start: u32,
    players: Slice<P, Option<Player>>,
    /// One past the last slot in use, which keeps loops short on a large, quiet server.
    players_end: usize,
    online: u16,
    mobs: Slice<P, Option<Mob>>,
    mob_generations: Slice<P, u16>,
    sights: Sights<P::Memory>,
    /// Blocks that the running fill or load has changed.
    bulk_edits: usize,
    nature: nature::Nature,
    saving: saving::Saving,
}

impl<P: Platform> Game<P> {
    pub fn new(
        world: WorldOf<P>,
        memory: GameMemory<P::Memory>,
        limits: Limits,
        now: Instant,
    ) -> Self {
        let mut game = Self {
            state: world.state().clone(),
            spawn: world.generator().spawn(),
            happenings: Happenings::new(memory.happenings),
            effects: Feed::new(memory.effects),
            departures: Feed::new(memory.departures),
            log: Log::new(memory.log),
            disconnects: Disconnects::default(),
            era: 0,
            now,
            limits,
            started: now,
            clock_at_start: world.clock(),
            sights: Sights::new(
                memory.sights,
                memory.players.len(),
                memory.mobs.len(),
                memory.ground.len(),
            ),
            ground: Ground::new(memory.ground),
            players: memory.players,
            players_end: 0,
            online: 0,
            mobs: memory.mobs,
            mob_generations: memory.mob_generations,
            bulk_edits: 0,
            nature: nature::Nature::new(world.state().age),
            saving: saving::Saving::default(),
            world,
        };
        game.load_ground();
        game.load_unsettled();
        game.note_storage(true);
        game
    }

    /// `lap` hears of each kind of work as it ends.
    pub fn tick(&mut self, mut lap: impl FnMut(Work)) {
        if self.online == 0 {
            return;
        }
        self.state.age.0 = self.state.age.0.wrapping_add(1);
        self.state.day_time.0 = self.state.day_time.0.wrapping_add(1);
        // Clients run their own clocks, which only need correcting now and then.
        if self.state.age.0.is_multiple_of(10 * Ticks::PER_SECOND) {
            self.set_day_time(self.state.day_time);
        }
        self.player_ids().for_each(|id| _ = self.tick_body(id));
        lap(Work::Other);
        self.move_mobs();
        lap(Work::Mobs);
        self.run_nature();
        lap(Work::Fluids);
        self.save_if_urgent();
        lap(Work::Storage);
        self.tend_ground();
        self.publish_players();
        lap(Work::Other);
        self.save_if_due();
        lap(Work::Storage);
    }

    pub fn set_day_time(&mut self, time: Ticks) {
        self.state.day_time = time;
        self.players_mut().for_each(|player| player.unsynced |= Unsynced::TIME);
    }

    /// Puts what only readers of the world need into the feed, now that one is about to look.
    pub fn announce_changes(&mut self) {
        for id in self.player_ids() {
            if self
                .player_mut(id)
                .is_some_and(|player| core::mem::take(&mut player.has_new_inventory))
            {
                self.happenings.push(Happening::Inventory(id));
            }
        }
        self.ground.take_changed().for_each(|page| self.happenings.push(Happening::Ground(page)));
    }

    /// For a change that no [`Happening`] tells of: a backup that is under way starts over.
    pub fn spoil_snapshots(&mut self) {
        self.era = self.era.wrapping_add(1);
    }

    pub fn player_stats(&self) -> PlayerStats {
        let wanted = self.limits.max_players.unwrap_or(self.state.settings.max_players);
        PlayerStats { online: self.online, max: wanted.min(self.limits.player_capacity) }
    }

    pub fn view_distance(&self) -> u8 {
        let wanted = self.limits.view_distance.unwrap_or(self.state.settings.view_distance);
        wanted.min(self.limits.view_capacity)
    }

    pub fn uptime_ms(&self) -> u64 {
        self.now.millis_since(self.started)
    }

    pub fn uptime_s(&self) -> u32 {
        (self.uptime_ms() / 1000) as u32
    }

    pub fn log(&mut self, event: LogEvent<'_>) {
        let ended = match &event {
            LogEvent::Left { name, reason } => Some((Some(name.clone()), *reason)),
            LogEvent::Rejected { reason } => Some((None, *reason)),
            _ => None,
        };
        if let Some((name, reason)) = ended {
            self.disconnects.add(Disconnect { uptime_s: self.uptime_s(), name, reason });
        }
        self.log.push(self.uptime_ms(), event);
    }
}
