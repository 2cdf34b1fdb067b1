//! The table of players, over the selected one's inventory and the recent disconnects.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use tinore_core::wire::Version;
use tinore_schemas::PlayerRecord;
use tinore_schemas::admin::{CloseReason, Disconnect, Disconnects};

use super::inventory;
use super::state::{Row, State};
use crate::page::Scene;
use crate::widgets::{self, Column};
use crate::{format, theme};

/// Three hearts, and the food at which a player can no longer sprint.
const LOW: u8 = 6;
const SLOW_PING_MS: u16 = 250;

pub const COLUMNS: &[Column<Row>] = &[
    Column::<Row>::new("name", 16, |row| {
        let style = if row.online.is_some() { theme::STRONG } else { theme::PLAIN };
        Line::styled(row.name.as_str(), style)
    })
    .sorted(|a, b| a.sort_name().cmp(&b.sort_name())),
    Column::<Row>::new("position", 0, |row| format::place(row.dimension, row.pos).into())
        .at_most(30),
    Column::<Row>::new("facing", 7, |row| {
        row.online.iter().map(|it| format::facing(it.rotation)).collect()
    })
    .needing(140),
    Column::<Row>::new("mode", 8, |row| row.game_mode.name().into()).needing(100),
    Column::<Row>::new("health", 7, |row| level(row.health))
        .sorted(|a, b| a.health.cmp(&b.health))
        .right(),
    Column::<Row>::new("", 10, |row| gauge(row.health, PlayerRecord::FULL_HEALTH, theme::GOOD))
        .needing(120),
    Column::<Row>::new("food", 5, |row| level(row.food)).sorted(|a, b| a.food.cmp(&b.food)).right(),
    Column::<Row>::new("", 10, |row| gauge(row.food, PlayerRecord::FULL_FOOD, theme::ACCENT))
        .needing(120),
    Column::<Row>::new("ping", 7, |row| match ping(row) {
        None => Line::styled("offline", theme::FAINT),
        Some(ms) => Line::styled(format!("{ms} ms"), alarm(ms >= SLOW_PING_MS)),
    })
    .sorted(|a, b| ping(a).cmp(&ping(b)))
    .right(),
    Column::<Row>::new("version", 9, version).sorted(|a, b| protocol(a).cmp(&protocol(b))),
    Column::<Row>::new("backlog", 9, |row| match backlog(row) {
        None => Line::default(),
        Some((0, 0)) => Line::styled("none", theme::FAINT),
        Some((0, bytes)) => format::bytes(bytes.into()).into(),
        Some((chunks @ ..100, _)) => Line::styled(format::count(chunks, "chunk"), theme::NOTABLE),
        Some((chunks, _)) => Line::styled(format!("{chunks} ch."), theme::NOTABLE),
    })
    .sorted(|a, b| backlog(a).cmp(&backlog(b)))
    .right(),
];

fn alarm(is_bad: bool) -> Style {
    if is_bad { theme::BAD } else { theme::PLAIN }
}

fn level(points: u8) -> Line<'static> {
    Line::styled(points.to_string(), alarm(points <= LOW))
}

fn gauge(points: u8, full: u8, style: Style) -> Line<'static> {
    Line::from_iter(widgets::bar(10, points.into(), full.into(), style))
}

fn ping(row: &Row) -> Option<u16> {
    row.online.as_ref().map(|it| it.ping_ms)
}

fn protocol(row: &Row) -> Option<u16> {
    row.online.as_ref().map(|it| it.protocol)
}

fn backlog(row: &Row) -> Option<(u16, u16)> {
    row.online.as_ref().map(|it| (it.backlog.chunks, it.backlog.bytes))
}

/// Releases that share a protocol cannot be told apart: `1.21.7-8`.
fn version(row: &Row) -> Line<'_> {
    let Some(protocol) = protocol(row) else { return Line::default() };
    match Version::of(protocol.into()).map_or(&[][..], |version| version.releases) {
        [] => format!("#{protocol}").into(),
        [only] => Line::from(*only),
        [first, .., last] => format!("{first}-{}", last.rsplit('.').next().unwrap_or(last)).into(),
    }
}

pub fn draw(frame: &mut Frame, area: Rect, state: &mut State, scene: &Scene) {
    // The table takes what its rows need, up to a little over half.
    let rows = state.table.rows().len().min(area.height.into()) as u16;
    let height = (rows + 3).clamp(area.height / 3, area.height * 3 / 5);
    let [table, below] = area.layout(&Layout::vertical([Length(height), Fill(1)]));
    let [carried, left] = below.layout(&Layout::horizontal([Fill(1), Fill(1)]));

    let (title, empty) = match state.wants_offline(scene) {
        true => ("Players, online or not", "Nobody has joined yet"),
        false => ("Players online", "Nobody is online"),
    };
    let inside = widgets::panel(frame, table, title, &state.table.figure());
    state.table.draw(frame, inside, empty);
    inventory::draw(frame, carried, state);
    draw_disconnects(frame, left, &state.disconnects, scene.watch.status.uptime_ms);
}

fn draw_disconnects(frame: &mut Frame, area: Rect, disconnects: &Disconnects, uptime_ms: u64) {
    let total: u64 = disconnects.by_reason().map(|(_, count)| u64::from(count)).sum();
    let figure =
        if total > 0 { format!("{} in all", format::grouped(total)) } else { String::new() };
    let inside = widgets::panel(frame, area, "Disconnects", &figure);
    if disconnects.recent.is_empty() {
        return widgets::notice(frame, inside, "None since the server started");
    }
    let newest_first = disconnects.recent.iter().rev();
    let lines = newest_first.flat_map(|it| describe(it, uptime_ms, inside.width));
    inside.rows().zip(lines).for_each(|(row, line)| frame.render_widget(line, row));
}

fn describe(disconnect: &Disconnect, uptime_ms: u64, width: u16) -> Vec<Line<'static>> {
    let Disconnect { uptime_s, name, reason } = disconnect;
    let age = std::time::Duration::from_secs((uptime_ms / 1000).saturating_sub((*uptime_s).into()));
    let mut stamp = format!("{:>7} ", format::roughly(age));
    let text = format!("{}: {reason}", name.as_ref().map_or("a stranger", |name| name.as_str()));
    let style = if *reason == CloseReason::Quit { theme::PLAIN } else { theme::NOTABLE };
    let indent = " ".repeat(stamp.len());
    let pieces = textwrap::wrap(&text, usize::from(width).saturating_sub(indent.len()));
    let line = |piece: String| {
        let stamp = Span::styled(std::mem::replace(&mut stamp, indent.clone()), theme::FAINT);
        Line::from_iter([stamp, Span::styled(piece, style)])
    };
    pieces.into_iter().map(String::from).map(line).collect()
}
