//! Small builds, made of the soil from a shallow pit, a block at a time and from one place.

use fastrand::Rng;
use tinore_core::data::{Kind, State};
use tinore_schemas::{BlockPos, Ticks};

use super::hands::is_soil;
use super::{Pace, Spot};
use crate::Client;
use crate::error::Result;

/// Each is drawn in layers from the ground up, a row for each block of depth.
const BLUEPRINTS: [(&str, &[&[&str]]); 6] = [
    ("an arch", &[&["# #"], &["# #"], &["###"]]),
    ("a pyramid", &[&["###", "###", "###"], &["", " # "]]),
    ("a tower", &[&[" #"], &[" #"], &[" #"], &[" #"]]),
    ("some steps", &[&["###"], &[" ##"], &["  #"]]),
    ("a well", &[&["###", "# #", "###"]]),
    ("a statue", &[&[" # "], &[" # "], &["###"], &[" # "]]),
];
/// Blocks between the builder and the front of the build.
const STANDOFF: i32 = 2;
const FEWEST_BLOCKS: usize = 4;
/// Between digging and placing, so that an onlooker can follow.
const PAUSE: Ticks = Ticks(4);

pub(super) struct Build {
    pub name: &'static str,
    /// Whether it stands, and its moves would take it down again.
    pub is_standing: bool,
    stand: Spot,
    /// Where each block is dug, and where it goes.
    moves: Vec<(BlockPos, BlockPos)>,
}

impl Build {
    /// Something that fits in front of the player, with its pit behind them.
    pub fn plan(client: &Client, rng: &mut Rng) -> Option<Self> {
        let feet = client.pos.block();
        // With a free choice, rough ground would get nothing but towers.
        let blueprints = rng.choose_multiple(BLUEPRINTS.iter(), 2).into_iter();
        let sites = [(0, 1), (1, 0), (0, -1), (-1, 0)].map(|way| [0, 1, -1].map(|up| (way, up)));
        let mut choices =
            blueprints.flat_map(|it| sites.as_flattened().iter().map(move |at| (it, at)));
        choices.find_map(|(&(name, layers), &((dx, dz), base))| {
            let at = |right: i32, up, ahead: i32| {
                feet.offset(ahead * dx + right * dz, up, ahead * dz - right * dx)
            };
            let cells =
                cells(layers).map(|[right, up, deep]| at(right, base + up, STANDOFF + deep));
            let cells = fit_to_ground(client, cells, feet.y + base);
            let is_grounded = |pos: BlockPos| client.is_plain(pos.offset(0, -1, 0));
            let is_footed = |pos: BlockPos| {
                pos.y > feet.y + base || is_grounded(pos) || cells.contains(&pos.offset(0, -1, 0))
            };
            let fits =
                |&pos: &BlockPos| client.can_reach(pos) && client.is_free(pos) && is_footed(pos);
            (cells.len() >= FEWEST_BLOCKS && cells.iter().all(fits)).then_some(())?;
            let hangs =
                |&pos: &BlockPos| !is_grounded(pos) && !cells.contains(&pos.offset(0, -1, 0));
            let has_overhang = cells.iter().any(hangs);
            let serves = |&pos: &BlockPos| {
                let falls = client.block(pos).is_some_and(|state| state.kind() == Kind::Loose);
                client.can_reach(pos) && client.is_diggable(pos) && !(falls && has_overhang)
            };
            let columns = (1..=3).flat_map(|back| [0, 1, -1, 2, -2].map(|right| (right, -back)));
            let pit = columns.filter_map(|(right, ahead)| {
                [0, -1, -2].map(|up| at(right, up, ahead)).into_iter().find(serves)
            });
            let moves: Vec<_> = pit.zip(cells.iter().copied()).collect();
            let stand = Spot::of(feet);
            (moves.len() == cells.len()).then_some(Self { name, is_standing: false, stand, moves })
        })
    }

    /// Puts it up, or takes it down and fills its pit. Returns whether all of that was done; the
    /// next call undoes as much as was.
    pub async fn work(&mut self, client: &mut Client) -> Result<bool> {
        if !client.walk_to(self.stand, Pace::Walk).await? {
            return Ok(false);
        }
        let mut done = 0;
        for &(from, to) in &self.moves {
            if !client.hold(is_soil) {
                let may_dig =
                    client.can_reach(from) && client.is_diggable(from) && client.is_free(to);
                if !(may_dig && client.dig(from).await?) {
                    break;
                }
            }
            client.rest(PAUSE).await?;
            if !client.place(to).await? {
                break;
            }
            client.rest(PAUSE).await?;
            done += 1;
        }
        let is_complete = done == self.moves.len();
        if done > 0 {
            self.moves = self.moves[..done].iter().rev().map(|&(from, to)| (to, from)).collect();
            self.is_standing = !self.is_standing;
        }
        Ok(is_complete)
    }
}

/// In the lowest layer, ground that is a block too high stands in for a cell, and ground that is
/// a block too low is made up.
fn fit_to_ground(
    client: &Client,
    cells: impl Iterator<Item = BlockPos>,
    lowest: i32,
) -> Vec<BlockPos> {
    let mut fitted = Vec::new();
    for pos in cells.filter(|&pos| pos.y > lowest || !client.is_plain(pos)) {
        let below = pos.offset(0, -1, 0);
        fitted.extend((pos.y == lowest && client.is_free(below)).then_some(below));
        fitted.push(pos);
    }
    fitted
}

/// To the right, up and ahead, in an order in which each block has one to rest against.
fn cells(layers: &[&[&str]]) -> impl Iterator<Item = [i32; 3]> {
    (0..).zip(layers).flat_map(|(up, rows)| {
        let rows = (0..).zip(*rows).flat_map(move |(deep, row)| {
            let filled = (-1..).zip(row.bytes()).filter(|&(_, cell)| cell == b'#');
            filled.map(move |(right, _)| [right, up, deep])
        });
        let mut layer: Vec<_> = rows.collect();
        let is_supported = |&[right, _, deep]: &[i32; 3]| {
            let below =
                layers.get((up as usize).wrapping_sub(1)).and_then(|it| it.get(deep as usize));
            below.is_some_and(|row| row.as_bytes().get((right + 1) as usize) == Some(&b'#'))
        };
        // The far side first, while it can still be seen.
        layer.sort_by_key(|cell| (!is_supported(cell), -cell[2]));
        layer
    })
}
