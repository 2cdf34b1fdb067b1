//! Decides which greetings on the admin port are answered.
//!
//! Telling a wrong key is cheap, but an answer costs a key exchange, and anyone who has recorded
//! a greeting can send it again. So repeats are refused, and answers that lead nowhere are rationed.

use heapless::HistoryBuf;
use tinore_schemas::admin::{AdminKey, CloseReason, Handshake};

use crate::Instant;
use crate::rate::{Debt, Rate};

const FAILURES: Rate = Rate { a_second: 1, at_once: 10 };

pub(crate) struct Gate {
    /// With none, nobody gets in.
    pub key: Option<AdminKey>,
    /// The ends of the greetings last answered, which are parts of their tags.
    answered: HistoryBuf<[u8; 4], 8>,
    failures: Debt,
}

impl Gate {
    pub fn new(key: Option<AdminKey>) -> Self {
        Self { key, answered: HistoryBuf::new(), failures: Debt::default() }
    }

    pub fn admit(&mut self, greeting: &[u8], now: Instant) -> Result<(), CloseReason> {
        let (key, tag) =
            self.key.as_ref().zip(greeting.last_chunk()).ok_or(CloseReason::WrongKey)?;
        if self.answered.contains(tag) {
            return Err(CloseReason::DamagedFrame);
        } else if !self.failures.allows_one_more(&FAILURES, now) {
            return Err(CloseReason::TooManyHandshakes);
        }
        Handshake::check(key, greeting).or(Err(CloseReason::WrongKey))?;
        self.answered.write(*tag);
        Ok(())
    }

    /// A peer that was answered has gone without proving that it has the key.
    pub fn note_failure(&mut self, now: Instant) {
        self.failures.add(1, &FAILURES, now);
    }
}
