//! A table with a selection, a sort order and a filter. Only the rows in view are ever drawn.

use std::cmp::Ordering;

use ratatui::Frame;
use ratatui::layout::Constraint::{self, Fill, Length, Max};
use ratatui::layout::{Alignment, Flex, Layout, Position, Rect};
use ratatui::text::Line;

use super::ordering::{insert_in_order, sort_by_key};
use crate::page::{Cue, Move};
use crate::{format, theme};

const WHEEL_ROWS: usize = 3;
/// Room for this many rows is so large that the allocator takes it straight from the system, where
/// it costs nothing until it is used, and can be given back.
const LONG_TABLE: usize = 1 << 19;

pub struct Column<R> {
    title: &'static str,
    width: Constraint,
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
        let width = if width == 0 { Fill(1) } else { Length(width) };
        Self { title, width, cell, order: None, alignment: Alignment::Left, least_table_width: 0 }
    }

    pub const fn sorted(self, order: fn(&R, &R) -> Ordering) -> Self {
        Self { order: Some(Order::Compared(order)), ..self }
    }

    /// As [`Self::sorted`], and quicker in a long table.
    pub const fn keyed(self, key: fn(&R) -> i32) -> Self {
        Self { order: Some(Order::Keyed(key)), ..self }
    }

    /// Takes what the other columns leave, up to `width`. The rest goes between the columns.
    pub const fn at_most(self, width: u16) -> Self {
        Self { width: Max(width), ..self }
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
    view: Vec<u32>,
    /// While the rows are put away, the one that was selected.
    away: Option<Option<R>>,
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
            away: None,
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
        let was = self.view.get(self.selected).map(|&index| &old[index as usize]);
        let is_same = self.is_same;
        self.arrange();
        self.select(|row| was.is_some_and(|was| is_same(was, row)));
    }

    /// Frees the rows of a long table that is out of sight. Its order, filter and selection stay.
    pub fn put_away(&mut self)
    where
        R: Copy,
    {
        self.away = Some(self.selected().copied());
        self.rows.clear();
        self.view.clear();
        // Shrunk and not dropped: once glibc has freed a large block, it keeps all smaller ones.
        self.rows.shrink_to(1);
        self.view.shrink_to(1);
    }

    pub fn is_put_away(&self) -> bool {
        self.away.is_some()
    }

    /// Fills a long table that is new or was put away. `fill` adds the rows in ascending order.
    pub fn bring_out(&mut self, fill: impl FnOnce(&mut Vec<R>)) {
        let (was, is_same) = (self.away.take().flatten(), self.is_same);
        self.rows.reserve(LONG_TABLE);
        self.view.reserve(LONG_TABLE);
        fill(&mut self.rows);
        self.arrange();
        self.select(|row| was.as_ref().is_some_and(|was| is_same(was, row)));
    }

    /// For many rows that are kept in ascending order: takes some in and others out, and sorts and
    /// filters only the new ones. A row may be among both.
    pub fn merge(&mut self, mut removed: Vec<R>, mut added: Vec<R>)
    where
        R: Copy + Ord,
    {
        let (was, is_same) = (self.selected().copied(), self.is_same);
        let mut view = std::mem::take(&mut self.view);
        added.sort_unstable();
        removed.sort_unstable();

        let gaps = insert_in_order(&mut self.rows, &added, R::cmp);
        let gaps: Vec<_> = gaps.into_iter().map(|gap| gap as u32).collect();
        view.iter_mut().for_each(|index| *index += gaps.partition_point(|gap| gap <= index) as u32);
        let new = gaps.iter().zip(0..).map(|(gap, earlier)| gap + earlier);
        let mut new: Vec<_> = new.filter(|&index| self.passes(index)).collect();
        new.sort_unstable_by(|a, b| self.compare(*a, *b));
        insert_in_order(&mut view, &new, |a, b| self.compare(*a, *b));

        let mut gone = Vec::new();
        for row in &removed {
            let from = gone.last().map_or(0, |&last| last as usize + 1);
            let index = from + self.rows[from..].partition_point(|other| other < row);
            gone.extend((self.rows.get(index) == Some(row)).then_some(index as u32));
        }
        if !gone.is_empty() {
            let mut rest = removed.iter().peekable();
            self.rows.retain(|row| {
                while rest.next_if(|it| *it < row).is_some() {}
                rest.next_if_eq(&row).is_none()
            });
            view.retain_mut(|it| {
                gone.binary_search(it).map_err(|before| *it -= before as u32).is_err()
            });
        }
        self.selected = self.selected.min(view.len().saturating_sub(1));
        self.view = view;
        self.select(|row| was.as_ref().is_some_and(|was| is_same(was, row)));
    }

    fn passes(&self, index: u32) -> bool {
        self.test.as_ref().is_none_or(|test| test(&self.rows[index as usize]))
    }

    /// The order that [`Self::arrange`] gives to two of `rows`.
    fn compare(&self, a: u32, b: u32) -> Ordering {
        let by_column = match self.sort.and_then(|column| self.columns[column].order.as_ref()) {
            Some(Order::Compared(order)) => order(&self.rows[a as usize], &self.rows[b as usize]),
            Some(Order::Keyed(key)) => {
                key(&self.rows[a as usize]).cmp(&key(&self.rows[b as usize]))
            }
            None => Ordering::Equal,
        };
        let order = by_column.then(a.cmp(&b));
        if self.is_reversed { order.reverse() } else { order }
    }

    /// All of them, as they were given.
    pub fn rows(&self) -> &[R] {
        &self.rows
    }

    /// Those that pass the filter, in order.
    pub fn shown(&self) -> impl ExactSizeIterator<Item = &R> {
        self.view.iter().map(|&index| &self.rows[index as usize])
    }

    pub fn selected(&self) -> Option<&R> {
        self.view.get(self.selected).map(|&index| &self.rows[index as usize])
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
        self.sort_again();
    }

    pub fn reverse(&mut self) {
        self.is_reversed ^= true;
        self.sort_again();
    }

    /// A selection that is still on the first row stays there, to show what now comes first.
    fn sort_again(&mut self) {
        if self.selected == 0 { self.arrange() } else { self.rearrange() }
    }

    fn rearrange(&mut self) {
        let was = self.view.get(self.selected).copied();
        self.arrange();
        self.selected = self.view.iter().position(|&index| Some(index) == was).unwrap_or(0);
    }

    fn arrange(&mut self) {
        let mut view = std::mem::take(&mut self.view);
        view.clear();
        let passing = (0..self.rows.len() as u32).filter(|&index| self.passes(index));
        let row = |index: u32| &self.rows[index as usize];
        match self.sort.and_then(|column| self.columns[column].order.as_ref()) {
            Some(Order::Compared(order)) => {
                view.extend(passing);
                view.sort_by(|&a, &b| order(row(a), row(b)));
            }
            Some(Order::Keyed(key)) => {
                // The sort goes over the rows thrice, and the filter should only once.
                let mut bits = vec![0u64; self.rows.len().div_ceil(64)];
                passing.for_each(|index| bits[index as usize / 64] |= 1 << (index % 64));
                let is_set = |&index: &u32| (bits[index as usize / 64] >> (index % 64)) & 1 == 1;
                sort_by_key(&mut view, (0..self.rows.len() as u32).filter(is_set), |it| {
                    key(row(it))
                });
            }
            None => view.extend(passing),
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
            self.sort_again();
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
            super::notice(frame, body, why);
        } else if let Some(line) = body.rows().nth(self.selected - self.top) {
            frame.buffer_mut().set_style(line, theme::SELECTED_ROW);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COLUMNS: &[Column<i32>] = &[Column::new("", 0, |_: &i32| "".into()).keyed(|it| it % 7)];

    #[test]
    fn merging_gives_what_sorting_and_filtering_afresh_would() {
        for (sort, is_reversed) in [(None, false), (None, true), (Some(0), false), (Some(0), true)]
        {
            let [mut merged, mut fresh] = [(); 2].map(|()| {
                let mut table = Table { sort, is_reversed, ..Table::new(COLUMNS, i32::eq) };
                table.set_test("thirds", |row| row % 3 != 0);
                table
            });
            let mut rows = std::collections::BTreeSet::new();
            for round in 0..60 {
                let (mut removed, mut added) = (Vec::new(), Vec::new());
                // Squares repeat, so some rows come and go within a round.
                for row in (0..round).map(|step| (step * step + round * 5) % 47) {
                    let is_new = rows.insert(row) || !rows.remove(&row);
                    if is_new { added.push(row) } else { removed.push(row) }
                }
                merged.merge(removed, added);
                fresh.set_rows(rows.iter().copied().collect());
                assert_eq!((&merged.rows, &merged.view), (&fresh.rows, &fresh.view));
                assert_eq!(merged.selected(), fresh.selected());
                merged.react(Cue::Move(Move::Down));
                fresh.react(Cue::Move(Move::Down));
            }
        }
    }
}
