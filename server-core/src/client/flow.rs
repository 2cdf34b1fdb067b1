//! Keep-alives, and the window that they open for chunks and entities.
//!
//! A socket takes far more than a slow link carries, and so do routers and proxies, so a write
//! that succeeds says nothing of how long the next will wait. The game answers keep-alives, in
//! order. Each one's id holds the time and the count of bytes before it, so its answer tells how
//! much has arrived and how long that took.

use core::time::Duration;

use tinore_schemas::Ticks;

use crate::Instant;
use crate::wire::{Packets, Sent};

const KEEP_ALIVE_EVERY_S: u8 = 10;
/// Outlasts a stall of 30 s, after which the game's client gives up by itself.
const ANSWER_WITHIN: Duration = Duration::from_secs(35);

/// One chunk at a time.
const LEAST_WINDOW: u32 = 1024;
const FIRST_WINDOW: u32 = 4 * 1024;
const MOST_WINDOW: u32 = 256 * 1024;
/// Entities wait once updates are this far ahead of chunks, so a busy scene starves no view.
const ENTITY_LEAD: u16 = 1024;
/// So they wait for a few chunks at most.
const MOST_LEAD: u16 = 4 * ENTITY_LEAD;
/// An answer that is this much slower than the quickest has waited in a queue.
const QUEUEING_MS: u16 = 50;
/// If the window stays at its least for this many answers, the route itself has turned slower.
const ANSWERS_TO_FORGET: u8 = 16;
/// A login is three round trips, and a first answer is one.
const LOGINS_OF_PATIENCE: u64 = 10;

pub(super) struct Flow {
    /// Wrapping counts of bytes: all, those before the last keep-alive, and before the last that
    /// was answered.
    sent: u32,
    marked: u32,
    arrived: u32,
    window: u32,
    /// Until the first answer: the ticks after which the window no longer holds.
    patience: Option<u8>,
    /// Bytes of updates that no chunk has made up for.
    lead: u16,
    pub ping_ms: u16,
    quickest_ms: u16,
    answers_at_floor: u8,
    next_keep_alive: Instant,
    /// Short at first, since the first answers wait behind chunks and overstate the ping.
    every_s: u8,
}

impl Flow {
    pub fn new(now: Instant, login_ms: u64) -> Self {
        Self {
            sent: 0,
            marked: 0,
            arrived: 0,
            window: FIRST_WINDOW,
            patience: Some(patience(login_ms)),
            lead: 0,
            ping_ms: 0,
            quickest_ms: u16::MAX,
            answers_at_floor: 0,
            next_keep_alive: now + Duration::from_secs(1),
            every_s: 1,
        }
    }

    pub fn handle_tick(&mut self) {
        self.patience = self.patience.map(|ticks| ticks.saturating_sub(1));
    }

    pub fn count_updates(&mut self, len: usize) {
        self.sent = self.sent.wrapping_add(len as u32);
        self.lead = (usize::from(self.lead) + len).min(MOST_LEAD.into()) as u16;
    }

    /// With 0 when there was room for a chunk, and none to send.
    pub fn count_chunk(&mut self, len: usize) {
        self.sent = self.sent.wrapping_add(len as u32);
        self.lead = if len == 0 { 0 } else { usize::from(self.lead).saturating_sub(len) as u16 };
    }

    pub fn has_room_for_chunks(&self) -> bool {
        self.patience == Some(0) || self.under_way() < self.window
    }

    pub fn has_room_for_entities(&self) -> bool {
        self.lead < ENTITY_LEAD
    }

    pub fn has_timed_out(&self, now: Instant) -> bool {
        now > self.next_keep_alive + ANSWER_WITHIN
    }

    /// Sends one after each quarter of the window, and after a silence.
    pub fn keep_alive(&mut self, now: Instant, out: &mut Packets<'_>) -> Sent {
        let unmarked = self.sent.wrapping_sub(self.marked);
        let is_time = now >= self.next_keep_alive && self.marked == self.arrived && unmarked > 0;
        if is_time || unmarked >= (self.window / 4).max(LEAST_WINDOW) {
            out.keep_alive(u64::from(now.wrapping_millis()) << 32 | u64::from(self.sent))?;
            self.marked = self.sent;
        }
        if is_time {
            self.every_s = (self.every_s * 2).min(KEEP_ALIVE_EVERY_S);
            // What the link carried a while ago is no guide to what it carries now.
            self.window = self.window.min(FIRST_WINDOW);
        }
        Ok(())
    }

    /// In a round trip, a window that is in use doubles, and one that has filled a queue halves.
    pub fn handle_answer(&mut self, id: u64, now: Instant) {
        let (sent_ms, mark) = ((id >> 32) as u32, id as u32);
        let news = mark.wrapping_sub(self.arrived);
        if !(1..=self.marked.wrapping_sub(self.arrived)).contains(&news) {
            return;
        }
        self.ping_ms = now.wrapping_millis().wrapping_sub(sent_ms).try_into().unwrap_or(u16::MAX);
        self.answers_at_floor =
            if self.window == LEAST_WINDOW { self.answers_at_floor + 1 } else { 0 };
        if self.answers_at_floor == ANSWERS_TO_FORGET {
            (self.quickest_ms, self.answers_at_floor) = (u16::MAX, 0);
        }
        self.quickest_ms = self.quickest_ms.min(self.ping_ms);
        if self.ping_ms - self.quickest_ms > QUEUEING_MS {
            self.window = self.window.saturating_sub(news / 2).max(LEAST_WINDOW);
        } else if self.under_way() >= self.window / 2 {
            self.window = self.window.saturating_add(news).min(MOST_WINDOW);
        }
        (self.arrived, self.patience) = (mark, None);
        let wait_ms = (u64::from(self.every_s) * 1000).saturating_sub(self.ping_ms.into());
        self.next_keep_alive = now + Duration::from_millis(wait_ms);
    }

    fn under_way(&self) -> u32 {
        self.sent.wrapping_sub(self.arrived)
    }
}

/// A link that carried the whole login quickly needs no window. On any other, a first answer that
/// takes far longer than the login did is not on its way: the client is a script that sends none.
fn patience(login_ms: u64) -> u8 {
    if login_ms <= QUEUEING_MS.into() {
        return 0;
    }
    let millis = login_ms.saturating_mul(LOGINS_OF_PATIENCE);
    (millis / (1000 / Ticks::PER_SECOND)).try_into().unwrap_or(u8::MAX)
}
