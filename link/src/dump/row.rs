//! The five values of a change, whichever format they came in.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use tinore_schemas::{
    BlockPos, BlockState, ChunkKey, ContainerRecord, Dimension, LocalChange, LocalPos, MAX_Y,
    MIN_Y, WORLD_BORDER,
};

use super::Dump;
use super::items::{Stack, to_slots};
use crate::names::{nearest, parse_block, without_namespace};
use crate::{Changes, Containers};

/// The columns, in the order in which they are written. All but the first are required.
pub const COLUMNS: [&str; 5] = ["dimension", "x", "y", "z", "block"];
/// A column that `list` can add, and that says nothing about the world to be made.
pub const TERRAIN: &str = "terrain";
pub const HEIGHT: usize = 2;
pub const BLOCK: usize = 4;

const ACROSS: RangeInclusive<i32> = -WORLD_BORDER..=WORLD_BORDER - 1;
/// The most of a bad value that an error repeats, and the longest value that can be good.
const MAX_VALUE: usize = 200;
const MAX_IGNORED: usize = 10;
const NOT_WHOLE: &str = "is not a whole number";

/// Which of [`COLUMNS`] a heading or a key names.
pub fn column(name: &str) -> Option<usize> {
    let name = name.trim();
    let name = if name.eq_ignore_ascii_case("dim") { COLUMNS[0] } else { name };
    COLUMNS.iter().position(|column| column.eq_ignore_ascii_case(name))
}

/// Collects checked rows. Its errors are in words, for the caller to give a line to.
#[derive(Default)]
pub struct Rows {
    chunks: BTreeMap<ChunkKey, Vec<LocalChange>>,
    /// The latest rows, which are of one chunk and not yet in `chunks`.
    run: Vec<LocalChange>,
    run_chunk: Option<ChunkKey>,
    containers: Containers,
    count: u64,
    /// A list repeats a few names many times.
    blocks: HashMap<String, BlockState>,
    ignored: Vec<String>,
}

impl Rows {
    /// Takes values in the order of [`COLUMNS`]; one that is missing is empty.
    pub fn add(&mut self, values: [&str; 5]) -> Result<(), String> {
        self.add_holding(values, None)
    }

    /// As [`Rows::add`], with a container's stacks and heat.
    pub fn add_holding(
        &mut self,
        values: [&str; 5],
        contents: Option<(Vec<Stack>, u16)>,
    ) -> Result<(), String> {
        let values = values.map(str::trim);
        for (index, (value, name)) in values.iter().zip(COLUMNS).enumerate() {
            if value.is_empty() && index > 0 {
                return Err(format!("{name} is missing"));
            } else if value.len() > MAX_VALUE {
                return Err(format!("{name} is too long: {}", quote(value)));
            }
        }
        let [dimension, x, y, z, block] = values;
        let pos = BlockPos::new(
            coordinate("x", x, ACROSS)?,
            coordinate("y", y, MIN_Y..=MAX_Y)?,
            coordinate("z", z, ACROSS)?,
        );
        let chunk = ChunkKey::new(parse_dimension(dimension)?, pos.chunk());
        let change = LocalChange::new(LocalPos::new(pos.x, pos.y, pos.z), self.block(block)?);
        if self.run_chunk != Some(chunk) {
            self.start_run(Some(chunk));
        }
        self.run.push(change);
        self.count += 1;
        let (dimension, place) = (chunk.dimension, (chunk.dimension, pos));
        if let Some((stacks, heat)) = contents {
            let slots = to_slots(stacks, change.state())?;
            self.containers.insert(place, ContainerRecord { dimension, pos, slots, heat });
        } else {
            self.containers.remove(&place);
        }
        Ok(())
    }

    /// Notes a column that is none of ours. To ignore a misspelt `dimension` would misplace blocks.
    pub fn ignore(&mut self, name: &str) -> Result<(), String> {
        let name = shorten(name.trim());
        if name.is_empty() || name == TERRAIN || self.ignored.iter().any(|known| known == name) {
            return Ok(());
        }
        if strsim::damerau_levenshtein(&name.to_lowercase(), COLUMNS[0]) <= 2 {
            return Err(format!("there is no column {}; did you mean dimension?", quote(name)));
        }
        if self.ignored.len() < MAX_IGNORED {
            self.ignored.push(name.to_owned());
        }
        Ok(())
    }

    fn start_run(&mut self, chunk: Option<ChunkKey>) {
        if let Some(ended) = std::mem::replace(&mut self.run_chunk, chunk) {
            self.chunks.entry(ended).or_default().append(&mut self.run);
        }
    }

    pub fn finish(mut self) -> Dump {
        self.start_run(None);
        let changes = Changes::from_unsorted(self.chunks);
        let overridden = self.count - changes.count();
        Dump { overridden, changes, containers: self.containers, ignored: self.ignored }
    }

    fn block(&mut self, name: &str) -> Result<BlockState, String> {
        if let Some(&state) = self.blocks.get(name) {
            return Ok(state);
        }
        let state = parse_block(name).map_err(|error| error.to_string())?;
        self.blocks.insert(name.to_owned(), state);
        Ok(state)
    }
}

fn shorten(value: &str) -> &str {
    &value[..value.floor_char_boundary(MAX_VALUE)]
}

/// A value from the file, made safe for a terminal.
pub fn quote(value: &str) -> String {
    format!("{:?}", shorten(value))
}

fn parse_dimension(text: &str) -> Result<Dimension, String> {
    if text.is_empty() || text == Dimension::default().name() {
        return Ok(Dimension::default());
    }
    let lower = text.to_lowercase().replace(' ', "_");
    let name = without_namespace(&lower);
    let is_named =
        |it: &Dimension| it.name() == name || it.name().strip_prefix("the_") == Some(name);
    Dimension::ALL.into_iter().find(is_named).ok_or_else(|| {
        let known = nearest(name, Dimension::ALL.into_iter().map(Dimension::name));
        format!(
            "there is no dimension {}; did you mean {}?",
            quote(text),
            known.unwrap_or_default()
        )
    })
}

fn coordinate(axis: &str, text: &str, range: RangeInclusive<i32>) -> Result<i32, String> {
    let number = text.parse().or_else(|_| formatted_number(text));
    let number = number.map_err(|problem| format!("{axis} is {}, which {problem}", quote(text)))?;
    i32::try_from(number).ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let (min, max) = range.into_inner();
        format!("{axis} is {text}, which is outside the world ({min} to {max})")
    })
}

/// A whole number as a spreadsheet may show it: `12.0`, `12,00`, `−12`, `1 200` or `1,200,000`.
fn formatted_number(text: &str) -> Result<i64, &'static str> {
    if let Some((mantissa, exponent)) = text.split_once(['E', 'e']) {
        return scientific_number(mantissa, exponent);
    }
    let (sign, text) = text.strip_prefix(['-', '\u{2212}']).map_or((1, text), |rest| (-1, rest));
    let is_mark = |c: char| matches!(c, '.' | ',');
    let is_gap = |c: char| matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\'' | '\u{2019}');
    let digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let can_lead = |group: &str| digits(group) && group.len() <= 3 && !group.starts_with('0');

    let mut whole = text;
    if let Some((before, after)) = text.rsplit_once(is_mark) {
        let is_repeated = before.contains(&text[before.len()..=before.len()]);
        if can_lead(before) && after.len() == 3 && digits(after) {
            return Err("could have thousands or decimals; write it with digits alone");
        } else if !is_repeated {
            whole = after.bytes().all(|byte| byte == b'0').then_some(before).ok_or(NOT_WHOLE)?;
        }
    }
    let groups: Vec<&str> = whole.split(|c| is_mark(c) || is_gap(c)).collect();
    let is_number = match groups.as_slice() {
        [first, rest @ ..] if !rest.is_empty() => {
            can_lead(first) && rest.iter().all(|group| group.len() == 3 && digits(group))
        }
        _ => digits(whole),
    };
    let number = groups.concat().parse::<i64>().ok().filter(|_| is_number);
    number.map(|number| sign * number).ok_or(NOT_WHOLE)
}

/// `1.25E+02` has all its digits. `1.25E+06` is what a spreadsheet makes of 1,249,876 too.
fn scientific_number(mantissa: &str, exponent: &str) -> Result<i64, &'static str> {
    let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let exponent = exponent.parse().map_err(|_| NOT_WHOLE)?;
    let rounded = "may have been rounded; write it with digits alone";
    let (shifted, rest) = fraction.split_at_checked(exponent).ok_or(rounded)?;
    let number = format!("{whole}{shifted}").parse().ok();
    number.filter(|_| rest.bytes().all(|byte| byte == b'0')).ok_or(NOT_WHOLE)
}
