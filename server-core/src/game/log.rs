//! The latest log entries, chat among them, for players and admins to read at their own pace.
//! Private letters share the ring, so that a player reads all lines in order.

use serde::{Deserialize, Serialize};
use tinore_schemas::admin::{LogEntry, LogEvent};

use super::Letter;
use crate::Memory;
use crate::feed::{Cursor, Feed, Overrun};

/// The longest is a chat message of 256 three-byte characters.
pub(crate) const MAX_LOG_ENTRY: usize = 800;
/// Strangers must not be able to push chat out of the ring. Telemetry still counts them all.
const REJECTIONS_A_SECOND: u8 = 30;
const PREFIX_LEN: usize = 2;

#[derive(Serialize, Deserialize)]
pub(crate) enum Line<'a> {
    Public(#[serde(borrow)] LogEntry<'a>),
    Private(#[serde(borrow)] Letter<'a>),
}

/// Entries are kept in postcard, each after its length.
pub(crate) struct Log<M: Memory> {
    bytes: Feed<M, u8>,
    oldest: Cursor,
    /// A second of uptime, and the rejections that were logged in it.
    rejections: (u32, u8),
    /// The head at the last tick but one, and at the last. Players are woken to read at each.
    ticks: [Cursor; 2],
}

impl<M: Memory> Log<M> {
    pub fn new(ring: M::Slice<u8>) -> Self {
        let start = Cursor::default();
        Self { bytes: Feed::new(ring), oldest: start, rejections: (0, 0), ticks: [start; 2] }
    }

    pub fn handle_tick(&mut self) {
        self.ticks = [self.ticks[1], self.head()];
    }

    /// The bytes that a player who keeps up may not have had a turn to read.
    pub fn fresh_bytes(&self) -> u64 {
        self.head().0 - self.ticks[0].0
    }

    pub fn oldest(&self) -> Cursor {
        self.oldest
    }

    pub fn head(&self) -> Cursor {
        self.bytes.head()
    }

    pub fn capacity(&self) -> usize {
        self.bytes.capacity()
    }

    pub fn push(&mut self, uptime_ms: u64, event: LogEvent<'_>) {
        if matches!(event, LogEvent::Rejected { .. }) {
            let (second, (last, logged)) = ((uptime_ms / 1000) as u32, self.rejections);
            self.rejections = (second, if second == last { logged.saturating_add(1) } else { 1 });
            if self.rejections.1 > REJECTIONS_A_SECOND {
                return;
            }
        }
        self.push_line(&Line::Public(LogEntry { uptime_ms, event }));
    }

    pub fn push_letter(&mut self, letter: Letter<'_>) {
        self.push_line(&Line::Private(letter));
    }

    fn push_line(&mut self, line: &Line<'_>) {
        let mut buffer = [0; MAX_LOG_ENTRY];
        let Ok(entry) = postcard::to_slice(line, &mut buffer) else {
            return;
        };
        let end = self.head().0 + (PREFIX_LEN + entry.len()) as u64;
        while end - self.oldest.0 > self.bytes.capacity() as u64 {
            let mut next = self.oldest;
            let len = self.entry_len(&mut next);
            next.advance(len);
            self.oldest = next;
        }
        let prefix = (entry.len() as u16).to_le_bytes();
        prefix.iter().chain(&*entry).for_each(|&byte| self.bytes.push(byte));
    }

    /// Returns the entry at `cursor`, and the cursor after it.
    pub fn read<'a>(
        &self,
        mut cursor: Cursor,
        buffer: &'a mut [u8; MAX_LOG_ENTRY],
    ) -> Result<(Line<'a>, Cursor), Overrun> {
        if !(self.oldest..self.head()).contains(&cursor) {
            return Err(Overrun);
        }
        let entry = buffer.get_mut(..self.entry_len(&mut cursor)).ok_or(Overrun)?;
        self.copy(&mut cursor, entry);
        Ok((postcard::from_bytes(entry).map_err(|_| Overrun)?, cursor))
    }

    /// The first cursor from this one on that is not at a letter.
    pub fn skip_letters(&self, mut cursor: Cursor, buffer: &mut [u8; MAX_LOG_ENTRY]) -> Cursor {
        while let Ok((Line::Private(_), next)) = self.read(cursor, buffer) {
            cursor = next;
        }
        cursor
    }

    fn entry_len(&self, cursor: &mut Cursor) -> usize {
        let mut prefix = [0; PREFIX_LEN];
        self.copy(cursor, &mut prefix);
        u16::from_le_bytes(prefix).into()
    }

    fn copy(&self, cursor: &mut Cursor, out: &mut [u8]) {
        for byte in out {
            *byte = self.bytes.peek(*cursor).ok().flatten().unwrap_or_default();
            cursor.advance(1);
        }
    }
}
