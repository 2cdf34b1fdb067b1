//! The players, mobs and dropped items that a client has been shown.

use std::collections::{BTreeMap, BTreeSet};

use tinore_core::wire::{Clientbound, Reader, Version};
use tinore_schemas::admin::MobKind;
use tinore_schemas::{BlockPos, EntityPos};

use crate::error::Result;

#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    pub id: i32,
    pub kind: MobKind,
    pub pos: EntityPos,
}

#[derive(Default)]
pub(crate) struct Entities {
    players: BTreeSet<i32>,
    mobs: BTreeMap<i32, Sighting>,
    /// Where each appeared. It falls straight down from there.
    items: BTreeMap<i32, BlockPos>,
}

impl Entities {
    pub fn players(&self) -> usize {
        self.players.len()
    }

    pub fn mobs(&self) -> impl Iterator<Item = Sighting> {
        self.mobs.values().copied()
    }

    pub fn mob(&self, id: i32) -> Option<Sighting> {
        self.mobs.get(&id).copied()
    }

    /// Blocks to the nearest item along the farther axis, at whatever height.
    pub fn distance_to_items(&self, pos: BlockPos) -> u32 {
        let apart = |item: &BlockPos| item.x.abs_diff(pos.x).max(item.z.abs_diff(pos.z));
        self.items.values().map(apart).min().unwrap_or(u32::MAX)
    }

    pub(super) fn hear(
        &mut self,
        packet: Clientbound,
        mut r: Reader<'_>,
        version: &Version,
    ) -> Result {
        if packet == Clientbound::EntityDestroy {
            for _ in 0..r.varint()? {
                self.remove(r.varint()?);
            }
            return Ok(());
        }
        let id = r.varint()?;
        if packet == Clientbound::SpawnEntity {
            let (_uuid, type_id) = (r.array::<16>()?, r.varint()? as u16);
            self.add(id, type_id, r.entity_pos()?.unwrap_or_default(), version);
        } else if let Some(Sighting { pos, .. }) = self.mobs.get_mut(&id) {
            if packet == Clientbound::SyncEntityPosition {
                *pos = r.entity_pos()?.unwrap_or_default();
            } else {
                for axis in [&mut pos.x, &mut pos.y, &mut pos.z] {
                    *axis += i64::from(r.i16()?);
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, id: i32, type_id: u16, pos: EntityPos, version: &Version) {
        self.remove(id);
        let mob = MobKind::ALL.into_iter().find(|&kind| version.mob_type(kind) == type_id);
        if let Some(kind) = mob {
            self.mobs.insert(id, Sighting { id, kind, pos });
        } else if type_id == version.player_type() {
            self.players.insert(id);
        } else if type_id == version.item_entity_type() {
            self.items.insert(id, pos.block());
        }
    }

    fn remove(&mut self, id: i32) {
        self.players.remove(&id);
        self.mobs.remove(&id);
        self.items.remove(&id);
    }
}
