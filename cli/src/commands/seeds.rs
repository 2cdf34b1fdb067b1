//! `tinore seeds`: finds seeds by what lies around their spawn point, and previews the best.

use std::num::NonZeroU32;
use std::ops::RangeInclusive;

use anyhow::ensure;
use clap::value_parser;
use indicatif::ProgressBar;
use serde_json::{Map as Object, Value, json};
use tinore_core::data::Biome;
use tinore_core::terrain::{Builtin, Generator};
use tinore_link::Changes;
use tinore_link::words::grouped;
use tinore_maps::seeds::{Survey, Wish};
use tinore_maps::text::{Ascii, Style};
use tinore_maps::{
    Area, BIOMES, Cut, Drawing, Map, Mark, Medium, Place, Request, Scale, View, World,
};
use tinore_schemas::{Dimension, WorldSpec};

use crate::args::{SpecArgs, one_of};
use crate::global::Global;
use crate::output::{count, print, print_json, usage_error};
use crate::screen::{self, ColorArgs};

/// The characters across a preview, which is half as many lines high.
const PREVIEW: u32 = 24;

#[derive(clap::Args)]
#[command(mut_arg("seed", |seed| seed.help("The first seed to try [default: 0]")))]
pub struct Args {
    #[command(flatten)]
    spec: SpecArgs,
    /// A biome that must be near the spawn point; repeat it for more
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = one_of(BIOMES, Biome::name))]
    biome: Vec<Biome>,
    /// The percentage that is under water, such as 10..40, 60.. or ..5
    #[arg(long, value_name = "MIN..MAX", default_value = "0..100", value_parser = parse_range)]
    water: RangeInclusive<u32>,
    /// Blocks from the lowest dry land to the highest
    #[arg(long, value_name = "MIN..MAX", default_value = "0..", value_parser = parse_range)]
    relief: RangeInclusive<u32>,
    /// How many blocks from the spawn point count as near
    #[arg(long, value_name = "N", default_value = "256", value_parser = value_parser!(u32).range(16..=100_000))]
    radius: u32,
    /// How many seeds to try
    #[arg(long, value_name = "N", default_value = "2000", value_parser = value_parser!(u32).range(1..))]
    tries: u32,
    /// How many of the best to show
    #[arg(long, value_name = "N", default_value = "3", value_parser = value_parser!(u16).range(1..=1000))]
    count: u16,
    #[command(flatten)]
    colors: ColorArgs,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    let spec = args.spec.to_spec(Builtin::DEFAULT_NAME)?;
    let generator = |seed| Builtin::for_world(&WorldSpec { seed, ..spec.clone() });
    let first = args.spec.seed.unwrap_or(0);
    generator(first).map_err(usage_error)?;
    let last = first.saturating_add(i64::from(args.tries) - 1);
    let tried = last.abs_diff(first) + 1;

    let wish =
        Wish { biomes: args.biome, water: args.water, relief: args.relief, radius: args.radius };
    let bar = ProgressBar::new(tried);
    let (matching, best) = wish.search(first..=last, args.count.into(), |seed| {
        bar.inc(1);
        generator(seed).ok()
    });
    bar.finish_and_clear();
    let (name, tries) = (&spec.generator, count(tried, "seed"));
    ensure!(
        matching > 0,
        "{name} has no match among {tries} from {first}; ask for less, or raise --radius or --tries"
    );
    if global.json {
        let seeds: Vec<_> = best.iter().map(to_json).collect();
        return print_json(
            &json!({ "generator": name, "tried": tried, "matching": matching, "seeds": seeds }),
        );
    }

    print(format_args!(
        "{name}: {} of {tries} match within {} blocks of spawn.",
        grouped(matching),
        wish.radius
    ))?;
    for survey in &best {
        let generator = generator(survey.seed)?;
        match args.colors.wanted() {
            Some(depth) => show(
                survey,
                depth,
                &preview(&generator, survey, &wish, Medium::HalfBlocks)?.colors(),
            )?,
            None => show(
                survey,
                Ascii,
                &preview(&generator, survey, &wish, Medium::Characters)?.symbols(),
            )?,
        }
    }
    Ok(())
}

fn to_json(Survey { seed, spawn, water, relief, biomes }: &Survey) -> Value {
    let biomes: Object<_, _> =
        biomes.iter().map(|&(biome, share)| (biome.name().into(), share.into())).collect();
    json!({ "seed": seed, "spawn": spawn, "water": water, "relief": relief, "biomes": biomes })
}

fn preview(
    generator: &Builtin,
    survey: &Survey,
    wish: &Wish,
    medium: Medium,
) -> anyhow::Result<Map> {
    let blocks = NonZeroU32::new((2 * wish.radius).div_ceil(PREVIEW)).unwrap_or(NonZeroU32::MIN);
    let area = Area::around([survey.spawn.x, survey.spawn.z], [PREVIEW; 2], Scale::square(blocks));
    let request = Request {
        view: View::Top,
        place: Place::Area(area),
        cut: Cut::default(),
        scale: Some(blocks),
        zoom: None,
        medium,
        page: screen::page(),
    };
    let world = World { generator, dimension: Dimension::Overworld, changes: &Changes::default() };
    Ok(Map::new(&world, request, "", &[Mark::Spawn(survey.spawn)])?)
}

/// The preview, with the survey and a legend beside it.
fn show<S: Style>(survey: &Survey, style: S, drawing: &Drawing<S::Cell>) -> anyhow::Result<()> {
    let mut page = screen::page();
    page.columns = page.columns.saturating_sub(PREVIEW + 2);
    let mut notes = vec![format!("seed {}", survey.seed)];
    notes.push(format!("water {}%, relief {}", survey.water, count(survey.relief, "block")));
    let shares: Vec<_> =
        survey.biomes.iter().map(|(biome, share)| format!("{} {share}%", biome.name())).collect();
    notes.extend(shares.chunks(3).map(|shares| shares.join(", ")));
    notes.push(String::new());
    notes.extend(style.legend(&drawing.legend, page));
    let mut lines: Vec<_> = style.lines(&drawing.cells, drawing.width).collect();
    lines.resize(lines.len().max(notes.len()), " ".repeat(drawing.width));
    lines.iter_mut().zip(&notes).for_each(|(line, note)| line.extend(["  ", note]));
    print(format_args!("\n{}", lines.join("\n")))
}

fn parse_range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    const ADVICE: &str = "write it as 10..40, 10.. for at least 10, or ..40 for at most 40";
    let (least, most) = text.split_once("..").or(text.split_once('-')).ok_or(ADVICE)?;
    let end = |text: &str, open| match text.trim().trim_end_matches('%') {
        "" => Ok(open),
        number => number.parse::<u32>().map_err(|_| ADVICE),
    };
    let (least, most) = (end(least, 0)?, end(most, u32::MAX)?);
    Ok(least.min(most)..=least.max(most))
}
