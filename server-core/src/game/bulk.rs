//! Runs a fill, a load or a restore a slice at a time, and shows it to the players.

use tinore_schemas::ChunkKey;
use tinore_schemas::admin::{CloseReason, EditOutcome, LogEvent, Refusal};

use super::{Entity, Game, Happening, Player, PlayerId, Unsynced};
use crate::Platform;
use crate::terrain::Generator;
use crate::world::JobStep;

pub(crate) enum BulkStep {
    Working,
    Waiting,
    Finished(Result<EditOutcome, Refusal>),
    /// Each online player must now go through [`Game::reload_player`], before anything is saved.
    Restored(EditOutcome),
}

impl<P: Platform> Game<P> {
    pub fn step_job(&mut self) -> BulkStep {
        // Beyond this, sending whole chunks again is the smaller message.
        let told_singly = (self.happenings.capacity() / 4).min(1024);
        let (happenings, told) = (&mut self.happenings, &mut self.bulk_edits);
        let mut last_chunk = None;
        let step = self.world.step_job(&mut |dimension, pos, state| {
            *told = told.saturating_add(1);
            let chunk = ChunkKey::new(dimension, pos.chunk());
            if *told <= told_singly {
                happenings.push(Happening::Block { dimension, pos, state });
            } else if last_chunk.replace(chunk) != Some(chunk) {
                happenings.push(Happening::Chunk(chunk));
            }
        });
        let finished = match step {
            JobStep::Working => return BulkStep::Working,
            JobStep::Waiting => return BulkStep::Waiting,
            JobStep::Refused(refusal) => BulkStep::Finished(Err(refusal)),
            JobStep::Done(outcome) => {
                // A load may have changed what is in the chests that they have open.
                let viewers = self.players_mut().filter(|player| player.windows.open.is_some());
                viewers.for_each(|player| player.unsynced |= Unsynced::INVENTORY);
                self.log(LogEvent::Edited { blocks: outcome.changed });
                BulkStep::Finished(Ok(outcome))
            }
            JobStep::Restored(outcome) => {
                self.state = self.world.state().clone();
                self.spawn = self.world.generator().spawn();
                self.nature = super::nature::Nature::new(self.state.age);
                self.forget_leavers();
                self.remove_all_mobs();
                self.load_ground();
                self.log(LogEvent::Restored { changes: outcome.changed });
                BulkStep::Restored(outcome)
            }
        };
        self.bulk_edits = 0;
        self.spoil_snapshots();
        finished
    }

    /// Makes an online player who the restored world says they are. If it has no room for them,
    /// they leave the game with nothing saved.
    pub fn reload_player(&mut self, id: PlayerId) -> Result<(), CloseReason> {
        let Some(name) = self.player(id).map(|player| player.record.name.clone()) else {
            return Ok(());
        };
        let record =
            self.load_or_admit(&name).inspect_err(|&why| _ = self.remove_player(id, why))?;
        if let Some(player) = self.player_mut(id) {
            let (was_dead, shown) = (player.is_dead(), player.windows.shown);
            *player = Player { published: player.published, ..Player::new(record) };
            player.windows.shown = shown;
            player.unsynced.set(Unsynced::RESPAWN, was_dead);
            self.sights.vacate(Entity::Player(id), self.players_end);
        }
        Ok(())
    }
}
