//! Draws a whole frame: the tabs, the page, the footer, and whatever is open over them.

mod chrome;
mod dialog;
mod status;

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Color;
use tinore_maps::color::Depth;
use tinore_schemas::admin::steers_terminal;

use crate::app::App;
use crate::page::Needs;
use crate::{theme, widgets};

const MIN_WIDTH: u16 = 80;
const MIN_HEIGHT: u16 = 24;

pub fn draw(frame: &mut Frame, app: &mut App) {
    let area = frame.area();
    let [tabs, summary, page, footer] =
        area.layout(&Layout::vertical([Length(1), Length(1), Fill(1), Length(1)]));
    app.buttons.clear();

    if area.width < MIN_WIDTH || area.height < MIN_HEIGHT {
        // Keys must not act on a page that cannot be seen.
        app.resize(Rect::ZERO);
        let request = format!(
            "Please enlarge this window to {MIN_WIDTH} x {MIN_HEIGHT}. It is {} x {} now.",
            area.width, area.height
        );
        widgets::notice(frame, tabs.union(page), &request);
    } else {
        app.resize(page);
        chrome::tabs(frame, tabs, app);
        chrome::summary(frame, summary, app);
        draw_page(frame, page, app);
        status::draw(frame, page, app);
    }
    chrome::footer(frame, footer, app);
    dialog::draw(frame, app);
    finish(frame.buffer_mut(), app.model.depth);
}

fn draw_page(frame: &mut Frame, area: Rect, app: &mut App) {
    let scene = app.model.scene(app.at.target);
    if !app.is_page_ready() {
        return widgets::notice(frame, area, scene.watch.fault.as_deref().unwrap_or_default());
    }
    let page = &mut app.pages[app.at.target][app.at.page];
    page.draw(frame, area, &scene);
    if scene.watch.fault.is_some() && page.tab().needs == Needs::Target {
        frame.buffer_mut().set_style(area, theme::FAINT.fg(Color::Reset));
    }
}

/// Done to the finished frame, so that no page can forget it.
fn finish(buffer: &mut Buffer, depth: Option<Depth>) {
    for cell in &mut buffer.content {
        if cell.symbol().contains(steers_terminal) {
            let harmless = cell.symbol().replace(steers_terminal, "");
            cell.set_symbol(if harmless.is_empty() { " " } else { &harmless });
        }
        (cell.fg, cell.bg) = (theme::fit(cell.fg, depth), theme::fit(cell.bg, depth));
    }
}
