//! Takes a command apart a word at a time. When the words run out it notes what could have come
//! next, so the grammar that parses is also the one that completes.

use tinore_schemas::{EntityPos, PlayerName, Ticks};

use super::{Coordinate, SyntaxFault, Who};
use crate::names::{excerpt, nearest, without_namespace};

pub(super) type Parsed<T> = Result<T, SyntaxFault>;

/// Past the world's border, and far from overflowing.
const FARTHEST: f64 = 1e9;
const TIME_UNITS: [(char, u64); 3] = [('d', Ticks::PER_DAY), ('s', Ticks::PER_SECOND), ('t', 1)];

/// What could stand in one place of a command.
#[derive(Default)]
pub(super) struct Offer {
    pub words: Vec<&'static str>,
    pub players: bool,
}

pub(super) struct Words<'a> {
    rest: &'a str,
    /// For the first word that was missing.
    pub offer: Option<Offer>,
    /// Of the command being read.
    pub usage: Option<&'static str>,
}

pub(super) fn invalid(what: &'static str, typed: &str, wanted: &'static str) -> SyntaxFault {
    SyntaxFault::Invalid { what, typed: excerpt(typed), wanted }
}

/// The value that goes with a name, in any case.
pub(super) fn look_up<T: Copy>(
    what: &'static str,
    typed: &str,
    table: &[(&'static str, T)],
) -> Parsed<T> {
    let name = typed.to_lowercase();
    let name = without_namespace(&name);
    table.iter().find(|(known, _)| *known == name).map(|&(_, value)| value).ok_or_else(|| {
        let nearest = nearest(name, table.iter().map(|&(known, _)| known)).unwrap_or_default();
        SyntaxFault::Unknown { what, typed: excerpt(typed), nearest }
    })
}

pub(super) fn player_name(typed: &str) -> Parsed<PlayerName> {
    let wanted = "1 to 16 letters, digits and underscores";
    PlayerName::new(typed).ok_or_else(|| invalid("player's name", typed, wanted))
}

pub(super) fn who(typed: &str) -> Parsed<Who> {
    match typed {
        "@a" => Ok(Who::Everyone),
        _ if typed.starts_with('@') => {
            Err(invalid("selector for this command", typed, "a player's name, or @a for all"))
        }
        _ => player_name(typed).map(Who::Named),
    }
}

fn number(typed: &str) -> Option<f64> {
    typed.parse().ok().filter(|number: &f64| number.abs() <= FARTHEST)
}

/// Ticks, or a number of days or seconds with its unit.
pub(super) fn duration(typed: &str) -> Option<Ticks> {
    let unit =
        TIME_UNITS.iter().find_map(|&(unit, ticks)| Some((typed.strip_suffix(unit)?, ticks)));
    let (amount, ticks) = unit.unwrap_or((typed, 1));
    let amount = number(amount).filter(|&amount| amount >= 0.0)?;
    Some(Ticks((amount * ticks as f64).round() as u64))
}

impl<'a> Words<'a> {
    pub fn new(line: &'a str) -> Self {
        Self { rest: line.trim_start().trim_prefix('/'), offer: None, usage: None }
    }

    /// How many words are left.
    pub fn len(&self) -> usize {
        self.rest.split_whitespace().count()
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.rest.split_whitespace().next()
    }

    pub fn optional(&mut self, words: &[&'static str], players: bool) -> Option<&'a str> {
        let word = self.peek();
        match word {
            Some(word) => self.rest = &self.rest.trim_start()[word.len()..],
            None => _ = self.offer.get_or_insert_with(|| Offer { words: words.into(), players }),
        }
        word
    }

    pub fn word(&mut self, what: &'static str, words: &[&'static str]) -> Parsed<&'a str> {
        self.optional(words, false).ok_or(SyntaxFault::Missing(what))
    }

    /// A word that may be a player's name, or one of `others`.
    pub fn player_or(&mut self, others: &[&'static str]) -> Parsed<&'a str> {
        self.optional(others, true).ok_or(SyntaxFault::Missing("player"))
    }

    pub fn name(&mut self) -> Parsed<PlayerName> {
        player_name(self.player_or(&[])?)
    }

    pub fn who(&mut self) -> Parsed<Who> {
        who(self.player_or(&["@a"])?)
    }

    pub fn one_of<T: Copy>(
        &mut self,
        what: &'static str,
        table: &[(&'static str, T)],
    ) -> Parsed<T> {
        let names: Vec<_> = table.iter().map(|&(name, _)| name).collect();
        look_up(what, self.word(what, &names)?, table)
    }

    /// As in the game, a whole x or z means the middle of that block.
    pub fn position(&mut self) -> Parsed<[Coordinate; 3]> {
        let mut axis = |what, is_level: bool| {
            let typed = self.word(what, &["~"])?;
            let units = |text| number(text).map(|n| (n * EntityPos::UNIT as f64).round() as i64);
            let centre = if is_level && !typed.contains('.') { EntityPos::UNIT / 2 } else { 0 };
            match typed.strip_prefix('~') {
                Some("") => Some(Coordinate::Relative(0)),
                Some(offset) => units(offset).map(Coordinate::Relative),
                None => units(typed).map(|units| Coordinate::Absolute(units + centre)),
            }
            .ok_or_else(|| invalid("coordinate", typed, "one such as 12, -3.5, ~ or ~10"))
        };
        Ok([axis("x coordinate", true)?, axis("y coordinate", false)?, axis("z coordinate", true)?])
    }

    pub fn degrees(&mut self, what: &'static str) -> Parsed<f64> {
        let typed = self.word(what, &[])?;
        number(typed).ok_or_else(|| invalid(what, typed, "a number of degrees"))
    }

    /// All that is left, which may be nothing.
    pub fn text(&mut self, what: &'static str, limit: usize) -> Parsed<&'a str> {
        let text = std::mem::take(&mut self.rest).trim();
        if text.len() > limit {
            Err(SyntaxFault::TooLong { what, limit })
        } else if text.contains(char::is_control) {
            Err(invalid(what, text, "one line, with no control characters"))
        } else {
            Ok(text)
        }
    }

    pub fn end(&self) -> Parsed<()> {
        self.peek().map_or(Ok(()), |word| Err(SyntaxFault::Extra(excerpt(word))))
    }
}
