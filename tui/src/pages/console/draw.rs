//! The log, over the place where the command line opens.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::Line;

use super::state::State;
use crate::page::Scene;
use crate::widgets::{self, log};
use crate::{format, theme};

pub fn draw(frame: &mut Frame, area: Rect, state: &mut State, scene: &Scene) {
    let [panel, prompt] = area.layout(&Layout::vertical([Fill(1), Length(1)]));
    let rows = state.rows(scene.watch);

    // Scrolling stops where the oldest row is at the top.
    let inside = widgets::inside(panel);
    let mut height = 0;
    let first_screen = rows.iter().take_while(|row| {
        height += log::lines(row, inside.width, "").len();
        height <= inside.height.into()
    });
    let end = state.end(&rows).max(first_screen.count());
    state.set_end(&rows, end);
    let end = state.end(&rows);

    let mut figure = format::count(rows.len() as u64, "line");
    if !state.sought.is_empty() {
        figure = format!("/{}: {figure}", state.sought);
    }
    if end < rows.len() {
        figure += &format!(", {} below", format::grouped((rows.len() - end) as u64));
    }
    widgets::panel(frame, panel, state.view.title(), &figure);
    match (rows.is_empty(), state.is_narrowed()) {
        (true, true) => widgets::notice(frame, inside, "Nothing matches"),
        (true, false) => widgets::notice(frame, inside, "Nothing yet"),
        _ => log::draw(frame, inside, rows[..end].iter().rev().copied(), &state.sought),
    }
    frame.render_widget(Line::styled(" › press Enter to type a command", theme::FAINT), prompt);
}
