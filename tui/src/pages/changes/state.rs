//! What the Changes page holds.

use std::time::Instant;

use tinore_link::editing::Place;
use tinore_link::history::Date;
use tinore_schemas::admin::{Deed, Stream};
use tinore_schemas::{BlockState, ContainerRecord};

use super::draw::COLUMNS;
use super::entry::Entry;
use crate::widgets::Table;

pub struct State {
    /// The changes of the scene's replica. It is put away while the page is hidden.
    pub table: Table<Entry>,
    /// How many changes have been read, while the whole world is being read.
    pub loading: Option<u64>,
    pub detail: Option<Detail>,
    pub is_reading_detail: bool,
    /// While there is one, it is shown in place of the changes.
    pub history: Option<History>,
}

/// What has to be asked about an entry.
pub struct Detail {
    pub entry: Entry,
    pub read_at: Instant,
    /// The generated block that it replaced, and what it holds.
    pub facts: Result<(BlockState, Option<ContainerRecord>), String>,
}

pub type Happening = (Date, Stream, Deed);

/// Edits as they were asked for, and the place that a radius among them is around.
pub type Terms = (String, Option<Place>);

pub struct History {
    pub title: String,
    /// What was looked up; `None` for one block's history.
    pub terms: Option<Terms>,
    pub table: Table<Happening>,
    pub notes: Vec<String>,
}

impl History {
    /// What a rollback from here starts with: the look-up, or else the selected edit's player.
    pub fn terms(&self) -> Option<Terms> {
        self.terms.clone().or_else(|| match &self.table.selected()?.2 {
            Deed::Edit { player: Some(name), dimension, pos, .. } => {
                Some((format!("player:{name} "), Some((*dimension, *pos))))
            }
            _ => None,
        })
    }
}

impl Default for State {
    fn default() -> Self {
        Self {
            table: Table::new(COLUMNS, Entry::is_at_same_place),
            loading: Some(0),
            detail: None,
            is_reading_detail: false,
            history: None,
        }
    }
}

impl State {
    /// The selected change, unless a history covers the table.
    pub fn entry(&self) -> Option<Entry> {
        self.table.selected().copied().filter(|_| self.history.is_none())
    }

    /// Where the selected row of either table is.
    pub fn place(&self) -> Option<Place> {
        let Some(history) = &self.history else { return self.entry().map(Entry::place) };
        match history.table.selected()?.2 {
            Deed::Edit { dimension, pos, .. } => Some((dimension, pos)),
            Deed::Fill { dimension, area, .. } => Some((dimension, area.min)),
            Deed::Load { .. } | Deed::Restore { .. } => None,
        }
    }
}
