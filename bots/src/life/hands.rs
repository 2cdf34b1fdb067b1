//! Digging, placing and eating; and leaving with empty hands.

use tinore_core::data::{Mining, State, blocks, item, items};
use tinore_core::wire::Face;
use tinore_schemas::{BlockPos, BlockState, Item, Ticks};

use crate::Client;
use crate::error::Result;
use crate::ground::Footing;

/// All that bots dig, with what each gives to a bare hand.
const SOILS: [(BlockState, Item); 7] = [
    (blocks::GRASS_BLOCK, items::DIRT),
    (blocks::DIRT, items::DIRT),
    (blocks::PODZOL, items::DIRT),
    (blocks::COARSE_DIRT, items::COARSE_DIRT),
    (blocks::MUD, items::MUD),
    (blocks::SAND, items::SAND),
    (blocks::RED_SAND, items::RED_SAND),
];
const TICKS_PER_SWING: u32 = 5;
const MEAL: Ticks = Ticks(34);

pub(super) fn is_soil(item: Item) -> bool {
    SOILS.iter().any(|&(_, soil)| soil == item)
}

impl Client {
    /// Whether it is soil with nothing on it that would fall, and no water beside it to flow in.
    pub(super) fn is_diggable(&self, pos: BlockPos) -> bool {
        let kind = |pos| self.block(pos).map(|state| state.block().default_state());
        SOILS.iter().any(|&(soil, _)| Some(soil) == kind(pos))
            && matches!(kind(pos.offset(0, 1, 0)), Some(BlockState::AIR | blocks::SNOW))
            && Face::ALL.into_iter().all(|face| {
                matches!(self.ground.footing(face.beside(pos)), Footing::Open | Footing::Firm)
            })
    }

    /// Whether a block could go there, if it had something to rest against.
    pub(super) fn is_free(&self, pos: BlockPos) -> bool {
        self.ground.footing(pos) == Footing::Open
            && self.block(pos).is_some_and(|state| state.block().is_replaceable())
    }

    /// With a bare hand, or with anything else that is no tool.
    pub(super) fn ticks_to_dig(&self, pos: BlockPos) -> u32 {
        let state = self.block(pos).filter(|_| !self.is_creative);
        state.map_or(0, |state| Mining::of(state.block(), items::AIR).ticks)
    }

    /// Takes as long as the game does. Returns whether the server removed the block.
    pub async fn dig(&mut self, pos: BlockPos) -> Result<bool> {
        let (before, ticks) = (self.block(pos), self.ticks_to_dig(pos));
        self.start_digging(pos);
        for tick in 0..ticks {
            if tick % TICKS_PER_SWING == 0 {
                self.swing();
            }
            self.tick().await?;
        }
        if ticks > 0 {
            self.finish_digging(pos);
        }
        let is_dug = self.changes(pos, before).await?;
        self.tally.blocks_dug += u64::from(is_dug);
        Ok(is_dug)
    }

    /// Places soil from the hotbar. Returns whether the server did.
    pub async fn place(&mut self, pos: BlockPos) -> Result<bool> {
        let before = self.block(pos);
        let is_placed = self.start_placing(pos) && self.changes(pos, before).await?;
        self.tally.blocks_placed += u64::from(is_placed);
        Ok(is_placed)
    }

    /// Whether the last block action had an effect there.
    async fn changes(&mut self, pos: BlockPos, before: Option<BlockState>) -> Result<bool> {
        self.await_answer().await?;
        if self.block(pos) == before {
            // Some servers answer first and act after.
            self.round_trip().await?;
        }
        Ok(self.block(pos) != before)
    }

    /// Returns false if there is no soil, no room or nothing plain to place it against.
    pub(super) fn start_placing(&mut self, pos: BlockPos) -> bool {
        // Faces come in opposite pairs. A click on anything but soil might use it.
        let sides =
            Face::ALL.into_iter().map(|side| (side.beside(pos), Face::ALL[side as usize ^ 1]));
        let support = sides.into_iter().find(|&(against, _)| self.is_plain(against));
        let Some((against, face)) = support.filter(|_| self.is_free(pos) && self.can_reach(pos))
        else {
            return false;
        };
        let has_soil = self.hold(is_soil);
        if has_soil {
            self.use_on(against, face);
        }
        has_soil
    }

    /// Whether it is soil or rock, and so nothing that a player made or that a click would use.
    pub(super) fn is_plain(&self, pos: BlockPos) -> bool {
        self.block(pos).map(|state| state.block().default_state()).is_some_and(|kind| {
            kind == blocks::STONE || SOILS.iter().any(|&(soil, _)| soil == kind)
        })
    }

    /// Returns whether there was anything to eat.
    pub(super) async fn eat(&mut self) -> Result<bool> {
        let has_food = self.hold(|held| item::food(held).is_some());
        if has_food {
            self.use_item();
            self.rest(MEAL).await?;
        }
        Ok(has_food)
    }

    /// Gets rid of everything: a server keeps a player's place for as long as they own anything.
    /// Soil is put down as blocks if `may_build`, since the ground holds few loose items.
    pub async fn empty_hands(&mut self, may_build: bool) -> Result {
        // A dig may still be on its way.
        self.round_trip().await?;
        let feet = self.pos.block();
        let around = [(2, 0), (0, 2), (-2, 0), (0, -2), (2, 2), (-2, -2), (2, -2), (-2, 2)];
        for up in [-1, 0, 1, -2].into_iter().filter(|_| may_build) {
            for (dx, dz) in around {
                self.place(feet.offset(dx, up, dz)).await?;
            }
        }
        self.keeps = |_| false;
        if self.throw_unwanted() {
            self.round_trip().await?;
        }
        Ok(())
    }
}
