//! A board's memory, as types to be placed in statics.

use tinore_schemas::GroundItem;
use tinore_schemas::admin::Chip;

use super::capacities::Capacities;
use super::memory::ServerMemory;
use super::slots::Slot;
use crate::Borrowed;
use crate::admin::{Admin, Camera, Spot, Views};
use crate::client::{Client, PoolEntry, PoolMemory};
use crate::game::{Effect, GameMemory, Mob, PackedHappening, Player};
use crate::wire::chunk::ChunkScratch;

pub(super) const BOARD: Capacities =
    Capacities::on(if cfg!(feature = "esp32c6") { Chip::Esp32c6 } else { Chip::Esp32c3 });

const _: () = assert!(BOARD.clients() + BOARD.admins <= crate::pace::MOST_CONNECTIONS);

/// The part of a board's memory that starts as zeros. In a static of its own, it takes no flash.
pub struct BoardBuffers {
    client_bytes: [u8; BOARD.client_bytes()],
    admin_bytes: [u8; BOARD.admin_bytes()],
    mob_generations: [u16; BOARD.mobs],
    sights: [u8; BOARD.sights()],
    departures: [[u8; 16]; BOARD.departures],
    log: [u8; BOARD.log_bytes],
    pool_arena: [u8; BOARD.pool_bytes],
}

impl BoardBuffers {
    #[allow(clippy::new_without_default, reason = "it is too large for a board's stack")]
    pub const fn new() -> Self {
        Self {
            client_bytes: [0; _],
            admin_bytes: [0; _],
            mob_generations: [0; _],
            sights: [0; _],
            departures: [[0; 16]; _],
            log: [0; _],
            pool_arena: [0; _],
        }
    }
}

/// The rest of a board's memory.
pub struct BoardServerMemory {
    slots: [Slot; BOARD.clients() + BOARD.admins],
    clients: [Option<Client>; BOARD.clients()],
    admins: [Option<Admin>; BOARD.admins],
    cameras: [Option<Camera>; BOARD.views],
    spots: [Spot; BOARD.views * BOARD.view_cells],
    players: [Option<Player>; BOARD.clients()],
    mobs: [Option<Mob>; BOARD.mobs],
    ground: [Option<GroundItem>; BOARD.ground_items],
    happenings: [PackedHappening; BOARD.happenings],
    effects: [Effect; BOARD.effects],
    pool_entries: [Option<PoolEntry>; BOARD.pool_entries],
    chunk_scratch: [ChunkScratch; 1],
}

impl BoardServerMemory {
    pub const PLAYERS: usize = BOARD.players;
    pub const GAME_CONNECTIONS: usize = BOARD.clients();
    pub const ADMIN_CONNECTIONS: usize = BOARD.admins;

    #[allow(clippy::new_without_default, reason = "it is too large for a board's stack")]
    pub const fn new() -> Self {
        Self {
            slots: [Slot::NEW; _],
            clients: [const { None }; _],
            admins: [const { None }; _],
            cameras: [const { None }; _],
            spots: [Spot::NEW; _],
            players: [const { None }; _],
            mobs: [None; _],
            ground: [None; _],
            happenings: [PackedHappening::Roster; _],
            effects: [Effect::UNUSED; _],
            pool_entries: [None; _],
            chunk_scratch: [ChunkScratch::new()],
        }
    }

    pub fn lend(&'static mut self, buffers: &'static mut BoardBuffers) -> ServerMemory<Borrowed> {
        ServerMemory {
            capacities: BOARD,
            slots: &mut self.slots,
            clients: &mut self.clients,
            client_bytes: &mut buffers.client_bytes,
            admins: &mut self.admins,
            admin_bytes: &mut buffers.admin_bytes,
            views: Views { cameras: &mut self.cameras, spots: &mut self.spots },
            game: GameMemory {
                players: &mut self.players,
                mobs: &mut self.mobs,
                mob_generations: &mut buffers.mob_generations,
                ground: &mut self.ground,
                sights: &mut buffers.sights,
                happenings: &mut self.happenings,
                effects: &mut self.effects,
                departures: &mut buffers.departures,
                log: &mut buffers.log,
            },
            pool: PoolMemory {
                entries: &mut self.pool_entries,
                arena: &mut buffers.pool_arena,
                scratch: &mut self.chunk_scratch,
            },
        }
    }
}
