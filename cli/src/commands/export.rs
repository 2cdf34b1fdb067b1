//! `tinore export`: writes a world for Bareiron, or a box of it for WorldEdit.

use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::{Value, json};
use tinore_core::terrain::{Builtin, Generator};
use tinore_desktop::files::write_whole;
use tinore_link::bareiron::{self, DEFAULT_SEED, Layout};
use tinore_link::schematic::{self, Area};
use tinore_link::words::grouped;
use tinore_schemas::{BlockBox, Dimension};

use super::whole_world::{check_destination, existing, read_world};
use crate::confirm::confirm_file;
use crate::global::Global;
use crate::output::{count, report, usage_error, warn_of_damage};
use crate::{args, progress};

#[derive(clap::Args)]
pub struct Args {
    /// The file to write: NAME.bin for Bareiron, or NAME.schem for WorldEdit
    file: PathBuf,
    /// The blocks of a .schem; for a .bin, only the changes in this box
    #[arg(long = "box", value_name = "X1,Y1,Z1,X2,Y2,Z2")]
    #[arg(allow_hyphen_values = true, value_parser = args::parse_box)]
    area: Option<BlockBox>,
    /// Where the box of a .schem is [default: overworld]
    #[arg(long, value_parser = args::dimension())]
    dimension: Option<Dimension>,
    /// The sizes that the Bareiron which reads a .bin was built with [default: 20000,16,221]
    #[arg(long, value_name = "CHANGES,PLAYERS,RECORD")]
    layout: Option<Layout>,
}

/// A file's bytes, and what they hold.
struct Export {
    bytes: Vec<u8>,
    words: String,
    facts: Value,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    let extension = args.file.extension().unwrap_or_default().to_ascii_lowercase();
    let make = match extension.to_str() {
        Some("bin") => for_bareiron,
        Some(schematic::EXTENSION) => for_worldedit,
        _ => {
            return Err(usage_error(
                "name the file NAME.bin for Bareiron, or NAME.schem for WorldEdit; for a backup, \
                 use `tinore backup`",
            ));
        }
    };
    check_destination(&args.file)?;
    save(&args.file, make(&args, global)?, global)
}

fn for_bareiron(args: &Args, global: &Global) -> anyhow::Result<Export> {
    if args.dimension.is_some_and(|dimension| dimension != Dimension::Overworld) {
        return Err(usage_error("Bareiron has only the overworld; leave out --dimension"));
    }
    let world = read_world(&global.target_to_read()?)?;
    let file = bareiron::export(&world, args.area, args.layout.unwrap_or(Layout::DEFAULT))?;
    let (changes, chests) = (count(file.changes, "change"), count(file.chests, "chest"));
    let mut words = format!("{changes}, {chests}, {}.", count(file.players, "player"));
    let seed = world.spec.seed as u32;
    if i64::from(seed) != DEFAULT_SEED {
        words += &format!("\nBuild Bareiron with the seed {seed:#X}, or its terrain will differ.");
    }
    words += "\nThe format holds no seed, time of day or settings";
    words += if file.losses.is_empty() { "." } else { ", nor these:" };
    let mut losses = Vec::new();
    for (loss, &number) in &file.losses {
        words += &format!("\n{:>9}  {loss}", grouped(number as u64));
        losses.push(json!({ "what": loss.to_string(), "count": number }));
    }
    if file.players > 0 {
        words += "\nBareiron knows players by UUID: one whose client sends its own starts afresh.";
    }
    let facts = json!({
        "seed": seed, "changes": file.changes, "containers": file.chests, "players": file.players,
        "left_out": losses,
    });
    Ok(Export { bytes: file.bytes, words, facts })
}

fn for_worldedit(args: &Args, global: &Global) -> anyhow::Result<Export> {
    if args.layout.is_some() {
        return Err(usage_error("--layout is for Bareiron's .bin; leave it out"));
    }
    let no_box = || usage_error("a schematic is a box of the world; add --box X1,Y1,Z1,X2,Y2,Z2");
    let area = Area::new(args.dimension.unwrap_or_default(), args.area.ok_or_else(no_box)?)?;
    let mut client = global.target_to_read()?.connect()?;
    let terrain = Builtin::for_world(&client.info()?.spec)?;
    let built = progress::during(&mut client, |client| area.read(client))?;
    warn_of_damage(&client.status()?.changes);
    drop(client);
    let bytes = progress::showing(|listener| schematic::write(&built, &terrain, area, listener))?;
    let containers = built.containers.len() as u64;
    let [width, height, length] = area.size();
    let words =
        format!("{width} x {height} x {length} blocks, {}.", count(containers, "container"));
    let facts =
        json!({ "width": width, "height": height, "length": length, "containers": containers });
    Ok(Export { bytes, words, facts })
}

fn save(file: &Path, export: Export, global: &Global) -> anyhow::Result<()> {
    let (Export { bytes, words, mut facts }, name) = (export, file.display());
    (facts["file"], facts["bytes"]) = (name.to_string().into(), bytes.len().into());
    let existing = existing(file);
    if !confirm_file(file, existing, &words, &facts, global)? {
        return Ok(());
    }
    write_whole(file, &bytes, existing).with_context(|| format!("cannot write {name}"))?;
    report(global, &facts, format_args!("Wrote {name}: {words}"))
}
