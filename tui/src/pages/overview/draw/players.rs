//! Who is online: a row each while they fit, and then just their names.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Row, Table};
use tinore_schemas::PlayerRecord;
use tinore_schemas::admin::PlayerInfo;

use crate::watch::Watch;
use crate::widgets;
use crate::{format, theme};

const HEALTH_WIDTH: u16 = 10;
/// From this width on there is room for health as well.
const WIDE: u16 = 64;
/// Holds a name, a position and a ping, where lists stand side by side.
const ROW_WIDTH: u16 = 44;
/// Holds `+9999 more`.
const NARROWEST_NAME_COLUMN: usize = 10;

pub fn draw(frame: &mut Frame, area: Rect, watch: &Watch) {
    let count = format!("{} of {}", watch.status.players.online, watch.status.players.max);
    let inside = widgets::panel(frame, area, "Players", &count);
    let (height, beside) = (usize::from(inside.height), usize::from(inside.width / ROW_WIDTH));
    match watch.players.len() {
        0 => widgets::notice(frame, inside, "Nobody is online"),
        count if count <= height * beside.max(1) => {
            let lists = count.div_ceil(height);
            let places = Layout::horizontal(vec![Fill(1); lists]).spacing(3).split(inside);
            for (players, &place) in watch.players.chunks(count.div_ceil(lists)).zip(&*places) {
                draw_rows(frame, place, players);
            }
        }
        _ => draw_names(frame, inside, &watch.players),
    }
}

fn draw_rows(frame: &mut Frame, area: Rect, players: &[PlayerInfo]) {
    let rows = players.iter().map(|player| {
        let full = PlayerRecord::FULL_HEALTH.into();
        let health = widgets::bar(HEALTH_WIDTH, player.health.into(), full, theme::GOOD);
        Row::new([
            Line::styled(player.name.as_str(), theme::STRONG),
            Line::from(format::place(player.dimension, player.pos)),
            Line::from_iter(health),
            Line::styled(format!("{} ms", player.ping_ms), theme::FAINT).right_aligned(),
        ])
    });
    let health_width = if area.width >= WIDE { HEALTH_WIDTH } else { 0 };
    let widths =
        [Length(longest_name(players) as u16 + 1), Fill(1), Length(health_width), Length(8)];
    frame.render_widget(Table::new(rows, widths), area);
}

fn draw_names(frame: &mut Frame, area: Rect, players: &[PlayerInfo]) {
    let width = longest_name(players).max(NARROWEST_NAME_COLUMN) + 1;
    let columns = ((usize::from(area.width) + 1) / width).max(1);
    let room = columns * usize::from(area.height);
    let shown = if players.len() > room { room.saturating_sub(1) } else { players.len() };

    let names = players[..shown].iter().map(|player| format!("{:<width$}", player.name));
    let mut cells: Vec<Span> = names.map(|name| Span::styled(name, theme::STRONG)).collect();
    if shown < players.len() {
        cells.push(Span::styled(format!("+{} more", players.len() - shown), theme::FAINT));
    }
    for (row, cells) in area.rows().zip(cells.chunks(columns)) {
        frame.render_widget(Line::from(cells.to_vec()), row);
    }
}

fn longest_name(players: &[PlayerInfo]) -> usize {
    players.iter().map(|player| player.name.as_str().len()).max().unwrap_or(0)
}
