//! Block and item names as people type and read them: `oak_stairs[facing=east]`.

#[rustfmt::skip]
mod generated;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::RangeInclusive;

use tinore_core::data::{Block, Field};
use tinore_schemas::{BlockState, Item};

use generated::{blocks, items, properties};

/// Longer than any name. It bounds the search for the nearest one, and the error's length.
const LONGEST_EXCERPT: usize = 60;

/// Why some text names no block or item. What was typed is quoted with escapes, so it is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("the block's name is missing; give one such as `stone`")]
    Empty,
    #[error("no block is called {typed:?}; the nearest name is `{nearest}`")]
    UnknownBlock { typed: String, nearest: &'static str },
    #[error("no item is called {typed:?}; the nearest name is `{nearest}`")]
    UnknownItem { typed: String, nearest: &'static str },
    #[error("cannot read the properties of `{block}`; write them like `oak_log[axis=x]`")]
    Malformed { block: &'static str },
    #[error("`{block}` has no property {typed:?}; it has {}", list(known))]
    UnknownProperty { block: &'static str, typed: String, known: Vec<&'static str> },
    #[error("`{property}` of `{block}` cannot be {typed:?}; it takes {}", list(known))]
    UnknownValue {
        block: &'static str,
        property: &'static str,
        typed: String,
        known: &'static [&'static str],
    },
    #[error("`{property}` of `{block}` is given twice; keep one")]
    Repeated { block: &'static str, property: &'static str },
    #[error("properties cannot be given here; write just `{block}`")]
    UnwantedProperties { block: &'static str },
}

/// A block with optional properties. Those left out take their defaults.
pub fn parse_block(text: &str) -> Result<BlockState, NameError> {
    let text = lowercase(text);
    let (block, rest) = split_block(&text)?;
    let Some(rest) = rest else { return Ok(block.default_state()) };

    let malformed = || NameError::Malformed { block: name(block) };
    let assignments = rest.trim_end().strip_suffix(']').ok_or_else(malformed)?;
    let mut state = block.default_state();
    let mut given = 0;
    // On such short text, array patterns are quicker than a `char`, which searches with memchr.
    for assignment in assignments.split([',']).filter(|part| !part.trim().is_empty()) {
        let (key, value) = assignment.split_once(['=']).ok_or_else(malformed)?;
        let property = Property::find(block, key.trim())?;
        if given & property.bit != 0 {
            return Err(NameError::Repeated { block: name(block), property: property.name });
        }
        given |= property.bit;
        state = property.set(state, value.trim())?;
    }
    Ok(state)
}

/// All states of a block that is named without properties.
pub fn parse_block_name(text: &str) -> Result<RangeInclusive<BlockState>, NameError> {
    match split_block(&lowercase(text))? {
        (block, None) => Ok(block.states()),
        (block, Some(_)) => Err(NameError::UnwantedProperties { block: name(block) }),
    }
}

/// The name, with the properties that differ from their defaults. A state that does not exist is
/// `air`, which is what players are shown in its place.
pub fn block_name(state: BlockState) -> String {
    let block = Block::of(state);
    let default = block.default_state();
    let mut text = String::from(name(block));
    if state != default && state.exists() {
        let mut separator = "[";
        for property in Property::all(block) {
            let index = property.field.index_in(state);
            if index != property.field.index_in(default) {
                text.extend([separator, property.name, "=", property.values[index]]);
                separator = ",";
            }
        }
        text.push(']');
    }
    text
}

/// The name with its namespace and every property, as other programs' files have it.
pub fn full_block_name(state: BlockState) -> String {
    let block = Block::of(state);
    let assignment = |it: Property| format!("{}={}", it.name, it.values[it.field.index_in(state)]);
    match Property::all(block).map(assignment).collect::<Vec<_>>().join(",").as_str() {
        "" => format!("minecraft:{}", name(block)),
        properties => format!("minecraft:{}[{properties}]", name(block)),
    }
}

/// Every block's name, in the order of the alphabet, with its states.
pub fn block_names() -> impl Iterator<Item = (&'static str, RangeInclusive<BlockState>)> {
    let all = blocks::BY_NAME.iter().filter_map(|&index| Block::from_index(index.into()));
    all.map(|block| (name(block), block.states()))
}

/// An item that does not exist is `air`.
pub fn item_name(item: Item) -> &'static str {
    items::NAMES.get(usize::from(item.0)).unwrap_or(&items::NAMES[0])
}

/// Every item that a player can hold, which is all but air.
pub fn item_names() -> &'static [&'static str] {
    &items::NAMES[1..]
}

pub fn parse_item(text: &str) -> Result<Item, NameError> {
    let text = lowercase(text);
    let typed = without_namespace(text.trim());
    let found = item_names().iter().zip(1..).find(|&(&name, _)| name == typed);
    found.map(|(_, id)| Item(id)).ok_or_else(|| {
        let nearest = nearest(typed, item_names().iter().copied()).unwrap_or_default();
        NameError::UnknownItem { typed: excerpt(typed), nearest }
    })
}

/// The name that takes the fewest edits to reach, whatever the case; of several, the most alike.
pub(crate) fn nearest<'n>(typed: &str, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    let typed = excerpt(&lowercase(typed));
    names.min_by_key(|name| {
        let name = lowercase(name);
        (strsim::osa_distance(&typed, &name), (1000.0 * (1.0 - strsim::jaro(&typed, &name))) as u32)
    })
}

pub fn without_namespace(name: &str) -> &str {
    name.trim_prefix("minecraft:")
}

/// One property of a block, with its names.
struct Property {
    block: Block,
    field: Field,
    name: &'static str,
    values: &'static [&'static str],
    /// Its place among the block's properties, as a mask.
    bit: u32,
}

impl Property {
    fn all(block: Block) -> impl Iterator<Item = Self> {
        block.fields().zip(0..).map(move |(field, place)| {
            let (name, values) = properties::PROPERTIES[field.id];
            Self { block, field, name, values, bit: 1 << place }
        })
    }

    fn find(block: Block, typed: &str) -> Result<Self, NameError> {
        Self::all(block).find(|property| property.name == typed).ok_or_else(|| {
            let known = Self::all(block).map(|property| property.name).collect();
            NameError::UnknownProperty { block: name(block), typed: excerpt(typed), known }
        })
    }

    fn set(&self, state: BlockState, typed: &str) -> Result<BlockState, NameError> {
        match self.values.iter().position(|value| *value == typed) {
            Some(index) => Ok(self.field.set_index(state, index)),
            None => Err(NameError::UnknownValue {
                block: name(self.block),
                property: self.name,
                typed: excerpt(typed),
                known: self.values,
            }),
        }
    }
}

fn name(block: Block) -> &'static str {
    blocks::NAMES[block.index()]
}

/// The block that the text starts with, and what follows its `[`.
fn split_block(text: &str) -> Result<(Block, Option<&str>), NameError> {
    let (typed, rest) = text.split_once('[').map_or((text, None), |(a, b)| (a, Some(b)));
    let typed = without_namespace(typed.trim()).trim_start();
    if typed.is_empty() {
        return Err(NameError::Empty);
    }
    let place = blocks::BY_NAME.binary_search_by_key(&typed, |&id| blocks::NAMES[usize::from(id)]);
    match place.ok().and_then(|place| Block::from_index(blocks::BY_NAME[place].into())) {
        Some(block) => Ok((block, rest)),
        None => {
            let nearest = nearest(typed, blocks::NAMES.iter().copied()).unwrap_or_default();
            Err(NameError::UnknownBlock { typed: excerpt(typed), nearest })
        }
    }
}

fn lowercase(text: &str) -> Cow<'_, str> {
    if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        text.to_ascii_lowercase().into()
    } else {
        text.into()
    }
}

/// As much of what was typed as an error repeats.
pub(crate) fn excerpt(typed: &str) -> String {
    typed.chars().take(LONGEST_EXCERPT).collect()
}

fn list(names: &[&str]) -> String {
    if names.is_empty() { "none".into() } else { names.join(", ") }
}
