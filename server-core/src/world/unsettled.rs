//! The areas in which blocks were still flowing or falling at the last commit.

use embedded_storage::nor_flash::NorFlash;
use heapless::Vec;
use tinore_schemas::{BlockBox, Dimension};

use super::World;
use crate::Memory;
use crate::store::{Key, StoreError, Writer};
use crate::terrain::Generator;

const AREAS_PER_DIMENSION: usize = 4;

pub(crate) type Unsettled = [Vec<BlockBox, AREAS_PER_DIMENSION>; Dimension::ALL.len()];

impl<M: Memory, F: NorFlash, G: Generator> World<M, F, G> {
    pub(crate) fn unsettled(&mut self) -> Unsettled {
        let saved: Option<Unsettled> = self.store.get(Key::UNSETTLED).ok().flatten();
        saved.filter(|areas| areas.iter().flatten().all(|it| it.is_in_world())).unwrap_or_default()
    }

    /// Writes nothing if the areas are as they were.
    pub(crate) fn save_unsettled(&mut self, areas: &Unsettled) -> Result<(), StoreError> {
        if *areas == self.unsettled() {
            return Ok(());
        }
        self.store.check_room(Writer::Save)?;
        match areas.iter().all(|areas| areas.is_empty()) {
            true => self.store.remove(Key::UNSETTLED),
            false => self.store.put(Key::UNSETTLED, areas),
        }
    }
}
