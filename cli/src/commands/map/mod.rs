//! `tinore map`: a map of a seed, or of a target's world with its changes and players.

mod args;
mod format;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, ensure};
use serde::Serialize;
use serde_json::{Value, json};
use tinore_core::terrain::{Builtin, Generator};
use tinore_desktop::Folder;
use tinore_desktop::files::Existing;
use tinore_link::{Changes, Client, Target};
use tinore_maps::{Map, Mark, TooLarge, Values, View, World};
use tinore_schemas::{Dimension, WorldSpec};

pub use self::args::Args;
use self::format::Format;
use crate::args::SpecArgs;
use crate::confirm::confirm_file;
use crate::global::Global;
use crate::output::{report, usage_error, warn_of_damage};

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    let file = args.output.as_deref().filter(|&file| file != Path::new("-"));
    let format = Format::choose(&args, file, global)?;
    args.check(format)?;
    let (spec, client) = choose_world(&args.spec, global)?;
    let generator = Builtin::for_world(&spec).map_err(usage_error)?;
    let (spawn, dimension) = (generator.spawn(), args.dimension);
    let has_spawn = dimension == Dimension::Overworld;
    let request = args.request(format, if has_spawn { [spawn.x, spawn.z] } else { [0, 0] });

    let mut marks = Vec::from_iter(has_spawn.then_some(Mark::Spawn(spawn)));
    let mut changes = Changes::default();
    let reach = request
        .reach(&World { generator: &generator, dimension, changes: &changes })
        .map_err(refusal)?;
    let is_data = matches!(format, Format::Csv | Format::Json);
    let is_all_generated = is_data && matches!(args.view, View::Height | View::Biome);
    if let Some(mut client) = client.filter(|_| !is_all_generated) {
        changes = client.changes(Some(dimension), Some(reach))?;
        warn_of_damage(&client.status()?.changes);
        let here = client.players()?.into_iter().filter(|player| player.dimension == dimension);
        marks.extend(here.map(|player| Mark::Player(player.name.to_string(), player.pos.block())));
    }
    let world = World { generator: &generator, dimension, changes: &changes };
    let start = Instant::now();
    let map = Map::new(&world, request, &format!("{}, seed {}", spec.generator, spec.seed), &marks)
        .map_err(refusal)?;
    let sampling = start.elapsed();

    let (grid, corner, [across, down]) = (map.grid(), map.corner(), map.axes());
    let mut facts = json!({
        "seed": spec.seed, "generator": spec.generator, "dimension": dimension,
        "view": args.view.name(), "spawn": spawn, "x": corner.x, "y": corner.y, "z": corner.z,
        "columns": grid.columns(), "rows": grid.rows(),
    });
    facts[format!("step_{across}")] = grid.steps()[0].into();
    facts[format!("step_{down}")] =
        (grid.steps()[1] as i32 * if down == 'y' { -1 } else { 1 }).into();
    let Some(file) = file else { return Ok(write(&map, format, &facts, io::stdout().lock())?) };

    let name = file.display();
    ensure!(!Folder::owns(file), "{name} is part of a world; choose another name");
    facts["file"] = name.to_string().into();
    facts["sampling_us"] = json!(sampling.as_micros() as u64);
    let size = format!("a map of {} x {} cells.", grid.columns(), grid.rows());
    // A pipe or a device loses nothing by being written to.
    let existing = if file.is_file() { Existing::Replace } else { Existing::Keep };
    if !confirm_file(file, existing, &size, &facts, global)? {
        return Ok(());
    }
    let written = File::create(file).and_then(|out| write(&map, format, &facts, out));
    written.with_context(|| format!("cannot write {name}; choose another --output"))?;
    report(global, &facts, format_args!("Wrote {name}: {size}"))
}

fn refusal(large: TooLarge) -> anyhow::Error {
    usage_error(format!("{large}; use --scale {} or a smaller --area", large.scale_that_fits))
}

fn write(map: &Map, format: Format, facts: &Value, out: impl Write) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 * 1024, out);
    let values = || map.values().ok_or_else(|| io::Error::other("this view has no values"));
    match format {
        Format::Ascii => map.write_ascii(&mut out)?,
        Format::Color(depth) => map.write_half_blocks(depth, &mut out)?,
        Format::Png => map.write_png(&mut out)?,
        Format::Csv => values()?.write_csv(&mut out)?,
        Format::Json => write_json(facts, &values()?, &mut out)?,
    }
    out.flush()
}

fn write_json(facts: &Value, values: &Values, out: &mut impl Write) -> io::Result<()> {
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Cells<'a> {
        Heights { heights: Vec<&'a [i16]> },
        Names { names: &'a [String], cells: Vec<&'a [u16]> },
    }
    #[derive(Serialize)]
    struct Whole<'a> {
        #[serde(flatten)]
        facts: &'a Value,
        #[serde(flatten)]
        cells: Cells<'a>,
    }
    let cells = match values {
        Values::Heights(heights) => Cells::Heights { heights: heights.rows().collect() },
        Values::Names { width, names, cells } => {
            Cells::Names { names, cells: cells.chunks(*width).collect() }
        }
    };
    serde_json::to_writer(&mut *out, &Whole { facts, cells })?;
    writeln!(out)
}

/// A seed comes with no client.
fn choose_world(args: &SpecArgs, global: &Global) -> anyhow::Result<(WorldSpec, Option<Client>)> {
    if let Some(spec) = args.instead_of_target(global)? {
        return Ok((spec, None));
    }
    let target = global.target_to_read()?;
    let is_missing = matches!(&target, Target::Folder(folder) if !folder.has_world());
    ensure!(!is_missing, "there is no world in {target}; name one with --target, or give a --seed");
    let mut client = target.watch()?;
    Ok((client.info()?.spec, Some(client)))
}
