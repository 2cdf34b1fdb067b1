//! What each player's client knows of each other player and mob. Movement is a flag here, not a
//! queue, so a slow client skips to the present.

use tinore_schemas::{ChunkKey, EntityPos};

use super::{Game, PlayerId, Unsynced, ground};
use crate::wire::{EntityId, EntityKind, Gear, Looks, Pose};
use crate::{Memory, Platform};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Sight: u8 {
        /// In the tab list.
        const LISTED = 1;
        const SHOWN = 1 << 1;
        /// What the client shows has left, though another may have its place by now.
        const GONE = 1 << 2;
        /// The client is one step behind.
        const STEPPED = 1 << 3;
        /// It is further behind, and needs the position itself.
        const LOST = 1 << 4;
        const TURNED = 1 << 5;
        const LOOKS = 1 << 6;
        const GEAR = 1 << 7;
    }
}

impl Sight {
    /// With no other flag, the client is up to date for as long as its view stays the same.
    const SETTLED: Self = Self::LISTED.union(Self::SHOWN);
    /// Has the viewer look at an entity again. A flag that is harmless where it is shown serves.
    pub const UNSETTLED: Self = Self::LOOKS;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entity {
    Player(PlayerId),
    Mob(u16),
    Item(u16),
}

/// An entity as of the last tick.
pub(crate) struct Appearance {
    pub kind: EntityKind,
    pub pose: Pose,
    pub last_step: [i16; 3],
    pub looks: Looks,
    pub gear: Option<Gear>,
}

/// A row for each viewer: a byte for each player, then for each mob, then for each item.
pub(super) struct Sights<M: Memory> {
    cells: M::Slice<u8>,
    players: usize,
    mobs: usize,
    row_len: usize,
}

impl<M: Memory> Sights<M> {
    pub fn new(cells: M::Slice<u8>, players: usize, mobs: usize, items: usize) -> Self {
        Self { cells, players, mobs, row_len: players + mobs + items }
    }

    pub fn reset(&mut self, viewer: PlayerId) {
        self.cells[viewer.index() * self.row_len..][..self.row_len].fill(0);
    }

    pub fn moved(&mut self, entity: Entity, how: Sight, viewers: usize) {
        self.update(entity, viewers, |sight| match (sight & how).contains(Sight::STEPPED) {
            true => sight | how | Sight::LOST,
            false => sight | how,
        });
    }

    /// An entity is new, or in another chunk, so those who are not shown it may have to be.
    pub fn arrived(&mut self, entity: Entity, viewers: usize) {
        let cells = self.cells_of(entity, viewers);
        for cell in cells.filter(|cell| **cell & Sight::SHOWN.bits() == 0) {
            *cell |= Sight::UNSETTLED.bits();
        }
    }

    pub fn vacate(&mut self, entity: Entity, viewers: usize) {
        self.update(entity, viewers, |sight| sight | Sight::GONE);
        if let Entity::Player(id) = entity {
            self.relist(id, viewers);
        }
    }

    /// Has a player's entry in the tab list sent again.
    pub fn relist(&mut self, id: PlayerId, viewers: usize) {
        for cell in self.cells_of(Entity::Player(id), viewers) {
            *cell = *cell & !Sight::LISTED.bits() | Sight::UNSETTLED.bits();
        }
    }

    /// Changes what the first `viewers` rows say of an entity, where it is shown.
    fn update(&mut self, entity: Entity, viewers: usize, change: impl Fn(Sight) -> Sight) {
        for cell in self.cells_of(entity, viewers) {
            let sight = Sight::from_bits_retain(*cell);
            if sight.contains(Sight::SHOWN) {
                *cell = change(sight).bits();
            }
        }
    }

    fn cells_of(&mut self, entity: Entity, viewers: usize) -> impl Iterator<Item = &mut u8> {
        let column = self.column(entity);
        self.cells.iter_mut().skip(column).step_by(self.row_len).take(viewers)
    }

    fn column(&self, entity: Entity) -> usize {
        match entity {
            Entity::Player(id) => id.index(),
            Entity::Mob(slot) => self.players + usize::from(slot),
            Entity::Item(slot) => self.players + self.mobs + usize::from(slot),
        }
    }
}

fn entity_in(column: usize, players: usize, mobs: usize) -> Entity {
    match column.checked_sub(players) {
        None => Entity::Player(PlayerId(column as u16)),
        Some(slot) if slot < mobs => Entity::Mob(slot as u16),
        Some(slot) => Entity::Item((slot - mobs) as u16),
    }
}

impl<P: Platform> Game<P> {
    /// Every place in the tables of entities that may have been used, from `first` on.
    pub fn entity_slots(&self, first: usize) -> impl Iterator<Item = Entity> + use<P> {
        let Sights { players, mobs, .. } = self.sights;
        (first..self.entity_slot_count()).map(move |column| entity_in(column, players, mobs))
    }

    pub(super) fn entity(&self, id: EntityId) -> Option<Entity> {
        self.entity_slots(usize::try_from(id.0).ok()?.checked_sub(1)?).next()
    }

    pub fn entity_slot_count(&self) -> usize {
        self.sights.players + self.sights.mobs + usize::from(self.ground.used())
    }

    pub fn entity_id(&self, entity: Entity) -> EntityId {
        EntityId(self.sights.column(entity) as i32 + 1)
    }

    pub fn sight(&self, viewer: PlayerId, entity: Entity) -> Sight {
        let row = viewer.index() * self.sights.row_len;
        Sight::from_bits_retain(self.sights.cells[row + self.sights.column(entity)])
    }

    /// How many slots in a row, from `first` on, have nothing new for the viewer.
    pub fn settled_slots(&self, viewer: PlayerId, first: usize) -> usize {
        let row =
            &self.sights.cells[viewer.index() * self.sights.row_len..][..self.entity_slot_count()];
        let rest = row.get(first..).unwrap_or_default();
        rest.iter().position(|&cell| cell > Sight::SETTLED.bits()).unwrap_or(rest.len())
    }

    pub fn set_sight(&mut self, viewer: PlayerId, entity: Entity, sight: Sight) {
        let cell = viewer.index() * self.sights.row_len + self.sights.column(entity);
        self.sights.cells[cell] = sight.bits();
    }

    pub fn whereabouts(&self, entity: Entity) -> Option<ChunkKey> {
        match entity {
            Entity::Player(id) if id.index() < self.players_end => Some(self.player(id)?.chunk()),
            Entity::Player(_) => None,
            Entity::Mob(slot) => Some(self.mob(slot)?.chunk()),
            Entity::Item(slot) => self.ground.item(slot).map(ground::chunk_of),
        }
    }

    pub fn appearance(&self, entity: Entity) -> Option<Appearance> {
        Some(match entity {
            Entity::Player(id) => {
                let player = self.player(id)?;
                let kind = EntityKind::Player { uuid: player.uuid };
                let (pose, last_step) = (player.published, player.last_step);
                Appearance {
                    kind,
                    pose,
                    last_step,
                    looks: player.looks(),
                    gear: Some(player.gear()),
                }
            }
            Entity::Mob(slot) => {
                let mob = self.mob(slot)?;
                let kind = EntityKind::Mob(mob.kind());
                Appearance {
                    kind,
                    pose: mob.pose(),
                    last_step: mob.last_step(),
                    looks: mob.looks(),
                    gear: None,
                }
            }
            Entity::Item(slot) => {
                let item = self.ground.item(slot)?;
                let pose = Pose { pos: EntityPos::standing_in(item.pos), ..Pose::default() };
                let (last_step, looks, gear) = Default::default();
                Appearance { kind: EntityKind::Item(item.stack), pose, last_step, looks, gear }
            }
        })
    }

    /// Makes the players' movement since the last tick known, as one step each.
    pub(super) fn publish_players(&mut self) {
        for id in self.player_ids() {
            let Some(player) = self.player_mut(id) else { continue };
            let (from, to) = (player.published, player.pose());
            let (looks, gear) = (player.looks(), player.gear());
            let known = core::mem::replace(&mut player.published_looks, (looks, gear));
            let mut how = Sight::empty();
            how.set(Sight::LOOKS, known.0 != looks);
            if known.1 != gear {
                how |= Sight::GEAR;
                player.unsynced |= Unsynced::ATTRIBUTES;
            }
            if from != to {
                let step = [to.pos.x - from.pos.x, to.pos.y - from.pos.y, to.pos.z - from.pos.z];
                (player.published, player.last_step) = (to, step.map(|units| units as i16));
                how |= Sight::STEPPED;
                how.set(Sight::LOST, step != player.last_step.map(i64::from));
                how.set(Sight::TURNED, from.rotation.yaw != to.rotation.yaw);
            }
            if !how.is_empty() {
                self.sights.moved(Entity::Player(id), how, self.players_end);
            }
            self.spawn_mobs_around(id);
        }
    }
}
