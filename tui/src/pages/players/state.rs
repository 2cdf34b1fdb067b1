//! The players in the table, and what has been read about them besides.

use tinore_schemas::admin::{Disconnects, PlayerInfo};
use tinore_schemas::{Dimension, EntityPos, GameMode, PlayerName, PlayerRecord};

use super::draw::COLUMNS;
use crate::page::Scene;
use crate::widgets::Table;

pub struct State {
    pub table: Table<Row>,
    pub lists_offline: bool,
    /// All whom the world remembers, while they are listed.
    pub remembered: Vec<Row>,
    /// Who was online when `remembered` was asked for.
    pub remembered_among: Option<Vec<PlayerName>>,
    /// Whose record is being read again and again.
    pub polled: Option<PlayerName>,
    pub record: Option<PlayerRecord>,
    /// Counts up; an inventory too long for its panel is shown a part at a time.
    pub inventory_part: usize,
    pub disconnects: Disconnects,
}

#[derive(Clone)]
pub struct Row {
    pub name: PlayerName,
    pub dimension: Dimension,
    pub pos: EntityPos,
    pub health: u8,
    pub food: u8,
    pub game_mode: GameMode,
    pub online: Option<PlayerInfo>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            table: Table::new(COLUMNS, |a, b| a.name == b.name),
            lists_offline: false,
            remembered: Vec::new(),
            remembered_among: None,
            polled: None,
            record: None,
            inventory_part: 0,
            disconnects: Disconnects::default(),
        }
    }
}

impl State {
    /// Without a server nobody is online, so the others are all that there is to show.
    pub fn wants_offline(&self, scene: &Scene) -> bool {
        self.lists_offline || !scene.is_live()
    }

    pub fn refresh(&mut self, scene: &Scene) {
        let online = &scene.watch.players;
        let mut rows: Vec<_> = online.iter().map(Row::online).collect();
        if self.wants_offline(scene) {
            let is_offline = |row: &&Row| online.iter().all(|it| it.name != row.name);
            rows.extend(self.remembered.iter().filter(is_offline).cloned());
        }
        self.table.set_rows(rows);
    }

    /// The record of the selected player, once it has come.
    pub fn selected_record(&self) -> Option<&PlayerRecord> {
        let selected = self.table.selected()?;
        self.record.as_ref().filter(|record| record.name == selected.name)
    }
}

impl Row {
    fn online(player: &PlayerInfo) -> Self {
        let PlayerInfo { name, dimension, pos, health, food, game_mode, .. } = player.clone();
        Self { name, dimension, pos, health, food, game_mode, online: Some(player.clone()) }
    }

    pub fn offline(player: PlayerRecord) -> Self {
        let PlayerRecord { name, dimension, pos, health, food, game_mode, .. } = player;
        Self { name, dimension, pos, health, food, game_mode, online: None }
    }

    pub fn sort_name(&self) -> String {
        self.name.as_str().to_ascii_lowercase()
    }
}
