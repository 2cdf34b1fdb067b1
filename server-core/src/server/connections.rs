//! Opens and closes connections, and routes their bytes.

use tinore_schemas::PlayerName;
use tinore_schemas::admin::{CloseReason, LogEvent, Work};

use super::schedule::SWEEP_EVERY;
use super::{ConnId, Full, Link, Server, Transmit};
use crate::admin::{Admin, Aftermath, Context};
use crate::client::{self, Client, Demand};
use crate::game::{Dismissal, PlayerId};
use crate::outbox::Buffers;
use crate::pace::Turn;
use crate::wire::INBOX_LEN;
use crate::{Instant, Platform};

/// A connection's place in the table of its kind.
enum Place {
    Client(usize),
    Admin(usize),
}

impl<P: Platform> Server<P> {
    /// If no place is free, a connection that has not got far gives way: see
    /// [`Self::poll_evicted`]. So silent connections cannot keep anyone out.
    pub fn handle_open(&mut self, now: Instant, link: Link) -> Result<ConnId, Full> {
        self.enter(now);
        let opened = match link {
            _ if self.is_stopping => None,
            Link::Game { peer } => self.open_client(client::is_local(peer)),
            Link::AdminTcp => self.open_admin(false),
            Link::AdminTrusted => self.open_admin(true),
        };
        self.leave();
        opened.map(|index| self.slots.id(index)).ok_or(Full)
    }

    /// Returns how many bytes were taken, which is a few packets at most. Offer the rest after the
    /// next [`Self::poll_transmit`], once the other connections have had a turn.
    pub fn handle_input(&mut self, now: Instant, id: ConnId, bytes: &[u8]) -> usize {
        let (start, mut rest) = (self.enter(now), bytes);
        match self.place(id) {
            Some(Place::Client(index)) => {
                self.client_input(index, &mut rest);
                self.traffic.bytes_in += (bytes.len() - rest.len()) as u64;
                self.timer.add_work(Work::Input, self.micros_since(start));
                // A packet that has to wait is tried again at the next tick, not at once.
                if rest.len() == bytes.len() {
                    return 0;
                }
            }
            Some(Place::Admin(index)) => self.admin_input(index, &mut rest),
            None => return bytes.len(),
        }
        self.slots.wake(id.index());
        self.leave();
        bytes.len() - rest.len()
    }

    pub fn poll_transmit(&mut self, now: Instant, id: ConnId, out: &mut [u8]) -> Transmit {
        let start = self.enter(now);
        match self.place(id) {
            Some(Place::Client(index)) => {
                let chunks = (self.traffic.chunks_sent, self.is_amid_chunk(index));
                let transmit = self.client_output(index, out);
                let is_chunks = chunks != (self.traffic.chunks_sent, false);
                let work = if is_chunks { Work::Chunks } else { Work::Other };
                self.timer.add_work(work, self.micros_since(start));
                transmit
            }
            Some(Place::Admin(index)) => {
                let transmit = self.admin_output(index, out);
                self.timer.add_background(Work::Admin, self.micros_since(start));
                self.leave();
                transmit
            }
            None => None,
        }
        .unwrap_or(Transmit::Close)
    }

    pub fn handle_close(&mut self, now: Instant, id: ConnId) {
        self.enter(now);
        if self.slots.is_current(id) {
            self.remove(id.index(), CloseReason::Quit);
        }
        self.leave();
    }

    fn place(&self, id: ConnId) -> Option<Place> {
        let admin = id.index().checked_sub(self.clients.len());
        self.slots.is_current(id).then(|| admin.map_or(Place::Client(id.index()), Place::Admin))
    }

    fn open_client(&mut self, is_local: bool) -> Option<usize> {
        let is_public = self.game.state.settings.public;
        let index = self.clients.iter().position(Option::is_none).or_else(|| {
            let clients = self.clients.iter().enumerate();
            let claims = clients
                .filter_map(|(index, client)| Some((client.as_ref()?.claim(is_public)?, index)));
            // Somebody who is going to be refused displaces nobody who could get in.
            let (_, index) =
                claims.min().filter(|&((rank, _), _)| is_local || is_public || rank == 0)?;
            self.evict(index, CloseReason::Evicted)
        });
        let Some(index) = index else {
            let reason =
                if is_local || is_public { CloseReason::ServerFull } else { CloseReason::NotLocal };
            self.game.log(LogEvent::Rejected { reason });
            self.traffic.rejected = self.traffic.rejected.saturating_add(1);
            return None;
        };
        let now = self.game.now;
        self.clients[index] = Some(Client::new(PlayerId(index as u16), is_local, now));
        self.next_sweep.get_or_insert(now + SWEEP_EVERY);
        Some(index)
    }

    fn open_admin(&mut self, is_trusted: bool) -> Option<usize> {
        let first = self.clients.len();
        let free = self.admins.iter().position(Option::is_none).map(|index| first + index);
        let index = free.or_else(|| {
            let (_, stranger) =
                self.earliest_admin(|it| it.is_stranger().then(|| it.last_heard()))?;
            self.evict(stranger, CloseReason::Evicted)
        })?;
        self.admins[index - first] = Some(Admin::new(is_trusted, self.game.now));
        Some(index)
    }

    /// While admins hold every place: when one of them has to go, and which. Those whose machines
    /// went away without a word would otherwise keep everyone out for good.
    pub(super) fn next_admin_to_give_way(&self) -> Option<(Instant, usize)> {
        let is_held = |admin: &Option<Admin>| admin.as_ref().is_some_and(|it| !it.is_stranger());
        self.admins.iter().all(is_held).then(|| self.earliest_admin(Admin::idle_from))?
    }

    fn earliest_admin(&self, time: impl Fn(&Admin) -> Option<Instant>) -> Option<(Instant, usize)> {
        let admins = (self.clients.len()..).zip(self.admins.iter());
        admins.filter_map(|(index, admin)| Some((time(admin.as_ref()?)?, index))).min()
    }

    /// Forgets a connection at once, with no last words, and returns its index.
    pub(super) fn evict(&mut self, index: usize, reason: CloseReason) -> Option<usize> {
        self.slots.report_evicted(index).then(|| {
            self.remove(index, reason);
            index
        })
    }

    fn remove(&mut self, index: usize, reason: CloseReason) {
        match index.checked_sub(self.clients.len()) {
            None => {
                self.close_client(index, reason);
                self.clients[index] = None;
            }
            Some(admin) => {
                self.close_admin(admin, reason);
                if let Some(mut admin) = self.admins[admin].take() {
                    admin.abandon_upload(&mut self.game);
                    if admin.has_ordered_stop() && !self.is_stopping {
                        self.handle_shutdown(self.game.now);
                    }
                }
            }
        }
        self.slots.release(index);
    }

    pub(super) fn close_client(&mut self, index: usize, reason: CloseReason) {
        if let Some(client) = &mut self.clients[index] {
            client.close(reason, &mut self.game, &mut self.traffic);
            self.slots.wake(index);
        }
    }

    fn client_input(&mut self, index: usize, input: &mut &[u8]) -> Option<()> {
        loop {
            let buffers =
                Buffers::share(&mut self.client_bytes, self.clients.len(), index, INBOX_LEN);
            let client = self.clients[index].as_mut()?;
            let outcome = match client.handle_input(input, buffers, &mut self.game)? {
                Demand::Wait => return None,
                Demand::Close(dismissal) => Err(dismissal),
                Demand::Join(name) => self.admit(index, &name),
            };
            if let Err(dismissal) = outcome {
                self.dismiss(index, dismissal);
            }
        }
    }

    fn admit(&mut self, index: usize, name: &PlayerName) -> Result<(), Dismissal> {
        // The lists may have changed since the login began.
        self.game.objection_to(name).map_or(Ok(()), Err)?;
        if let Some(other) = self.game.find_player(name) {
            self.close_client(other.index(), CloseReason::Replaced);
        }
        let joined = self.clients[index].as_mut().map(|client| client.join(&mut self.game));
        Ok(joined.unwrap_or(Ok(()))?)
    }

    fn dismiss(&mut self, index: usize, Dismissal { reason, note }: Dismissal) {
        self.close_client(index, reason);
        let buffers = Buffers::share(&mut self.client_bytes, self.clients.len(), index, INBOX_LEN);
        if let Some(client) = &mut self.clients[index] {
            client.add_note(&note, buffers.inbox);
        }
    }

    pub(super) fn dismiss_the_unwelcome(&mut self) {
        for id in self.game.player_ids() {
            let name = self.game.player(id).map(|player| player.record.name.clone());
            if let Some(dismissal) = name.and_then(|name| self.game.objection_to(&name)) {
                self.dismiss(id.index(), dismissal);
            }
        }
    }

    fn is_amid_chunk(&self, index: usize) -> bool {
        self.clients[index].as_ref().is_some_and(Client::is_amid_chunk)
    }

    fn client_output(&mut self, index: usize, out: &mut [u8]) -> Option<Transmit> {
        let pace = self.is_paced().then_some(&mut self.pace);
        let turn = Turn { pace, who: index, now: self.game.now };
        let buffers = Buffers::share(&mut self.client_bytes, self.clients.len(), index, INBOX_LEN);
        let (game, pool, traffic) = (&mut self.game, &mut self.pool, &mut self.traffic);
        Some(self.clients[index].as_mut()?.poll_transmit(buffers, game, pool, traffic, turn, out))
    }

    fn admin_input(&mut self, index: usize, input: &mut &[u8]) {
        let buffers =
            Buffers::share(&mut self.admin_bytes, self.admins.len(), index, self.admin_inbox);
        let Some(admin) = &mut self.admins[index] else { return };
        if let Err(reason) = admin.handle_input(input, buffers, &mut self.gate, self.game.now) {
            *input = &[];
            self.close_admin(index, reason);
        }
    }

    fn close_admin(&mut self, index: usize, reason: CloseReason) {
        let Some(admin) = &mut self.admins[index] else { return };
        if admin.close(&mut self.gate, self.game.now) && reason != CloseReason::Quit {
            self.game.log(LogEvent::Rejected { reason });
        }
    }

    fn admin_output(&mut self, index: usize, out: &mut [u8]) -> Option<Transmit> {
        let pace = self.is_paced().then_some(&mut self.pace);
        let turn = Turn { pace, who: self.clients.len() + index, now: self.game.now };
        let buffers =
            Buffers::share(&mut self.admin_bytes, self.admins.len(), index, self.admin_inbox);
        let (scratch, canvas) = self.pool.lend();
        let mut context = Context {
            platform: &mut self.platform,
            key: &mut self.gate.key,
            game: &mut self.game,
            clients: &self.clients,
            timer: &self.timer,
            traffic: self.traffic,
            scratch: &mut scratch[..buffers.outbox.len()],
            place: index,
            views: &mut self.views,
            canvas,
            turn,
            aftermath: None,
        };
        let admin = self.admins[index].as_mut()?;
        let transmit = admin.poll_transmit(buffers, &mut context, out);
        let must_stop = admin.has_ordered_stop() && !admin.awaits_reply();
        let aftermath = context.aftermath;
        match aftermath {
            Some(Aftermath::Dismiss(id, dismissal)) => self.dismiss(id.index(), dismissal),
            Some(Aftermath::CheckAccess) => self.dismiss_the_unwelcome(),
            Some(Aftermath::RevokeOldKey) => {
                let others = self.admins.iter_mut().enumerate().filter(|&(at, _)| at != index);
                others.filter_map(|(_, admin)| admin.as_mut()).for_each(Admin::revoke_key);
                self.wake_admins();
            }
            None => {}
        }
        if must_stop && !self.is_stopping {
            self.handle_shutdown(self.game.now);
        }
        Some(transmit)
    }
}
