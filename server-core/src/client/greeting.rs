//! The phases before play: handshake, status, login and configuration.

use core::net::IpAddr;

use tinore_schemas::PlayerName;
use tinore_schemas::admin::CloseReason;

use super::{Client, Demand, Guest, LOG_IN_WITHIN, Phase};
use crate::Platform;
use crate::game::Game;
use crate::wire::login::{self, Intent, LoginPacket, StatusPacket};
use crate::wire::{ConfigPacket, Packets, VERSIONS, Version, Writer};

/// Whether an address is this machine's or a private network's.
pub(crate) fn is_local(peer: IpAddr) -> bool {
    match peer.to_canonical() {
        IpAddr::V4(v4) => v4.is_loopback() || v4.is_private() || v4.is_link_local(),
        IpAddr::V6(v6) => v6.is_loopback() || v6.is_unique_local() || v6.is_unicast_link_local(),
    }
}

impl Client {
    /// Replies are few and short, and each is given once, so the outbox has room for them all.
    pub(super) fn greet<P: Platform>(
        &mut self,
        packet: &[u8],
        outbox: &mut [u8],
        game: &mut Game<P>,
    ) -> Result<Option<Demand>, CloseReason> {
        match &self.phase {
            Phase::Handshake => match login::read_handshake(packet)? {
                (protocol, Intent::Status) => {
                    self.check_address(game)?;
                    self.phase = Phase::Status { protocol, answered: false }
                }
                (protocol, Intent::Login) => self.phase = Phase::Login { protocol },
            },
            &Phase::Status { protocol, answered } => {
                self.answer_status(login::read_status(packet)?, protocol, answered, outbox, game)?;
            }
            &Phase::Login { protocol } => return self.log_in(packet, protocol, outbox, game),
            Phase::AwaitingAcknowledgement(guest) => {
                let LoginPacket::Acknowledged = login::read_login(packet)? else {
                    return Err(CloseReason::MalformedPacket);
                };
                let start = |room: &mut [u8]| {
                    Packets::written(guest.version, room, Packets::start_configuration)
                };
                self.unsent.append(outbox, start);
                self.phase = Phase::AwaitingPacks(guest.clone());
            }
            _ => return self.configure(packet),
        }
        Ok(None)
    }

    fn check_address<P: Platform>(&self, game: &Game<P>) -> Result<(), CloseReason> {
        (self.is_local || game.state.settings.public).then_some(()).ok_or(CloseReason::NotLocal)
    }

    fn answer_status<P: Platform>(
        &mut self,
        packet: StatusPacket,
        protocol: i32,
        answered: bool,
        outbox: &mut [u8],
        game: &Game<P>,
    ) -> Result<(), CloseReason> {
        match packet {
            StatusPacket::Request if answered => return Err(CloseReason::MalformedPacket),
            StatusPacket::Request => {
                // A client shows a server as compatible if it reports the client's own number.
                let shown = Version::of(protocol).or(VERSIONS.last()).map_or(0, |v| v.protocol);
                let (players, motd) = (game.player_stats(), &game.state.settings.motd);
                let status =
                    |room: &mut [u8]| Writer::written(room, |w| w.status(shown, players, motd));
                self.unsent.append(outbox, status);
                self.phase = Phase::Status { protocol, answered: true };
            }
            StatusPacket::Ping(payload) => {
                self.unsent.append(outbox, |room| Writer::written(room, |w| w.pong(payload)));
                self.start_closing(None, game.now);
            }
        }
        Ok(())
    }

    fn log_in<P: Platform>(
        &mut self,
        packet: &[u8],
        protocol: i32,
        outbox: &mut [u8],
        game: &mut Game<P>,
    ) -> Result<Option<Demand>, CloseReason> {
        self.check_address(game)?;
        let version = Version::of(protocol).ok_or(CloseReason::UnsupportedVersion { protocol })?;
        let LoginPacket::Start { name } = login::read_login(packet)? else {
            return Err(CloseReason::MalformedPacket);
        };
        let name = str::from_utf8(name).ok().and_then(PlayerName::new);
        let name = name.ok_or(CloseReason::InvalidName)?;
        if let Some(dismissal) = game.objection_to(&name) {
            return Ok(Some(Demand::Close(dismissal)));
        }
        if !game.has_place_for(&name) {
            return Err(CloseReason::ServerFull);
        }
        let uuid = crate::offline_uuid(&name);
        self.unsent.append(outbox, |room| Writer::written(room, |w| w.accept_login(&name, uuid)));
        self.phase =
            Phase::AwaitingAcknowledgement(Guest { version, name, view_distance: u8::MAX });
        self.deadline = game.now + LOG_IN_WITHIN;
        Ok(None)
    }

    fn configure(&mut self, packet: &[u8]) -> Result<Option<Demand>, CloseReason> {
        let (awaits_packs, awaits_finish) = (
            matches!(self.phase, Phase::AwaitingPacks(_)),
            matches!(self.phase, Phase::AwaitingFinish(_)),
        );
        let (Phase::AwaitingPacks(guest)
        | Phase::SendingRegistries(guest)
        | Phase::SendingTags(guest)
        | Phase::AwaitingFinish(guest)) = &mut self.phase
        else {
            return Ok(None);
        };
        match guest.version.read_config(packet)? {
            None => {}
            Some(ConfigPacket::ViewDistance(chunks)) => guest.view_distance = chunks,
            Some(ConfigPacket::KnownPacks { has_core }) if awaits_packs => {
                self.constant = guest.version.registries(has_core);
                self.phase = Phase::SendingRegistries(guest.clone());
            }
            Some(ConfigPacket::Finished) if awaits_finish => {
                return Ok(Some(Demand::Join(guest.name.clone())));
            }
            Some(_) => return Err(CloseReason::MalformedPacket),
        }
        Ok(None)
    }

    /// Queues what follows the registries, or the tags, once they have left.
    pub(super) fn continue_configuration(&mut self, outbox: &mut [u8]) -> bool {
        self.phase = match &self.phase {
            Phase::SendingRegistries(guest) => {
                self.constant = guest.version.tags();
                Phase::SendingTags(guest.clone())
            }
            Phase::SendingTags(guest) => {
                let finish = |room: &mut [u8]| {
                    Packets::written(guest.version, room, Packets::finish_configuration)
                };
                self.unsent.append(outbox, finish);
                Phase::AwaitingFinish(guest.clone())
            }
            _ => return false,
        };
        true
    }
}
