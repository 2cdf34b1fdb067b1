//! Items that are aimed at fluids. A client names no block for those, only where it looks.

use tinore_schemas::{BlockState, Dimension, Item, ItemStack};

use super::Refused;
use crate::Platform;
use crate::data::values::DOUBLE;
use crate::data::{self, Property, State, Support, blocks, items};
use crate::game::player::Notice;
use crate::game::{Game, PlayerId, Unsynced};
use crate::wire::{Face, Gaze, Hand, Touch};

const BUCKETS: [(Item, BlockState); 2] =
    [(items::WATER_BUCKET, blocks::WATER), (items::LAVA_BUCKET, blocks::LAVA)];

impl<P: Platform> Game<P> {
    pub(in crate::game) fn use_aimed(&mut self, id: PlayerId, hand: Hand, gaze: Gaze) {
        let Some(item) = self.player(id).map(|player| player.held(hand).item) else { return };
        let floats =
            data::placed_block(item).is_some_and(|it| it.behaviour().support == Support::Water);
        let done = match BUCKETS.iter().find(|row| row.0 == item) {
            Some(&(_, fluid)) => self.pour_out(id, hand, gaze, fluid),
            None if item == items::BUCKET => self.scoop(id, hand, gaze),
            None if floats => self.float(id, hand, gaze),
            None => return self.use_item(id, hand).unwrap_or(()),
        };
        if let Err(refused) = done {
            self.refuse(id, refused, &[]);
        }
        if let Some(player) = self.player_mut(id) {
            player.unsynced |= Unsynced::INVENTORY;
        }
    }

    fn scoop(&mut self, id: PlayerId, hand: Hand, gaze: Gaze) -> Result<(), Refused> {
        let ((site, state), _) = self.first_hit(id, gaze, true).ok_or(None)?;
        let (bucket, left) = match BUCKETS.iter().find(|row| row.1 == state) {
            Some(&(bucket, _)) => (bucket, BlockState::AIR),
            None if state.is(Property::Waterlogged, true) => {
                (items::WATER_BUCKET, state.with(Property::Waterlogged, false))
            }
            None => return Err(None),
        };
        self.trade_bucket(id, hand, bucket, |game| game.edit_as(id, &[(site, left)]))
    }

    fn pour_out(
        &mut self,
        id: PlayerId,
        hand: Hand,
        gaze: Gaze,
        fluid: BlockState,
    ) -> Result<(), Refused> {
        let ((hit, state), face) = self.first_hit(id, gaze, false).ok_or(None)?;
        let soaked = |state: BlockState| {
            let has_room = fluid == blocks::WATER && !state.is(Property::Type, DOUBLE);
            state.try_with(Property::Waterlogged, true).filter(|&wet| has_room && wet != state)
        };
        let site = if soaked(state).is_some() { hit } else { hit.beside(face) };
        let there = self.state_at(site);
        self.trade_bucket(id, hand, items::BUCKET, |game| match soaked(there) {
            _ if fluid == blocks::WATER && site.dimension == Dimension::TheNether => Ok(()),
            Some(wet) => game.edit_as(id, &[(site, wet)]),
            None if there.behaviour().washes_away => {
                let washed = game.try_knock_off(Some(id), site, Some(fluid));
                washed.map_err(super::refusal)?.then_some(()).ok_or(Some(Notice::GroundFull))
            }
            None if there.block().is_replaceable() => game.edit_as(id, &[(site, fluid)]),
            None => Err(None),
        })
    }

    fn float(&mut self, id: PlayerId, hand: Hand, gaze: Gaze) -> Result<(), Refused> {
        let ((site, _), _) = self.first_hit(id, gaze, true).ok_or(None)?;
        let above = site.beside(Face::Up);
        let state = self.state_at(above);
        if !state.block().is_air() {
            return Err(None);
        }
        self.place(id, hand, (above, state), Touch { face: Face::Up, halves: [false; 6] })
    }

    /// Swaps the held bucket for `new`, provided that `deed` succeeds.
    fn trade_bucket(
        &mut self,
        id: PlayerId,
        hand: Hand,
        new: Item,
        deed: impl FnOnce(&mut Self) -> Result<(), Refused>,
    ) -> Result<(), Refused> {
        let new = ItemStack::new(new, 1);
        if !self.can_exchange(id, hand, new) {
            return Err(Some(Notice::InventoryFull));
        }
        deed(self)?;
        self.exchange(id, hand, new);
        Ok(())
    }
}
