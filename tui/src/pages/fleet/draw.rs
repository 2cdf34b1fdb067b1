//! The table of targets, over the selected one's state in full and its log.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};

use super::state::{CHART_WIDTH, Row, State};
use crate::health::Mood;
use crate::page::Scene;
use crate::widgets::{self, Column, log};
use crate::{format, theme};

const NAME_WIDTH: u16 = 16;
/// The least height of the selected target's panel.
const DETAIL_HEIGHT: u16 = 6;

pub const COLUMNS: &[Column<Row>] = &[
    Column::<Row>::new("target", NAME_WIDTH, |row| {
        Line::styled(widgets::tail(&row.name, NAME_WIDTH.into()), theme::STRONG)
    })
    .sorted(|a, b| a.name.cmp(&b.name)),
    Column::<Row>::new("state", 0, |row| {
        let (mark, style) = theme::mood(row.mood);
        Line::styled(format!("{mark} {}", row.sentence), style)
    })
    .sorted(|a, b| (b.mood as u8).cmp(&(a.mood as u8))),
    Column::<Row>::new("players", 8, |row| {
        cell(row.live().map(|it| format!("{}/{}", it.players.online, it.players.max)))
    })
    .sorted(|a, b| online(a).cmp(&online(b)))
    .right(),
    Column::<Row>::new("ticks", 5, |row| cell(row.ticking().map(|it| it.ticks.per_second))).right(),
    Column::<Row>::new("p99", 8, |row| cell(p99(row).map(format::micros)))
        .sorted(|a, b| p99(a).cmp(&p99(b)))
        .right(),
    Column::<Row>::new("p99 lately", CHART_WIDTH, chart).needing(130),
    Column::<Row>::new("store", 6, |row| cell(permille(row).map(|it| format!("{}%", it / 10))))
        .sorted(|a, b| permille(a).cmp(&permille(b)))
        .right(),
    Column::<Row>::new("mobs", 4, |row| cell(row.live().map(|it| it.mobs.alive)))
        .right()
        .needing(100),
    Column::<Row>::new("out", 10, |row| {
        cell(row.live().map(|_| format::bytes(row.bytes_per_second) + "/s"))
    })
    .sorted(|a, b| a.bytes_per_second.cmp(&b.bytes_per_second))
    .right()
    .needing(110),
    Column::<Row>::new("up", 9, |row| cell(row.live().map(|it| format::clock(it.uptime_ms))))
        .right()
        .needing(100),
    Column::<Row>::new("world", 34, |row| Line::styled(&row.world, theme::FAINT)).needing(180),
];

fn cell(value: Option<impl ToString>) -> Line<'static> {
    value.map_or(Line::styled("-", theme::FAINT), |value| value.to_string().into())
}

fn online(row: &Row) -> u32 {
    row.live().map_or(0, |status| status.players.online.into())
}

fn p99(row: &Row) -> Option<u32> {
    row.ticking().map(|status| status.ticks.p99_us)
}

fn permille(row: &Row) -> Option<u16> {
    row.status.as_ref().map(|status| status.changes.full_permille)
}

fn chart(row: &Row) -> Line<'_> {
    const BARS: [&str; 9] = [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];
    let top = u64::from(row.tick_times.iter().copied().fold(1, u32::max));
    let bar = |&time: &u32| BARS[(u64::from(time) * 8).div_ceil(top) as usize];
    let times = row.tick_times.iter().filter(|_| row.live().is_some());
    Line::styled(times.map(bar).collect::<String>(), theme::ACCENT)
}

pub fn draw(frame: &mut Frame, area: Rect, state: &mut State, scene: &Scene) {
    let rows = state.table.rows();
    let height = (rows.len() as u16 + 3).min(area.height - DETAIL_HEIGHT);
    let [table, detail] = area.layout(&Layout::vertical([Length(height), Fill(1)]));

    let players = format::count(rows.iter().map(online).sum::<u32>(), "player");
    let title = match rows.iter().filter(|row| row.mood == Mood::Trouble).count() {
        0 => format!("Fleet: {players}"),
        count => format!("Fleet: {players}, {count} in trouble"),
    };
    let inside = widgets::panel(frame, table, &title, &state.table.figure());
    state.table.draw(frame, inside, "");

    let Some(row) = state.table.selected() else { return };
    let inside = widgets::panel(frame, detail, &row.name, &row.world);
    let height = textwrap::wrap(&row.sentence, usize::from(inside.width)).len() as u16;
    let [sentence, rest] = inside.layout(&Layout::vertical([Length(height), Fill(1)]));
    let words = Paragraph::new(&*row.sentence).style(theme::mood(row.mood).1);
    frame.render_widget(words.wrap(Wrap { trim: true }), sentence);
    log::draw(frame, rest, scene.fleet[row.index].log.iter().rev(), "");
}
