//! The core, shared by the tasks of one thread, and who is to be woken after each call to it.

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;

use tinore_core::terrain::Generator;
use tinore_core::world::Barrier;
use tinore_core::{ConnId, Instant, Link};
use tokio::sync::Notify;
use tokio::task::AbortHandle;

use super::connection::BUFFER_LEN;
use crate::platform::{Clock, HostServer};
use crate::storage::{self, Syncer};

/// The task that serves a connection.
pub(super) struct Peer {
    pub id: ConnId,
    pub link: Link,
    pub wake: Rc<Notify>,
    pub task: AbortHandle,
}

pub(super) struct Hub<G: Generator> {
    server: RefCell<HostServer<G>>,
    clock: Clock,
    /// For the bytes of the connection whose turn it is.
    pub buffer: RefCell<Box<[u8]>>,
    /// By [`ConnId::index`].
    peers: RefCell<Vec<Option<Peer>>>,
    /// Connections that the core is done with, whose peers may not have read its last words.
    pub lingering: Cell<usize>,
    /// What the timer is waiting for.
    deadline: Cell<Option<Instant>>,
    deadline_moved: Notify,
    /// The latest that was asked for; a sync serves the earlier ones too.
    barrier: Cell<Option<Barrier>>,
    barrier_wanted: Notify,
    /// The server has stopped, or its storage has failed.
    ended: Notify,
}

impl<G: Generator> Hub<G> {
    pub fn new(server: HostServer<G>, clock: Clock) -> Self {
        Self {
            peers: RefCell::new((0..server.connection_slots()).map(|_| None).collect()),
            server: RefCell::new(server),
            clock,
            buffer: RefCell::new(vec![0; BUFFER_LEN].into()),
            lingering: Cell::new(0),
            deadline: Cell::new(None),
            deadline_moved: Notify::new(),
            barrier: Cell::new(None),
            barrier_wanted: Notify::new(),
            ended: Notify::new(),
        }
    }

    /// Every call to the core goes through here, as any of them can make work for any task.
    pub fn call<T>(&self, call: impl FnOnce(&mut HostServer<G>, Instant) -> T) -> T {
        self.call_for(None, call)
    }

    /// For a connection that is about to poll the core anyway, and so is not to be woken.
    pub fn call_for<T>(
        &self,
        caller: Option<ConnId>,
        call: impl FnOnce(&mut HostServer<G>, Instant) -> T,
    ) -> T {
        let mut server = self.server.borrow_mut();
        let result = call(&mut server, self.clock.now());
        // A world that cannot grow is full, which it tells its players and admins by itself.
        storage::grow_if_needed(server.world_mut()).ok();

        let mut peers = self.peers.borrow_mut();
        while let Some(id) = server.poll_evicted() {
            if let Some(peer) = peers[id.index()].take_if(|peer| peer.id == id) {
                peer.task.abort();
            }
        }
        while let Some(id) = server.poll_ready() {
            if let Some(peer) = peers[id.index()].as_ref().filter(|_| Some(id) != caller) {
                peer.wake.notify_one();
            }
        }
        if let Some(barrier) = server.poll_barrier() {
            self.barrier.set(Some(barrier));
            self.barrier_wanted.notify_one();
        }
        let deadline = server.poll_timeout();
        if self.deadline.replace(deadline) != deadline {
            self.deadline_moved.notify_one();
        }
        if server.is_stopped() || server.world().has_failed() {
            self.ended.notify_one();
        }
        result
    }

    pub fn add_peer(&self, peer: Peer) {
        let index = peer.id.index();
        self.peers.borrow_mut()[index] = Some(peer);
    }

    pub fn close(&self, id: ConnId) {
        self.peers.borrow_mut()[id.index()].take_if(|peer| peer.id == id);
        self.call(|server, now| server.handle_close(now, id));
    }

    pub fn has_game_peers(&self) -> bool {
        self.peers.borrow().iter().flatten().any(|peer| matches!(peer.link, Link::Game { .. }))
    }

    /// Returns when the server has stopped or its storage has failed.
    pub async fn ended(&self) {
        self.ended.notified().await;
    }

    /// Calls the core at its deadlines. With none, it sleeps for good.
    pub async fn keep_time(&self) -> ! {
        loop {
            match self.deadline.get() {
                None => self.deadline_moved.notified().await,
                Some(due) if due <= self.clock.now() => {
                    self.call(|server, now| server.handle_timeout(now));
                    // Long work is due again at once, and sockets get their turn in between.
                    tokio::task::yield_now().await;
                }
                Some(due) => {
                    let moved = self.deadline_moved.notified();
                    tokio::time::timeout_at(self.clock.at(due).into(), moved).await.ok();
                }
            }
        }
    }

    /// Syncs on another thread, so that a slow disk delays no tick. Returns only on failure:
    /// after a failed sync the system may have dropped the writes, so there is no trying again.
    pub async fn keep_durable(&self, syncer: Syncer) -> io::Error {
        loop {
            let Some(barrier) = self.barrier.take() else {
                self.barrier_wanted.notified().await;
                continue;
            };
            let syncer = syncer.clone();
            let synced = tokio::task::spawn_blocking(move || syncer.sync()).await;
            if let Err(error) = synced.unwrap_or_else(|panic| Err(panic.into())) {
                return error;
            }
            self.call(|server, now| server.handle_barrier(now, barrier));
        }
    }
}
