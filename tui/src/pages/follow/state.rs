//! Whom the page follows, and what it last asked the server for.

use ratatui::text::Line;
use tinore_link::Surroundings;
use tinore_schemas::PlayerName;
use tinore_schemas::admin::{ViewMode, ViewRequest};

use crate::page::Scene;
use crate::widgets::{Column, Table};

const COLUMNS: &[Column<PlayerName>] = &[Column::new("Players", 0, |it| Line::raw(it.as_str()))];

pub struct State {
    /// The selected one is followed, and stays listed while they are away.
    pub players: Table<PlayerName>,
    pub mode: ViewMode,
    pub asked: Option<ViewRequest>,
    /// The server's uptime at that moment.
    pub asked_at_ms: u64,
}

impl Default for State {
    fn default() -> Self {
        let players = Table::new(COLUMNS, PlayerName::eq);
        Self { players, mode: ViewMode::default(), asked: None, asked_at_ms: 0 }
    }
}

impl State {
    /// The latest frame, if it is of the selected player.
    pub fn frame<'a>(&self, scene: &Scene<'a>) -> Option<&'a Surroundings> {
        let frame = scene.watch.view.as_ref()?.as_ref().ok()?;
        (self.players.selected() == Some(&frame.name) && scene.is_live()).then_some(frame)
    }

    pub fn is_online(&self, scene: &Scene) -> bool {
        scene.watch.players.iter().any(|it| self.players.selected() == Some(&it.name))
    }
}
