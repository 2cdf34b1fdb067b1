//! Pieces that several pages use.

pub mod log;
mod prompt;
mod table;

use ratatui::Frame;
use ratatui::layout::Constraint::Length;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Paragraph, Wrap};

pub use self::prompt::Prompt;
pub(crate) use self::table::with_table_keys;
pub use self::table::{Arrange, Column, Table};
use crate::theme;

/// How far one notch of the mouse wheel scrolls.
pub const WHEEL_ROWS: usize = 3;

/// Draws a frame with a title, and a headline figure opposite it. Returns the room inside.
pub fn panel(frame: &mut Frame, area: Rect, title: &str, figure: &str) -> Rect {
    let mut block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(theme::FAINT)
        .title(Span::styled(format!(" {title} "), theme::HEADING));
    if !figure.is_empty() {
        let style = theme::STRONG.remove_modifier(theme::FAINT.add_modifier);
        block = block.title(Line::styled(format!(" {figure} "), style).right_aligned());
    }
    frame.render_widget(&block, area);
    inside(area)
}

/// The room inside a panel.
pub fn inside(area: Rect) -> Rect {
    area.inner(Margin::new(2, 1))
}

/// A sentence in the middle of an area that has nothing else to show.
pub fn notice(frame: &mut Frame, area: Rect, text: &str) {
    let width = area.width.clamp(1, 72);
    // Wrapping at words can take a line more than the length suggests.
    let lines = Span::raw(text).width().div_ceil(width.into()) as u16;
    let area = area.centered(Length(width), Length(if lines > 1 { lines + 1 } else { 1 }));
    frame.render_widget(Paragraph::new(text).centered().wrap(Wrap { trim: true }), area);
}

/// Two texts on one line. The right one gives way if both do not fit.
pub fn left_and_right(frame: &mut Frame, area: Rect, left: Line, right: Line) {
    if left.width() + right.width() < area.width.into() {
        let width = right.width() as u16;
        frame.render_widget(right, Rect { x: area.right() - width, width, ..area });
    }
    frame.render_widget(left, area);
}

/// A bar that is `part` in `whole` filled. Any part above zero shows.
pub fn bar(width: u16, part: u32, whole: u32, style: Style) -> [Span<'static>; 2] {
    let filled = (u64::from(width) * u64::from(part.min(whole))).div_ceil(whole.max(1).into());
    let (filled, width) = (filled as usize, usize::from(width));
    [
        Span::styled("■".repeat(filled), style),
        Span::styled("·".repeat(width - filled), theme::FAINT),
    ]
}

/// The end of a text, which is what tells paths and addresses apart.
pub fn tail(text: &str, characters: usize) -> String {
    match text.chars().count().saturating_sub(characters) {
        0 => text.into(),
        excess => std::iter::once('…').chain(text.chars().skip(excess + 1)).collect(),
    }
}
