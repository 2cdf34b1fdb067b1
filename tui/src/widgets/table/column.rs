//! One column of a table: its title, width, cells and order.

use std::cmp::Ordering;

use ratatui::layout::Alignment;
use ratatui::layout::Constraint::{self, Fill, Length, Max};
use ratatui::text::Line;

pub struct Column<R> {
    pub(super) title: &'static str,
    pub(super) width: Constraint,
    pub(super) cell: fn(&R) -> Line<'_>,
    pub(super) order: Option<Order<R>>,
    pub(super) alignment: Alignment,
    pub(super) least_table_width: u16,
}

pub(super) enum Order<R> {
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
