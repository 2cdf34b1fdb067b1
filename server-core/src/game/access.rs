//! Who may play: the whitelist and the bans.

use tinore_schemas::admin::{CloseReason, Refusal};
use tinore_schemas::{AccessRecord, PlayerName, Reason};

use super::Game;
use crate::Platform;
use crate::store::StoreError;

/// Why somebody is sent away, with the owner's words, if there are any.
pub(crate) struct Dismissal {
    pub reason: CloseReason,
    pub note: Reason,
}

impl From<CloseReason> for Dismissal {
    fn from(reason: CloseReason) -> Self {
        Self { reason, note: Reason::new() }
    }
}

impl<P: Platform> Game<P> {
    /// Why this name may not play, if it may not.
    pub fn objection_to(&mut self, name: &PlayerName) -> Option<Dismissal> {
        match self.world.access_of(name) {
            Err(_) => Some(CloseReason::StorageFailed.into()),
            Ok(AccessRecord { ban: Some(note), .. }) => {
                Some(Dismissal { reason: CloseReason::Banned, note })
            }
            Ok(AccessRecord { whitelisted: false, .. }) if self.state.settings.whitelist => {
                Some(CloseReason::NotWhitelisted.into())
            }
            Ok(_) => None,
        }
    }

    /// Returns whether the name now stands otherwise.
    pub fn change_access(
        &mut self,
        name: &PlayerName,
        change: impl FnOnce(&mut AccessRecord),
    ) -> Result<bool, Refusal> {
        let before = self.world.access_of(name)?;
        let mut after = before.clone();
        change(&mut after);
        if after == before {
            return Ok(false);
        }
        self.world.save_access(&after).map_err(|error| match error {
            StoreError::Full => Refusal::TooManyNames { limit: self.world.usage().name_capacity },
            other => other.into(),
        })?;
        self.spoil_snapshots();
        Ok(true)
    }
}
