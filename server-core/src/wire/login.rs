//! The packets before configuration: handshake, status and login. They are alike in every version.

use core::fmt::{self, Write};

use serde::Serialize;
use tinore_schemas::PlayerName;
use tinore_schemas::admin::PlayerStats;

use super::reader::{Malformed, Reader};
use super::writer::{Sent, Writer};
use super::{COMPRESSION_THRESHOLD, SupportedReleases};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Intent {
    Status,
    Login,
}

/// Returns the client's protocol number and what it came for.
pub(crate) fn read_handshake(packet: &[u8]) -> Result<(i32, Intent), Malformed> {
    let mut r = Reader(packet);
    let (id, protocol) = (r.varint()?, r.varint()?);
    let (_host, _port) = (r.bytes()?, r.i16()?);
    match (id, r.varint()?) {
        (0, 1) => Ok((protocol, Intent::Status)),
        // 3 is a transfer from another server.
        (0, 2 | 3) => Ok((protocol, Intent::Login)),
        _ => Err(Malformed),
    }
}

pub(crate) enum StatusPacket {
    Request,
    Ping(u64),
}

pub(crate) fn read_status(packet: &[u8]) -> Result<StatusPacket, Malformed> {
    let mut r = Reader(packet);
    match r.varint()? {
        0 => Ok(StatusPacket::Request),
        1 => r.u64().map(StatusPacket::Ping),
        _ => Err(Malformed),
    }
}

pub(crate) enum LoginPacket<'a> {
    Start { name: &'a [u8] },
    Acknowledged,
}

pub(crate) fn read_login(packet: &[u8]) -> Result<LoginPacket<'_>, Malformed> {
    let mut r = Reader(packet);
    match r.varint()? {
        0 => Ok(LoginPacket::Start { name: r.bytes()? }),
        3 => Ok(LoginPacket::Acknowledged),
        _ => Err(Malformed),
    }
}

#[derive(Serialize)]
struct ServerListing<'a> {
    version: ListedVersion,
    players: PlayerStats,
    description: Text<&'a str>,
}

#[derive(Serialize)]
struct ListedVersion {
    name: heapless::String<160>,
    protocol: u16,
}

#[derive(Serialize)]
struct Text<T> {
    text: T,
}

fn rendered(text: impl fmt::Display) -> heapless::String<160> {
    let mut rendered = heapless::String::new();
    // Our own messages all fit; a longer one would only be cut short.
    let _ = write!(rendered, "{text}");
    rendered
}

impl Writer<'_> {
    pub fn status(&mut self, protocol: u16, players: PlayerStats, motd: &str) -> Sent {
        let version = ListedVersion { name: rendered(SupportedReleases), protocol };
        let listing = ServerListing { version, players, description: Text { text: motd } };
        self.plain_packet(0, |w| w.json(&listing))
    }

    pub fn pong(&mut self, payload: u64) -> Sent {
        self.plain_packet(1, |w| w.u64(payload))
    }

    pub fn refuse_login(&mut self, why: impl fmt::Display) -> Sent {
        self.plain_packet(0, |w| w.json(&Text { text: rendered(why) }))
    }

    /// Turns compression on, and then reports success under it.
    pub fn accept_login(&mut self, name: &PlayerName, uuid: [u8; 16]) -> Sent {
        self.plain_packet(3, |w| w.varint(COMPRESSION_THRESHOLD as i32))?;
        self.packet(2, |w| w.raw(&uuid).string(name.as_str()).varint(0))
    }
}
