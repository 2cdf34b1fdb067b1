//! A socket that carries whole packets, with or without compression.

use std::io::ErrorKind;
use std::net::SocketAddr;

use tinore_core::wire::{Malformed, Reader, Serverbound, Version, Writer};
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;

use crate::error::{BotError, Result};
use crate::ground::Packed;

/// A length has at most this many bytes, which limits a packet to 2 MiB.
const LENGTH_BYTES: usize = 3;
/// The protocol's limit on an inflated packet.
const MOST_INFLATED: usize = 8 << 20;
const READ_BYTES: usize = 8 << 10;
/// Holds the longest packet that a client here sends: a chat message.
const PACKET_BYTES: usize = 1 << 10;
/// A server that leaves this much unread has stopped.
const MOST_UNSENT: usize = 256 << 10;

pub(super) struct Connection {
    stream: TcpStream,
    pub version: &'static Version,
    pub is_compressed: bool,
    pub inbox: Vec<u8>,
    outbox: Vec<u8>,
}

impl Connection {
    pub async fn open(address: SocketAddr, version: &'static Version) -> Result<Self> {
        let stream = TcpStream::connect(address).await.map_err(BotError::Unreachable)?;
        stream.set_nodelay(true)?;
        Ok(Self { stream, version, is_compressed: false, inbox: Vec::new(), outbox: Vec::new() })
    }

    pub fn send(
        &mut self,
        kind: Serverbound,
        fields: impl for<'w, 'a> FnOnce(&'w mut Writer<'a>) -> &'w mut Writer<'a>,
    ) {
        if let Some(id) = self.version.serverbound_id(kind) {
            self.send_id(id, fields);
        }
    }

    pub fn send_id(
        &mut self,
        id: u8,
        fields: impl for<'w, 'a> FnOnce(&'w mut Writer<'a>) -> &'w mut Writer<'a>,
    ) {
        let mut packet = [0; PACKET_BYTES];
        let len = Writer::written(&mut packet, |w| match self.is_compressed {
            true => w.packet(id, |w| fields(w)),
            false => w.plain_packet(id, |w| fields(w)),
        });
        self.outbox.extend_from_slice(&packet[..len]);
    }

    /// Sends what the socket has room for. A write that fails is left for reading to explain,
    /// since the server's reason may be waiting there.
    pub fn flush(&mut self) -> Result {
        if !self.outbox.is_empty() {
            match self.stream.try_write(&self.outbox) {
                Ok(len) => drop(self.outbox.drain(..len)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(_) => self.outbox.clear(),
            }
        }
        if self.outbox.len() > MOST_UNSENT { Err(BotError::Silent) } else { Ok(()) }
    }

    /// Adds to the inbox, and returns how many bytes. It loses nothing if it is cancelled.
    pub async fn read(&mut self) -> Result<usize> {
        self.inbox.reserve(READ_BYTES);
        match self.stream.read_buf(&mut self.inbox).await? {
            0 => Err(BotError::Closed),
            len => Ok(len),
        }
    }

    /// Takes a packet off the front of `bytes`, if all of it is there.
    pub fn cut<'a>(&self, bytes: &mut &'a [u8]) -> Result<Option<Packed<&'a [u8]>>> {
        let mut length = Reader(&bytes[..bytes.len().min(LENGTH_BYTES)]);
        if length.varint().is_err() && bytes.len() >= LENGTH_BYTES {
            return Err(BotError::Malformed);
        }
        let mut rest = Reader(bytes);
        let Ok(mut frame) = rest.bytes().map(Reader) else { return Ok(None) };
        *bytes = rest.0;
        let inflated = if self.is_compressed { frame.varint()? } else { 0 };
        let inflated = usize::try_from(inflated).ok().filter(|&len| len <= MOST_INFLATED);
        let inflated_len = Some(inflated.ok_or(Malformed)?).filter(|&len| len > 0);
        Ok(Some(Packed { bytes: frame.0, inflated_len }))
    }
}
