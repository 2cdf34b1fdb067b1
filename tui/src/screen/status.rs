//! The lines that come and go over the foot of a page: the prompt, results, errors and progress.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Clear;
use tinore_link::Phase;

use crate::app::{App, Dialog, Task};
use crate::{theme, widgets};

const NOTE_LINES: usize = 4;
const BAR_WIDTH: u16 = 24;

pub fn draw(frame: &mut Frame, area: Rect, app: &App) {
    let mut rows = area.rows().rev();
    let mut lines = Vec::new();
    if let Some(Dialog::Prompt { prompt, .. }) = &app.dialog
        && let Some(row) = rows.next()
    {
        frame.render_widget(Clear, row);
        prompt.draw(frame, row);
        lines.extend(prompt.offers());
    }
    if let Some(note) = &app.note {
        let (mark, style) =
            if note.is_error { (" ! ", theme::BAD) } else { (" ✓ ", theme::GOOD) };
        let wrapping =
            textwrap::Options::new(area.width.into()).initial_indent(mark).subsequent_indent("   ");
        let pieces = textwrap::wrap(&note.text, wrapping).into_iter().take(NOTE_LINES);
        lines.extend(pieces.rev().map(|piece| Line::styled(piece, style)));
    }
    lines.extend(app.tasks.iter().find(|task| task.target == app.at.target).map(progress));
    for (row, line) in rows.zip(lines) {
        frame.render_widget(Clear, row);
        frame.render_widget(line, row);
    }
}

fn progress(task: &Task) -> Line<'_> {
    let mut line = Line::from(Span::styled(format!(" {}… ", task.label), theme::STRONG));
    let Some(progress) = task.progress else { return line };
    let phase = match progress.phase {
        Phase::Waiting => return line + Span::raw("waiting for another admin's job"),
        Phase::Reading => "reading",
        Phase::Sending => "sending",
        Phase::Applying => "applying",
    };
    let percent = (progress.done.saturating_mul(100) / progress.total.max(1)).min(100);
    line.extend(widgets::bar(BAR_WIDTH, percent as u32, 100, theme::ACCENT));
    line + Span::raw(format!(" {percent}%, {phase}"))
}
