//! What the toolkit asks and what the server answers.

use postcard_schema::{Key, Options, Schema, key};
use serde::{Deserialize, Serialize};

use super::{
    BoardInfo, BoardRequest, Command, Disconnects, HistoryPage, LogEntry, MobPage, PackedAnchors,
    PlayerPage, ScanResult, Status, Stream, Timing, ViewEnd, ViewPart, ViewRequest, WorldFault,
    WorldInfo,
};
use crate::{
    BlockBox, BlockPos, BlockState, ChunkKey, Dimension, PlayerName, PlayerRecord, Settings,
    WorldParts,
};

/// A hash of the shape of every message. Two ends with different ones cannot talk.
pub const FINGERPRINT: [u8; 8] =
    Key::new(&Options::DEFAULT, &[key::Item::Schema(<(ToServer, ToToolkit)>::SCHEMA)]).to_bytes();

/// The first message each way. Its layout, and its place as variant 0, never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Hello {
    pub fingerprint: [u8; 8],
    /// Major, minor and patch, to tell which end is older.
    pub version: [u16; 3],
    /// The longest message that the sender takes, before sealing and framing.
    pub max_message: u32,
    /// Seconds since 1970, or 0 from a sender with no calendar.
    pub unix_time: u64,
}

impl Hello {
    pub fn new(max_message: usize, unix_time: u64) -> Self {
        let version = [
            env!("CARGO_PKG_VERSION_MAJOR"),
            env!("CARGO_PKG_VERSION_MINOR"),
            env!("CARGO_PKG_VERSION_PATCH"),
        ];
        Self {
            fingerprint: FINGERPRINT,
            version: version.map(|number| number.parse().unwrap_or_default()),
            max_message: u32::try_from(max_message).unwrap_or(u32::MAX),
            unix_time,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum ToServer<'a> {
    Hello(Hello),
    /// Ids count up. Sending the last id again repeats the reply, not the effect.
    Request {
        id: u32,
        #[serde(borrow)]
        request: Request<'a>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum ToToolkit<'a> {
    Hello(Hello),
    Reply {
        id: u32,
        #[serde(borrow)]
        reply: Result<Reply<'a>, Refusal>,
    },
    Event(Event<'a>),
}

/// A request that changes the world is answered once the change is durable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum Request<'a> {
    /// Answered with [`Reply::Info`].
    Info,
    /// Answered with [`Reply::Status`].
    Status,
    /// Online players from this slot on; answered with [`Reply::Players`].
    Players {
        from: u16,
    },
    /// Answered with [`Reply::Mobs`].
    Mobs {
        from: u16,
    },
    /// Replaces this link's subscriptions. Logs start with those that the server still holds.
    Subscribe(Topics),
    /// Answered with [`Reply::Block`].
    Block {
        dimension: Dimension,
        pos: BlockPos,
    },
    /// Answered with [`Reply::Page`]. The first request has no cursor.
    Read {
        scope: ReadScope,
        cursor: Option<ReadCursor>,
    },
    /// All of the box or none of it; answered with [`Reply::Edited`].
    Fill {
        dimension: Dimension,
        area: BlockBox,
        state: BlockState,
    },
    /// Starts an upload, which has no effect before [`Request::Apply`] and ends with the link.
    Begin(BulkKind),
    /// The next parts of the upload, in the order of a whole world.
    Stage(#[serde(borrow)] WorldParts<'a>),
    /// All of the upload or none of it; answered with [`Reply::Edited`].
    Apply,
    /// Changes only the settings that differ between the two, so that admins who change different
    /// ones at once all succeed.
    Configure {
        from: Settings,
        to: Settings,
    },
    /// Answered with [`Reply::Edited`], which counts the things that are now different.
    Command(#[serde(borrow)] Command<'a>),
    Board(BoardRequest),
    /// The entries from this number on; answered with [`Reply::History`].
    History {
        stream: Stream,
        from: u64,
    },
    /// Answered with [`Reply::Anchors`].
    Anchors,
    /// Answered with [`Reply::Timing`].
    Timing,
    /// Answered with [`Reply::Disconnects`].
    Disconnects,
    /// One who is online or remembered; answered with [`Reply::Player`].
    Player(PlayerName),
    /// Ends this link's [`Event::View`]s, and perhaps starts new ones, with a whole frame.
    Follow(Option<ViewRequest>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum BulkKind {
    /// Changes and containers, laid over the world.
    Load,
    /// A whole world, in place of the present one.
    Restore,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Topics {
    /// Milliseconds between [`Event::Status`] readings; 0 for none.
    pub status_ms: u16,
    /// The mob table with each reading.
    pub mobs: bool,
    pub logs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum ReadScope {
    /// Changes alone, in ascending order and each once, as they are when their page is read.
    Changes { dimension: Option<Dimension>, area: Option<BlockBox> },
    /// The whole world as it is when the last page is read. To that end, pages also carry what
    /// changed since the earlier ones: of two parts about the same thing, the later holds.
    Snapshot,
    /// The players that the world remembers, each as they are when their page is read.
    Players,
    /// The whitelist and the bans, likewise.
    Access,
    /// The containers of one dimension whose x lies in this range, likewise.
    Containers { dimension: Dimension, min_x: i32, max_x: i32 },
}

/// Where a read goes on. The toolkit hands it back as it came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct ReadCursor {
    pub stage: ReadStage,
    /// How far the reader has been told of edits.
    pub edits: u64,
    /// Changes with each of the server's edits that pages cannot carry, which spoils a snapshot.
    pub era: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum ReadStage {
    Changes { chunk: ChunkKey, index: u32 },
    Containers { after: Option<(Dimension, BlockPos)> },
    Ground { page: u8 },
    Access { from: u64 },
    Players { from: u64 },
    Finishing,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Page<'a> {
    #[serde(borrow)]
    pub parts: WorldParts<'a>,
    /// `None` on the last page.
    pub next: Option<ReadCursor>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct EditOutcome {
    /// Blocks that are now different; after a restore, the changes that the world holds.
    pub changed: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum Reply<'a> {
    Done,
    Info(WorldInfo),
    Status(Status),
    Players(PlayerPage),
    Mobs(MobPage),
    Block { state: BlockState, terrain: BlockState },
    Page(#[serde(borrow)] Page<'a>),
    Edited(EditOutcome),
    Board(BoardInfo),
    Networks(ScanResult),
    History(#[serde(borrow)] HistoryPage<'a>),
    Anchors(#[serde(borrow)] PackedAnchors<'a>),
    Timing(Timing),
    Disconnects(Disconnects),
    Player(PlayerRecord),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum Event<'a> {
    /// Also sent unasked to an admin who waits for a job, as a sign of life.
    Status {
        status: Status,
        /// How many of the follow view's events came before this one.
        view_parts: u16,
    },
    Mobs(MobPage),
    Log(#[serde(borrow)] LogEntry<'a>),
    /// The link was too slow for the log, and some entries are gone.
    LogsMissed,
    View(#[serde(borrow)] ViewPart<'a>),
    ViewEnded(ViewEnd),
}

/// Why a request was not carried out. The world is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema, thiserror::Error)]
pub enum Refusal {
    #[error("another fill, load or restore is under way")]
    Busy,
    #[error("the world changed faster than it could be read")]
    Outpaced,
    #[error("the world's store has no room for that")]
    Full,
    #[error("that place is outside the world")]
    OutsideWorld,
    #[error("that is more than the {limit} blocks that one edit may cover")]
    TooLarge { limit: u64 },
    #[error("the server does not have that generator, or does not take its options")]
    UnknownGenerator,
    #[error("that player is not online")]
    NotOnline,
    #[error("that player is online")]
    PlayerIsOnline,
    #[error("that player is dead, and has yet to respawn")]
    PlayerIsDead,
    #[error("the world remembers no such player")]
    UnknownPlayer,
    #[error("the inventory has no room for all of it")]
    InventoryFull,
    #[error("the server holds {limit} mobs at most; `kill` makes room")]
    TooManyMobs { limit: u16 },
    #[error("that mob is no longer there")]
    MobIsGone,
    #[error("the whitelist and the bans hold {limit} names together; remove one first")]
    TooManyNames { limit: u32 },
    #[error("the request is malformed or out of order")]
    Malformed,
    #[error("the world's storage failed")]
    Storage,
    #[error("that is for a board, and this server is not one")]
    NotABoard,
    #[error("{0}")]
    NoWorld(WorldFault),
}
