//! Blocks and containers to lay over a world, and the part of a world that they would cover.

use std::collections::BTreeMap;
use std::convert::Infallible;

use postcard::SerializerError;
use tinore_core::data::Block;
use tinore_schemas::{BlockBox, BlockPos, BlockState, Dimension, WorldPart, WorldParts};

use crate::world::FILE_PART_ROOM;
use crate::{Changes, Client, Containers, LinkError, Terrain};

pub type Place = (Dimension, BlockPos);

/// A block that equals terrain removes a change, and an empty container empties one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Patch {
    pub changes: Changes,
    pub containers: Containers,
}

/// What an edit destroys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Losses {
    /// Earlier changes that become something else.
    pub overwritten: u64,
    /// Containers whose contents are gone or replaced.
    pub emptied: u64,
}

/// Whether going from one state to the other ends the block, and so its contents.
pub(crate) fn replaces(old: BlockState, new: BlockState) -> bool {
    Block::of(old) != Block::of(new)
}

/// For each dimension, the smallest box around the places.
pub fn bounds(places: impl Iterator<Item = Place>) -> Vec<(Dimension, BlockBox)> {
    let mut boxes = BTreeMap::new();
    for (dimension, pos) in places {
        let block = BlockBox::of_block(pos);
        let area = boxes.entry(dimension).or_insert(block);
        *area = area.union(block);
    }
    boxes.into_iter().collect()
}

impl Patch {
    pub fn is_empty(&self) -> bool {
        self.changes.chunk_count() == 0 && self.containers.is_empty()
    }

    pub(crate) fn set(&mut self, (dimension, pos): Place, state: BlockState) {
        self.changes.set(dimension, pos, Some(state));
    }

    pub(crate) fn get(&self, (dimension, pos): Place) -> Option<BlockState> {
        self.changes.get(dimension, pos)
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = (Place, BlockState)> {
        self.changes.iter().map(|(dimension, pos, state)| ((dimension, pos), state))
    }

    /// For each dimension, the smallest box around it.
    pub fn bounds(&self) -> Vec<(Dimension, BlockBox)> {
        bounds(self.blocks().map(|(place, _)| place).chain(self.containers.keys().copied()))
    }

    pub(crate) fn visit_parts<E>(
        &self,
        room: usize,
        mut visit: impl FnMut(WorldPart<'_>, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        self.changes.visit_parts(room, &mut visit)?;
        self.containers.values().try_for_each(|it| visit(WorldPart::Container(it.clone()), 0))
    }

    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>, SerializerError<Infallible, Infallible>> {
        let mut bytes = Vec::new();
        self.visit_parts(FILE_PART_ROOM, |part, _| {
            postcard::to_vec(&part).map(|part| bytes.extend(part))
        })?;
        Ok(bytes)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut patch = Self::default();
        for part in WorldParts(bytes).iter() {
            match part.ok()? {
                WorldPart::Changes { chunk, changes } => {
                    patch.changes.add_packed(chunk, changes).ok()?;
                }
                WorldPart::Container(it) => _ = patch.containers.insert((it.dimension, it.pos), it),
                _ => return None,
            }
        }
        Some(patch)
    }
}

/// What a world has in some boxes.
pub(crate) struct Survey {
    pub found: Patch,
    pub terrain: Terrain,
}

impl Survey {
    pub fn of(client: &mut Client, boxes: &[(Dimension, BlockBox)]) -> Result<Self, LinkError> {
        let mut found = Patch::default();
        for &(dimension, area) in boxes {
            found.changes.append(client.changes(Some(dimension), Some(area))?);
            found.containers.append(&mut client.containers(Some(dimension), Some(area))?);
        }
        Ok(Self { found, terrain: Terrain::of(client)? })
    }

    /// The block at a place in those boxes.
    pub fn block(&self, client: &mut Client, place: Place) -> Result<BlockState, LinkError> {
        self.found.get(place).map_or_else(|| self.terrain.at(client, place.0, place.1), Ok)
    }

    /// What lies under an edit that sets blocks as `new` says, and writes `containers`.
    pub fn under(
        mut self,
        client: &mut Client,
        mut new: impl FnMut(Place) -> Option<BlockState>,
        containers: &Containers,
    ) -> Result<(Patch, Losses), LinkError> {
        let (mut under, mut losses) = (Patch::default(), Losses::default());
        for (&place, old) in &self.found.containers {
            let block = self.block(client, place)?;
            let written = containers.get(&place);
            if written.is_some() || new(place).is_some_and(|new| replaces(block, new)) {
                under.containers.insert(place, old.clone());
                losses.emptied += u64::from(written != Some(old));
            }
        }
        self.found.changes.retain_within(None, |dimension, pos, old| {
            let new = new((dimension, pos));
            losses.overwritten += u64::from(new.is_some_and(|new| new != old));
            new.is_some()
        });
        Ok((Patch { changes: self.found.changes, ..under }, losses))
    }
}
