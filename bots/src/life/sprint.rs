//! The hardest thing that a player does to a server: running into new land while changing it.

use tinore_schemas::{BlockPos, EntityPos, Ticks};

use super::legs::SPRINTING;
use super::{Pace, Spot};
use crate::Client;
use crate::error::Result;

/// Where a dig begins, in blocks ahead, so that it is still within reach when it ends.
const DIG_AHEAD: f64 = 2.0;
const PLACE_BEHIND: f64 = 2.0;

impl Client {
    /// Runs in a straight line, at `angle` radians from east towards south. So that every run is
    /// the same work, it keeps a sprint's speed over water and cliffs, and when hungry. If it
    /// `builds`, it digs the soil that it passes and sets it down behind.
    pub async fn sprint(&mut self, angle: f64, ticks: Ticks, builds: bool) -> Result {
        let stride = |part: f64| (part * SPRINTING * EntityPos::UNIT as f64).round() as i64;
        let (mut digging, mut placing): (Option<(BlockPos, u64)>, Option<BlockPos>) = (None, None);
        let mut dug = None;
        for _ in 0..ticks.0 {
            self.tick().await?;
            if !self.is_in_world() {
                continue;
            }
            self.take_pace(Pace::Sprint);
            let (from, before) = (self.pos, Spot::of(self.pos.block()));
            let (x, z) = (from.x + stride(angle.cos()), from.z + stride(angle.sin()));
            self.land_at(EntityPos { x, z, ..from });
            let here = Spot::of(self.pos.block());
            self.tally.blocks_walked += u64::from(here != before);
            if !builds || !self.is_answered() {
                continue;
            }
            self.tally.blocks_dug += u64::from(dug.take().is_some_and(|pos| self.is_free(pos)));
            let placed = placing.take().filter(|&pos| self.is_plain(pos));
            self.tally.blocks_placed += u64::from(placed.is_some());
            let surface = |client: &Self, blocks| {
                let Spot { x, z } = here.towards(angle, blocks);
                client.ground.surface(x, z)
            };
            if let Some((pos, _)) = digging.take_if(|&mut (_, end)| self.ticks >= end) {
                self.finish_digging(pos);
                dug = Some(pos);
            } else if digging.is_none() {
                // On level ground that is never the hole just dug, which is farther behind.
                placing = surface(self, -PLACE_BEHIND).filter(|&pos| self.start_placing(pos));
                let soil = surface(self, DIG_AHEAD).map(|feet| feet.offset(0, -1, 0));
                if let Some(pos) = soil.filter(|&pos| self.can_reach(pos) && self.is_diggable(pos))
                {
                    self.start_digging(pos);
                    digging = Some((pos, self.ticks + u64::from(self.ticks_to_dig(pos))));
                }
            }
        }
        self.set_sprinting(false);
        Ok(())
    }
}
