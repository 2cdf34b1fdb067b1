//! Writes changes as they arrive: as a table, as CSV or as JSON.

use std::io::{self, BufWriter, Write};

use tinore_schemas::{BlockPos, BlockState, ContainerRecord, Dimension};

use super::items::{describe_contents, slot_count, stacks};
use super::row::{COLUMNS, TERRAIN};
use crate::names::block_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Table,
    Csv,
    Json,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Table, Self::Csv, Self::Json];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Csv => "csv",
            Self::Json => "json",
        }
    }
}

/// Columns beyond the five.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras {
    /// The generated block that a change replaced.
    pub terrain: bool,
    /// What a container holds: in words, or in JSON as `load` reads it.
    pub contents: bool,
}

/// Of a table's block, when another column follows.
const NAME_WIDTH: usize = 24;

/// Every value is a number or one of the game's own names, so only a name's commas need quotes.
pub struct Writer<W: Write> {
    out: BufWriter<W>,
    format: Format,
    extras: Extras,
    /// By state; empty until it is first needed.
    names: Vec<String>,
    is_first: bool,
}

impl<W: Write> Writer<W> {
    pub fn new(out: W, format: Format) -> io::Result<Self> {
        Self::with_extras(out, format, Extras::default())
    }

    pub fn with_extras(out: W, format: Format, extras: Extras) -> io::Result<Self> {
        let mut out = BufWriter::with_capacity(64 * 1024, out);
        let [dimension, x, y, z, block] = COLUMNS;
        let last =
            [Some(block), extras.terrain.then_some(TERRAIN), extras.contents.then_some("contents")];
        match format {
            Format::Table => write!(out, "{dimension:<10} {x:>9} {y:>4} {z:>9}  "),
            Format::Csv => write!(out, "{dimension},{x},{y},{z},"),
            Format::Json => write!(out, "["),
        }?;
        if format != Format::Json {
            end_row(&mut out, format, last)?;
        }
        let names = vec![String::new(); BlockState::COUNT.into()];
        Ok(Self { out, format, extras, names, is_first: true })
    }

    /// `state` must exist, as those from a server do.
    pub fn push(
        &mut self,
        dimension: Dimension,
        pos: BlockPos,
        state: BlockState,
    ) -> io::Result<()> {
        self.push_with(dimension, pos, state, None, None)
    }

    /// `terrain` is given if it is among the extras.
    pub fn push_with(
        &mut self,
        dimension: Dimension,
        pos: BlockPos,
        state: BlockState,
        terrain: Option<BlockState>,
        container: Option<&ContainerRecord>,
    ) -> io::Result<()> {
        for state in terrain.into_iter().chain([state]) {
            let name = &mut self.names[usize::from(state.0)];
            if name.is_empty() {
                *name = block_name(state);
                if self.format == Format::Csv && name.contains(',') {
                    *name = format!("\"{name}\"");
                }
            }
        }
        let name = |state: BlockState| self.names[usize::from(state.0)].as_str();
        let (out, block, terrain) = (&mut self.out, name(state), terrain.map(name));
        let (dimension, BlockPos { x, y, z }) = (dimension.name(), pos);
        let before = if std::mem::take(&mut self.is_first) { "\n" } else { ",\n" };
        match self.format {
            Format::Table => write!(out, "{dimension:<10} {x:>9} {y:>4} {z:>9}  "),
            Format::Csv => write!(out, "{dimension},{x},{y},{z},"),
            Format::Json => write!(
                out,
                r#"{before}{{"dimension":"{dimension}","x":{x},"y":{y},"z":{z},"block":"{block}""#
            ),
        }?;
        if self.format != Format::Json {
            let words = || container.map_or_default(describe_contents);
            let contents = self.extras.contents.then(words);
            return end_row(out, self.format, [Some(block), terrain, contents.as_deref()]);
        }
        if let Some(terrain) = terrain {
            write!(out, r#","{TERRAIN}":"{terrain}""#)?;
        }
        if self.extras.contents && slot_count(state) > 0 {
            out.write_all(br#","items":"#)?;
            serde_json::to_writer(&mut *out, &container.map_or_default(stacks))?;
            if let Some(heat) = container.map(|it| it.heat).filter(|&heat| heat > 0) {
                write!(out, r#","heat":{heat}"#)?;
            }
        }
        out.write_all(b"}")
    }

    pub fn finish(mut self) -> io::Result<()> {
        if self.format == Format::Json {
            writeln!(self.out, "{}]", if self.is_first { "" } else { "\n" })?;
        }
        self.out.flush()
    }
}

/// The block and the extras of a table's or a CSV file's line.
fn end_row(out: &mut impl Write, format: Format, cells: [Option<&str>; 3]) -> io::Result<()> {
    let is_shown = |cell: &&str| format == Format::Csv || !cell.is_empty();
    let mut cells = cells.into_iter().flatten().filter(is_shown).peekable();
    while let Some(cell) = cells.next() {
        match (cells.peek(), format) {
            (None, _) => out.write_all(cell.as_bytes()),
            (_, Format::Csv) => write!(out, "{cell},"),
            _ => write!(out, "{cell:<NAME_WIDTH$}  "),
        }?;
    }
    out.write_all(b"\n")
}
