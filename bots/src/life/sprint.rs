//! The hardest thing that a player does to a server: running into new land while changing it.

use tinore_schemas::{BlockPos, EntityPos, Ticks};

use super::legs::SPRINTING;
use super::{Pace, Spot};
use crate::Client;
use crate::error::Result;

/// Where a dig begins, in blocks ahead, so that it is still within reach when it ends.
const DIG_AHEAD: f64 = 2.0;
const PLACE_BEHIND: f64 = 2.0;

/// A run in a straight line, for a caller who keeps the time. So that every run is the same work,
/// it keeps a sprint's speed over water and cliffs, and when hungry.
pub struct Sprint {
    angle: f64,
    builds: bool,
    strides: u64,
    /// With the stride at which it is done.
    digging: Option<(BlockPos, u64)>,
    dug: Option<BlockPos>,
    placing: Option<BlockPos>,
}

impl Sprint {
    pub const BLOCKS_A_STRIDE: f64 = SPRINTING;

    /// At `angle` radians from east towards south. If it `builds`, it digs the soil that it passes
    /// and sets it down behind.
    pub fn new(angle: f64, builds: bool) -> Self {
        Self { angle, builds, strides: 0, digging: None, dug: None, placing: None }
    }

    /// One tick's worth. It is sent when the client next waits for anything.
    pub fn stride(&mut self, client: &mut Client) {
        self.strides += 1;
        if !client.is_in_world() {
            return;
        }
        client.take_pace(Pace::Sprint);
        let along = |part: f64| (part * SPRINTING * EntityPos::UNIT as f64).round() as i64;
        let (from, before) = (client.pos, Spot::of(client.pos.block()));
        let (x, z) = (from.x + along(self.angle.cos()), from.z + along(self.angle.sin()));
        client.land_at(EntityPos { x, z, ..from });
        let here = Spot::of(client.pos.block());
        client.tally.blocks_walked += u64::from(here != before);
        if self.builds && client.is_answered() {
            self.build(client, here);
        }
    }

    fn build(&mut self, client: &mut Client, here: Spot) {
        let dug = self.dug.take().filter(|&pos| client.is_free(pos));
        let placed = self.placing.take().filter(|&pos| client.is_plain(pos));
        client.tally.blocks_dug += u64::from(dug.is_some());
        client.tally.blocks_placed += u64::from(placed.is_some());
        let [behind, ahead] = [-PLACE_BEHIND, DIG_AHEAD].map(|it| here.towards(self.angle, it));
        if let Some((pos, _)) = self.digging.take_if(|&mut (_, end)| self.strides >= end) {
            client.finish_digging(pos);
            self.dug = Some(pos);
        } else if self.digging.is_none() {
            // On level ground that is never the hole just dug, which is farther behind.
            let free = client.ground.surface(behind.x, behind.z);
            self.placing = free.filter(|&pos| client.start_placing(pos));
            let soil = client.ground.surface(ahead.x, ahead.z).map(|feet| feet.offset(0, -1, 0));
            if let Some(pos) = soil.filter(|&it| client.can_reach(it) && client.is_diggable(it)) {
                client.start_digging(pos);
                self.digging = Some((pos, self.strides + u64::from(client.ticks_to_dig(pos))));
            }
        }
    }
}

impl Client {
    /// A [`Sprint`], by the client's own clock.
    pub async fn sprint(&mut self, angle: f64, ticks: Ticks, builds: bool) -> Result {
        let mut sprint = Sprint::new(angle, builds);
        for _ in 0..ticks.0 {
            self.tick().await?;
            sprint.stride(self);
        }
        self.set_sprinting(false);
        Ok(())
    }
}
