//! Turns a `world.bin` into a world, and tells what was not as it seemed.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use serde::Serialize;
use tinore_core::terrain::{Bareiron, Generator};
use tinore_schemas::{
    BlockPos, ChunkKey, ContainerRecord, Dimension, LocalChange, PlayerName, PlayerRecord,
    WorldSpec,
};

use super::entries::{self, Used};
use super::player::{self, Record};
use super::{BareironError, Layout, palette};
use crate::names::item_name;
use crate::{Changes, Snapshot};

const NAME_CHARACTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
/// The kinds of item that a sentence names.
const MOST_NAMED: usize = 12;

pub struct Imported {
    pub world: Snapshot,
    pub layout: Layout,
    pub findings: Vec<Finding>,
}

/// Something that the owner should know about an import.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Finding {
    Leftovers { entries: usize, items: BTreeMap<&'static str, u64> },
    Duplicates { entries: usize },
    SameAsTerrain { entries: usize },
    DamagedPlayer { record: usize },
    NameCompleted { name: PlayerName },
    NameMayBeCut { name: PlayerName },
    Merged { name: PlayerName },
    Renamed { from: String, to: PlayerName },
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Leftovers { entries, items } => {
                write!(f, "Leftovers of broken chests, not imported as blocks: {entries}")?;
                let named = items.iter().take(MOST_NAMED).map(|(item, n)| format!("{n} {item}"));
                let more = if items.len() > MOST_NAMED { ", and more" } else { "" };
                match named.collect::<Vec<_>>().join(", ").as_str() {
                    "" => write!(f, "."),
                    named => write!(f, " (they held {named}{more})."),
                }
            }
            Self::Duplicates { entries } => {
                write!(f, "Entries left out because an earlier one has the same place: {entries}.")
            }
            Self::SameAsTerrain { entries } => write!(
                f,
                "Changes that equal the terrain: {entries}. Bareiron stores none, so check that \
                 --seed is the seed that it was built with."
            ),
            Self::DamagedPlayer { record } => {
                write!(f, "Player record {record} is damaged, and is left out.")
            }
            Self::NameCompleted { name } => {
                write!(f, "The name {name} was cut short, and its UUID gave the last character.")
            }
            Self::NameMayBeCut { name } => write!(
                f,
                "The name {name} may lack its last character. Its inventory goes to the first \
                 who joins with that name, or with one character more."
            ),
            Self::Merged { name } => {
                write!(f, "{name} played under two UUIDs, and gets the items of both.")
            }
            Self::Renamed { from, to } => write!(
                f,
                "The name {from:?} is taken or not valid. Its inventory is under the name {to}."
            ),
        }
    }
}

/// With no `layout`, it is worked out from the file.
pub fn import(file: &[u8], seed: i64, layout: Option<Layout>) -> Result<Imported, BareironError> {
    let layout = layout.map_or_else(|| Layout::of(file), Ok)?;
    if layout.bytes() != file.len() {
        return Err(BareironError::WrongLayout { bytes: file.len(), layout });
    }
    let generator = Bareiron::NAME.try_into().expect("the name is short");
    let world = Snapshot::new(WorldSpec { seed, generator, options: Default::default() });
    let terrain = Bareiron::new(seed as u32);
    let mut imported = Imported { world, layout, findings: Vec::new() };

    let (entries, records) = layout.split(file);
    let (leftovers, changes): (Vec<_>, Vec<_>) =
        entries::scan(entries).into_iter().partition(|used| used.is_leftover);
    imported.note_leftovers(&leftovers);
    imported.add_changes(&changes, &terrain);
    let spawn = terrain.spawn();
    for (record, number) in records.zip(1..).filter(|(record, _)| record.is_used()) {
        if record.is_sound() {
            imported.add_player(record, spawn);
        } else {
            imported.findings.push(Finding::DamagedPlayer { record: number });
        }
    }
    Ok(imported)
}

impl Imported {
    fn note_leftovers(&mut self, leftovers: &[Used<'_>]) {
        let mut items = BTreeMap::new();
        let stacks = leftovers.iter().flat_map(|used| used.entry.slots()).map(player::real);
        for stack in stacks.filter(|stack| !stack.is_empty()) {
            *items.entry(item_name(stack.item)).or_default() += u64::from(stack.count);
        }
        let entries = leftovers.len();
        self.findings.extend((entries > 0).then_some(Finding::Leftovers { entries, items }));
    }

    /// Of two entries for one place the first holds, as it does when Bareiron looks a block up.
    fn add_changes(&mut self, changes: &[Used<'_>], terrain: &Bareiron) {
        const OVERWORLD: Dimension = Dimension::Overworld;
        let (mut seen, mut unchanged) = (HashSet::new(), 0);
        let mut chunks: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for used in changes.iter().filter(|used| seen.insert(used.entry.pos())) {
            let pos = used.entry.pos();
            let (Some(at), Some(state)) = (pos.local(), palette::state_of(used.entry.block()))
            else {
                continue;
            };
            if state == terrain.block_at(OVERWORLD, pos) {
                unchanged += 1;
                continue;
            }
            let chunk = chunks.entry(ChunkKey::new(OVERWORLD, pos.chunk())).or_default();
            chunk.push(LocalChange::new(at, state));
            let mut chest = ContainerRecord::empty(OVERWORLD, pos);
            chest.slots.iter_mut().zip(used.slots()).for_each(|(to, it)| *to = player::real(it));
            if !chest.is_empty() {
                self.world.containers.insert((OVERWORLD, pos), chest);
            }
        }
        self.world.changes = Changes::from_unsorted(chunks);
        let entries = changes.len() - seen.len();
        self.findings.extend((entries > 0).then_some(Finding::Duplicates { entries }));
        let entries = unchanged;
        self.findings.extend((entries > 0).then_some(Finding::SameAsTerrain { entries }));
    }

    fn add_player(&mut self, record: Record<'_>, spawn: BlockPos) {
        let stored = record.name().unwrap_or_default();
        let Some(mut name) = PlayerName::new(stored) else {
            return self.add_under_free_name(record, stored, spawn);
        };
        let mut may_be_cut = stored.len() == PlayerRecord::CUT_NAME && !record.is_of(&name);
        let mut longer =
            NAME_CHARACTERS.chars().filter_map(|c| PlayerName::new(&format!("{stored}{c}")));
        if may_be_cut && let Some(whole) = longer.find(|name| record.is_of(name)) {
            self.findings.push(Finding::NameCompleted { name: whole.clone() });
            (name, may_be_cut) = (whole, false);
        }
        let mut player = record.read(name.clone(), spawn);
        if let Some(earlier) = self.world.players.get(&name) {
            // Two cut names that read alike may well be two people.
            let mut both = earlier.clone();
            if may_be_cut || both.is_unclaimed() || player::stow(&mut both, player.inventory) > 0 {
                return self.add_under_free_name(record, stored, spawn);
            }
            self.findings.push(Finding::Merged { name: name.clone() });
            player = both;
        } else if may_be_cut {
            self.findings.push(Finding::NameMayBeCut { name: name.clone() });
            player.saturation = PlayerRecord::UNCLAIMED;
        }
        self.world.players.insert(name, player);
    }

    fn add_under_free_name(&mut self, record: Record<'_>, stored: &str, spawn: BlockPos) {
        let stem: String = stored.chars().filter(|&c| NAME_CHARACTERS.contains(c)).collect();
        let mut numbered = (self.world.players.len() + 1..).filter_map(|number| {
            let suffix = format!("_{number}");
            let room = PlayerRecord::CUT_NAME - suffix.len();
            PlayerName::new(&format!("{stem:.room$}{suffix}"))
        });
        if let Some(to) = numbered.find(|name| !self.world.players.contains_key(name)) {
            self.world.players.insert(to.clone(), record.read(to.clone(), spawn));
            self.findings.push(Finding::Renamed { from: stored.into(), to });
        }
    }
}
