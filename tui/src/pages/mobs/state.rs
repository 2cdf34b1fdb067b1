//! The mobs, each with the player who is nearest to it.

use tinore_schemas::PlayerName;
use tinore_schemas::admin::MobInfo;

use super::draw::COLUMNS;
use crate::watch::Watch;
use crate::widgets::Table;

pub struct State {
    pub table: Table<Row>,
}

pub struct Row {
    pub mob: MobInfo,
    /// How many blocks away, and who.
    pub nearest: Option<(u32, PlayerName)>,
}

impl Default for State {
    fn default() -> Self {
        let is_same =
            |a: &Row, b: &Row| (a.mob.slot, a.mob.generation) == (b.mob.slot, b.mob.generation);
        Self { table: Table::new(COLUMNS, is_same) }
    }
}

impl State {
    pub fn refresh(&mut self, watch: &Watch) {
        let row = |&mob: &MobInfo| {
            let players = watch.players.iter().filter(|player| player.dimension == mob.dimension);
            let distances = players.map(|player| {
                let axes = player.pos.to_blocks().into_iter().zip(mob.pos.to_blocks());
                (axes.map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt() as u32, &player.name)
            });
            let nearest = distances.min_by_key(|&(blocks, _)| blocks);
            Row { mob, nearest: nearest.map(|(blocks, name)| (blocks, name.clone())) }
        };
        self.table.set_rows(watch.mobs.iter().map(row).collect());
    }
}
