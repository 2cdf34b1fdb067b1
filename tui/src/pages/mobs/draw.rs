//! The table of mobs, under a count of each kind.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use tinore_schemas::admin::{MobKind, Mood};

use super::state::{Row, State};
use crate::page::Scene;
use crate::widgets::{self, Column};
use crate::{format, theme};

pub const COLUMNS: &[Column<Row>] = &[
    Column::<Row>::new("slot", 5, |row| Line::styled(row.mob.slot.to_string(), theme::FAINT))
        .sorted(|a, b| a.mob.slot.cmp(&b.mob.slot))
        .right(),
    Column::<Row>::new("kind", 7, |row| Line::styled(row.mob.kind.name(), theme::STRONG))
        .sorted(|a, b| a.mob.kind.name().cmp(b.mob.kind.name())),
    Column::<Row>::new("health", 7, |row| row.mob.health.to_string().into())
        .sorted(|a, b| a.mob.health.cmp(&b.mob.health))
        .right(),
    Column::<Row>::new("doing", 17, doing).sorted(|a, b| a.mob.mood.name().cmp(b.mob.mood.name())),
    Column::<Row>::new("facing", 7, |row| format::facing(row.mob.rotation).into()),
    Column::<Row>::new("position", 0, |row| format::place(row.mob.dimension, row.mob.pos).into())
        .at_most(30)
        .sorted(|a, b| (a.mob.pos.x, a.mob.pos.z).cmp(&(b.mob.pos.x, b.mob.pos.z))),
    Column::<Row>::new("exactly", 0, |row| {
        let [x, y, z] = row.mob.pos.to_blocks();
        Line::styled(format!("{x:.2} {y:.2} {z:.2}"), theme::FAINT)
    })
    .at_most(32)
    .needing(140),
    Column::<Row>::new("nearest", 8, |row| {
        row.nearest.iter().map(|(blocks, _)| format!("{blocks} m")).collect()
    })
    .sorted(|a, b| distance(a).cmp(&distance(b)))
    .right(),
    Column::<Row>::new("player", 16, |row| row.nearest.iter().map(|it| it.1.as_str()).collect())
        .needing(100),
];

fn distance(row: &Row) -> u32 {
    row.nearest.as_ref().map_or(u32::MAX, |&(blocks, _)| blocks)
}

fn doing(Row { mob, .. }: &Row) -> Line<'_> {
    let style = match mob.mood {
        Mood::Resting | Mood::Wandering => theme::PLAIN,
        _ => theme::NOTABLE,
    };
    let mut line = Line::from(Span::styled(mob.mood.name(), style));
    line.extend(mob.is_burning.then(|| Span::styled(" burning", theme::BAD)));
    line.extend(mob.is_sheared.then(|| Span::raw(" sheared")));
    line
}

pub fn draw(frame: &mut Frame, area: Rect, state: &mut State, scene: &Scene) {
    let inside = widgets::panel(frame, area, "Mobs", &state.table.figure());
    let [counts, table] = inside.layout(&Layout::vertical([Length(1), Fill(1)]));

    let mut kinds = Line::default();
    for kind in MobKind::ALL {
        let count = scene.watch.mobs.iter().filter(|mob| mob.kind == kind).count();
        let style = if count == 0 { theme::FAINT } else { theme::ACCENT };
        kinds.push_span(Span::styled(format!("{count} {}  ", kind.name()), style));
    }
    let room = Line::styled(format!("room for {}", scene.watch.status.mobs.capacity), theme::FAINT);
    widgets::left_and_right(frame, counts, kinds, room);

    let empty = match scene.is_live() {
        true => "No mobs; they appear around players",
        false => "Mobs exist only while a server runs",
    };
    state.table.draw(frame, table, empty);
}
