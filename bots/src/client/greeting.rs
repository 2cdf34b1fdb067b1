//! The phases before play: handshake, login and configuration.

use std::net::SocketAddr;

use tinore_core::offline_uuid;
use tinore_core::wire::{Clientbound, Reader, Serverbound};
use tinore_schemas::PlayerName;

use super::{Client, VIEW_DISTANCE, text};
use crate::error::{BotError, Result};

// The ids of the handshake and the login, which are alike in every version.
const HANDSHAKE: u8 = 0;
const LOGIN_INTENT: u8 = 2;
const LOGIN_START: u8 = 0;
const PLUGIN_ANSWER: u8 = 2;
const LOGIN_ACKNOWLEDGED: u8 = 3;
const REFUSAL: i32 = 0;
const ENCRYPTION: i32 = 1;
const SUCCESS: i32 = 2;
const COMPRESSION: i32 = 3;
const PLUGIN_QUESTION: i32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Login,
    Configuration,
    Play,
}

impl Client {
    pub(super) fn greet(&mut self, address: SocketAddr, name: &PlayerName) {
        let (protocol, host) = (self.connection.version.protocol, address.ip().to_string());
        self.connection.send_id(HANDSHAKE, |w| {
            w.varint(protocol).string(&host).i16(address.port() as i16).varint(LOGIN_INTENT)
        });
        self.connection.send_id(LOGIN_START, |w| w.string(name.as_str()).raw(&offline_uuid(name)));
    }

    pub(super) fn hear_login(&mut self, id: i32, mut r: Reader<'_>) -> Result {
        match id {
            REFUSAL => {
                let why = text::from_json(r.bytes()?);
                return Err(why.map_or(BotError::Malformed, BotError::SentAway));
            }
            ENCRYPTION => return Err(BotError::NeedsAccount),
            COMPRESSION => self.connection.is_compressed = r.varint()? >= 0,
            PLUGIN_QUESTION => {
                let (question, is_understood) = (r.varint()?, false);
                self.connection.send_id(PLUGIN_ANSWER, |w| w.varint(question).bool(is_understood));
            }
            SUCCESS => {
                self.connection.send_id(LOGIN_ACKNOWLEDGED, |w| w);
                self.phase = Phase::Configuration;
                self.send_settings();
            }
            _ => return Err(BotError::Malformed),
        }
        Ok(())
    }

    fn send_settings(&mut self) {
        let (all_chat, colours, all_skin_parts, right_hand) = (0, true, 0x7F, 1);
        let (filters_text, is_listed, all_particles) = (false, true, 0);
        self.connection.send(Serverbound::ConfigCustomPayload, |w| {
            w.string("minecraft:brand").string("tinore-bots")
        });
        self.connection.send(Serverbound::ConfigSettings, |w| {
            w.string("en_us").u8(VIEW_DISTANCE).varint(all_chat).bool(colours).u8(all_skin_parts);
            w.varint(right_hand).bool(filters_text).bool(is_listed).varint(all_particles)
        });
    }

    pub(super) fn hear_configuration(&mut self, kind: Clientbound, r: Reader<'_>) {
        // Each is answered with its own fields. To have every pack spares the server its data.
        let answer = match kind {
            Clientbound::ConfigKeepAlive => Serverbound::ConfigKeepAlive,
            Clientbound::ConfigPing => Serverbound::ConfigPong,
            Clientbound::ConfigSelectKnownPacks => Serverbound::ConfigSelectKnownPacks,
            Clientbound::ConfigFinishConfiguration => {
                self.phase = Phase::Play;
                Serverbound::ConfigFinishConfiguration
            }
            _ => return,
        };
        self.connection.send(answer, |w| w.raw(r.0));
    }
}
