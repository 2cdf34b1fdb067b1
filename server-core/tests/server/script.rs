//! A login as fixed bytes, so that a test can stop it in any phase or cut it anywhere.

use std::time::Duration;

use tinore_core::Link;
use tinore_core::wire::Serverbound;

use crate::bot::{Bot, Stage, handshake, prefixed};
use crate::packets::login_start;
use crate::sim::*;

pub const GAME: Link = Link::Game { peer: LOOPBACK };

/// What the server is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub enum Phase {
    Handshake,
    Status,
    Login,
    Acknowledgement,
    Packs,
    Finish,
    Play,
}

impl Phase {
    pub const ALL: [Self; 7] = [
        Self::Handshake,
        Self::Status,
        Self::Login,
        Self::Acknowledgement,
        Self::Packs,
        Self::Finish,
        Self::Play,
    ];

    /// What a client says to get on from here.
    pub fn step(self, name: &str) -> Vec<u8> {
        let config = |kind, fields| bytes_of(Stage::Configuration, |bot| bot.send(kind, fields));
        match self {
            Self::Handshake => handshake(772, "localhost", 2),
            Self::Login => prefixed(&login_start(name)),
            Self::Acknowledgement => prefixed(&[0, 3]),
            Self::Packs => config(Serverbound::ConfigSelectKnownPacks, &[&[0]]),
            Self::Finish => config(Serverbound::ConfigFinishConfiguration, &[]),
            Self::Status | Self::Play => Vec::new(),
        }
    }
}

pub fn bytes_of(stage: Stage, speak: impl FnOnce(&mut Bot)) -> Vec<u8> {
    let mut bot = Bot { stage, ..Bot::default() };
    speak(&mut bot);
    bot.outgoing
}

impl Sim {
    /// No time passes.
    pub fn feed(&mut self, bot: BotId, bytes: &[u8]) {
        self[bot].outgoing.extend(bytes);
        self.run(Duration::ZERO);
    }

    /// A client that says nothing by itself, not even to a keep-alive.
    pub fn stop_at(&mut self, phase: Phase, name: &str) -> BotId {
        let bot = self.connect(GAME);
        if phase == Phase::Status {
            self.feed(bot, &handshake(772, "localhost", 1));
        } else {
            let before = Phase::ALL.into_iter().filter(|&it| it < phase);
            before.for_each(|it| self.feed(bot, &it.step(name)));
        }
        assert!(self[bot].id.is_some(), "{phase:?}");
        bot
    }

    pub fn go_on_from(&mut self, bot: BotId, phase: Phase, name: &str) {
        let rest = Phase::ALL.into_iter().filter(|&it| it >= phase);
        rest.for_each(|it| self.feed(bot, &it.step(name)));
    }

    #[track_caller]
    pub fn assert_closed(&self, bot: BotId, reason: &str) {
        let last = self.log.last();
        assert!(self[bot].id.is_none(), "not closed for {reason}");
        assert!(last.is_some_and(|line| line.ends_with(reason)), "{last:?} is not {reason}");
    }
}
