//! What the surroundings do to a player: falls, drowning, lava, cactus and the void.

use tinore_schemas::admin::Harm;
use tinore_schemas::{BlockPos, BlockState, EntityPos, MIN_Y};

use super::PULSE;
use crate::Platform;
use crate::data::{Block, State, blocks};
use crate::game::player::HALF_WIDTH;
use crate::game::{Game, Player, PlayerId, Unsynced};

const FULL_BREATH: u16 = 300;
const SAFE_FALL: i64 = 3 * EntityPos::UNIT;
/// In blocks: enough to kill even on hay.
const LONGEST_REWIND: i64 = 128;
const VOID: i32 = MIN_Y - 64;

/// Blocks that hurt at each pulse, the worst first.
const HAZARDS: [(BlockState, u8, Harm); 2] =
    [(blocks::LAVA, 4, Harm::Lava), (blocks::CACTUS, 1, Harm::Cactus)];
/// Blocks that end a fall for whoever is in them, as all that is wet does.
const CUSHIONS: [BlockState; 13] = [
    blocks::LAVA,
    blocks::LADDER,
    blocks::VINE,
    blocks::COBWEB,
    blocks::SCAFFOLDING,
    blocks::POWDER_SNOW,
    blocks::SWEET_BERRY_BUSH,
    blocks::CAVE_VINES,
    blocks::CAVE_VINES_PLANT,
    blocks::TWISTING_VINES,
    blocks::TWISTING_VINES_PLANT,
    blocks::WEEPING_VINES,
    blocks::WEEPING_VINES_PLANT,
];
/// Blocks that soften a landing, and the percentage of the damage that is left.
const PADDING: [(BlockState, u8); 3] =
    [(blocks::SLIME_BLOCK, 0), (blocks::HAY_BLOCK, 20), (blocks::HONEY_BLOCK, 20)];

impl Player {
    pub fn breath(&self) -> u16 {
        FULL_BREATH - self.body.breath_used
    }
}

impl<P: Platform> Game<P> {
    /// Charges a move from `from` to where the player now is, and ends a fall.
    pub(in crate::game) fn feel_move(&mut self, id: PlayerId, from: EntityPos) -> Option<()> {
        let player = self.player_mut(id)?;
        let (to, dimension, has_landed) =
            (player.record.pos, player.record.dimension, player.on_ground);
        let (feet, before) = (to.block(), from.block());
        if (feet.x, feet.z) != (before.x, before.z) {
            player.exhaust_by_step();
        }
        player.body.fallen = if to.y > from.y { 0 } else { player.body.fallen + from.y - to.y };
        let fallen = player.body.fallen;
        if fallen == 0 || feet == before && !has_landed {
            return Some(());
        }
        let mut state_at = |up| self.world.block_at(dimension, feet.offset(0, up, 0));
        // A fast fall passes several blocks between two packets.
        let is_cushioned = (0..(before.y - feet.y).clamp(1, 5))
            .map(&mut state_at)
            .any(|state| state.is_wet() || CUSHIONS.contains(&state.block().default_state()));
        let floor = state_at(-1).block().default_state();
        if is_cushioned || has_landed {
            self.player_mut(id)?.body.fallen = 0;
        }
        if has_landed && !is_cushioned && fallen > SAFE_FALL {
            let points = (fallen - SAFE_FALL) / EntityPos::UNIT;
            let percent =
                PADDING.iter().find(|(block, _)| *block == floor).map_or(100, |row| row.1);
            self.hurt(id, (points * i64::from(percent) / 100).min(255) as u8, Harm::Fall);
        }
        Some(())
    }

    /// A fall is not saved, so whoever leaves during one is put back up, as far as there is room,
    /// and falls again on their return.
    pub(in crate::game) fn rewind_fall(&mut self, id: PlayerId) -> Option<()> {
        let player = self.player(id).filter(|player| !player.is_creative())?;
        let (dimension, feet) = (player.record.dimension, player.record.pos.block());
        let blocks = (player.body.fallen / EntityPos::UNIT).min(LONGEST_REWIND) as i32;
        // From the cell above the head, and one more for feet that are between two cells.
        let is_free = |up: &i32| {
            !Block::of(self.world.block_at(dimension, feet.offset(0, *up, 0))).is_solid()
        };
        let rise = (2..blocks + 3).take_while(is_free).count().saturating_sub(1);
        self.player_mut(id)?.record.pos.y += rise as i64 * EntityPos::UNIT;
        Some(())
    }

    pub(super) fn breathe(&mut self, id: PlayerId, may_drown: bool) -> Option<()> {
        let player = self.player(id)?;
        let (dimension, eyes, is_creative) =
            (player.record.dimension, player.eyes().block(), player.is_creative());
        let is_under = self.world.block_at(dimension, eyes).is_wet();
        let player = self.player_mut(id)?;
        let used = player.body.breath_used;
        player.body.breath_used = match is_under && !is_creative {
            true => (used + PULSE as u16).min(FULL_BREATH),
            false => used.saturating_sub(4 * PULSE as u16),
        };
        if player.body.breath_used != used {
            player.unsynced |= Unsynced::BREATH;
        } else if used == FULL_BREATH && may_drown {
            self.hurt(id, 2, Harm::Drowning);
        }
        Some(())
    }

    pub(super) fn touch_surroundings(&mut self, id: PlayerId) -> Option<()> {
        let record = &self.player(id)?.record;
        let (pos, dimension) = (record.pos, record.dimension);
        let mut kind_at =
            |pos: BlockPos| Block::of(self.world.block_at(dimension, pos)).default_state();
        // A cactus is a sixteenth short of its block, so whoever touches one reaches into it.
        let corners = [(-1, -1), (-1, 1), (1, -1), (1, 1)].map(|(dx, dz)| {
            EntityPos { x: pos.x + dx * HALF_WIDTH, z: pos.z + dz * HALF_WIDTH, ..pos }.block()
        });
        let is_new = |&corner: &usize| !corners[..corner].contains(&corners[corner]);
        let touched: heapless::Vec<_, 4> =
            (0..4).filter(is_new).map(|corner| kind_at(corners[corner])).collect();
        if pos.block().y < VOID {
            return self.hurt(id, 4, Harm::Void);
        }
        let (_, points, harm) = HAZARDS.into_iter().find(|(block, ..)| touched.contains(block))?;
        self.hurt(id, points, harm)
    }
}
