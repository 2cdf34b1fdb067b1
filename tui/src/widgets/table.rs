//! A table with a selection, a sort order and a filter. Only the rows in view are ever drawn.

use std::cmp::Ordering;

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Alignment, Layout, Position, Rect};
use ratatui::text::Line;

use crate::page::{Cue, Move};
use crate::{format, theme};

const WHEEL_ROWS: usize = 3;

pub struct Column<R> {
    title: &'static str,
    /// 0 takes what the others leave.
    width: u16,
    cell: fn(&R) -> Line<'_>,
    order: Option<Order<R>>,
    alignment: Alignment,
    least_table_width: u16,
}

enum Order<R> {
    Compared(fn(&R, &R) -> Ordering),
    Keyed(fn(&R) -> i32),
}

impl<R> Column<R> {
    /// A `width` of 0 takes what the other columns leave.
    pub const fn new(title: &'static str, width: u16, cell: fn(&R) -> Line<'_>) -> Self {
        Self { title, width, cell, order: None, alignment: Alignment::Left, least_table_width: 0 }
    }

    pub const fn sorted(self, order: fn(&R, &R) -> Ordering) -> Self {
        Self { order: Some(Order::Compared(order)), ..self }
    }

    /// As [`Self::sorted`], and quicker in a long table.
    pub const fn keyed(self, key: fn(&R) -> i32) -> Self {
        Self { order: Some(Order::Keyed(key)), ..self }
    }

    pub const fn right(self) -> Self {
        Self { alignment: Alignment::Right, ..self }
    }

    /// Left out of a table that is narrower than this.
    pub const fn needing(self, least_table_width: u16) -> Self {
        Self { least_table_width, ..self }
    }
}

type Test<R> = Box<dyn Fn(&R) -> bool>;

pub struct Table<R: 'static> {
    columns: &'static [Column<R>],
    is_same: fn(&R, &R) -> bool,
    rows: Vec<R>,
    /// The rows that pass the filter, in order.
    view: Vec<usize>,
    /// Places in `view`.
    selected: usize,
    top: usize,
    sort: Option<usize>,
    is_reversed: bool,
    filter: String,
    test: Option<Test<R>>,
    /// Where things were last drawn.
    body: Rect,
    headings: Vec<(Rect, usize)>,
}

impl<R> Table<R> {
    /// `is_same` lets the selection stay with a row when the rows are replaced.
    pub fn new(columns: &'static [Column<R>], is_same: fn(&R, &R) -> bool) -> Self {
        Self {
            columns,
            is_same,
            rows: Vec::new(),
            view: Vec::new(),
            selected: 0,
            top: 0,
            sort: None,
            is_reversed: false,
            filter: String::new(),
            test: None,
            body: Rect::ZERO,
            headings: Vec::new(),
        }
    }

    pub fn set_rows(&mut self, rows: Vec<R>) {
        let old = std::mem::replace(&mut self.rows, rows);
        let was = self.view.get(self.selected).map(|&index| &old[index]);
        let is_same = self.is_same;
        self.arrange();
        self.select(|row| was.is_some_and(|was| is_same(was, row)));
    }

    /// As [`Self::set_rows`], for rows that are too many to copy.
    pub fn edit_rows(&mut self, edit: impl FnOnce(&mut Vec<R>))
    where
        R: Clone,
    {
        let (was, is_same) = (self.selected().cloned(), self.is_same);
        edit(&mut self.rows);
        self.arrange();
        self.select(|row| was.as_ref().is_some_and(|was| is_same(was, row)));
    }

    /// All of them, as they were given.
    pub fn rows(&self) -> &[R] {
        &self.rows
    }

    /// Those that pass the filter, in order.
    pub fn shown(&self) -> impl ExactSizeIterator<Item = &R> {
        self.view.iter().map(|&index| &self.rows[index])
    }

    pub fn selected(&self) -> Option<&R> {
        self.view.get(self.selected).map(|&index| &self.rows[index])
    }

    /// Moves the selection to the first such row, if there is one.
    pub fn select(&mut self, is_wanted: impl Fn(&R) -> bool) {
        let found = self.shown().position(is_wanted);
        self.selected = found.unwrap_or(self.selected);
    }

    pub fn filter(&self) -> &str {
        &self.filter
    }

    /// Keeps the rows whose cells hold every one of these words, in any case.
    pub fn set_filter(&mut self, text: &str) {
        let (columns, words) = (self.columns, text.to_lowercase());
        self.set_test(text, move |row| {
            let cells = columns.iter().map(|column| format!("{} ", (column.cell)(row)));
            let cells = cells.collect::<String>().to_lowercase();
            words.split_whitespace().all(|word| cells.contains(word))
        });
    }

    /// A filter with a meaning of its own, which need not write every row out. An empty `text`
    /// keeps all rows.
    pub fn set_test(&mut self, text: &str, test: impl Fn(&R) -> bool + 'static) {
        self.filter = text.into();
        self.test = (!text.is_empty()).then(|| Box::new(test) as Test<R>);
        self.rearrange();
    }

    /// Sorts by the next column in view that has an order, and after the last by none.
    pub fn sort_next(&mut self) {
        let mut columns = self.headings.iter().map(|&(_, column)| column);
        self.sort = columns.find(|&it| Some(it) > self.sort && self.columns[it].order.is_some());
        self.is_reversed = false;
        self.rearrange();
    }

    pub fn reverse(&mut self) {
        self.is_reversed ^= true;
        self.rearrange();
    }

    fn rearrange(&mut self) {
        let was = self.view.get(self.selected).copied();
        self.arrange();
        self.selected = self.view.iter().position(|&index| Some(index) == was).unwrap_or(0);
    }

    fn arrange(&mut self) {
        let mut view = std::mem::take(&mut self.view);
        view.clear();
        match &self.test {
            Some(test) => {
                view.extend((0..self.rows.len()).filter(|&index| test(&self.rows[index])))
            }
            None => view.extend(0..self.rows.len()),
        }
        match self.sort.and_then(|column| self.columns[column].order.as_ref()) {
            Some(Order::Compared(order)) => {
                view.sort_by(|&a, &b| order(&self.rows[a], &self.rows[b]))
            }
            Some(Order::Keyed(key)) => {
                let keyed = |index: usize| i64::from(key(&self.rows[index])) << 32 | index as i64;
                let mut keys: Vec<_> = view.into_iter().map(keyed).collect();
                keys.sort_unstable();
                view = keys.into_iter().map(|key| key as u32 as usize).collect();
            }
            None => {}
        }
        self.view = view;
        if self.is_reversed {
            self.view.reverse();
        }
        self.selected = self.selected.min(self.view.len().saturating_sub(1));
    }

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
            self.rearrange();
        }
    }

    /// For the panel's corner: `3 of 11`, and the filter if there is one.
    pub fn figure(&self) -> String {
        let place = format::count((self.selected + 1).min(self.view.len()) as u64);
        let (shown, all) = (self.view.len() as u64, self.rows.len() as u64);
        let (shown, all) = (format::count(shown), format::count(all));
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
        let widths = columns.clone().map(|(_, it)| match it.width {
            0 => Fill(1),
            width => Length(width),
        });
        let places = Layout::horizontal(widths).spacing(if area.width < 120 { 1 } else { 2 });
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
                let cell = (column.cell)(&self.rows[row]).alignment(column.alignment);
                frame.render_widget(cell, Rect { y: line.y, ..place });
            }
        }
        if self.view.is_empty() {
            let why = if self.rows.is_empty() { empty } else { "Nothing matches the filter" };
            super::notice(frame, body, why);
        } else if let Some(line) = body.rows().nth(self.selected - self.top) {
            frame.buffer_mut().set_style(line, theme::SELECTED_ROW);
        }
    }
}
