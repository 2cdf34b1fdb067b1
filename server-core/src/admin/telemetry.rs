//! Readings of the server, and an admin's subscription to them and to the log.

use core::time::Duration;

use tinore_schemas::PlayerRecord;
use tinore_schemas::admin::{Event, MobPage, PlayerInfo, PlayerPage, Status, ToToolkit, Topics};

use super::{Admin, Context, encode};
use crate::feed::Cursor;
use crate::game::{Game, Line, MAX_LOG_ENTRY};
use crate::{Instant, Platform};

const FASTEST_READINGS_MS: u16 = 50;
/// How often an admin who waits for a job hears how far it is.
const PROGRESS_EVERY_MS: u16 = 250;

#[derive(Default)]
pub(super) struct Subscription {
    topics: Topics,
    next_reading: Option<Instant>,
    /// A reading is a flag, not a queue: a slow link gets fewer, and each is fresh.
    is_status_due: bool,
    next_mob: Option<u16>,
    log: Cursor,
}

impl Subscription {
    pub fn change<P: Platform>(&mut self, topics: Topics, game: &Game<P>) {
        if !self.topics.logs {
            self.log = game.log.oldest();
        }
        self.topics = topics;
        self.next_reading = (topics.status_ms > 0).then_some(game.now);
    }

    pub fn next_reading(&self) -> Option<Instant> {
        self.next_reading
    }

    pub fn expect_wait(&mut self, now: Instant, is_waiting: bool) {
        self.next_reading = self.next_reading.or(self.after_interval(now, is_waiting));
    }

    pub fn handle_time(&mut self, now: Instant, is_waiting: bool) {
        if self.next_reading.is_some_and(|due| due <= now) {
            self.next_reading = self.after_interval(now, is_waiting);
            self.is_status_due = self.next_reading.is_some();
        }
    }

    fn after_interval(&self, now: Instant, is_waiting: bool) -> Option<Instant> {
        let millis = match self.topics.status_ms {
            0 => is_waiting.then_some(PROGRESS_EVERY_MS)?,
            millis => millis.max(FASTEST_READINGS_MS),
        };
        Some(now + Duration::from_millis(millis.into()))
    }
}

impl Admin {
    pub(super) fn next_event<P: Platform>(
        &mut self,
        context: &mut Context<'_, P>,
    ) -> Option<usize> {
        let (subscription, log) = (&mut self.subscription, &context.game.log);
        let mut buffer = [0; MAX_LOG_ENTRY];
        if subscription.topics.logs {
            subscription.log = log.skip_letters(subscription.log, &mut buffer);
        }
        let event = if subscription.topics.logs && subscription.log < log.head() {
            let read = log.read(subscription.log, &mut buffer);
            subscription.log = read.as_ref().map_or(log.oldest(), |&(_, next)| next);
            match read {
                Ok((Line::Public(entry), _)) => Event::Log(entry),
                _ => Event::LogsMissed,
            }
        } else if let Some(from) = subscription.next_mob {
            let page = context.mobs(from);
            subscription.next_mob = page.next;
            Event::Mobs(page)
        } else if core::mem::take(&mut subscription.is_status_due) {
            subscription.next_mob = subscription.topics.mobs.then_some(0);
            Event::Status { status: context.status(), view_parts: self.following.parts_sent() }
        } else {
            return None;
        };
        encode(&ToToolkit::Event(event), context.scratch)
    }
}

impl<P: Platform> Context<'_, P> {
    pub(super) fn status(&self) -> Status {
        let game = &*self.game;
        Status {
            uptime_ms: game.uptime_ms(),
            age: game.state.age,
            day_time: game.state.day_time,
            view_distance: game.view_distance(),
            changes: game.world.usage(),
            players: game.player_stats(),
            mobs: game.mob_stats(),
            ticks: self.timer.stats(game.now),
            traffic: self.traffic,
            job: game.world.job(),
            board: self.platform.board_status(),
        }
    }

    pub(super) fn players(&self, from: u16) -> PlayerPage {
        let online = self.game.players().skip_while(|(id, _)| id.0 < from);
        let (players, next) = paginate(online.filter_map(|(id, player)| {
            let (protocol, ping_ms, backlog) = self.clients[id.index()].as_ref()?.link_quality()?;
            let record = &player.record;
            let PlayerRecord { dimension, pos, rotation, game_mode, health, food, .. } = *record;
            let name = record.name.clone();
            Some((
                id.0,
                PlayerInfo {
                    name,
                    dimension,
                    pos,
                    health,
                    food,
                    ping_ms,
                    protocol,
                    game_mode,
                    rotation,
                    backlog,
                },
            ))
        }));
        PlayerPage { players, next }
    }

    pub(super) fn mobs(&self, from: u16) -> MobPage {
        let (mobs, next) = paginate(self.game.mob_table(from).map(|mob| (mob.slot, mob)));
        MobPage { mobs, next }
    }
}

/// As many rows as fit, and the slot of the first that did not.
fn paginate<T, const N: usize>(
    mut rows: impl Iterator<Item = (u16, T)>,
) -> (heapless::Vec<T, N>, Option<u16>) {
    let page = rows.by_ref().take(N).map(|(_, row)| row).collect();
    (page, rows.next().map(|(slot, _)| slot))
}
