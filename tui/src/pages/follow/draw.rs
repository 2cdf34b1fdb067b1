//! The view, beside the list of players and the key.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::text::Line;
use tinore_link::Surroundings;
use tinore_schemas::admin::{ViewEnd, ViewMode};
use tinore_schemas::{Dimension, Rotation};

use super::State;
use super::cells::Cells;
use crate::page::Scene;
use crate::widgets::{self, notice, panel};
use crate::{format, theme};

/// Characters are about twice as high as they are wide.
const CELL_WIDTH: u16 = 2;

fn split(area: Rect) -> [Rect; 2] {
    let side = if area.width < 120 { 17 } else { 27 };
    area.layout(&Layout::horizontal([Fill(1), Length(side)]).spacing(1))
}

/// In cells.
pub fn window_size(area: Rect) -> (u8, u8) {
    let pane = widgets::inside(split(area)[0]);
    let fit = |cells: u16| cells.clamp(1, u8::MAX.into()) as u8;
    (fit(pane.width / CELL_WIDTH), fit(pane.height))
}

pub fn draw(frame: &mut Frame, area: Rect, state: &mut State, scene: &Scene) {
    let Some(name) = state.players.selected().filter(|_| scene.is_live()).cloned() else {
        let why = if scene.is_live() { "Nobody is online" } else { "No server, and so no players" };
        return notice(frame, area, why);
    };
    let [pane, side] = split(area);
    let list_height = (state.players.rows().len() as u16).saturating_add(1).min(side.height / 2);
    let [list, key] = side.layout(&Layout::vertical([Length(list_height), Fill(1)]).spacing(1));
    state.players.draw(frame, list, "");

    let Some(view) = state.frame(scene) else {
        let why = match scene.watch.view {
            _ if !state.is_online(scene) => format!("{name} is not online"),
            Some(Err(ViewEnd::TakenOver)) => "Another dashboard took this server's view".into(),
            _ => "Asking the server…".into(),
        };
        let inside = panel(frame, pane, name.as_str(), "");
        return notice(frame, inside, &why);
    };
    let inside = panel(frame, pane, name.as_str(), &whereabouts(view));
    let cells = Cells::of(view, scene.depth.is_some());
    draw_cells(frame, inside, view, &cells);
    draw_caption(frame, pane, view);
    let keys = cells
        .key
        .into_iter()
        .map(|(sign, meaning)| Line::from(vec![sign, " ".into(), meaning.into()]));
    let lines = [Line::styled("Key", theme::FAINT)].into_iter().chain(keys);
    lines.zip(key.rows()).for_each(|(line, row)| frame.render_widget(line, row));
}

fn whereabouts(view: &Surroundings) -> String {
    let facing = Rotation { yaw: view.window.facing.wrapping_mul(32), pitch: 0 }.compass();
    match view.window.dimension {
        Dimension::Overworld => format!("{}, facing {facing}", view.window.centre),
        other => format!("{} {}, facing {facing}", other.name(), view.window.centre),
    }
}

/// The window is in the middle of the pane: a board's is smaller, and a resize takes a moment.
fn draw_cells(frame: &mut Frame, pane: Rect, view: &Surroundings, cells: &Cells) {
    let (width, height) = (i32::from(view.window.width), i32::from(view.window.height));
    let (columns, rows) = (i32::from(pane.width / CELL_WIDTH), i32::from(pane.height));
    for (index, span) in (0..).zip(&cells.spans) {
        let column = index % width + columns / 2 - width / 2;
        let row = index / width + rows / 2 - height / 2;
        if let Some(span) =
            span.as_ref().filter(|_| (0..columns).contains(&column) && (0..rows).contains(&row))
        {
            let (x, y) = (pane.x + CELL_WIDTH * column as u16, pane.y + row as u16);
            // Each character is one column wide, and measuring thousands of them would be slow.
            for (x, symbol) in (x..x + CELL_WIDTH).zip(span.content.chars()) {
                frame.buffer_mut()[(x, y)].set_char(symbol).set_style(span.style);
            }
        }
    }
}

fn draw_caption(frame: &mut Frame, pane: Rect, view: &Surroundings) {
    let mode = if view.window.mode == ViewMode::Sight { "their sight" } else { "from above" };
    let (width, height) = (view.window.width, view.window.height);
    let bytes = format::bytes(view.bytes as u64);
    let caption = format!(" {mode}, {width} x {height} blocks, last frame {bytes} ");
    let border = pane.inner(Margin::new(1, 0)).rows().next_back().unwrap_or_default();
    frame.render_widget(Line::styled(caption, theme::FAINT), border);
}
