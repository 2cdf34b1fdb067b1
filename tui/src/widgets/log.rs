//! Rows of the log as lines on the screen.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::watch::{LogKind, LogRow};
use crate::{format, theme};

/// Fills an area with as many rows as fit, the newest last. `sought` is marked; it is lower case.
pub fn draw<'a>(
    frame: &mut Frame,
    area: Rect,
    newest_first: impl Iterator<Item = &'a LogRow>,
    sought: &str,
) {
    let all = newest_first.flat_map(|row| lines(row, area.width, sought).into_iter().rev());
    let shown: Vec<Line> = all.take(area.height.into()).collect();
    for (area, line) in area.rows().zip(shown.into_iter().rev()) {
        frame.render_widget(line, area);
    }
}

/// A long row goes on below, indented, so that chat cannot pass for a row of its own.
pub fn lines(row: &LogRow, width: u16, sought: &str) -> Vec<Line<'static>> {
    let clock = format::clock(row.uptime_ms);
    let (style, time, mark) = match row.kind {
        LogKind::Plain => (theme::PLAIN, &*clock, ' '),
        LogKind::Chat => (theme::ACCENT, &*clock, ' '),
        LogKind::Trouble => (theme::BAD, &*clock, '!'),
        LogKind::Remark => (theme::FAINT, "", ' '),
        LogKind::Command => (theme::STRONG, &*clock, '›'),
        LogKind::Answer => (theme::GOOD, "", ' '),
        LogKind::Refusal => (theme::BAD, "", '!'),
    };
    let mut stamp = format!("{time:width$}{mark} ", width = clock.len());
    let indent = " ".repeat(clock.len() + 2);
    let pieces = textwrap::wrap(&row.text, usize::from(width).saturating_sub(indent.len()));
    let line = |piece: &str| {
        let stamp = Span::styled(std::mem::replace(&mut stamp, indent.clone()), theme::FAINT);
        std::iter::once(stamp).chain(marked(piece, sought, style)).collect()
    };
    pieces.iter().map(|piece| &**piece).map(line).collect()
}

fn marked(text: &str, sought: &str, style: Style) -> Vec<Span<'static>> {
    let (mut spans, mut from) = (Vec::new(), 0);
    // Folding only ASCII keeps every place in the text where it was.
    let folded = text.to_ascii_lowercase();
    for (start, found) in folded.match_indices(sought).filter(|_| !sought.is_empty()) {
        spans.push(Span::styled(text[from..start].to_owned(), style));
        from = start + found.len();
        spans.push(Span::styled(text[start..from].to_owned(), theme::SELECTED));
    }
    spans.push(Span::styled(text[from..].to_owned(), style));
    spans
}
