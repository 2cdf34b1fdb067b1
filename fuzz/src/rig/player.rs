//! The least of a game client: it gets as far as a chosen phase, and stays connected.

use tinore_core::wire::{COMPRESSION_THRESHOLD, Clientbound, Reader, Serverbound, Version};

use super::packets::{self, login_start, prefixed, varint};

/// What the server is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Handshake,
    Status,
    Login,
    Acknowledgement,
    KnownPacks,
    Finish,
    Play,
}

pub struct Player {
    version: &'static Version,
    goal: Phase,
    pub phase: Phase,
    /// Whether any packet has come.
    pub is_served: bool,
    pub last_message: Vec<u8>,
}

pub fn handshake(version: &Version, intent: u8) -> Vec<u8> {
    packets::handshake(version.protocol.into(), "localhost", intent)
}

/// Uncompressed, for a connection that has compression on, and still without its length.
pub fn packet(version: &Version, kind: Serverbound, fields: &[&[u8]]) -> Vec<u8> {
    let id = version.serverbound_id(kind).expect("the version has this packet");
    [&[0, id], &fields.concat()[..]].concat()
}

pub fn settings(version: &Version, kind: Serverbound) -> Vec<u8> {
    packet(version, kind, &[&prefixed(b"en_us"), &[2, 0, 1, 0, 1, 0, 1, 0]])
}

pub fn chat(version: &Version, text: &str) -> Vec<u8> {
    packet(version, Serverbound::ChatMessage, &[&prefixed(text.as_bytes()), &[0; 22]])
}

impl Player {
    pub fn start(name: &str, version: &'static Version, goal: Phase, out: &mut Vec<u8>) -> Self {
        if goal > Phase::Handshake {
            out.extend(prefixed(&handshake(version, if goal == Phase::Status { 1 } else { 2 })));
        }
        if goal > Phase::Login {
            out.extend(prefixed(&login_start(name)));
        }
        let phase = goal.min(Phase::Login);
        Self { version, goal, phase, is_served: false, last_message: Vec::new() }
    }

    /// Takes the whole packets from `incoming`.
    pub fn hear(&mut self, incoming: &mut Vec<u8>, out: &mut Vec<u8>) {
        let mut rest = Reader(incoming);
        let mut left = incoming.len();
        while let Ok(frame) = rest.bytes() {
            assert!(!frame.is_empty(), "an empty frame");
            (self.is_served, left) = (true, rest.0.len());
            if self.phase < self.goal || self.phase == Phase::Play {
                self.answer(frame).iter().for_each(|packet| out.extend(prefixed(packet)));
            }
        }
        incoming.drain(..incoming.len() - left);
    }

    fn answer(&mut self, frame: &[u8]) -> Vec<Vec<u8>> {
        let (version, mut fields) = (self.version, Reader(frame));
        if self.phase == Phase::Login {
            // A login's success is the first packet under compression.
            if !frame.starts_with(&[0, 2]) {
                return Vec::new();
            }
            let acknowledgement = vec![vec![0, 3], settings(version, Serverbound::ConfigSettings)];
            self.phase = Phase::Acknowledgement;
            return self.advance(Phase::KnownPacks, acknowledgement);
        }
        let inflated_len = fields.varint().unwrap() as usize;
        if inflated_len > 0 {
            assert!(inflated_len >= COMPRESSION_THRESHOLD, "a short packet is compressed");
            return Vec::new();
        }
        let id = fields.varint().unwrap();
        let is = |kind| i32::from(version.id(kind)) == id;
        let reply = |kind, fields: &[u8]| vec![packet(version, kind, &[fields])];
        match self.phase {
            Phase::KnownPacks if is(Clientbound::ConfigSelectKnownPacks) => {
                self.advance(Phase::Finish, reply(Serverbound::ConfigSelectKnownPacks, fields.0))
            }
            Phase::Finish if is(Clientbound::ConfigFinishConfiguration) => {
                self.advance(Phase::Play, reply(Serverbound::ConfigFinishConfiguration, &[]))
            }
            Phase::Play if is(Clientbound::KeepAlive) => reply(Serverbound::KeepAlive, fields.0),
            Phase::Play if is(Clientbound::Position) => {
                reply(Serverbound::TeleportConfirm, &varint(fields.varint().unwrap()))
            }
            Phase::Play if is(Clientbound::SystemChat) => {
                self.last_message = fields.0.to_vec();
                Vec::new()
            }
            _ => Vec::new(),
        }
    }

    fn advance(&mut self, phase: Phase, packets: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        if phase > self.goal {
            return Vec::new();
        }
        self.phase = phase;
        packets
    }
}
