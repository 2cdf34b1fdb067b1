//! The kinds of block on a map: their names, symbols and legend.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tinore_core::data::Block;
use tinore_link::names::block_name;
use tinore_schemas::BlockState;

use super::{Drawing, Group, Values};
use crate::color::Rgb;
use crate::paint::{Form, Look, Paint};

/// The most kinds that a legend names.
const NAMED: usize = 24;
const OTHER: u8 = b'?';
/// Symbols that suggest their block. Others take a letter of their name.
const SYMBOLS: &[(Paint, u8)] = &[
    (Paint::Water, b'~'),
    (Paint::Grass, b'"'),
    (Paint::Herb, b','),
    (Paint::Leaves, b'&'),
    (Paint::Needles, b'^'),
    (Paint::Sand, b':'),
    (Paint::Snow, b'*'),
    (Paint::Ice, b'-'),
    (Paint::Dirt, b'%'),
    (Paint::Stone, b'.'),
    (Paint::Cobble, b'\''),
    (Paint::Deepslate, b';'),
    (Paint::Bedrock, b'='),
    (Paint::Bark, b'|'),
    (Paint::Netherrack, b'#'),
    (Paint::Lava, b'!'),
];

pub(super) struct Kinds {
    /// The default state of each, the most common first.
    blocks: Vec<BlockState>,
    /// For each state, its place in `blocks`.
    places: Vec<u16>,
}

impl Kinds {
    pub fn count(states: impl Iterator<Item = BlockState>) -> Self {
        let (mut of_state, mut seen) = (vec![0u32; 1 << u16::BITS], Vec::new());
        states.for_each(|state| {
            let count = &mut of_state[usize::from(state.0)];
            if *count == 0 {
                seen.push(state);
            }
            *count += 1;
        });
        let kind = |state| Block::of(state).default_state();
        let mut of_kind = BTreeMap::<_, u32>::new();
        for &state in &seen {
            *of_kind.entry(kind(state)).or_default() += of_state[usize::from(state.0)];
        }
        let mut blocks: Vec<_> = of_kind.keys().copied().collect();
        blocks.sort_by_key(|block| Reverse(of_kind[block]));
        let mut places = vec![0; of_state.len()];
        for state in seen {
            places[usize::from(state.0)] =
                blocks.iter().take_while(|&&it| it != kind(state)).count() as u16;
        }
        Self { blocks, places }
    }

    pub fn values(
        &self,
        width: usize,
        states: impl Iterator<Item = BlockState>,
    ) -> Values<'static> {
        let names = self.blocks.iter().copied().map(block_name).collect();
        Values::Names {
            width,
            names,
            cells: states.map(|it| self.places[usize::from(it.0)]).collect(),
        }
    }

    pub fn symbols(&self, width: usize, states: impl Iterator<Item = BlockState>) -> Drawing<u8> {
        let mut keys: Vec<(u8, String)> = Vec::new();
        for &block in self.blocks.iter().take(NAMED) {
            let (look, name) = (Look::of(block), block_name(block));
            let fitting = SYMBOLS.iter().find(|&&(paint, _)| paint == look.paint).map(|it| it.1);
            let fitting = if look.form == Form::Clear { Some(b' ') } else { fitting };
            let letters = name
                .bytes()
                .filter(u8::is_ascii_lowercase)
                .flat_map(|it| [it.to_ascii_uppercase(), it]);
            let mut choices = fitting.into_iter().chain(letters).chain(b'a'..=b'z');
            let symbol = choices.find(|symbol| keys.iter().all(|(taken, _)| taken != symbol));
            keys.push((symbol.unwrap_or(OTHER), name));
        }
        let symbol = |state: BlockState| {
            keys.get(usize::from(self.places[usize::from(state.0)])).map_or(OTHER, |key| key.0)
        };
        let cells = states.map(symbol).collect();
        keys.extend((self.blocks.len() > NAMED).then(|| (OTHER, "other".into())));
        Drawing { width, cells, legend: vec![Group::new("Blocks:", keys)] }
    }
}

/// Rows of blocks as characters, with their legend.
pub fn block_symbols(
    width: usize,
    states: impl Iterator<Item = BlockState> + Clone,
) -> Drawing<u8> {
    Kinds::count(states.clone()).symbols(width, states)
}

/// The most common of these blocks, each with its colour in full light.
pub fn color_legend(states: impl Iterator<Item = BlockState>) -> Group<Rgb> {
    let kinds = Kinds::count(states);
    let visible = kinds.blocks.iter().filter(|&&block| Look::of(block).form != Form::Clear);
    Group::new(
        "Blocks:",
        visible.take(NAMED).map(|&block| (Look::of(block).paint.rgb(), block_name(block))),
    )
}
