//! All that the server does by the clock: ticks, timeouts, and slices of long work.

use core::time::Duration;

use tinore_schemas::admin::{CloseReason, EditOutcome, Refusal, Work};

use super::Server;
use crate::game::BulkStep;
use crate::{Instant, Platform};

/// While players are online. Each step makes chunks that must be sent to them again.
const JOB_STEPS_A_TICK: u8 = 12;
pub(super) const SWEEP_EVERY: Duration = Duration::from_secs(1);

impl<P: Platform> Server<P> {
    /// When to call [`Self::handle_timeout`]. While there is long work to do, that is at once,
    /// but a driver should serve its sockets between calls. An idle server has no deadline.
    pub fn poll_timeout(&self) -> Option<Instant> {
        let world = &self.game.world;
        let has_work = world.wants_commit() || self.can_step_job() || self.pool.is_preparing();
        let admins = self.admins.iter().flatten().map(|admin| admin.deadline());
        let tick = self.timer.next_tick().map(|due| due.max(self.pace.earliest_tick));
        let upkeep =
            world.needs_maintenance().then(|| self.game.now.max(self.pace.earliest_upkeep));
        let own = [has_work.then_some(self.game.now), upkeep, tick, self.next_sweep];
        let crowding = self.next_admin_to_give_way().map(|(due, _)| due);
        own.into_iter().chain(admins).flatten().chain(crowding).chain(self.pace.deadline()).min()
    }

    pub fn handle_timeout(&mut self, now: Instant) {
        let start = self.enter(now);
        let now = self.game.now;
        if self.next_sweep.is_some_and(|due| due <= now) {
            self.sweep();
        }
        self.serve_admin_deadlines();
        if let Some(index) = self.pace.call_next(now) {
            self.slots.wake(index);
        }
        if now >= self.pace.earliest_tick && self.timer.begin_tick(&self.game) {
            self.tick(start);
            if self.is_paced() && self.timer.next_tick().is_some_and(|due| due <= now) {
                self.pace.note_late_tick(now);
            }
        } else {
            let work = self.work_in_background();
            self.timer.add_background(work, self.micros_since(start));
        }
        self.leave();
    }

    fn tick(&mut self, mut start: u32) {
        if self.game.world.is_upload_in_the_way() {
            self.admins.iter_mut().flatten().for_each(|it| it.give_way_to_play(&mut self.game));
            self.wake_admins();
        }
        self.game.tick(|work| {
            let end = self.platform.micros();
            self.timer.add_work(work, end.wrapping_sub(core::mem::replace(&mut start, end)));
        });
        if self.game.is_around_a_save() {
            self.pace.note_work(self.game.now);
        }
        self.game.log.handle_tick();
        (self.is_job_waiting, self.job_steps) = (false, 0);
        for id in self.game.player_ids() {
            if let Some(client) = &mut self.clients[id.index()] {
                client.handle_tick(self.game.now);
                self.slots.wake(id.index());
            }
        }
        self.timer.add_work(Work::Other, self.micros_since(start));
    }

    fn sweep(&mut self) {
        for index in 0..self.clients.len() {
            let Some(client) = &self.clients[index] else { continue };
            match client.fault(&self.game) {
                Some(reason) if client.is_closing() => _ = self.evict(index, reason),
                Some(reason) => self.close_client(index, reason),
                None => {}
            }
        }
        let is_anyone_left = self.clients.iter().any(Option::is_some);
        self.next_sweep = is_anyone_left.then_some(self.game.now + SWEEP_EVERY);
    }

    fn serve_admin_deadlines(&mut self) {
        if let Some((due, index)) = self.next_admin_to_give_way()
            && due <= self.game.now
        {
            self.evict(index, CloseReason::Evicted);
        }
        for (place, index) in (0..self.admins.len()).zip(self.clients.len()..) {
            let Some(admin) = &mut self.admins[place] else { continue };
            if admin.deadline().is_some_and(|due| due <= self.game.now) {
                self.slots.wake(index);
                if !admin.handle_deadline(&mut self.game) {
                    self.evict(index, CloseReason::TimedOut);
                }
            }
        }
    }

    fn can_step_job(&self) -> bool {
        self.game.world.job().is_some() && !self.is_job_waiting
    }

    /// One slice, of the most pressing kind.
    fn work_in_background(&mut self) -> Work {
        let work = if self.can_step_job() {
            self.step_job();
            Work::Admin
        } else if self.game.world.needs_maintenance() && self.game.now >= self.pace.earliest_upkeep
        {
            self.maintain_store();
            self.is_job_waiting = false;
            self.wake_admins();
            Work::Storage
        } else if self.pool.is_preparing() {
            self.pool.prepare(&mut self.game);
            Work::Chunks
        } else if self.game.world.wants_commit() {
            Work::Storage
        } else {
            Work::Other
        };
        self.game.world.commit_upkeep();
        self.game.save_if_urgent();
        work
    }

    fn maintain_store(&mut self) {
        if self.is_paced() {
            self.pace.note_upkeep(self.game.now, self.game.world.wants_erase());
        }
        self.game.maintain_store();
        if !self.game.world.needs_maintenance() {
            self.pace.note_end_of_upkeep();
        }
    }

    fn step_job(&mut self) {
        match self.game.step_job() {
            BulkStep::Working => {
                self.job_steps = self.job_steps.saturating_add(1);
                let is_watched = self.game.player_stats().online > 0;
                self.is_job_waiting = is_watched && self.job_steps >= JOB_STEPS_A_TICK;
            }
            BulkStep::Waiting => self.is_job_waiting = true,
            BulkStep::Finished(outcome) => self.end_job(outcome),
            BulkStep::Restored(outcome) => {
                self.pool.clear();
                for id in self.game.player_ids() {
                    if let Err(reason) = self.game.reload_player(id) {
                        self.close_client(id.index(), reason);
                    }
                }
                self.dismiss_the_unwelcome();
                self.end_job(Ok(outcome));
            }
        }
    }

    fn end_job(&mut self, outcome: Result<EditOutcome, Refusal>) {
        let saved = self.game.save();
        self.admins
            .iter_mut()
            .flatten()
            .for_each(|admin| admin.handle_job_end(outcome, saved, self.game.now));
        self.wake_admins();
        self.game.players().for_each(|(id, _)| self.slots.wake(id.index()));
    }
}
