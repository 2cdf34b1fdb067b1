//! Where mobs appear: by each chunk's hash, as a player comes within range of it.

use tinore_schemas::admin::MobKind;
use tinore_schemas::{BlockPos, ChunkPos, Dimension, EntityPos};

use super::{Heading, Mob, scramble};
use crate::Platform;
use crate::data::{Block, blocks};
use crate::game::{Entity, Game, PlayerId};
use crate::terrain::Generator;

const ANIMALS: [MobKind; 4] = [MobKind::Chicken, MobKind::Cow, MobKind::Pig, MobKind::Sheep];
/// In chunks from a player.
const SPAWN_RANGE: i32 = 3;
const CHUNKS_PER_MOB: u32 = 5;
/// Mobs stray from their chunks, which would breed others until the table is full. So none appears
/// where this many of its sort are within [`CROWD_RANGE`] chunks.
const CROWD: usize = 12;
const CROWD_RANGE: u32 = 4;
/// Zombies never appear closer to a player than this many blocks.
const SAFE_BLOCKS: i32 = 20;
/// A player this far below the ground is in the caves, where zombies are looked for at their level.
const CAVE_DEPTH: i32 = 8;

impl<P: Platform> Game<P> {
    /// False if the table is full, or the place is outside the world.
    pub fn summon(&mut self, kind: MobKind, dimension: Dimension, pos: EntityPos) -> bool {
        let feet = pos.block();
        let heading = Heading::of_yaw(scramble(feet.x as u32, feet.z as u32, 0) as u8);
        let free = self.mobs.iter().position(Option::is_none).filter(|_| feet.is_in_world());
        let Some(slot) = free else { return false };
        self.mobs[slot] = Some(Mob::new(kind, dimension, feet, heading));
        self.sights.arrived(Entity::Mob(slot as u16), self.players_end);
        true
    }

    /// Dusk and dawn count as new surroundings too.
    pub(in crate::game) fn spawn_mobs_around(&mut self, id: PlayerId) -> Option<()> {
        let is_night = self.state.is_night();
        let player = self.player_mut(id)?;
        let (here, feet) = (player.chunk(), player.record.pos.block());
        let before = player.visited.replace((here, is_night));
        if before == Some((here, is_night)) || here.dimension != Dimension::Overworld {
            return None;
        }
        let before = before.filter(|&(chunk, was_night)| {
            was_night == is_night && chunk.dimension == here.dimension
        });
        let surface = self.world.generator().surface_height(here.dimension, feet.x, feet.z);
        let cave_level = (feet.y < surface - CAVE_DEPTH).then_some(feet.y);
        for dz in -SPAWN_RANGE..=SPAWN_RANGE {
            for dx in -SPAWN_RANGE..=SPAWN_RANGE {
                let chunk = ChunkPos::new(here.pos.x + dx, here.pos.z + dz);
                if before.is_none_or(|(before, _)| before.pos.distance(chunk) > SPAWN_RANGE as u32)
                {
                    self.spawn_in(chunk, cave_level);
                }
            }
        }
        Some(())
    }

    fn spawn_in(&mut self, chunk: ChunkPos, cave_level: Option<i32>) -> Option<()> {
        const OVERWORLD: Dimension = Dimension::Overworld;
        let is_hostile = self.state.is_night() || cave_level.is_some();
        let hash = scramble(
            self.world.spec().seed as u32 ^ u32::from(is_hostile),
            chunk.x as u32,
            chunk.z as u32,
        );
        let rivals = self.mobs.iter().flatten().filter(|mob| mob.is_hostile() == is_hostile);
        let within =
            |range| rivals.clone().filter(|mob| mob.chunk().pos.distance(chunk) <= range).count();
        if !(hash >> 16).is_multiple_of(CHUNKS_PER_MOB)
            || within(0) > 0
            || within(CROWD_RANGE) >= CROWD
        {
            return None;
        }
        let [place, species, ..] = hash.to_le_bytes();
        let (x, z) = (chunk.x * 16 + i32::from(place & 15), chunk.z * 16 + i32::from(place >> 4));
        let surface = self.world.generator().surface_height(OVERWORLD, x, z) + 1;
        let levels = cave_level
            .map_or(surface..=surface, |y| y - CAVE_DEPTH..=(y + CAVE_DEPTH).min(surface - 4));
        let feet =
            levels.map(|y| BlockPos::new(x, y, z)).find(|&feet| self.can_stand(OVERWORLD, feet))?;
        let floor = feet.offset(0, -1, 0);
        let kind = if is_hostile {
            // Untouched ground only, which keeps them out of what players have dug and built.
            let is_wild =
                [floor, feet].iter().all(|&pos| self.world.change_at(OVERWORLD, pos).is_none());
            let is_watched =
                self.players().any(|(_, p)| p.record.pos.block().is_within(SAFE_BLOCKS, feet));
            (is_wild && !is_watched).then_some(MobKind::Zombie)?
        } else {
            let is_pasture = Block::of(self.world.block_at(OVERWORLD, floor)).default_state()
                == blocks::GRASS_BLOCK;
            is_pasture.then_some(ANIMALS[usize::from(species) % ANIMALS.len()])?
        };
        self.summon(kind, OVERWORLD, EntityPos::standing_in(feet)).then_some(())
    }
}
