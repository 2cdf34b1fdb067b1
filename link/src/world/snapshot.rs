//! A whole world in the toolkit's memory, and its conversion to and from [`WorldPart`]s.

use std::collections::BTreeMap;

use tinore_schemas::{
    AccessRecord, BlockPos, ContainerRecord, Dimension, GroundItem, GroundPage, MalformedChanges,
    PlayerName, PlayerRecord, Profile, WorldPart, WorldSpec, WorldState,
};

use super::Changes;

pub type Containers = BTreeMap<(Dimension, BlockPos), ContainerRecord>;

/// A world as it was at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub spec: WorldSpec,
    pub state: WorldState,
    pub changes: Changes,
    pub containers: Containers,
    /// Pages that have items, by number.
    pub ground: BTreeMap<u8, GroundPage>,
    pub players: BTreeMap<PlayerName, PlayerRecord>,
    /// The whitelist and the bans, by name in lower case.
    pub access: BTreeMap<PlayerName, AccessRecord>,
}

impl Snapshot {
    /// A world that nobody has played in.
    pub fn new(spec: WorldSpec) -> Self {
        Self {
            spec,
            state: WorldState::default(),
            changes: Changes::default(),
            containers: BTreeMap::new(),
            ground: BTreeMap::new(),
            players: BTreeMap::new(),
            access: BTreeMap::new(),
        }
    }

    pub fn on_ground(&self) -> impl Iterator<Item = &GroundItem> {
        self.ground.values().flat_map(|page| page.items.iter().flatten())
    }

    /// Closes the gaps between stacks if any is on a page that a board lacks, so that only their
    /// number decides whether they fit one.
    pub(crate) fn with_ground_closed_up(mut self) -> Self {
        if self.ground.keys().any(|&number| number >= GroundPage::count(Profile::Esp32c3)) {
            let stacks: Vec<_> = self.on_ground().copied().collect();
            let pages = (0..).zip(stacks.chunks(GroundPage::ITEMS)).map(|(number, stacks)| {
                let items = std::array::from_fn(|slot| stacks.get(slot).copied());
                (number, GroundPage { number, items })
            });
            self.ground = pages.collect();
        }
        self
    }

    /// Of two parts about the same thing, the later holds. Refuses what no backup may hold.
    pub(crate) fn add(&mut self, part: WorldPart<'_>) -> Result<(), MalformedChanges> {
        match part {
            WorldPart::Ground(page) if !page.is_valid() => return Err(MalformedChanges),
            WorldPart::Container(it) if !it.pos.is_in_world() => return Err(MalformedChanges),
            WorldPart::Edit { change: Some(state), .. } if !state.exists() => {
                return Err(MalformedChanges);
            }
            WorldPart::Spec(spec) => self.spec = spec,
            WorldPart::State(state) => self.state = state,
            WorldPart::Changes { chunk, changes } => self.changes.add_packed(chunk, changes)?,
            WorldPart::Ground(page) if page.is_empty() => _ = self.ground.remove(&page.number),
            WorldPart::Ground(page) => _ = self.ground.insert(page.number, page),
            WorldPart::Container(record) if record.is_empty() => {
                self.containers.remove(&(record.dimension, record.pos));
            }
            WorldPart::Container(record) => {
                self.containers.insert((record.dimension, record.pos), record);
            }
            WorldPart::Player(record) => {
                self.players.insert(record.name.clone(), record);
            }
            WorldPart::Access(record) => {
                self.access.insert(record.name.to_lowercase(), record);
            }
            WorldPart::Edit { dimension, pos, change } => self.changes.set(dimension, pos, change),
        }
        Ok(())
    }

    /// Visits the world's parts in order, each with the number of changes in it.
    pub(crate) fn visit_parts<E>(
        &self,
        room: usize,
        mut visit: impl FnMut(WorldPart<'_>, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        visit(WorldPart::Spec(self.spec.clone()), 0)?;
        visit(WorldPart::State(self.state.clone()), 0)?;
        self.changes.visit_parts(room, &mut visit)?;
        let containers = self.containers.values().cloned().map(WorldPart::Container);
        let access = self.access.values().cloned().map(WorldPart::Access);
        let players = self.players.values().cloned().map(WorldPart::Player);
        let ground = self.ground.values().cloned().map(WorldPart::Ground);
        containers.chain(ground).chain(access).chain(players).try_for_each(|part| visit(part, 0))
    }
}
