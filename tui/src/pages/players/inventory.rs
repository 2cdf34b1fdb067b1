//! What the selected player carries.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use tinore_link::names::item_name;
use tinore_link::words::inventory_part;
use tinore_schemas::PlayerRecord;

use super::state::State;
use crate::{format, theme, widgets};

const FIRST_HOTBAR_SLOT: usize = 36;
const COLUMN_WIDTH: u16 = 40;

pub fn draw(frame: &mut Frame, area: Rect, state: &State) {
    let Some(record) = state.selected_record() else {
        widgets::panel(frame, area, "Inventory", "");
        return;
    };
    let inside = widgets::inside(area);
    let (lines, columns) = (lines(record), (inside.width / COLUMN_WIDTH).max(1));
    let parts: Vec<_> = lines.chunks(usize::from(columns * inside.height).max(1)).collect();
    let part = state.inventory_part % parts.len().max(1);
    let figure = match parts.len() {
        0 | 1 => format::count(lines.len() as u64, "stack"),
        count => format!("{}/{count}, ] more", part + 1),
    };
    widgets::panel(frame, area, &format!("{} has", record.name), &figure);
    let Some(&shown) = parts.get(part) else { return widgets::notice(frame, inside, "Nothing") };

    let width = inside.width / columns;
    let column = |index| Rect { x: inside.x + index * width, width, ..inside }.rows();
    for (place, line) in (0..columns).flat_map(column).zip(shown) {
        frame.render_widget(line, place);
    }
}

/// The hotbar comes first, and `▸` marks what is in hand.
fn lines(record: &PlayerRecord) -> Vec<Line<'static>> {
    let slots = record.inventory.iter().enumerate();
    let slots = slots.clone().skip(FIRST_HOTBAR_SLOT).chain(slots.take(FIRST_HOTBAR_SLOT));
    let lines = slots.filter(|(_, stack)| !stack.is_empty()).map(|(slot, stack)| {
        let is_held = slot == FIRST_HOTBAR_SLOT + usize::from(record.selected);
        let mut line = Line::from_iter([
            Span::styled(format!("{:<8}", inventory_part(slot)), theme::FAINT),
            Span::styled(if is_held { "▸" } else { " " }, theme::ACCENT),
            Span::styled(format!("{:>2} ", stack.count), theme::STRONG),
            item_name(stack.item).into(),
        ]);
        let wear = (stack.damage > 0).then(|| format!(" worn {}", stack.damage));
        line.extend(wear.map(|wear| Span::styled(wear, theme::FAINT)));
        line
    });
    lines.collect()
}
