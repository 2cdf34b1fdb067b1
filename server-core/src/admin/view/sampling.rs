//! Reads the stale cells of a window from the world, a bounded number at a time.

use core::ops::RangeInclusive;

use tinore_schemas::admin::{ViewCell, ViewMode, ViewWindow};
use tinore_schemas::{BlockPos, BlockState, ChunkKey, Dimension, LocalPos, MAX_Y, MIN_Y, SECTIONS};

use super::Spot;
use crate::data::{Block, Kind, Property, State, blocks, sky_opacity};
use crate::terrain::{Canvas, ChunkChanges, Generator};
use crate::{Platform, WorldOf};

/// How far below the feet the sight mode looks for a floor.
const FLOOR_DEPTH: i32 = 3;
const SIGHT_CELLS_AT_ONCE: usize = 96;
const COLUMNS: usize = 16 * 16;

/// The heights that a window's cells depend on.
pub(super) fn layers(window: &ViewWindow) -> RangeInclusive<i32> {
    let head = window.centre.y + 1;
    match (window.mode, window.dimension) {
        (ViewMode::Sight, _) => window.centre.y - FLOOR_DEPTH..=head,
        // Under the roof, and in steps, so that not every stair has all read again.
        (ViewMode::Above, Dimension::TheNether) => MIN_Y..=head | 3,
        (ViewMode::Above, _) => MIN_Y..=MAX_Y,
    }
}

/// The cells of a chunk that are in the window, each after its place among the chunk's columns.
pub(super) fn cells_of(
    window: ViewWindow,
    chunk: ChunkKey,
) -> impl Iterator<Item = (usize, usize)> {
    let first = chunk.pos.block(LocalPos::FIRST);
    let corners = [(0, 0), (15, 0), (0, 15), (15, 15)];
    let is_near = chunk.dimension == window.dimension
        && (window.width.min(window.height) < 16
            || corners.iter().any(|(x, z)| window.index_of(first.x + x, first.z + z).is_some()));
    (0..if is_near { COLUMNS } else { 0 }).filter_map(move |column| {
        let (x, z) = split(column);
        Some((column, window.index_of(first.x + x, first.z + z)?))
    })
}

fn split(column: usize) -> (i32, i32) {
    (column as i32 % 16, column as i32 / 16)
}

/// Returns false if no cell was stale.
pub(super) fn read_some<P: Platform>(
    window: &ViewWindow,
    spots: &mut [Spot],
    world: &mut WorldOf<P>,
    canvas: &mut Canvas,
) -> bool {
    let Some(first) = spots.iter().position(|spot| spot.is_stale()) else { return false };
    match window.mode {
        ViewMode::Above => {
            let chunk = ChunkKey::new(window.dimension, window.place_of(first).chunk());
            read_from_above::<P>(window, spots, chunk, world, canvas);
        }
        ViewMode::Sight => {
            let stale = spots.iter_mut().enumerate().skip(first).filter(|(_, it)| it.is_stale());
            for (index, spot) in stale.take(SIGHT_CELLS_AT_ONCE) {
                let block_at = |pos| world.block_at(window.dimension, pos);
                read_level(spot, window.place_of(index), block_at);
            }
        }
    }
    true
}

/// The highest block from the head down. The view goes on if either head or feet are clear.
fn read_level(spot: &mut Spot, feet: BlockPos, mut block_at: impl FnMut(BlockPos) -> BlockState) {
    let mut column = (-FLOOR_DEPTH..=1).rev().map(|dy| (block_at(feet.offset(0, dy, 0)), dy));
    let body = [column.next(), column.next()].into_iter().flatten();
    let is_open = body.clone().any(|(state, _)| is_see_through(state));
    let top = body.chain(column).find(|&(state, _)| !is_air(state));
    spot.set_ground(cell(top.map(|(state, dy)| (state, feet.y + dy))), is_open);
}

fn is_see_through(state: BlockState) -> bool {
    match state.kind() {
        Kind::Lava => false,
        Kind::Door => state.is(Property::Open, true),
        _ => sky_opacity(state) <= 1,
    }
}

fn is_air(state: BlockState) -> bool {
    state == BlockState::AIR || Block::of(state).is_air()
}

fn cell(top: Option<(BlockState, i32)>) -> ViewCell {
    let (state, y) = top.unwrap_or((BlockState::AIR, 0));
    ViewCell::new(Block::of(state).index(), y)
}

/// Paints the chunk from the sky down until each stale column has a top, which takes no knowledge
/// of how high a generator's trees or a player's towers grow.
#[inline(never)]
fn read_from_above<P: Platform>(
    window: &ViewWindow,
    spots: &mut [Spot],
    chunk: ChunkKey,
    world: &mut WorldOf<P>,
    canvas: &mut Canvas,
) {
    const UNWANTED: i16 = i16::MAX;
    const NOT_FOUND: i16 = i16::MIN;
    let mut tops = [UNWANTED; COLUMNS];
    let stale = cells_of(*window, chunk).filter(|&(_, index)| spots[index].is_stale());
    let mut left = stale.map(|(column, _)| tops[column] = NOT_FOUND).count();
    if chunk.pos.is_in_world() {
        let ceiling = *layers(window).end();
        let (generator, mut changes) = world.chunk(chunk);
        let changed_sections = changes.sections();
        generator.with_painter(chunk, |painter| {
            for section in (0..SECTIONS).rev() {
                canvas.start(section);
                let heights = canvas.layers().start..canvas.layers().end.min(ceiling + 1);
                if left == 0 || heights.is_empty() {
                    continue;
                }
                painter.paint(canvas);
                if changed_sections >> section & 1 != 0 {
                    changes.visit(section, &mut |changes| {
                        for (at, state) in changes.iter().map(|it| (it.at(), it.state())) {
                            // Only the shape counts here, and so the palette cannot fill up.
                            let shape = if is_air(state) { blocks::AIR } else { blocks::STONE };
                            canvas.set(at.x(), at.y(), at.z(), shape);
                        }
                    });
                }
                if canvas.is_empty() {
                    continue;
                }
                for (column, top) in tops.iter_mut().enumerate().filter(|it| *it.1 == NOT_FOUND) {
                    let (x, z) = split(column);
                    if let Some(y) = heights.clone().rfind(|&y| !is_air(canvas.get(x, y, z))) {
                        (*top, left) = (y as i16, left - 1);
                    }
                }
            }
        });
    }
    for (column, index) in cells_of(*window, chunk).filter(|it| tops[it.0] != UNWANTED) {
        let y = (tops[column] != NOT_FOUND).then_some(tops[column].into());
        let place = window.place_of(index);
        let top = y.map(|y| (world.block_at(chunk.dimension, BlockPos { y, ..place }), y));
        spots[index].set_ground(cell(top), true);
    }
}
