//! Picks entries of the history by player, time and place.

use tinore_schemas::admin::{Deed, HistoryEntry};
use tinore_schemas::{BlockBox, Dimension, PlayerName};

use super::Calendar;

/// Which entries are wanted. What is left out matches all.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Matched in any case.
    pub players: Vec<PlayerName>,
    /// Seconds since 1970.
    pub since: Option<u64>,
    pub dimension: Option<Dimension>,
    pub area: Option<BlockBox>,
}

impl Filter {
    /// Whether it narrows enough for a rollback, which is never of everything.
    pub fn is_specific(&self) -> bool {
        !self.players.is_empty() || self.since.is_some() || self.area.is_some()
    }

    /// A load or a restore has no place in the history, and so may have been anywhere.
    pub fn matches(&self, entry: &HistoryEntry, calendar: &Calendar) -> bool {
        let (player, place) = match entry.deed {
            Deed::Edit { ref player, dimension, pos, .. } => {
                (player.as_ref(), Some((dimension, BlockBox::of_block(pos))))
            }
            Deed::Fill { dimension, area, .. } => (None, Some((dimension, area))),
            Deed::Load { .. } | Deed::Restore { .. } => (None, None),
        };
        let is_named = |it: &PlayerName| self.players.iter().any(|name| name.matches(it.as_str()));
        (self.players.is_empty() || player.is_some_and(is_named))
            && self.since.is_none_or(|since| since <= calendar.date(entry.time).unix_time)
            && place.is_none_or(|(dimension, area)| {
                self.dimension.is_none_or(|wanted| wanted == dimension)
                    && self.area.is_none_or(|wanted| overlap(wanted, area))
            })
    }
}

fn overlap(a: BlockBox, b: BlockBox) -> bool {
    let reaches =
        |a: BlockBox, b: BlockBox| a.max.x >= b.min.x && a.max.y >= b.min.y && a.max.z >= b.min.z;
    reaches(a, b) && reaches(b, a)
}
