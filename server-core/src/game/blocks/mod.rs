//! What players do to blocks. An action happens whole, blocks and items together, or not at all.

mod aiming;
mod buckets;
mod digging;
mod growing;
mod joining;
mod orientation;
mod placing;
mod site;
mod support;
mod using;

use tinore_schemas::{BlockPos, BlockState};

pub(super) use self::digging::Digging;
pub(super) use self::site::{Edit, Site};
use super::player::Notice;
use super::{Game, Happening, PlayerId};
use crate::Platform;
use crate::data::State;
use crate::store::StoreError;
use crate::wire::Face;
use crate::world::Author;

/// Why an action did not happen; `None` where the player's own client should have known.
type Refused = Option<Notice>;

fn refusal(error: StoreError) -> Refused {
    (error != StoreError::OutsideWorld).then(|| error.into())
}

impl<P: Platform> Game<P> {
    pub(super) fn state_at(&mut self, site: Site) -> BlockState {
        self.nature.count_read();
        self.world.block_at(site.dimension, site.pos)
    }

    /// Makes all of the edits or none, and lets their surroundings react. With no player, it is
    /// nature's doing.
    pub(super) fn edit(&mut self, by: Option<PlayerId>, edits: &[Edit]) -> Result<(), StoreError> {
        self.write_blocks(by, edits)?;
        for &(changed, _) in edits {
            for site in Face::ALL.map(|face| changed.beside(face)).into_iter().chain([changed]) {
                let state = self.state_at(site);
                // At once, since the player's own client already shows the fence joined.
                let joined = self.joined(site, state);
                if joined != state && self.write_blocks(by, &[(site, joined)]).is_err() {
                    self.revisit(site);
                }
                self.disturb(site, state);
            }
        }
        Ok(())
    }

    fn write_blocks(&mut self, by: Option<PlayerId>, edits: &[Edit]) -> Result<(), StoreError> {
        let time = self.clock();
        let player = by.and_then(|id| self.players[id.index()].as_ref());
        let author = player.map_or(Author::Nature, |player| Author::Player(&player.record.name));
        let edits = edits.iter().map(|&(site, state)| (site.dimension, site.pos, state));
        self.world.set_blocks(edits.clone(), author, time)?;
        for (dimension, pos, state) in edits {
            self.happenings.push(Happening::Block { dimension, pos, state });
        }
        Ok(())
    }

    fn edit_as(&mut self, id: PlayerId, edits: &[Edit]) -> Result<(), Refused> {
        self.edit(Some(id), edits).map_err(refusal)
    }

    fn within_reach(&mut self, id: PlayerId, pos: BlockPos) -> Result<Edit, Refused> {
        let player = self.player(id).filter(|player| player.can_reach(pos)).ok_or(None)?;
        let site = Site { dimension: player.record.dimension, pos };
        Ok((site, self.state_at(site)))
    }

    /// The other half of a door, a bed or a tall plant, if it is there.
    fn other_half(&mut self, site: Site, state: BlockState) -> Option<Edit> {
        let (face, _) = site::counterpart(state)?;
        let other = self.state_at(site.beside(face));
        let is_pair = other.block() == state.block()
            && site::counterpart(other).is_some_and(|(back, _)| back == face.opposite());
        is_pair.then_some((site.beside(face), other))
    }

    fn refuse(&mut self, id: PlayerId, refused: Refused, places: &[BlockPos]) {
        let Some(player) = self.player_mut(id) else { return };
        player.notice = refused.or(player.notice);
        places.iter().for_each(|&pos| player.correct(pos));
    }
}
