//! Edits that can be undone, and those that are worked out from what a world holds.
//!
//! A server refuses play in the chunks of an upload until it is applied. So whatever is read
//! between staging and applying is still true when the upload takes effect.

mod areas;
mod patch;
mod reversal;
mod rollback;
mod undo;
mod undo_log;
mod words;

use std::io;

use tinore_schemas::admin::Refusal;
use tinore_schemas::{BlockBox, BlockState, Dimension};

use self::patch::Survey;
pub use self::patch::{Losses, Patch, Place, bounds};
pub use self::reversal::Reversal;
pub use self::rollback::Rollback;
pub use self::undo::{Undo, UndoError};
use self::undo_log::Operation;
pub use self::undo_log::{UNDO_LIMIT, UndoLog};
pub use self::words::final_warning;
use crate::{Client, Containers, LinkError, Terrain};

/// How often an edit is worked out again because play has changed it, before it gives up.
const ATTEMPTS: usize = 20;

#[derive(Debug)]
pub struct Edited {
    /// Blocks that are now different.
    pub changed: u64,
    /// Containers whose contents are gone or replaced.
    pub emptied: u64,
    /// Why the edit's undo record could not be written.
    pub unsaved: Option<io::Error>,
}

impl Client {
    /// What a fill would destroy.
    pub fn losses_of_fill(
        &mut self,
        dimension: Dimension,
        area: BlockBox,
        state: BlockState,
    ) -> Result<Losses, LinkError> {
        Ok(self.under_fill(dimension, area, state)?.1)
    }

    /// What a patch would destroy.
    pub fn losses_of(&mut self, patch: &Patch) -> Result<Losses, LinkError> {
        Ok(self.under_patch(patch)?.1)
    }

    /// As [`Client::fill`], with a record in `log` unless the box is past [`UNDO_LIMIT`].
    pub fn fill_undoably(
        &mut self,
        log: &UndoLog,
        dimension: Dimension,
        area: BlockBox,
        state: BlockState,
    ) -> Result<Edited, LinkError> {
        self.check_writable()?;
        self.check_volume(area)?;
        let mark = self.mark()?;
        let (before, Losses { emptied, .. }) = self.under_fill(dimension, area, state)?;
        let record = log.save(&mark, Operation::Fill(dimension, area), &before);
        let changed = self.fill(dimension, area, state).map(|outcome| outcome.changed);
        record.settle(changed, emptied, false)
    }

    /// Lays a patch over the world, all of it or none, with a record in `log` unless it is past
    /// [`UNDO_LIMIT`].
    pub fn apply(&mut self, log: &UndoLog, mut patch: Patch) -> Result<Edited, LinkError> {
        self.drop_needless_emptying(&mut patch)?;
        self.stage(&patch)?;
        self.commit(log, &patch)
    }

    /// As [`Client::apply`], for a patch that `plan` made from the world. It is made again while
    /// players are kept out of its chunks, and applied only when nothing has come between.
    pub fn apply_planned(
        &mut self,
        log: &UndoLog,
        mut patch: Patch,
        mut plan: impl FnMut(&mut Self) -> Result<Patch, LinkError>,
    ) -> Result<Edited, LinkError> {
        for _ in 0..ATTEMPTS {
            self.stage(&patch)?;
            let again = plan(self).map_err(|error| self.withdraw(error))?;
            if again == patch {
                return self.commit(log, &patch);
            }
            patch = again;
        }
        Err(self.withdraw(LinkError::Refused(Refusal::Outpaced)))
    }

    fn commit(&mut self, log: &UndoLog, patch: &Patch) -> Result<Edited, LinkError> {
        let read = self.mark().and_then(|mark| Ok((mark, self.under_patch(patch)?)));
        let (mark, (before, losses)) = read.map_err(|error| self.withdraw(error))?;
        // Written containers count as an edit even when they are the same, and `undo` would then
        // take back this nothing in place of the edit before it.
        if !patch.containers.is_empty()
            && self.is_in_place(patch, &before).map_err(|error| self.withdraw(error))?
        {
            self.stage(&Patch::default())?;
            self.apply_staged()?;
            return Ok(Edited { changed: 0, emptied: 0, unsaved: None });
        }
        let record = log.save(&mark, Operation::Load(patch), &before);
        let changed = self.apply_staged().map(|outcome| outcome.changed);
        record.settle(changed, losses.emptied, !patch.containers.is_empty())
    }

    /// Whether the world, which has `under` beneath the patch, already is as the patch says.
    fn is_in_place(&mut self, patch: &Patch, under: &Patch) -> Result<bool, LinkError> {
        if patch.containers != under.containers {
            return Ok(false);
        }
        let terrain = Terrain::of(self)?;
        for (place, new) in patch.blocks() {
            if under.get(place).map_or_else(|| terrain.at(self, place.0, place.1), Ok)? != new {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Lets go of the staged chunks, by applying an empty upload in place of theirs.
    fn withdraw(&mut self, error: LinkError) -> LinkError {
        if !error.is_passing() && self.stage(&Patch::default()).is_ok() {
            self.apply_staged().ok();
        }
        error
    }

    /// An empty container that is uploaded takes a place in the store.
    fn drop_needless_emptying(&mut self, patch: &mut Patch) -> Result<(), LinkError> {
        if patch.containers.values().any(|container| container.is_empty()) {
            let present = self.containers(None, None)?;
            patch.containers.retain(|place, it| !it.is_empty() || present.contains_key(place));
        }
        Ok(())
    }

    fn under_fill(
        &mut self,
        dimension: Dimension,
        area: BlockBox,
        state: BlockState,
    ) -> Result<(Patch, Losses), LinkError> {
        Survey::of(self, &[(dimension, area)])?.under(self, |_| Some(state), &Containers::new())
    }

    fn under_patch(&mut self, patch: &Patch) -> Result<(Patch, Losses), LinkError> {
        let mut new = patch.changes.finder();
        Survey::of(self, &patch.bounds())?.under(self, |(of, pos)| new(of, pos), &patch.containers)
    }
}
