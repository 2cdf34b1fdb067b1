//! What differs between two worlds.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tinore_schemas::{BlockPos, BlockState, Dimension, Settings};

use crate::Changes;
use crate::words::printable;

/// A place where two lists of changes disagree. `None` is generated terrain.
pub type BlockDifference = (Dimension, BlockPos, Option<BlockState>, Option<BlockState>);

/// Those of `a`'s places come first, then those that only `b` has.
pub fn differing_blocks<'a>(
    a: &'a Changes,
    b: &'a Changes,
) -> impl Iterator<Item = BlockDifference> + 'a {
    let differs = move |chunk| a.in_chunk(chunk) != b.in_chunk(chunk);
    let (mut in_a, mut in_b) = (a.finder(), b.finder());
    let of_a = a.in_chunks(differs).map(move |(of, pos, it)| (of, pos, Some(it), in_b(of, pos)));
    let of_b = b.in_chunks(differs).map(move |(of, pos, it)| (of, pos, in_a(of, pos), Some(it)));
    of_a.filter(|(.., a, b)| a != b).chain(of_b.filter(|(.., a, _)| a.is_none()))
}

/// How many changes it takes to turn one list into another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Tally {
    pub added: u64,
    pub altered: u64,
    pub removed: u64,
}

impl Tally {
    pub fn between(a: &Changes, b: &Changes) -> Self {
        let mut tally = Self::default();
        differing_blocks(a, b).for_each(|difference| match difference {
            (.., None, _) => tally.added += 1,
            (.., None) => tally.removed += 1,
            _ => tally.altered += 1,
        });
        tally
    }

    pub fn total(self) -> u64 {
        self.added + self.altered + self.removed
    }
}

/// The keys whose values differ, in order, each with its two values.
pub fn differing<'a, K: Ord, V: PartialEq>(
    a: &'a BTreeMap<K, V>,
    b: &'a BTreeMap<K, V>,
) -> Vec<(&'a K, Option<&'a V>, Option<&'a V>)> {
    let keys: BTreeSet<&K> = a.keys().chain(b.keys()).collect();
    keys.into_iter().map(|key| (key, a.get(key), b.get(key))).filter(|(_, a, b)| a != b).collect()
}

/// Each setting that differs, as its name in `tinore config` and its two values.
pub fn differing_settings(a: &Settings, b: &Settings) -> Vec<(String, String, String)> {
    let (a, b) = (json!(a), json!(b));
    let name = |field: &str| field.replace("game_mode", "gamemode").replace('_', "-");
    let show = |value: &Value| value.as_str().map_or_else(|| value.to_string(), printable);
    let differing = a.as_object().into_iter().flatten().filter(|&(field, a)| *a != b[field]);
    differing.map(|(field, a)| (name(field), show(a), show(&b[field]))).collect()
}
