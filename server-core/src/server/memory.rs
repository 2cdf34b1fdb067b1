//! The memory that a driver lends the server, and how a driver with a heap gets it.

use tinore_schemas::Profile;
use tinore_schemas::admin::Chip;

use super::capacities::Capacities;
use super::slots::Slot;
use crate::admin::{Admin, Spot, Views};
use crate::client::{Client, PoolMemory};
use crate::game::{Effect, GameMemory, PackedHappening};
use crate::wire::chunk::ChunkScratch;
use crate::{Memory, OwnedMemory};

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

    /// With the tables that the firmware has on that chip.
    pub fn allocate_as_on(chip: Chip) -> Self {
        Self::with(Capacities::on(chip))
    }

    /// For one admin of a world that nobody can join. It reports the limits of `profile`.
    pub fn allocate_for_admin(profile: Profile) -> Self {
        let served @ Capacities { players, view_distance, .. } = Capacities::of(profile);
        let mut memory = Self::with(served.unserved());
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
