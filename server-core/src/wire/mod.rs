//! The game protocol's encodings, for every version that can join. Knows no connection.

pub mod chunk;
mod commands;
mod entities;
mod float;
mod framing;
#[rustfmt::skip]
mod generated;
mod inbound;
mod layouts;
pub(crate) mod login;
mod outbound;
mod reader;
mod version;
mod windows;
mod writer;

pub(crate) use commands::Grammar;
pub(crate) use entities::{EntityId, EntityKind, Gear, Looks, Pose};
pub use framing::MAX_PACKET_LEN;
pub(crate) use framing::{Deframer, Framing, INBOX_LEN};
pub use generated::{COMPRESSION_THRESHOLD, Clientbound, Serverbound, VERSIONS};
pub use inbound::Face;
pub(crate) use inbound::{Action, CHAT_LIMIT, ConfigPacket, Gaze, Hand, PlayPacket, Touch};
pub(crate) use outbound::Packets;
pub use reader::{Malformed, Reader};
pub use version::{SupportedReleases, Version};
pub(crate) use windows::{Button, Click, Conjuring, Revision, WindowClick, WindowId, WindowKind};
pub use writer::{NoRoom, Sent, Writer};
