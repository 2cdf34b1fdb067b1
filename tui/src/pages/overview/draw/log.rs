//! The newest lines of the log and the chat, stamped with the server's uptime.

use ratatui::Frame;
use ratatui::layout::Rect;

use crate::format;
use crate::watch::Watch;
use crate::widgets;

pub fn draw(frame: &mut Frame, area: Rect, watch: &Watch) {
    let rejected = match watch.status.traffic.rejected {
        0 => String::new(),
        count => format::count(count, "connection") + " rejected",
    };
    let inside = widgets::panel(frame, area, "Log and chat", &rejected);
    if watch.log.is_empty() {
        return widgets::notice(frame, inside, "Nothing yet");
    }
    widgets::log::draw(frame, inside, watch.log.iter().rev(), "");
}
