//! Takes back the last thing that an admin did.

use std::collections::HashSet;

use tinore_schemas::admin::{Deed, HistoryEntry, Refusal, Stream};
use tinore_schemas::{BlockBox, ContainerRecord};

use super::patch::{Survey, replaces};
use super::undo_log::{Record, record_name};
use super::{Edited, Patch, Place, Reversal, UNDO_LIMIT, UndoLog};
use crate::history::{Calendar, Date, History};
use crate::{Client, LinkError};

#[derive(Debug, thiserror::Error)]
pub enum UndoError {
    #[error("no admin has edited this world, so there is nothing to undo")]
    Nothing,
    #[error(
        "the last operation was a restore, at {0}; to take it back, restore the \
         before-restore file that it kept"
    )]
    Restore(Date),
    #[error(
        "there is no record of what the last operation, at {0}, replaced: it covered more than \
         {UNDO_LIMIT} blocks, or its record is on another computer or in the world's folder; undo \
         it there, or use `tinore restore --box`"
    )]
    NoRecord(Date),
    #[error(
        "history no longer reaches back to the last operation, at {0}, so what players built \
         since could be lost; use `tinore restore --box`"
    )]
    TooOld(Date),
    #[error(transparent)]
    Link(#[from] LinkError),
}

/// A preview, which [`Undo::apply`] carries out.
pub struct Undo {
    /// What is taken back.
    pub entry: HistoryEntry,
    pub date: Date,
    pub reversal: Reversal,
    record: Record<Patch>,
    /// What players have done since.
    later: History,
}

impl Undo {
    pub fn preview(client: &mut Client, log: &UndoLog) -> Result<Self, UndoError> {
        let from = client.history_end(Stream::Admins)?.saturating_sub(2);
        let mut entries = client.history(Stream::Admins, from)?.entries;
        let (entry, calendar) = (entries.pop().ok_or(UndoError::Nothing)?, client.calendar()?);
        let (date, name) =
            (calendar.date(entry.time), record_name(&client.info()?.spec, entries.last()));
        let found = log.find(&name).find(|record| is_of(record, &entry, &calendar));
        let record = match (found, &entry.deed) {
            (_, Deed::Restore { .. }) => return Err(UndoError::Restore(date)),
            (Some(record), _) => record,
            // The history itself says what one block was.
            (None, &Deed::Edit { dimension, pos, from, .. }) => {
                let players = client.history(Stream::Players, 0)?;
                let earlier = players.entries.iter().rev().find(|it| it.time < entry.time);
                let (after, mut before) = (Patch::default(), Patch::default());
                before.set((dimension, pos), from);
                let fill = Some((dimension, BlockBox::of_block(pos)));
                let players_from = earlier.map_or(0, |earlier| earlier.number + 1);
                Record { anchor: None, players_from, fill, after, before }
            }
            (None, _) => return Err(UndoError::NoRecord(date)),
        };
        let later = client.history(Stream::Players, record.players_from)?;
        if later.first > record.players_from {
            return Err(UndoError::TooOld(date));
        }
        Ok(Self { reversal: plan(client, &record, &later)?, entry, date, record, later })
    }

    /// Afterwards `reversal` is what was done. An undo is an admin's operation too.
    pub fn apply(&mut self, client: &mut Client, log: &UndoLog) -> Result<Edited, LinkError> {
        client.reverse(log, &mut self.reversal, |client| {
            let read = self.later.end;
            client.catch_up(&mut self.later)?;
            let admins = client.history(Stream::Admins, self.entry.number)?;
            if self.later.first > read || admins.entries != [self.entry.clone()] {
                return Err(LinkError::Refused(Refusal::Outpaced));
            }
            plan(client, &self.record, &self.later)
        })
    }
}

fn is_of(record: &Record<Patch>, entry: &HistoryEntry, Calendar(anchors): &Calendar) -> bool {
    let is_same_world = record.anchor.is_some_and(|anchor| {
        anchors.contains(&anchor) || anchors.is_full() && anchor.since < anchors[0].since
    });
    is_same_world
        && match entry.deed {
            Deed::Edit { dimension, pos, .. } => {
                record.fill == Some((dimension, BlockBox::of_block(pos)))
            }
            Deed::Fill { dimension, area, .. } => record.fill == Some((dimension, area)),
            Deed::Load { changed } => {
                record.fill.is_none() && u64::from(changed) <= record.after.changes.count()
            }
            Deed::Restore { .. } => false,
        }
}

fn plan(
    client: &mut Client,
    Record { fill, after, before, .. }: &Record<Patch>,
    later: &History,
) -> Result<Reversal, LinkError> {
    let place_of = |entry: &HistoryEntry| match entry.deed {
        Deed::Edit { dimension, pos, .. } => Some((dimension, pos)),
        _ => None,
    };
    let touched: HashSet<Place> = later.entries.iter().filter_map(place_of).collect();
    let survey = Survey::of(client, &fill.map_or_else(|| after.bounds(), |area| vec![area]))?;
    // A container that is as the operation left it holds nothing of a player's.
    let present = |place: &Place| survey.found.containers.get(place);
    let is_as_left =
        |place| present(&place) == after.containers.get(&place).filter(|it| !it.is_empty());
    let mut reversal = Reversal::default();

    let covered = if fill.is_some() { &survey.found } else { after };
    let over_terrain = covered.blocks().filter(|&(place, _)| before.get(place).is_none());
    let earlier = before.blocks().map(|(place, old)| (place, Some(old)));
    for (place, old) in over_terrain.map(|(place, _)| (place, None)).chain(earlier) {
        let old = old.map_or_else(|| survey.terrain.at(client, place.0, place.1), Ok)?;
        let now = survey.block(client, place)?;
        if now == old {
            continue;
        } else if touched.contains(&place) {
            reversal.changed_since += 1;
        } else if replaces(now, old) && present(&place).is_some() && !is_as_left(place) {
            reversal.kept_containers.insert(place);
        } else {
            reversal.patch.set(place, old);
        }
    }

    for &place in before.containers.keys().chain(after.containers.keys()) {
        let now = survey.block(client, place)?;
        let is_replaced = reversal.patch.get(place).is_some_and(|old| replaces(now, old));
        let (old, left) = (before.containers.get(&place), present(&place).filter(|_| !is_replaced));
        if touched.contains(&place) || old == left {
            continue;
        } else if is_replaced || is_as_left(place) {
            let empty = || ContainerRecord::empty(place.0, place.1);
            reversal.patch.containers.insert(place, old.cloned().unwrap_or_else(empty));
        } else {
            reversal.kept_containers.insert(place);
        }
    }
    Ok(reversal)
}
