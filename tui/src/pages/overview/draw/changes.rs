//! How full the store of block changes is, and how long its room will last.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Text};
use tinore_link::Mode;

use crate::health::NEARLY_FULL_PERMILLE;
use crate::history::Outlook;
use crate::watch::Watch;
use crate::widgets;
use crate::{format, theme};

pub fn draw(frame: &mut Frame, area: Rect, watch: &Watch) {
    let usage = watch.status.changes;
    let permille = usage.full_permille;
    let percent = format!("{}.{}%", permille / 10, permille % 10);
    let inside = widgets::panel(frame, area, "Block changes", &percent);

    let style = if permille >= NEARLY_FULL_PERMILLE { theme::BAD } else { theme::GOOD };
    let gauge = Line::from_iter(widgets::bar(inside.width, permille.into(), 1000, style));

    let mut counts =
        format!("{} of {}", format::grouped(usage.used), format::grouped(usage.capacity));
    let chunks = format!(", in {}", format::count(usage.chunks, "chunk"));
    if counts.len() + chunks.len() <= inside.width.into() {
        counts += &chunks;
    }

    let outlook = match watch.history.outlook() {
        _ if permille >= 1000 => Line::styled("full", theme::BAD),
        _ if watch.mode != Mode::Live => Line::default(),
        Outlook::TooEarly => Line::styled("measuring the rate", theme::FAINT),
        Outlook::NotGrowing => Line::styled("not growing", theme::FAINT),
        Outlook::FullIn(time) => format!("at this rate, full in {}", format::roughly(time)).into(),
    };
    frame.render_widget(Text::from_iter([gauge, counts.into(), outlook]), inside);
}
