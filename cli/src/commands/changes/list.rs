//! `tinore changes list`: streams a world's changes.

use std::io::{self, IsTerminal};
use std::ops::RangeInclusive;

use tinore_link::dump::{Extras, Format, Writer};
use tinore_link::{Client, Containers, Terrain};
use tinore_schemas::BlockState;

use super::choose_format;
use crate::args::{self, PlaceArgs};
use crate::global::Global;
use crate::output::warn_of_damage;
use crate::progress;

#[derive(clap::Args)]
pub struct Args {
    /// How to write them [default: table]
    #[arg(long, value_parser = args::one_of(Format::ALL, Format::name))]
    format: Option<Format>,
    #[command(flatten)]
    place: PlaceArgs,
    /// Only this block: in any state, or with properties in exactly that one
    #[arg(long, value_name = "NAME", value_parser = args::parse_states)]
    block: Option<RangeInclusive<BlockState>>,
    /// Add the generated block that each change replaced
    #[arg(long)]
    terrain: bool,
    /// Add what chests and furnaces hold; JSON always has it
    #[arg(long)]
    contents: bool,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    let format = choose_format(args.format, global)?;
    let PlaceArgs { dimension, area } = args.place;
    let extras =
        Extras { terrain: args.terrain, contents: args.contents || format == Format::Json };
    let mut client = global.target_to_read()?.connect()?;
    let terrain = args.terrain.then(|| Terrain::of(&mut client)).transpose()?;
    let mut writer = Writer::with_extras(io::stdout(), format, extras)?;
    let mut write = |client: &mut Client, dimension, pos, state, container: Option<&_>| {
        if args.block.as_ref().is_none_or(|states| states.contains(&state)) {
            let terrain = terrain.as_ref().map(|it| it.at(client, dimension, pos)).transpose()?;
            writer.push_with(dimension, pos, state, terrain, container)?;
        }
        anyhow::Ok(())
    };
    let mut list = |client: &mut Client| {
        let mut containers =
            if extras.contents { client.containers(dimension, area)? } else { Containers::new() };
        client.visit_changes_with(dimension, area, |client, dimension, pos, state| {
            write(client, dimension, pos, state, containers.remove(&(dimension, pos)).as_ref())
        })?;
        // The rest are in generated blocks, which are no changes.
        containers.iter().try_for_each(|(&(dimension, pos), container)| {
            let (state, _) = client.block(dimension, pos)?;
            write(client, dimension, pos, state, Some(container))
        })
    };
    // On a terminal the rows show the progress, and a bar would tear them.
    if io::stdout().is_terminal() {
        list(&mut client)
    } else {
        progress::during(&mut client, list)
    }?;
    writer.finish()?;
    warn_of_damage(&client.status()?.changes);
    Ok(())
}
