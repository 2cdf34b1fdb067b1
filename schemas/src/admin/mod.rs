//! The admin link: one protocol for serial ports, TCP and worlds opened in the toolkit's process.
//!
//! Each end first sends a [`Hello`]. Then the toolkit sends numbered [`Request`]s, one at a time,
//! and the server sends a [`Reply`] to each, and [`Event`]s for what was subscribed to.
//! On TCP a [`Handshake`] comes before all that, and seals every later frame.

mod board;
mod command;
mod disconnects;
mod escape;
mod frame;
mod history;
mod log;
mod messages;
mod secure;
mod telemetry;
mod timing;
mod view;
mod wifi;

pub use board::{
    ADMIN_PORT, BoardInfo, BoardRequest, BoardStatus, Chip, GAME_PORT, PanicMessage, ResetCause,
    ScanResult, WorldFault,
};
pub use command::Command;
pub use disconnects::{CloseReason, Disconnect, Disconnects};
pub use escape::{Escaped, steers_terminal};
pub use frame::{BadFrame, FrameDecoder, FrameTooLong, encode_frame, max_payload};
pub use history::{Anchor, Anchors, Deed, HistoryEntry, HistoryPage, PackedAnchors, Stream};
pub use log::{Harm, LogEntry, LogEvent};
pub use messages::{
    BulkKind, EditOutcome, Event, FINGERPRINT, Hello, Page, ReadCursor, ReadScope, ReadStage,
    Refusal, Reply, Request, ToServer, ToToolkit, Topics,
};
pub use secure::{AdminKey, Ephemeral, Handshake, NotAuthentic, Session};
pub use telemetry::{
    Backlog, JobProgress, MobInfo, MobKind, MobPage, MobStats, Mood, PlayerInfo, PlayerPage,
    PlayerStats, Status, StoreUsage, TickStats, Traffic, WorldInfo,
};
pub use timing::{SlowTick, SlowTicks, Timing, Work, WorkTotals};
pub use view::{
    Figure, FrameLost, Replica, ViewBase, ViewCell, ViewEnd, ViewMode, ViewPart, ViewRequest,
    ViewWindow, pack_cells, packed_len,
};
pub use wifi::{
    Address, BadSetting, Country, Credentials, HostName, Network, Networks, Password, Security,
    Ssid, TxPower, WifiFault, WifiState,
};
