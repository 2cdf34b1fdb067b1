//! The lines above and below every page.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::app::App;
use crate::keys::{self, Command, Row};
use crate::widgets::{self, left_and_right};
use crate::{format, health, theme};

/// The longest that a target's name is shown.
const NAME_WIDTH: usize = 20;

/// Something to click, and the key that it stands for.
pub type Button = (Line<'static>, String);

/// The pages, as roomy as the width allows.
pub fn tabs(frame: &mut Frame, area: Rect, app: &mut App) {
    let spaced = |(gap, end): (&str, &str)| -> Vec<Button> {
        let tabs = app.tabs().map(|(page, tab)| {
            let digit = Span::styled(format!(" {}{gap}", tab.digit), theme::ACCENT);
            let mut line = Line::from_iter([digit, format!("{}{end}", tab.title).into()]);
            if page == app.at.page {
                line = Line::styled(format!("{} ", line.to_string().trim_end()), theme::SELECTED);
            }
            (line, tab.digit.to_string())
        });
        tabs.collect()
    };
    let fits = |tabs: &Vec<Button>| width(tabs) <= area.width;
    let tabs = [(" ", " "), (" ", "")].into_iter().map(spaced).find(fits);
    let tabs = tabs.unwrap_or_else(|| spaced(("", "")));
    place(frame, area, tabs, app);
}

fn world(app: &App) -> Line<'static> {
    let world = app.scene().watch.info.as_ref().map(|info| {
        format!(" {}, seed {}, {}", info.spec.generator, info.spec.seed, info.profile.name())
    });
    Line::styled(world.unwrap_or_default(), theme::FAINT)
}

/// The target, and how it is doing in words.
pub fn summary(frame: &mut Frame, area: Rect, app: &App) {
    if !app.has_target() {
        return frame.render_widget(" ○ Browsing a seed; there is no server", area);
    }
    let scene = app.scene();
    let (watch, (mood, sentence)) = (scene.watch, health::summary(scene.watch));
    let (mark, style) = theme::mood(mood);
    let name = widgets::tail(&watch.name, NAME_WIDTH);
    let mut line = Line::from(Span::styled(format!(" {name} "), theme::STRONG));
    if app.has_several_targets() {
        line.push_span(format!("{}/{} ", scene.index + 1, scene.fleet.len()));
    }
    if app.is_paused() {
        line.push_span(Span::styled(" display paused ", theme::SELECTED));
    }
    line.push_span(Span::styled(format!(" {mark} {sentence}"), style));

    let address = app.serving.map(|address| match address.ip().is_unspecified() {
        true => format!("join at localhost:{} ", address.port()),
        false => format!("join at {address} "),
    });
    let mut right = Line::from(address.unwrap_or_default());
    let uptime = format!(" up {} ", format::clock(watch.status.uptime_ms));
    let has_room = line.width() + right.width() + uptime.len() < area.width.into();
    if scene.is_live() && watch.fault.is_none() && has_room {
        right.push_span(Span::styled(uptime, theme::FAINT));
    }
    left_and_right(frame, area, line, right);
}

/// The keys that work now: the page's on the left, as many as fit, and the frame's on the right.
pub fn footer(frame: &mut Frame, area: Rect, app: &mut App) {
    let is_frames =
        |row: &Row| matches!(row.command, Command::Pause | Command::Help | Command::Quit);
    let (right, left): (Vec<_>, Vec<_>) = keys::available(app).into_iter().partition(is_frames);
    let (mut left, mut right) = (hints(&left, app), hints(&right, app));
    let moves = (app.page().tab().moves.word())
        .filter(|_| app.dialog.is_none() && app.is_page_ready())
        .map(|word| (hint("↑↓", word), String::new()))
        .filter(|it| width(&left) + width(&right) + it.0.width() as u16 <= area.width);
    left.splice(..0, moves);
    if width(&left) + width(&right) > area.width && right.len() > 2 && !app.is_paused() {
        right.remove(0);
    }
    let room = area.width.saturating_sub(width(&right));
    // A page with no keys of its own leaves room to say what the world is.
    if left.is_empty() && world(app).width() <= room.into() {
        frame.render_widget(world(app), Rect { width: room, ..area });
    }
    place(frame, Rect { width: room, ..area }, left, app);
    place(frame, Rect { x: area.x + room, width: area.width - room, ..area }, right, app);
}

pub fn hints(rows: &[Row], app: &App) -> Vec<Button> {
    let is_shown = |row: &&Row| !row.is_quiet && (!row.writes || app.scene().is_writable());
    let button = |row: &Row| row.names().next().map(|key| (hint(key, row.label), key.into()));
    rows.iter().filter(is_shown).filter_map(button).collect()
}

fn hint(key: &str, label: &str) -> Line<'static> {
    Line::from_iter([Span::styled(format!(" {key}"), theme::HEADING), format!(" {label} ").into()])
}

fn width(buttons: &[Button]) -> u16 {
    buttons.iter().map(|(line, _)| line.width() as u16).sum()
}

/// Draws the buttons that fit, and returns the room that is left.
pub fn place(frame: &mut Frame, mut area: Rect, buttons: Vec<Button>, app: &mut App) -> Rect {
    for (line, key) in buttons {
        let width = line.width() as u16;
        let Some(left) = area.width.checked_sub(width) else { break };
        frame.render_widget(line, Rect { width, ..area });
        app.buttons.push((Rect { width, ..area }, key));
        area = Rect { x: area.x + width, width: left, ..area };
    }
    area
}
