//! Which block a player is looking at.

use tinore_schemas::EntityPos;

use super::{Edit, Site};
use crate::data::values::{BOTTOM, TOP};
use crate::data::{Kind, Property, State, blocks};
use crate::game::{Game, PlayerId};
use crate::wire::{Face, Gaze};
use crate::{Platform, terrain};

const STEPS_PER_BLOCK: i64 = 64;
/// The game's reach in creative mode, which is half a block more than in survival.
const REACH: i64 = 5;

/// In [`EntityPos::UNIT`]s, for 65,536ths of a turn.
fn sine(angle: u16) -> i64 {
    terrain::sine(u32::from(angle) << 16).into()
}

fn cosine(angle: u16) -> i64 {
    sine(angle.wrapping_add(1 << 14))
}

impl<P: Platform> Game<P> {
    /// The first block in the line of sight, and the face by which the line enters it. Slabs count
    /// as halves, other solid blocks as cubes, and plants not at all.
    pub(super) fn first_hit(
        &mut self,
        id: PlayerId,
        gaze: Gaze,
        sees_sources: bool,
    ) -> Option<(Edit, Face)> {
        const ENTRIES: [[Face; 2]; 3] =
            [[Face::East, Face::West], [Face::Up, Face::Down], [Face::South, Face::North]];
        let player = self.player(id)?;
        let (eyes, dimension) = (player.eyes(), player.record.dimension);
        let level = |part: i64| part * cosine(gaze.pitch) / EntityPos::UNIT;
        let step = [level(-sine(gaze.yaw)), -sine(gaze.pitch), level(cosine(gaze.yaw))];

        let mut fine = [eyes.x, eyes.y, eyes.z].map(|units| units * STEPS_PER_BLOCK);
        let mut cell: Option<Edit> = None;
        // One axis at a time, so that the line never slips between two blocks at an edge.
        for axis in (0..3).cycle().take(3 * (REACH * STEPS_PER_BLOCK) as usize) {
            fine[axis] += step[axis];
            let [x, y, z] = fine.map(|fine| fine >> STEPS_PER_BLOCK.ilog2());
            let site = Site { dimension, pos: EntityPos { x, y, z }.block() };
            let known = cell.filter(|cell| cell.0 == site);
            let (_, state) = *cell.insert(known.unwrap_or_else(|| (site, self.state_at(site))));
            let is_high = y & (EntityPos::UNIT / 2) != 0;
            let is_hit = match state.kind() {
                _ if sees_sources && [blocks::WATER, blocks::LAVA].contains(&state) => true,
                _ if sees_sources && state.is(Property::Waterlogged, true) => true,
                Kind::Slab => !state.is(Property::Type, if is_high { BOTTOM } else { TOP }),
                _ => state.block().is_solid(),
            };
            if is_hit {
                return Some(((site, state), ENTRIES[axis][usize::from(step[axis] > 0)]));
            }
        }
        None
    }
}

#[test]
fn sines_are_close_to_the_true_ones() {
    for angle in (0..=u16::MAX).step_by(7) {
        let exact = (f64::from(angle) / 65_536.0 * core::f64::consts::TAU).sin();
        assert!((sine(angle) as f64 / 4096.0 - exact).abs() < 0.002, "{angle}");
    }
}
