//! Decides which greetings on the admin port are answered.
//!
//! Telling a wrong key is cheap, but an answer costs a key exchange, and anyone who has recorded
//! a greeting can send it again. So repeats are refused, and answers that lead nowhere are rationed.

use core::time::Duration;

use heapless::HistoryBuf;
use tinore_schemas::admin::{AdminKey, CloseReason, Handshake, Session};

use crate::Instant;

const FAILURES_AT_ONCE: u32 = 10;
const FORGIVEN_AFTER: Duration = Duration::from_secs(1);

pub(crate) struct Gate {
    /// With none, nobody gets in.
    pub key: Option<AdminKey>,
    /// The ends of the greetings last answered, which are parts of their tags.
    answered: HistoryBuf<[u8; 4], 8>,
    /// When every failure so far will have been forgiven.
    all_forgiven: Instant,
}

impl Gate {
    pub fn new(key: Option<AdminKey>, now: Instant) -> Self {
        Self { key, answered: HistoryBuf::new(), all_forgiven: now }
    }

    pub fn answer(
        &mut self,
        greeting: &[u8],
        entropy: [u8; 32],
        now: Instant,
    ) -> Result<(Session, [u8; Handshake::MESSAGE_LEN]), CloseReason> {
        let (key, tag) =
            self.key.as_ref().zip(greeting.last_chunk()).ok_or(CloseReason::WrongKey)?;
        if self.answered.contains(tag) {
            return Err(CloseReason::DamagedFrame);
        } else if self.all_forgiven > now + FORGIVEN_AFTER * (FAILURES_AT_ONCE - 1) {
            return Err(CloseReason::TooManyHandshakes);
        }
        let answer = Handshake::answer(key, entropy, greeting).or(Err(CloseReason::WrongKey))?;
        self.answered.write(*tag);
        Ok(answer)
    }

    /// A peer that was answered has gone without proving that it has the key.
    pub fn note_failure(&mut self, now: Instant) {
        self.all_forgiven = self.all_forgiven.max(now) + FORGIVEN_AFTER;
    }
}
