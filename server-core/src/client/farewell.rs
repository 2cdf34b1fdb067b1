//! The last packet to a client, which tells it why it is being closed.

use core::fmt;

use tinore_schemas::admin::CloseReason;

use crate::wire::{Packets, SupportedReleases, Version, Writer};

/// The phase that the client believes it is in, since each has its own packet for this.
#[derive(Clone, Copy)]
pub(super) enum Farewell {
    Login,
    Configuration(&'static Version),
    Play(&'static Version),
}

impl Farewell {
    /// `note` is the owner's words, if any. Returns how many bytes it wrote.
    pub fn write(self, reason: CloseReason, note: &str, room: &mut [u8]) -> usize {
        let words = LastWords { reason, note };
        match (self, reason) {
            (Self::Login, CloseReason::UnsupportedVersion { .. }) => Writer::written(room, |out| {
                out.refuse_login(format_args!(
                    "This server plays Minecraft {SupportedReleases}. \
                     Pick one of those in your launcher."
                ))
            }),
            (Self::Login, _) => Writer::written(room, |out| out.refuse_login(words)),
            (Self::Configuration(version), _) => {
                Packets::written(version, room, |out| out.refuse_configuration(words))
            }
            (Self::Play(version), _) => {
                Packets::written(version, room, |out| out.disconnect(words))
            }
        }
    }
}

struct LastWords<'a> {
    reason: CloseReason,
    note: &'a str,
}

impl fmt::Display for LastWords<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.reason, if self.note.is_empty() { "" } else { ": " }, self.note)
    }
}
