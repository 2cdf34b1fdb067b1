//! Walking, jumping, swimming and falling, from the middle of one block to the next.

use tinore_schemas::{BlockPos, EntityPos};

use super::Spot;
use crate::Client;
use crate::error::Result;
use crate::ground::Footing;

/// In blocks a tick, as in the game.
const WALKING: f64 = 0.215;
pub(super) const SPRINTING: f64 = 0.28;
const SWIMMING: f64 = 0.11;
/// A jump takes three ticks to gain a block, and a fall two to lose one.
const RISE: i64 = EntityPos::UNIT * 42 / 100;
const SINK: i64 = EntityPos::UNIT / 2;
const HARMLESS_DROP: i64 = 3 * EntityPos::UNIT;
/// The game lets nobody sprint with this much food or less.
const TOO_HUNGRY_TO_SPRINT: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    Walk,
    Sprint,
}

impl Client {
    /// Goes by the rules, around obstacles. Returns false where it finds no way on, and if the
    /// server moves the player.
    pub async fn walk_to(&mut self, goal: Spot, pace: Pace) -> Result<bool> {
        self.find_feet().await?;
        // What a tick's stride has left over at one block carries on to the next.
        let (displacements, mut spare) = (self.displacements, 0.0);
        let mut route = Vec::new();
        loop {
            let here = self.pos.block();
            if route.is_empty() {
                route = self.route(here, goal);
            }
            let Some(next) = route.pop() else { break };
            if self.step(here, (next.x - here.x, next.z - here.z)) != Some(next) {
                break;
            }
            let speed = self.take_pace(pace);
            if !self.stride(next, speed, &mut spare).await? {
                break;
            }
            self.tally.blocks_walked += 1;
        }
        self.set_sprinting(false);
        let is_undisturbed = self.displacements == displacements;
        if is_undisturbed && spare > 0.0 {
            self.move_to(self.pos, true);
        }
        Ok(is_undisturbed && Spot::of(self.pos.block()) == goal)
    }

    /// Claims to be at another place, and comes down on its surface. A server that checks speed
    /// puts the player back, and then this returns false.
    pub async fn teleport(&mut self, to: Spot) -> Result<bool> {
        self.wait_until(Self::is_in_world).await?;
        let (displacements, far) = (self.displacements, BlockPos::new(to.x, 0, to.z));
        self.move_to(EntityPos { y: self.pos.y, ..EntityPos::standing_in(far) }, true);
        self.wait_until(Self::is_in_world).await?;
        // A chunk may have more to follow it, and an answer comes only after a correction.
        self.round_trip().await?;
        if self.displacements == displacements {
            self.land_at(self.pos);
        }
        Ok(self.displacements == displacements)
    }

    /// Moves at once to the surface above or below `pos`, in drops that do not hurt.
    pub(super) fn land_at(&mut self, pos: EntityPos) {
        let BlockPos { x, z, .. } = pos.block();
        let floor = self.ground.surface(x, z).map_or(pos.y, |feet| EntityPos::standing_in(feet).y);
        loop {
            self.move_to(EntityPos { y: floor.max(self.pos.y - HARMLESS_DROP), ..pos }, true);
            if self.pos.y == floor {
                break;
            }
        }
    }

    /// Starts or stops sprinting, and returns the blocks that a tick then covers.
    pub(super) fn take_pace(&mut self, pace: Pace) -> f64 {
        let is_swimming = self.ground.footing(self.pos.block()) == Footing::Water;
        let sprints = pace == Pace::Sprint && self.food > TOO_HUNGRY_TO_SPRINT && !is_swimming;
        self.set_sprinting(sprints);
        match (is_swimming, sprints) {
            (true, _) => SWIMMING,
            (_, true) => SPRINTING,
            _ => WALKING,
        }
    }

    /// Falls to the ground, or rises out of water or of blocks that were put in the player's place.
    pub(super) async fn find_feet(&mut self) -> Result {
        loop {
            self.wait_until(Self::is_in_world).await?;
            let feet = self.pos.block();
            let [below, legs, head] =
                [-1, 0, 1].map(|up| self.ground.footing(feet.offset(0, up, 0)));
            let up = match (legs, head) {
                (Footing::Firm, _) | (_, Footing::Firm | Footing::Water) => 1,
                (Footing::Open, _) if below.is_passable() => -1,
                _ => return Ok(()),
            };
            self.stride(feet.offset(0, up, 0), WALKING, &mut 0.0).await?;
        }
    }

    /// Goes up, then across, then down. Returns false if the server moved the player meanwhile.
    async fn stride(&mut self, to: BlockPos, speed: f64, spare: &mut f64) -> Result<bool> {
        let (end, displacements) = (EntityPos::standing_in(to), self.displacements);
        let is_borne = self.ground.footing(to.offset(0, -1, 0)) != Footing::Open
            || self.ground.footing(to) == Footing::Water;
        while self.pos != end {
            if *spare <= 0.0 {
                self.tick().await?;
                *spare = speed * EntityPos::UNIT as f64;
            }
            if self.displacements != displacements || self.is_dead {
                return Ok(false);
            }
            let mut pos = self.pos;
            let (dx, dz) = ((end.x - pos.x) as f64, (end.z - pos.z) as f64);
            let across = dx.hypot(dz);
            if pos.y < end.y {
                pos.y = end.y.min(pos.y + RISE);
            } else if across == 0.0 {
                pos.y = end.y.max(pos.y - SINK);
            } else if across < *spare {
                *spare -= across;
                self.pos = EntityPos { y: pos.y, ..end };
                continue;
            } else {
                pos.x += (dx * *spare / across).round() as i64;
                pos.z += (dz * *spare / across).round() as i64;
            }
            *spare = 0.0;
            self.move_to(pos, pos.y == end.y && is_borne);
        }
        Ok(true)
    }
}
