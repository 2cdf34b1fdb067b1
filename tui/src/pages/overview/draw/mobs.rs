//! The mob table, counted by kind.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::theme;
use crate::watch::Watch;
use crate::widgets;

pub fn draw(frame: &mut Frame, area: Rect, watch: &Watch) {
    let count = format!("{} of {}", watch.status.mobs.alive, watch.status.mobs.capacity);
    let inside = widgets::panel(frame, area, "Mobs", &count);

    let mut counts = BTreeMap::new();
    for mob in &watch.mobs {
        *counts.entry(mob.kind.name()).or_insert(0) += 1;
    }
    let mut kinds: Vec<(&str, u32)> = counts.into_iter().collect();
    kinds.sort_by_key(|&(_, count)| Reverse(count));
    if kinds.is_empty() {
        return widgets::notice(frame, inside, "No mobs");
    }

    let name_width = kinds.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    for (row, (name, count)) in inside.rows().zip(kinds) {
        let count_span = Span::styled(format!("{count:>5} "), theme::STRONG);
        let mut line = Line::from_iter([format!("{name:<name_width$}").into(), count_span]);
        let width = row.width.saturating_sub(line.width() as u16);
        line.extend(widgets::bar(width, count, watch.mobs.len() as u32, theme::ACCENT));
        frame.render_widget(line, row);
    }
}
