//! `tinore changes history`: who changed what, and when.

use std::io::{self, BufWriter, Write};

use anyhow::ensure;
use tinore_link::Mode;
use tinore_link::dump::Format;
use tinore_link::history::{APPROXIMATE_NOTE, Date, Filter, describe, who};
use tinore_link::typed::{parse_name, parse_since};
use tinore_schemas::PlayerName;
use tinore_schemas::admin::{Deed, Stream};

use super::choose_format;
use super::entry::{COLUMNS, Entry};
use crate::args::{self, PlaceArgs};
use crate::global::Global;
use crate::output::note;
use crate::progress;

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
        Format::Table => {
            writeln!(out, "{:<21} {:<16} what", "time (UTC)", "who")?;
            for (date, stream, deed) in rows {
                writeln!(out, "{date:<21} {:<16} {}", who(stream, deed), describe(deed))?;
            }
        }
        Format::Csv => {
            writeln!(out, "{}", COLUMNS.join(","))?;
            for (date, stream, deed) in rows {
                Entry::new(date, stream, deed).write_csv(&mut out)?;
            }
        }
        Format::Json => {
            write!(out, "[")?;
            for (index, (date, stream, deed)) in rows.enumerate() {
                writeln!(out, "{}", if index > 0 { "," } else { "" })?;
                serde_json::to_writer(&mut out, &Entry::new(date, stream, deed))?;
            }
            writeln!(out, "\n]")?;
        }
    }
    out.flush()
}
