//! Styles. They use the terminal's own foreground and background, and of its sixteen colours only
//! those that read well on both light and dark. No meaning rests on colour alone.

use ratatui::style::{Color, Modifier, Style};
use tinore_maps::color::{self, Depth, Rgb};

use crate::health::Mood;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().add_modifier(Modifier::BOLD);
pub const FAINT: Style = Style::new().add_modifier(Modifier::DIM);
pub const SELECTED: Style = STRONG.add_modifier(Modifier::REVERSED);
/// Laid over a row, whatever its cells' own styles.
pub const SELECTED_ROW: Style = SELECTED.fg(Color::Reset).remove_modifier(Modifier::DIM);
pub const ACCENT: Style = Style::new().fg(Color::Cyan);
pub const HEADING: Style = ACCENT.add_modifier(Modifier::BOLD).remove_modifier(Modifier::DIM);
pub const GOOD: Style = Style::new().fg(Color::Green);
pub const NOTABLE: Style = Style::new().fg(Color::Magenta);
pub const BAD: Style = STRONG.fg(Color::Red);

pub fn rgb([red, green, blue]: Rgb) -> Color {
    Color::Rgb(red, green, blue)
}

/// A mark and a style.
pub fn mood(mood: Mood) -> (&'static str, Style) {
    match mood {
        Mood::Well => ("●", GOOD),
        Mood::Idle => ("○", PLAIN),
        Mood::Trouble => ("!", BAD),
    }
}

/// How many colours the terminal has; `None` if none are wanted.
pub fn wanted_depth() -> Option<Depth> {
    let is_wanted = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    is_wanted.then(terminal_depth)
}

/// What `COLORTERM` or `TERM` says. On Windows, asking also turns escape sequences on.
pub fn terminal_depth() -> Depth {
    match crossterm::style::available_color_count() {
        ..256 => Depth::Sixteen,
        256 => Depth::Indexed,
        _ => Depth::True,
    }
}

/// The nearest colour that the terminal has.
pub fn fit(colour: Color, depth: Option<Depth>) -> Color {
    match (colour, depth) {
        (_, None) => Color::Reset,
        (Color::Rgb(r, g, b), Some(Depth::Indexed)) => {
            Color::Indexed(color::nearest_of_256([r, g, b]))
        }
        (Color::Rgb(r, g, b), Some(Depth::Sixteen)) => {
            Color::Indexed(color::nearest_of_16([r, g, b]))
        }
        _ => colour,
    }
}
