//! Finds the next stretch of a way to a place, over the ground that a client holds.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BinaryHeap};

use tinore_schemas::BlockPos;

use crate::Client;
use crate::ground::Footing;

const WAYS: [(i32, i32); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];
/// A search ends once it has come this many blocks nearer, or has tried this many places.
const STRETCH: f64 = 12.0;
const MOST_TRIED: usize = 200;
/// A server hands a player the items that lie within this many blocks.
const PICKUP_BLOCKS: u32 = 1;

/// A column of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub x: i32,
    pub z: i32,
}

impl Spot {
    pub fn of(pos: BlockPos) -> Self {
        Self { x: pos.x, z: pos.z }
    }

    pub fn distance(self, other: Self) -> f64 {
        f64::from(self.x.abs_diff(other.x)).hypot(self.z.abs_diff(other.z).into())
    }

    /// `angle` is in radians, from east towards south.
    pub fn towards(self, angle: f64, blocks: f64) -> Self {
        let [dx, dz] = [angle.cos(), angle.sin()].map(|part| (part * blocks).round() as i32);
        Self { x: self.x.saturating_add(dx), z: self.z.saturating_add(dz) }
    }
}

impl Client {
    pub(super) fn is_by_items(&self, feet: BlockPos) -> bool {
        self.entities.distance_to_items(feet) <= PICKUP_BLOCKS
    }

    /// A step over the ground that keeps clear of dropped items, or gets away from them.
    pub(super) fn step(&self, from: BlockPos, (dx, dz): (i32, i32)) -> Option<BlockPos> {
        let to = self.ground.step(from, (dx, dz))?;
        let passed = [to, from.offset(dx, 0, 0), from.offset(0, 0, dz)];
        let is_clear = !passed.into_iter().any(|feet| self.is_by_items(feet));
        (is_clear || self.is_by_items(from)).then_some(to)
    }

    /// The steps from the last to the first. There are none if no way leads nearer.
    pub(super) fn route(&self, start: BlockPos, goal: Spot) -> Vec<BlockPos> {
        let left = |pos| Spot::of(pos).distance(goal);
        let mut came_from = BTreeMap::from([(start, start)]);
        let mut open = BinaryHeap::from([Reverse((0, 0, start))]);
        let mut best = start;
        for _ in 0..MOST_TRIED {
            let Some(Reverse((_, cost, here))) = open.pop() else { break };
            if left(here) < left(best) {
                best = here;
            }
            if left(best) == 0.0 || left(start) - left(best) >= STRETCH {
                break;
            }
            for (dx, dz) in WAYS {
                let Some(next) = self.step(here, (dx, dz)) else { continue };
                if let Entry::Vacant(entry) = came_from.entry(next) {
                    entry.insert(here);
                    // In tenths of a block. What is left counts double, which spares searching.
                    let is_slow = next.y != here.y || self.ground.footing(next) == Footing::Water;
                    let cost = cost + if dx * dz == 0 { 10 } else { 14 } + 5 * u64::from(is_slow);
                    open.push(Reverse((cost + (20.0 * left(next)) as u64, cost, next)));
                }
            }
        }
        let back = std::iter::successors(Some(best), |pos| came_from.get(pos).copied());
        back.take_while(|&pos| pos != start).collect()
    }
}
