//! An entry of the history as scripts read it: a row of CSV, or a JSON object.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::Value;
use tinore_link::history::{Date, author};
use tinore_link::names::block_name;
use tinore_schemas::BlockPos;
use tinore_schemas::admin::{Deed, Stream};

pub const COLUMNS: [&str; 15] = [
    "time",
    "approximate",
    "by",
    "player",
    "action",
    "dimension",
    "x",
    "y",
    "z",
    "from",
    "to",
    "x2",
    "y2",
    "z2",
    "changed",
];

/// A value for each of the [`COLUMNS`], which is null where the deed has none.
pub struct Entry([Value; COLUMNS.len()]);

impl Entry {
    pub fn new(date: Date, stream: Stream, deed: &Deed) -> Self {
        let mut cells = [const { Value::Null }; COLUMNS.len()];
        let [
            time,
            approximate,
            by,
            player,
            action,
            dimension,
            x,
            y,
            z,
            from,
            to,
            x2,
            y2,
            z2,
            changed,
        ] = &mut cells;
        (*time, *approximate) = (date.to_rfc3339().into(), date.is_approximate.into());
        *by = author(stream).into();
        let axes = |BlockPos { x, y, z }| [x, y, z].map(Value::from);
        match *deed {
            Deed::Edit { player: ref name, dimension: of, pos, from: old, to: new } => {
                *player = name.as_ref().map(|name| name.as_str()).into();
                (*action, *dimension, [*x, *y, *z]) = ("set".into(), of.name().into(), axes(pos));
                (*from, *to) = (block_name(old).into(), block_name(new).into());
            }
            Deed::Fill { dimension: of, area, state, changed: count } => {
                (*action, *dimension) = ("fill".into(), of.name().into());
                ([*x, *y, *z], [*x2, *y2, *z2]) = (axes(area.min), axes(area.max));
                (*to, *changed) = (block_name(state).into(), count.into());
            }
            Deed::Load { changed: count } => (*action, *changed) = ("bulk".into(), count.into()),
            Deed::Restore { changed: count } => {
                (*action, *changed) = ("restore".into(), count.into());
            }
        }
        Self(cells)
    }

    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        for (index, (column, value)) in COLUMNS.into_iter().zip(&self.0).enumerate() {
            write_cell(out, column, value)?;
            out.write_all(if index + 1 < COLUMNS.len() { b"," } else { b"\n" })?;
        }
        Ok(())
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cells = || COLUMNS.into_iter().zip(&self.0);
        // Every `set` has the same keys, also an admin's.
        let is_set = cells().any(|(column, value)| column == "action" && value == "set");
        let has = |(column, value): &(_, &Value)| !value.is_null() || is_set && *column == "player";
        serializer.collect_map(cells().filter(has))
    }
}

fn write_cell(out: &mut impl Write, column: &str, value: &Value) -> io::Result<()> {
    match value {
        Value::Null => Ok(()),
        Value::String(name) if column == "player" && looks_like_a_value(name) => {
            write!(out, "'{name}")
        }
        Value::String(text) if text.contains(',') => write!(out, "\"{text}\""),
        Value::String(text) => out.write_all(text.as_bytes()),
        other => Ok(serde_json::to_writer(out, other)?),
    }
}

/// No name can start a formula, but a spreadsheet would make a value of `007`, `Mar1` or `TRUE`.
fn looks_like_a_value(name: &str) -> bool {
    let name = name.to_lowercase();
    let months = "jan feb mar apr may jun jul aug sep oct nov dec";
    let is_date = name.ends_with(|c: char| c.is_ascii_digit())
        && months.split(' ').any(|month| name.starts_with(month));
    is_date || name.starts_with(|c: char| c.is_ascii_digit()) || name.parse::<bool>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_a_spreadsheet_would_take_for_a_value_is_marked_as_text() {
        let cells = ["007", "1e5", "TRUE", "Mar1", "Mark", "_x"].map(|name| {
            let mut cell = Vec::new();
            write_cell(&mut cell, "player", &name.into()).unwrap();
            String::from_utf8(cell).unwrap()
        });
        assert_eq!(cells, ["'007", "'1e5", "'TRUE", "'Mar1", "Mark", "_x"]);
    }
}
