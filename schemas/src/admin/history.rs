//! Who changed what, and when.

use postcard_schema::Schema;
use serde::{Deserialize, Serialize};

use crate::changes::as_bytes;
use crate::{BlockBox, BlockPos, BlockState, Dimension, PlayerName};

/// Each has room of its own, so no flood or fill pushes out what players did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum Stream {
    #[serde(rename = "players")]
    Players,
    #[serde(rename = "admins")]
    Admins,
    #[serde(rename = "nature")]
    Nature,
}

impl Stream {
    pub const ALL: [Self; 3] = [Self::Players, Self::Admins, Self::Nature];
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HistoryEntry {
    /// Counts up within its stream. A restore starts the history again.
    pub number: u64,
    /// On the world's clock: seconds that count only while a server runs.
    pub time: u32,
    pub deed: Deed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Deed {
    Edit {
        /// `None` in the admins' and nature's streams.
        player: Option<PlayerName>,
        dimension: Dimension,
        pos: BlockPos,
        from: BlockState,
        to: BlockState,
    },
    Fill {
        dimension: Dimension,
        area: BlockBox,
        state: BlockState,
        changed: u32,
    },
    Load {
        changed: u32,
    },
    Restore {
        changed: u32,
    },
}

/// Ties one run of the server to the calendar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Anchor {
    /// The world's time when that run began.
    pub since: u32,
    /// The world's time and the calendar's, in seconds since 1970, at one moment of it.
    pub time: u32,
    /// 0 if the runs from this one up to the next anchor never learned the date.
    pub unix_time: u64,
}

/// Oldest first.
pub type Anchors = heapless::Vec<Anchor, 32>;

/// [`Anchors`] in postcard, which keeps replies small on a board's stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct PackedAnchors<'a>(
    #[serde(serialize_with = "as_bytes")]
    #[postcard(schema = _)]
    pub &'a [u8],
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct HistoryPage<'a> {
    /// The number of the stream's oldest entry. Above 0, older ones are gone.
    pub first: u64,
    /// The number that its next entry will get.
    pub end: u64,
    /// [`HistoryEntry`]s in postcard, end to end and oldest first. None means that there are no more.
    #[serde(serialize_with = "as_bytes")]
    #[postcard(schema = _)]
    pub entries: &'a [u8],
}
