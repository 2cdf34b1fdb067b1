//! `tinore changes history`: who changed what, and when.

use std::io::{self, BufWriter, Write};

use anyhow::ensure;
use serde_json::{Value, json};
use tinore_link::Mode;
use tinore_link::dump::Format;
use tinore_link::history::{APPROXIMATE_NOTE, Date, Filter, author, describe, who};
use tinore_link::names::block_name;
use tinore_link::typed::{parse_name, parse_since};
use tinore_schemas::admin::{Deed, Stream};
use tinore_schemas::{BlockPos, PlayerName};

use super::choose_format;
use crate::args::{self, PlaceArgs};
use crate::global::Global;
use crate::output::note;
use crate::progress;

const COLUMNS: [&str; 15] = [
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

#[derive(clap::Args)]
pub struct FilterArgs {
    /// Only this player's edits; repeat it for more
    #[arg(long = "player", value_name = "NAME", value_parser = parse_name)]
    players: Vec<PlayerName>,
    /// Only from this long ago, such as 90m or 2h, or from a time in UTC, such as 2026-05-01T18:00:00Z
    #[arg(long, value_name = "TIME", value_parser = parse_since)]
    since: Option<u64>,
    #[command(flatten)]
    place: PlaceArgs,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    filter: FilterArgs,
    /// Also what water, lava and growth did
    #[arg(long)]
    nature: bool,
    /// Only the newest N
    #[arg(long, value_name = "N")]
    last: Option<usize>,
    /// How to write it [default: table]
    #[arg(long, value_parser = args::one_of(Format::ALL, Format::name))]
    format: Option<Format>,
}

impl FilterArgs {
    pub fn into_filter(self) -> Filter {
        let PlaceArgs { area, dimension } = self.place;
        Filter { players: self.players, since: self.since, dimension, area }
    }
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    let (format, filter) = (choose_format(args.format, global)?, args.filter.into_filter());
    let mut client = global.target_to_read()?.connect()?;
    ensure!(client.mode() != Mode::Backup, "a backup holds no history; ask the world itself");
    let found = progress::during(&mut client, |it| it.search_history(&filter, args.nature))?;
    drop(client);

    let newest = &found.rows[args.last.map_or(0, |last| found.rows.len().saturating_sub(last))..];
    let rows = newest.iter().map(|(date, by, deed)| (*date, *by, deed));
    write(format, rows.clone())?;

    if rows.into_iter().any(|(date, ..)| date.is_approximate) {
        note!("{APPROXIMATE_NOTE}");
    }
    found.shortfalls.iter().for_each(|shortfall| note!("{shortfall}"));
    Ok(())
}

fn write<'a>(
    format: Format,
    rows: impl Iterator<Item = (Date, Stream, &'a Deed)>,
) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout());
    match format {
        Format::Table => writeln!(out, "{:<21} {:<16} what", "time (UTC)", "who"),
        Format::Csv => writeln!(out, "{}", COLUMNS.join(",")),
        Format::Json => write!(out, "["),
    }?;
    for (index, (date, stream, deed)) in rows.enumerate() {
        match format {
            Format::Table => {
                writeln!(out, "{date:<21} {:<16} {}", who(stream, deed), describe(deed))
            }
            Format::Csv => {
                let row = to_json(date, stream, deed);
                writeln!(out, "{}", COLUMNS.map(|column| cell(column, &row[column])).join(","))
            }
            Format::Json => {
                write!(out, "{}\n{}", if index > 0 { "," } else { "" }, to_json(date, stream, deed))
            }
        }?;
    }
    if format == Format::Json {
        writeln!(out, "\n]")?;
    }
    out.flush()
}

/// No name can start a formula, but a spreadsheet would make a value of `007`, `Mar1` or `TRUE`.
fn cell(column: &str, value: &Value) -> String {
    let is_value = |name: &str| {
        let name = name.to_lowercase();
        let months = "jan feb mar apr may jun jul aug sep oct nov dec";
        let is_date = months.split(' ').any(|month| name.starts_with(month))
            && name.ends_with(|c: char| c.is_ascii_digit());
        is_date || name.starts_with(|c: char| c.is_ascii_digit()) || name.parse::<bool>().is_ok()
    };
    match value {
        Value::Null => String::new(),
        Value::String(name) if column == "player" && is_value(name) => format!("'{name}"),
        Value::String(text) if text.contains(',') => format!("\"{text}\""),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

pub fn to_json(date: Date, stream: Stream, deed: &Deed) -> Value {
    let mut row = json!({
        "time": date.to_rfc3339(), "approximate": date.is_approximate, "by": author(stream),
    });
    let details = match *deed {
        Deed::Edit { ref player, dimension, pos: BlockPos { x, y, z }, from, to } => json!({
            "player": player, "action": "set", "dimension": dimension, "x": x, "y": y, "z": z,
            "from": block_name(from), "to": block_name(to),
        }),
        Deed::Fill { dimension, area, state, changed } => json!({
            "action": "fill", "dimension": dimension,
            "x": area.min.x, "y": area.min.y, "z": area.min.z, "to": block_name(state),
            "x2": area.max.x, "y2": area.max.y, "z2": area.max.z, "changed": changed,
        }),
        Deed::Load { changed } => json!({ "action": "bulk", "changed": changed }),
        Deed::Restore { changed } => json!({ "action": "restore", "changed": changed }),
    };
    for (key, value) in details.as_object().into_iter().flatten() {
        row[key] = value.clone();
    }
    row
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_a_spreadsheet_would_take_for_a_value_is_marked_as_text() {
        let cells =
            ["007", "1e5", "TRUE", "Mar1", "Mark", "_x"].map(|it| cell("player", &it.into()));
        assert_eq!(cells, ["'007", "'1e5", "'TRUE", "'Mar1", "Mark", "_x"]);
    }
}
