//! The newest lines of the log and the chat, stamped with the server's uptime.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::watch::{LogKind, LogRow, Watch};
use crate::widgets;
use crate::{format, theme};

pub fn draw(frame: &mut Frame, area: Rect, watch: &Watch) {
    let rejected = match watch.status.traffic.rejected {
        0 => String::new(),
        count => format::plural(count, "connection") + " rejected",
    };
    let inside = widgets::panel(frame, area, "Log and chat", &rejected);
    if watch.log.is_empty() {
        return widgets::notice(frame, inside, "Nothing yet");
    }
    let newest_first =
        watch.log.iter().rev().flat_map(|row| lines(row, inside.width).into_iter().rev());
    let newest_first: Vec<Line> = newest_first.take(inside.height.into()).collect();
    for (area, line) in inside.rows().zip(newest_first.into_iter().rev()) {
        frame.render_widget(line, area);
    }
}

/// A long row goes on below, indented, so that chat cannot pass for a row of its own.
fn lines(row: &LogRow, width: u16) -> Vec<Line<'_>> {
    let (style, mut stamp) = match row.kind {
        LogKind::Plain => (theme::PLAIN, format::clock(row.uptime_ms) + "  "),
        LogKind::Trouble => (theme::BAD, format::clock(row.uptime_ms) + "! "),
        LogKind::Remark => (theme::FAINT, format!("{:9}", "")),
    };
    let indent = " ".repeat(stamp.len());
    let pieces = textwrap::wrap(&row.text, usize::from(width).saturating_sub(indent.len()));
    let line = |piece| {
        let stamp = std::mem::replace(&mut stamp, indent.clone());
        Line::from_iter([Span::styled(stamp, theme::FAINT), Span::styled(piece, style)])
    };
    pieces.into_iter().map(line).collect()
}
