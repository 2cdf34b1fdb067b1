//! A board's own health: its memory, its flash, its signal, and why it last started.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};
use tinore_schemas::admin::{BoardStatus, Escaped, StoreUsage};

use crate::widgets;
use crate::{format, health, theme};

pub fn draw(frame: &mut Frame, area: Rect, board: &BoardStatus, usage: &StoreUsage) {
    let signal = board.signal_dbm.map_or("no Wi-Fi".into(), |dbm| format!("Wi-Fi {dbm} dBm"));
    let inside = widgets::panel(frame, area, "Board", &signal);
    let style = |is_bad| if is_bad { theme::BAD } else { theme::PLAIN };

    let percent = health::stack_percent(board);
    let mut memory = Line::from(Span::styled(format!("stack {percent}%"), style(percent > 75)));
    memory.extend(
        board.heap_free.map(|free| format!("  heap {} free", format::bytes(free.into())).into()),
    );
    let wear = format!("wear {} a sector", format::count(usage.erases_per_sector, "erase"));
    let reset =
        Line::styled(format!("reset: {}", board.last_reset), style(board.last_reset.is_trouble()));
    let mut lines = vec![memory, wear.into(), reset];
    lines.extend(
        board.last_panic.iter().map(|it| Line::styled(Escaped(it).to_string(), theme::BAD)),
    );
    frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: true }), inside);
}
