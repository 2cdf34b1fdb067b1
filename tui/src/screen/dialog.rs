//! The boxes that open over a page: the help, and the question before something is destroyed.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Layout;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Clear;

use super::chrome;
use crate::app::{App, Dialog};
use crate::keys::{self, Command, Row};
use crate::{theme, widgets};

const QUESTION_WIDTH: usize = 68;
/// Room for the keys that answer.
const NARROWEST: u16 = 34;
/// What fits in the smallest terminal.
const HELP_ROWS: usize = 20;

pub fn draw(frame: &mut Frame, app: &mut App) {
    let (title, columns) = match &app.dialog {
        Some(Dialog::Help) => (format!("Keys: {}", app.page().tab().title), help(app)),
        Some(Dialog::Confirm { question, .. }) => {
            let lines = question.lines.iter().flat_map(|line| textwrap::wrap(line, QUESTION_WIDTH));
            (question.title.clone(), vec![lines.map(|line| format!(" {line}")).collect()])
        }
        Some(Dialog::Prompt { .. }) | None => return,
    };
    let widths: Vec<_> = columns.iter().map(|text| text.width() as u16 + 1).collect();
    let width = widths.iter().sum::<u16>().max(NARROWEST).max(title.len() as u16);
    let height = columns.iter().map(Text::height).max().unwrap_or(0) as u16;
    let area = frame.area().centered(Length(width + 4), Length(height + 4));
    frame.render_widget(Clear, area);
    let inside = widgets::panel(frame, area, &title, "");
    let [body, answers] = inside.layout(&Layout::vertical([Fill(1), Length(1)]));
    let places = Layout::horizontal(widths.into_iter().map(Length)).split(body);
    columns.into_iter().zip(&*places).for_each(|(text, place)| frame.render_widget(text, *place));
    chrome::place(frame, answers, chrome::hints(&keys::available(app), app), app);
}

/// The page's own keys beside those of every page.
fn help(app: &App) -> Vec<Text<'static>> {
    let is_own = |row: &Row| matches!(row.command, Command::Page(_));
    let (mut own, mut shared): (Vec<_>, Vec<_>) = keys::of_page(app).into_iter().partition(is_own);
    shared.splice(..0, own.drain(HELP_ROWS.min(own.len())..));
    [own, shared].iter().filter(|rows| !rows.is_empty()).map(|rows| column(rows)).collect()
}

fn column(rows: &[Row]) -> Text<'static> {
    let keys = |row: &Row| if row.command == Command::PageByDigit { "1-9" } else { row.keys };
    let width = rows.iter().map(|row| keys(row).len()).max().unwrap_or(0);
    let line = |row: &Row| {
        let keys = Span::styled(format!(" {:<width$} ", keys(row)), theme::HEADING);
        Line::from_iter([keys, row.label.into()])
    };
    rows.iter().map(line).collect()
}
