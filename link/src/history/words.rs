//! The history's entries in words.

use tinore_schemas::admin::{Deed, Stream};

use crate::names::block_name;
use crate::words::count;

pub fn describe(deed: &Deed) -> String {
    match *deed {
        Deed::Edit { dimension, pos, from, to, .. } => {
            format!("{} {pos}: {} -> {}", dimension.name(), block_name(from), block_name(to))
        }
        Deed::Fill { dimension, area, state, changed } => format!(
            "{} {} to {}: filled with {}, {} changed",
            dimension.name(),
            area.min,
            area.max,
            block_name(state),
            count(changed, "block"),
        ),
        Deed::Load { changed } => format!("a bulk edit of {}", count(changed, "block")),
        Deed::Restore { changed } => format!("a restore, to {}", count(changed, "change")),
    }
}

/// The kind of author whose deeds a stream holds.
pub fn author(stream: Stream) -> &'static str {
    match stream {
        Stream::Players => "player",
        Stream::Admins => "admin",
        Stream::Nature => "nature",
    }
}

/// A player's name, or else the kind of author in brackets.
pub fn who(stream: Stream, deed: &Deed) -> String {
    match deed {
        Deed::Edit { player: Some(name), .. } => name.to_string(),
        _ => format!("({})", author(stream)),
    }
}
