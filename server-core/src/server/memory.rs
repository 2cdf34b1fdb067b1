//! The server's capacities under each profile, and the memory that they take.

use tinore_schemas::admin::ViewWindow;
use tinore_schemas::{GroundItem, GroundPage, Profile};

use super::slots::Slot;
use crate::admin::{Admin, Camera, Spot, Views, max_message};
use crate::client::{Client, MAX_VIEW_RADIUS, PoolEntry, PoolMemory};
use crate::game::{Effect, GameMemory, MAX_LOG_ENTRY, Mob, PackedHappening, Player};
use crate::wire::INBOX_LEN;
use crate::wire::chunk::{ChunkScratch, MIN_PACKET_ROOM};
use crate::{Borrowed, Memory, OwnedMemory};

#[derive(Clone, Copy, Debug)]
pub(super) struct Capacities {
    pub players: usize,
    /// Connections beyond the players, for logins, refusals and the server list.
    spare_clients: usize,
    mobs: usize,
    ground_items: usize,
    pub view_distance: u8,
    /// A client's outbox, and so the longest chunk packet.
    pub max_packet: usize,
    pool_entries: usize,
    pool_bytes: usize,
    /// In chunks around the spawn point.
    pub prepared_radius: Option<u8>,
    happenings: usize,
    effects: usize,
    departures: usize,
    log_bytes: usize,
    admins: usize,
    pub admin_inbox: usize,
    /// At most `max_packet`, since an admin's message is put together where the next chunk will be.
    admin_outbox: usize,
    /// How many admins can follow a player at once, and the largest window of each.
    views: usize,
    view_cells: usize,
}

const KIB: usize = 1024;

const BOARD: Capacities = Capacities {
    players: 8,
    spare_clients: 1,
    mobs: 64,
    ground_items: GroundPage::capacity(Profile::Esp32c3),
    view_distance: 6,
    max_packet: MIN_PACKET_ROOM,
    pool_entries: 16,
    pool_bytes: 2 * MIN_PACKET_ROOM + KIB,
    prepared_radius: None,
    happenings: 256,
    effects: 32,
    departures: 16,
    log_bytes: 2 * KIB,
    admins: 5,
    admin_inbox: 576,
    admin_outbox: 832,
    views: 1,
    view_cells: 29 * 19,
};

const DESKTOP: Capacities = Capacities {
    players: 512,
    spare_clients: 32,
    mobs: 512,
    ground_items: GroundPage::capacity(Profile::Desktop),
    view_distance: MAX_VIEW_RADIUS,
    max_packet: 32 * KIB,
    pool_entries: 64 * 64,
    pool_bytes: 4 * KIB * KIB,
    prepared_radius: Some(10),
    happenings: 16 * KIB,
    effects: 2 * KIB,
    departures: 2 * KIB,
    log_bytes: 64 * KIB,
    admins: 16,
    admin_inbox: 32 * KIB,
    admin_outbox: 32 * KIB,
    views: 4,
    view_cells: ViewWindow::MAX_CELLS,
};

/// For a world that is only looked at and edited.
const UNSERVED: Capacities = Capacities {
    admins: 1,
    admin_inbox: DESKTOP.admin_inbox,
    admin_outbox: DESKTOP.admin_outbox,
    max_packet: DESKTOP.max_packet,
    pool_bytes: DESKTOP.max_packet,
    views: 0,
    ..BOARD
};

const _: () = assert!(max_message(BOARD.admin_outbox) > MAX_LOG_ENTRY + 2);
const _: () = assert!(BOARD.admin_outbox <= BOARD.max_packet);
const _: () = assert!(DESKTOP.admin_outbox <= DESKTOP.max_packet);
const _: () = assert!(BOARD.view_distance <= MAX_VIEW_RADIUS);

/// How many can play at once, whatever the settings say.
pub const fn most_players(profile: Profile) -> u16 {
    Capacities::of(profile).players as u16
}

impl Capacities {
    const fn of(profile: Profile) -> Self {
        match profile {
            Profile::Desktop => DESKTOP,
            Profile::Esp32c3 => BOARD,
        }
    }

    const fn clients(self) -> usize {
        self.players + self.spare_clients
    }

    const fn client_bytes(self) -> usize {
        self.clients() * (INBOX_LEN + self.max_packet)
    }

    const fn admin_bytes(self) -> usize {
        self.admins * (self.admin_inbox + self.admin_outbox)
    }

    const fn sights(self) -> usize {
        self.clients() * (self.clients() + self.mobs + self.ground_items)
    }
}

/// All the memory of a server but its world's.
pub struct ServerMemory<M: Memory> {
    pub(super) capacities: Capacities,
    pub(super) slots: M::Slice<Slot>,
    pub(super) clients: M::Slice<Option<Client>>,
    pub(super) client_bytes: M::Slice<u8>,
    pub(super) admins: M::Slice<Option<Admin>>,
    pub(super) admin_bytes: M::Slice<u8>,
    pub(super) views: Views<M>,
    pub(super) game: GameMemory<M>,
    pub(super) pool: PoolMemory<M>,
}

impl<M: OwnedMemory> ServerMemory<M> {
    pub fn allocate(profile: Profile) -> Self {
        Self::with(Capacities::of(profile))
    }

    /// For one admin of a world that nobody can join. It reports the limits of `profile`.
    pub fn allocate_for_admin(profile: Profile) -> Self {
        let Capacities { players, view_distance, mobs, ground_items, .. } = Capacities::of(profile);
        let mut memory =
            Self::with(Capacities { players: 0, spare_clients: 0, mobs, ground_items, ..UNSERVED });
        memory.capacities = Capacities { players, view_distance, ..memory.capacities };
        memory
    }

    fn with(capacities: Capacities) -> Self {
        Self {
            capacities,
            slots: M::slice(capacities.clients() + capacities.admins, || Slot::NEW),
            clients: M::slice(capacities.clients(), || None),
            client_bytes: M::bytes(capacities.client_bytes()),
            admins: M::slice(capacities.admins, || None),
            admin_bytes: M::bytes(capacities.admin_bytes()),
            views: Views {
                cameras: M::slice(capacities.views, || None),
                spots: M::slice(capacities.views * capacities.view_cells, || Spot::NEW),
            },
            game: GameMemory {
                players: M::slice(capacities.clients(), || None),
                mobs: M::slice(capacities.mobs, || None),
                mob_generations: M::slice(capacities.mobs, || 0),
                ground: M::slice(capacities.ground_items, || None),
                sights: M::bytes(capacities.sights()),
                happenings: M::slice(capacities.happenings, || PackedHappening::Roster),
                effects: M::slice(capacities.effects, || Effect::UNUSED),
                departures: M::slice(capacities.departures, || [0; 16]),
                log: M::bytes(capacities.log_bytes),
            },
            pool: PoolMemory {
                entries: M::slice(capacities.pool_entries, || None),
                arena: M::bytes(capacities.pool_bytes),
                scratch: M::slice(1, ChunkScratch::new),
            },
        }
    }
}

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

/// The rest of the memory of the `esp32c3` profile, to be placed in a static.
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
