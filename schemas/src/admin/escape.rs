//! Makes a stranger's text safe to print.

use core::fmt;

/// Control characters, and the marks that reverse the direction of the rest of a line.
pub fn steers_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Shows a stranger's text with its control characters as escapes.
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            _ if steers_terminal(c) => write!(f, "{}", c.escape_default()),
            _ => write!(f, "{c}"),
        })
    }
}
