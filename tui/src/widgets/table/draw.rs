//! A table on the screen, where only the rows in view are drawn, and moving about in it.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Alignment, Flex, Layout, Position, Rect};
use ratatui::text::Line;

use super::Table;
use crate::page::{Cue, Move};
use crate::widgets::{WHEEL_ROWS, notice};
use crate::{format, theme};

impl<R> Table<R> {
    /// Follows the movement keys, the wheel, and clicks on rows and headings.
    pub fn react(&mut self, cue: Cue) {
        let (now, page) = (self.selected, usize::from(self.body.height));
        let wanted = match cue {
            Cue::Move(Move::Up) => now.saturating_sub(1),
            Cue::Move(Move::Down) => now + 1,
            Cue::Move(Move::PageUp) => now.saturating_sub(page),
            Cue::Move(Move::PageDown) => now + page,
            Cue::Move(Move::Home) => 0,
            Cue::Move(Move::End) => usize::MAX,
            Cue::Wheel(Move::Up, _) => now.saturating_sub(WHEEL_ROWS),
            Cue::Wheel(..) => now + WHEEL_ROWS,
            Cue::Click(at) if self.body.contains(at) => self.top + usize::from(at.y - self.body.y),
            Cue::Click(at) => return self.click_heading(at),
            _ => return,
        };
        self.selected = wanted.min(self.view.len().saturating_sub(1));
    }

    pub fn is_on_selection(&self, at: Position) -> bool {
        self.body.contains(at) && self.top + usize::from(at.y - self.body.y) == self.selected
    }

    fn click_heading(&mut self, at: Position) {
        let clicked = self.headings.iter().find(|(area, _)| area.contains(at));
        if let Some(&(_, column)) = clicked.filter(|it| self.columns[it.1].order.is_some()) {
            self.is_reversed = self.sort.replace(column) == Some(column) && !self.is_reversed;
            self.sort_again();
        }
    }

    /// For the panel's corner: `3 of 11`, and the filter if there is one.
    pub fn figure(&self) -> String {
        let place = format::grouped((self.selected + 1).min(self.view.len()) as u64);
        let (shown, all) = (self.view.len() as u64, self.rows.len() as u64);
        let (shown, all) = (format::grouped(shown), format::grouped(all));
        match self.filter.as_str() {
            "" => format!("{place} of {all}"),
            filter => format!("/{filter}: {place} of {shown}, from {all}"),
        }
    }

    /// `empty` is what to say when there are no rows at all.
    pub fn draw(&mut self, frame: &mut Frame, area: Rect, empty: &str) {
        let [heading, body] = area.layout(&Layout::vertical([Length(1), Fill(1)]));
        let columns = self.columns.iter().enumerate();
        let columns = columns.filter(|(_, column)| column.least_table_width <= area.width);
        let widths = Layout::horizontal(columns.clone().map(|(_, it)| it.width));
        let places = widths.flex(Flex::SpaceBetween).spacing(if area.width < 120 { 1 } else { 2 });
        self.headings = places.split(heading).iter().copied().zip(columns.map(|it| it.0)).collect();
        self.body = body;

        let height = usize::from(body.height).max(1);
        self.top = self.top.min(self.view.len().saturating_sub(height));
        self.top = self.top.clamp((self.selected + 1).saturating_sub(height), self.selected);
        for &(place, index) in &self.headings {
            let column = &self.columns[index];
            let title = match (self.sort == Some(index), self.is_reversed) {
                (false, _) => Line::styled(column.title, theme::FAINT),
                (true, false) => Line::styled(format!("{}▲", column.title), theme::HEADING),
                (true, true) => Line::styled(format!("{}▼", column.title), theme::HEADING),
            };
            frame.render_widget(title.alignment(column.alignment), place);
            for (line, &row) in body.rows().zip(&self.view[self.top..]) {
                let cell = (column.cell)(&self.rows[row as usize]).alignment(column.alignment);
                let is_cut = cell.width() > place.width.into() && !place.is_empty();
                frame.render_widget(cell, Rect { y: line.y, ..place });
                if is_cut {
                    let is_right = column.alignment == Alignment::Right;
                    let x = if is_right { place.x } else { place.right() - 1 };
                    frame.buffer_mut()[(x, line.y)].set_symbol("…");
                }
            }
        }
        if self.view.is_empty() {
            let why = if self.rows.is_empty() { empty } else { "Nothing matches the filter" };
            notice(frame, body, why);
        } else if let Some(line) = body.rows().nth(self.selected - self.top) {
            frame.buffer_mut().set_style(line, theme::SELECTED_ROW);
        }
    }
}
