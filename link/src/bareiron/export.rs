//! Writes a world as a `world.bin`, and counts what that cannot hold.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use tinore_core::data::Block;
use tinore_core::terrain::{Bareiron, Generator};
use tinore_schemas::{
    BlockBox, BlockState, Dimension, GameMode, ItemStack, PlayerName, PlayerRecord,
};

use super::entries::{self, Entry};
use super::{BareironError, Layout, palette, player};
use crate::Snapshot;
use crate::names::block_name;

/// A kind of thing that the format has no place for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    Terrain,
    Dimension,
    OutOfRange,
    Block(Block),
    Properties(Block),
    Contents,
    Wear,
    GroundItems,
    Player(PlayerName),
    LooseItems,
    Position,
    GameMode,
    Bed,
    ListedNames,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |block: &Block| block_name(block.default_state());
        f.write_str(match self {
            Self::Terrain => "the generator: the changes will lie on Bareiron's terrain",
            Self::Dimension => "changes in the Nether or the End",
            Self::OutOfRange => "changes below y = 0, above y = 255 or over 32,767 blocks out",
            Self::Block(block) => return write!(f, "{}, which Bareiron lacks", name(block)),
            Self::Properties(block) => {
                return write!(f, "the facing or other properties of {}", name(block));
            }
            Self::Contents => "the contents of furnaces, and of containers that are left out",
            Self::Wear => "the wear of tools and armour",
            Self::GroundItems => "stacks on the ground",
            Self::Player(name) => return write!(f, "the player {name}, for lack of a record"),
            Self::LooseItems => "stacks on the cursor or crafting grid of a full inventory",
            Self::Position => "players' places out of range: they will start at the spawn point",
            Self::GameMode => "players' creative mode",
            Self::Bed => "players' beds as respawn points",
            Self::ListedNames => "whitelisted or banned names",
        })
    }
}

#[derive(Default)]
pub struct Exported {
    pub bytes: Vec<u8>,
    pub changes: u64,
    pub chests: u64,
    pub players: u64,
    /// How many of each.
    pub losses: BTreeMap<Loss, usize>,
}

/// With an `area`, only the changes in it are written.
pub fn export(
    world: &Snapshot,
    area: Option<BlockBox>,
    layout: Layout,
) -> Result<Exported, BareironError> {
    let mut file = Exported::default();
    let mut entries = file.entries(world, area);
    if entries.len() > layout.entries {
        return Err(BareironError::Full { needed: entries.len(), room: layout.entries });
    }
    entries.resize(layout.entries, Entry::FREE);
    file.bytes = entries.iter().flat_map(|entry| entry.0).collect();
    file.add_players(world, layout);

    file.lose(Loss::Terrain, (world.spec.generator != Bareiron::NAME).into());
    file.lose(Loss::GroundItems, world.on_ground().count());
    file.lose(Loss::ListedNames, world.access.len());
    Ok(file)
}

impl Exported {
    fn lose(&mut self, loss: Loss, count: usize) {
        if count > 0 {
            *self.losses.entry(loss).or_default() += count;
        }
    }

    fn lose_wear(&mut self, stacks: &[ItemStack]) {
        self.lose(Loss::Wear, stacks.iter().filter(|stack| stack.damage > 0).count());
    }

    fn entries(&mut self, world: &Snapshot, area: Option<BlockBox>) -> Vec<Entry> {
        let is_wanted = |pos| area.is_none_or(|area| area.contains(pos));
        let terrain = Bareiron::new(world.spec.seed as u32);
        let mut nearest: HashMap<BlockState, Option<u8>> = HashMap::new();
        let mut unwritten = world.containers.keys().filter(|(_, pos)| is_wanted(*pos)).count();
        let mut all = Vec::new();
        for (dimension, pos, state) in world.changes.iter().filter(|it| is_wanted(it.1)) {
            let block = *nearest.entry(state).or_insert_with(|| palette::nearest(state));
            let entry = match (dimension, entries::narrow(pos), block) {
                (Dimension::Overworld, Some(place), Some(block)) => Entry::change(place, block),
                unfit => {
                    let loss = match unfit {
                        (Dimension::Overworld, None, _) => Loss::OutOfRange,
                        (Dimension::Overworld, ..) => Loss::Block(Block::of(state)),
                        _ => Loss::Dimension,
                    };
                    self.lose(loss, 1);
                    continue;
                }
            };
            let stored = palette::state_of(entry.block());
            self.lose(Loss::Properties(Block::of(state)), (stored != Some(state)).into());
            if stored == Some(terrain.block_at(dimension, pos)) {
                continue;
            }
            all.push(entry);
            self.changes += 1;
            if entry.block() == palette::CHEST {
                let chest = world.containers.get(&(dimension, pos));
                let slots = chest.map_or([ItemStack::EMPTY; _], |chest| chest.slots);
                all.extend(Entry::contents(&slots));
                self.lose_wear(&slots);
                unwritten -= usize::from(chest.is_some());
                self.chests += 1;
            }
        }
        self.lose(Loss::Contents, unwritten);
        all
    }

    /// If not all have a record, those who carry the most do.
    fn add_players(&mut self, world: &Snapshot, layout: Layout) {
        let mut players: Vec<PlayerRecord> = world.players.values().cloned().collect();
        if players.len() > layout.players {
            players.sort_by_key(|it| it.inventory.iter().filter(|slot| slot.is_empty()).count());
            for left_out in players.split_off(layout.players) {
                self.lose(Loss::Player(left_out.name), 1);
            }
        }
        for one in &mut players {
            let loose: Vec<_> =
                player::loose_slots().map(|at| std::mem::take(&mut one.inventory[at])).collect();
            self.lose(Loss::LooseItems, player::stow(one, loose));
            self.lose_wear(&one.inventory);
            self.lose(Loss::Position, player::place_of(one).is_none().into());
            self.lose(Loss::GameMode, (one.game_mode != GameMode::Survival).into());
            self.lose(Loss::Bed, one.bed.is_some().into());
        }
        let start = self.bytes.len();
        self.bytes.resize(layout.bytes(), 0);
        for (place, record) in self.bytes[start..].chunks_mut(layout.record_bytes).enumerate() {
            player::write(record, players.get(place));
        }
        self.players = players.len() as u64;
    }
}
