//! A whole world, as an admin reads it out and sends it back.

use std::collections::BTreeMap;

use tinore_schemas::*;

/// Fits a board's admin inbox, with a request around it.
pub const BATCH_BYTES: usize = 500;

#[derive(Clone, Default)]
pub struct Backup {
    spec: Option<WorldSpec>,
    pub state: WorldState,
    /// Each list is ascending.
    pub changes: BTreeMap<ChunkKey, Vec<LocalChange>>,
    pub containers: BTreeMap<(Dimension, BlockPos), ContainerRecord>,
    ground: BTreeMap<u8, GroundPage>,
    pub players: BTreeMap<PlayerName, PlayerRecord>,
}

/// `None` is generated terrain.
pub fn set_change(changes: &mut Vec<LocalChange>, at: LocalPos, state: Option<BlockState>) {
    let place = match changes.last() {
        Some(last) if last.at() >= at => changes.binary_search_by_key(&at, |change| change.at()),
        _ => Err(changes.len()),
    };
    match (place, state.map(|state| LocalChange::new(at, state))) {
        (Ok(index), Some(change)) => changes[index] = change,
        (Ok(index), None) => _ = changes.remove(index),
        (Err(index), Some(change)) => changes.insert(index, change),
        (Err(_), None) => {}
    }
}

/// Parts in postcard, as many to a request as fit.
#[derive(Default)]
pub struct Batches(pub Vec<Vec<u8>>);

impl Batches {
    pub fn push(&mut self, part: &WorldPart<'_>) {
        let mut buffer = [0; BATCH_BYTES];
        let bytes = postcard::to_slice(part, &mut buffer).unwrap();
        match self.0.last_mut() {
            Some(last) if last.len() + bytes.len() <= BATCH_BYTES => last.extend(&*bytes),
            _ => self.0.push(bytes.to_vec()),
        }
    }
}

impl Backup {
    /// Of two parts about the same thing, the later holds.
    pub fn add(&mut self, part: WorldPart<'_>) {
        match part {
            WorldPart::Spec(spec) => self.spec = Some(spec),
            WorldPart::State(state) => self.state = state,
            WorldPart::Changes { chunk, changes } => {
                let list = self.changes.entry(chunk).or_default();
                for change in changes.iter().map(Result::unwrap) {
                    set_change(list, change.at(), Some(change.state()));
                }
            }
            WorldPart::Edit { dimension, pos, change } => {
                let list = self.changes.entry(ChunkKey::new(dimension, pos.chunk())).or_default();
                set_change(list, pos.local().unwrap(), change);
            }
            WorldPart::Container(it) => _ = self.containers.insert((it.dimension, it.pos), it),
            WorldPart::Ground(page) => _ = self.ground.insert(page.number, page),
            WorldPart::Player(player) => _ = self.players.insert(player.name.clone(), player),
            WorldPart::Access(record) => panic!("nobody listed {}", record.name),
        }
    }

    pub fn on_ground(&self) -> impl Iterator<Item = GroundItem> {
        self.ground.values().flat_map(|page| page.items).flatten()
    }

    pub fn batches(&self) -> Batches {
        let mut batches = Batches::default();
        batches.push(&WorldPart::Spec(self.spec.clone().unwrap()));
        batches.push(&WorldPart::State(self.state.clone()));
        for (&chunk, changes) in &self.changes {
            let mut rest = &changes[..];
            while !rest.is_empty() {
                let mut buffer = [0; BATCH_BYTES - 20];
                let mut packer = ChangePacker::new(&mut buffer);
                rest = &rest[rest.iter().take_while(|&&change| packer.push(change)).count()..];
                batches.push(&WorldPart::Changes { chunk, changes: packer.finish() });
            }
        }
        let containers = self.containers.values().filter(|it| !it.is_empty()).cloned();
        let ground = self.ground.values().filter(|page| !page.is_empty()).cloned();
        containers
            .map(WorldPart::Container)
            .chain(ground.map(WorldPart::Ground))
            .chain(self.players.values().cloned().map(WorldPart::Player))
            .for_each(|part| batches.push(&part));
        batches
    }
}
