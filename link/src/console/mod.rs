//! Console commands in the game's syntax. Text becomes an [`Order`]; an order and the world's
//! present state become [`Step`]s, each one typed request.

mod parse;
mod plan;
mod run;
mod words;

use tinore_schemas::admin::MobKind;
use tinore_schemas::{Dimension, GameMode, Item, PlayerName, Reason, Ticks};

pub use self::parse::{complete, usages};
pub use self::plan::{Plan, Step, find_name};
pub use self::run::Outcome;
use crate::LinkError;
use crate::names::NameError;

/// Why a command was not carried out. What was typed is quoted with escapes.
#[derive(Debug, thiserror::Error)]
pub enum ConsoleError {
    #[error("{fault}{}", usage.map_or_default(|usage| format!(". Usage: {usage}")))]
    Syntax { fault: SyntaxFault, usage: Option<&'static str> },
    #[error("{name} is not online; {}", hint(nearest, "nobody is"))]
    NotOnline { name: PlayerName, nearest: Option<PlayerName> },
    #[error("this world knows no player called {name}; {}", hint(nearest, "nobody has joined yet"))]
    UnknownPlayer { name: PlayerName, nearest: Option<PlayerName> },
    #[error("{name} is not {list}; {}", hint(nearest, "nobody is"))]
    NotListed { name: PlayerName, list: &'static str, nearest: Option<PlayerName> },
    #[error("nobody is online")]
    NobodyOnline,
    #[error("{0}, and this world is not running; start it with `tinore serve`")]
    NotRunning(&'static str),
    /// Other steps of the same command may have been carried out, and the message lists them.
    #[error("{}", .0.join(". "))]
    Refused(Vec<String>),
    #[error(transparent)]
    Link(#[from] LinkError),
}

fn hint(nearest: &Option<PlayerName>, otherwise: &str) -> String {
    nearest.as_ref().map_or(otherwise.into(), |name| format!("the nearest name is {name}"))
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SyntaxFault {
    #[error("the {0} is missing")]
    Missing(&'static str),
    #[error("there is no {what} {typed:?}; the nearest is `{nearest}`")]
    Unknown { what: &'static str, typed: String, nearest: &'static str },
    #[error("{typed:?} is not a {what}; give {wanted}")]
    Invalid { what: &'static str, typed: String, wanted: &'static str },
    #[error("the {what} may take {limit} bytes")]
    TooLong { what: &'static str, limit: usize },
    #[error("{0:?} is one word too many")]
    Extra(String),
    #[error(transparent)]
    Name(#[from] NameError),
}

/// A command that is well formed. Whether its players exist is not known yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    origin: Origin,
    verb: Verb,
}

impl Order {
    /// What it would take from players or the world, for a front end that asks first.
    pub fn consequence(&self) -> Option<&'static str> {
        Some(match self.verb {
            Verb::Kill(_) => "They die at once.",
            Verb::KillMobs(_) => "Those mobs vanish, and drop nothing.",
            Verb::Kick(..) => "They are disconnected, and may join again.",
            Verb::Ban(..) => "They are disconnected, and cannot join until `pardon` lets them.",
            Verb::UseWhitelist(true) => "Only those on the whitelist can play from then on.",
            Verb::Unwhitelist(_) => "While the whitelist is on, they cannot play.",
            Verb::Stop => "The server saves the world, disconnects everyone and stops.",
            _ => return None,
        })
    }
}

/// What `execute` has set.
#[derive(Clone, Debug, Default, PartialEq)]
struct Origin {
    at: Option<PlayerName>,
    dimension: Option<Dimension>,
}

#[derive(Clone, Debug, PartialEq)]
enum Verb {
    Help,
    List,
    Say(String),
    Give(Who, Item, u16),
    Teleport(Who, Destination),
    SetTime(Ticks),
    AddTime(Ticks),
    QueryTime(Clock),
    SetGameMode(Who, GameMode),
    Summon(MobKind, [Coordinate; 3]),
    Kill(Who),
    KillMobs(Option<MobKind>),
    Kick(Who, Reason),
    Ban(Who, Reason),
    Pardon(PlayerName),
    ListBans,
    UseWhitelist(bool),
    Whitelist(Who),
    Unwhitelist(Who),
    ListWhitelist,
    Save,
    Stop,
}

#[derive(Clone, Debug, PartialEq)]
enum Who {
    Everyone,
    Named(PlayerName),
}

#[derive(Clone, Debug, PartialEq)]
enum Destination {
    Player(PlayerName),
    /// With a yaw and a pitch in degrees, if they were given.
    Place([Coordinate; 3], Option<[f64; 2]>),
}

/// In [`tinore_schemas::EntityPos::UNIT`]s.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Coordinate {
    Absolute(i64),
    Relative(i64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Clock {
    Daytime,
    Gametime,
    Day,
}
