//! A table with a selection, a sort order and a filter.

mod column;
mod draw;
mod keys;
mod long;
mod ordering;

use ratatui::layout::Rect;

pub use self::column::Column;
use self::column::Order;
pub use self::keys::Arrange;
pub(crate) use self::keys::with_table_keys;
use self::ordering::sort_by_key;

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

    fn order(&self) -> Option<&Order<R>> {
        self.columns[self.sort?].order.as_ref()
    }

    fn passes(&self, index: u32) -> bool {
        self.test.as_ref().is_none_or(|test| test(&self.rows[index as usize]))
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
        self.is_reversed.toggle();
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
        match self.order() {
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
}
