//! Tables of very many rows, which are changed in place, and freed while they are out of sight.

use std::cmp::Ordering;

use super::ordering::insert_in_order;
use super::{Order, Table};

/// Room for this many rows is so large that the allocator takes it straight from the system, where
/// it costs nothing until it is used, and can be given back.
const LONG_TABLE: usize = 1 << 19;

impl<R> Table<R> {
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

    /// The order that [`Self::arrange`] gives to two of `rows`.
    fn compare(&self, a: u32, b: u32) -> Ordering {
        let by_column = match self.order() {
            Some(Order::Compared(order)) => order(&self.rows[a as usize], &self.rows[b as usize]),
            Some(Order::Keyed(key)) => {
                key(&self.rows[a as usize]).cmp(&key(&self.rows[b as usize]))
            }
            None => Ordering::Equal,
        };
        let order = by_column.then(a.cmp(&b));
        if self.is_reversed { order.reverse() } else { order }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::{Cue, Move};
    use crate::widgets::Column;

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
