//! `tinore changes set`, `fill` and `remove`: one block, or a box of them.

use std::ops::RangeInclusive;

use serde_json::json;
use tinore_link::editing::{Patch, UndoLog};
use tinore_link::names::{block_name, parse_block};
use tinore_link::{Client, LinkError, Target};
use tinore_schemas::{BlockBox, BlockPos, BlockState, Dimension};

use super::{confirm_patch, plan_edit, report_edit, warn_if_final};
use crate::args::{self, PosArgs, height, horizontal};
use crate::confirm::{Plan, confirm_with};
use crate::global::Global;
use crate::output::count;
use crate::progress;

#[derive(clap::Args)]
pub struct SetArgs {
    #[command(flatten)]
    place: PosArgs,
    /// A name such as stone or oak_stairs[facing=east]
    #[arg(value_parser = parse_block)]
    block: BlockState,
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct FillArgs {
    #[arg(value_parser = horizontal())]
    x1: i32,
    #[arg(value_parser = height())]
    y1: i32,
    #[arg(value_parser = horizontal())]
    z1: i32,
    #[arg(value_parser = horizontal())]
    x2: i32,
    #[arg(value_parser = height())]
    y2: i32,
    #[arg(value_parser = horizontal())]
    z2: i32,
    /// A name such as stone or oak_stairs[facing=east]
    #[arg(value_parser = parse_block)]
    block: BlockState,
    #[arg(long, default_value = "overworld", value_parser = args::dimension())]
    dimension: Dimension,
    /// Only where this block is: in any state, or with properties in exactly that one
    #[arg(long, value_name = "BLOCK", value_parser = args::parse_states)]
    replace: Option<RangeInclusive<BlockState>>,
}

#[derive(clap::Args)]
pub struct RemoveArgs {
    /// Where the changes are
    #[arg(long = "box", value_name = "X1,Y1,Z1,X2,Y2,Z2")]
    #[arg(allow_hyphen_values = true, value_parser = args::parse_box)]
    area: BlockBox,
    /// Only this block: in any state, or with properties in exactly that one
    #[arg(long, value_name = "NAME", value_parser = args::parse_states)]
    block: Option<RangeInclusive<BlockState>>,
    #[arg(long, default_value = "overworld", value_parser = args::dimension())]
    dimension: Dimension,
}

pub fn set(SetArgs { place, block }: SetArgs, global: &Global) -> anyhow::Result<()> {
    let (dimension, pos, target) = (place.dimension, place.pos(), global.target()?);
    let mut client = target.connect()?;
    client.check_writable()?;
    if global.dry_run {
        let (old, new) = (block_name(client.block(dimension, pos)?.0), block_name(block));
        let words = format!("replace {old} at {pos} with {new}.");
        return Plan { words, facts: json!({ "from": old, "to": new }) }.show(global);
    }
    let (area, log) = (BlockBox::of_block(pos), UndoLog::of(&target));
    let edited = progress::during(&mut client, |it| it.fill_undoably(&log, dimension, area, block));
    report_edit(edited?, global)
}

pub fn fill(args: FillArgs, global: &Global) -> anyhow::Result<()> {
    let FillArgs { x1, y1, z1, x2, y2, z2, block, dimension, replace } = args;
    let area = BlockBox::between(BlockPos::new(x1, y1, z1), BlockPos::new(x2, y2, z2));
    let target = global.target()?;
    let (min, max, name) = (area.min, area.max, block_name(block));
    let what = |blocks| format!("fill {blocks} from {min} to {max} in {target} with {name}");
    if let Some(old) = replace {
        let plan = |client: &mut Client| client.plan_replacing(dimension, area, &old, block);
        return planned(&target, what, plan, global);
    }
    let mut client = target.connect()?;
    client.check_writable()?;
    client.check_volume(area)?;
    warn_if_final(area.volume());
    let plan = || {
        let losses = progress::during(&mut client, |it| it.losses_of_fill(dimension, area, block))?;
        Ok(plan_edit(what(count(area.volume(), "block")), area.volume(), losses))
    };
    if !confirm_with(global, plan)? {
        return Ok(());
    }
    let log = UndoLog::of(&target);
    let edited = progress::during(&mut client, |it| it.fill_undoably(&log, dimension, area, block));
    report_edit(edited?, global)
}

pub fn remove(args: RemoveArgs, global: &Global) -> anyhow::Result<()> {
    let (RemoveArgs { area, block, dimension }, target) = (args, global.target()?);
    let BlockBox { min, max } = area;
    let what = |blocks| format!("turn {blocks} from {min} to {max} in {target} back into terrain");
    planned(&target, what, |it| it.plan_removing(dimension, area, block.as_ref()), global)
}

/// Shows and applies an edit that depends on what is there. `what` takes the count of blocks.
fn planned(
    target: &Target,
    what: impl Fn(String) -> String,
    plan: impl Fn(&mut Client) -> Result<Patch, LinkError>,
    global: &Global,
) -> anyhow::Result<()> {
    let mut client = target.connect()?;
    client.check_writable()?;
    let patch = progress::during(&mut client, &plan)?;
    if !confirm_patch(&mut client, &patch, what, global)? {
        return Ok(());
    }
    let log = UndoLog::of(target);
    report_edit(progress::during(&mut client, |it| it.apply_planned(&log, patch, plan))?, global)
}
