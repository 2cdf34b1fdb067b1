//! What chests hold. A container goes when its block is replaced.

use embedded_storage::nor_flash::NorFlash;
use tinore_schemas::{BlockPos, ChunkKey, ContainerRecord, Dimension};

use super::World;
use crate::Memory;
use crate::store::{Key, StoreError, Tally};
use crate::terrain::Generator;

impl<M: Memory, F: NorFlash, G: Generator> World<M, F, G> {
    pub fn container(
        &mut self,
        dimension: Dimension,
        pos: BlockPos,
    ) -> Result<Option<ContainerRecord>, StoreError> {
        self.container_at(Key::container(dimension, pos))
    }

    /// One that names another place than its key's counts as absent: it would lead a listing back.
    fn container_at(&mut self, key: Key) -> Result<Option<ContainerRecord>, StoreError> {
        let held = self.store.get::<ContainerRecord>(key)?;
        Ok(held.filter(|it| it.pos.is_in_world() && Key::container(it.dimension, it.pos) == key))
    }

    /// An empty one takes no room.
    pub fn save_container(&mut self, container: &ContainerRecord) -> Result<(), StoreError> {
        let ContainerRecord { dimension, pos, .. } = *container;
        if !pos.is_in_world() {
            return Err(StoreError::OutsideWorld);
        }
        self.check_editable(ChunkKey::new(dimension, pos.chunk()))?;
        let key = Key::container(dimension, pos);
        if container.is_empty() {
            return self.store.remove(key);
        }
        if !self.store.contains(key) {
            self.store.check_fits(Tally { containers: 1, ..Tally::default() })?;
        }
        self.store.put(key, container)
    }

    /// Containers come in the order of their dimensions and positions.
    pub fn next_container(
        &mut self,
        after: Option<(Dimension, BlockPos)>,
    ) -> Result<Option<ContainerRecord>, StoreError> {
        let mut from =
            after.map_or(Key::FIRST_CONTAINER, |(of, pos)| Key::container(of, pos).next());
        while let Some(key) = self.store.key_from(from).filter(|key| key.next() != *key) {
            if let Some(container) = self.container_at(key)? {
                return Ok(Some(container));
            }
            from = key.next();
        }
        Ok(None)
    }
}
