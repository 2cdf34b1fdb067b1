//! The core, shared by the tasks, and who is to be woken after each call to it.

use core::cell::{Cell, RefCell};

use embassy_futures::select::select;
use embassy_futures::yield_now;
use embassy_time::Timer;
use portable_atomic::Ordering::Relaxed;
use tinore_core::{ConnId, Instant, Link, Server, Transmit};

use crate::board::Flag;
use crate::world::OnBoard;
use crate::{network, serial, tcp};

const SEATS: usize = tcp::GAME_SOCKETS + tcp::ADMIN_SOCKETS + serial::PORTS;

pub fn now() -> Instant {
    Instant(embassy_time::Instant::now().as_micros())
}

/// Where the task that serves a connection waits for the core.
#[derive(Default)]
pub struct Seat {
    id: Cell<Option<ConnId>>,
    pub has_output: Flag,
    pub has_room: Flag,
    pub is_evicted: Flag,
}

pub struct Hub {
    server: RefCell<&'static mut Server<OnBoard>>,
    seats: [Seat; SEATS],
    /// What the timer is waiting for.
    deadline: Cell<Option<Instant>>,
    deadline_moved: Flag,
    is_stopped: Flag,
}

impl Hub {
    pub fn new(server: &'static mut Server<OnBoard>) -> Self {
        Self {
            server: RefCell::new(server),
            seats: Default::default(),
            deadline: Cell::new(None),
            deadline_moved: Flag::new(),
            is_stopped: Flag::new(),
        }
    }

    /// Every call to the core goes through here, as any of them can make work for any task.
    pub fn call<T>(&self, call: impl FnOnce(&mut Server<OnBoard>, Instant) -> T) -> T {
        let result = call(&mut self.server.borrow_mut(), now());
        self.pass_on_work();
        result
    }

    #[inline(never)]
    fn pass_on_work(&self) {
        let mut server = self.server.borrow_mut();
        // Flash keeps what it was given by the time that a write returns.
        while let Some(barrier) = server.poll_barrier() {
            server.handle_barrier(now(), barrier);
        }
        while let Some(id) = server.poll_evicted() {
            self.seat(Some(id)).inspect(|seat| seat.is_evicted.signal(()));
        }
        while let Some(id) = server.poll_ready() {
            self.seat(Some(id)).inspect(|seat| seat.has_output.signal(()));
        }
        let deadline = server.poll_timeout();
        if self.deadline.replace(deadline) != deadline {
            self.deadline_moved.signal(());
        }
        network::IS_PACED.store(server.is_paced(), Relaxed);
        if server.is_stopped() {
            self.is_stopped.signal(());
        }
    }

    fn seat(&self, id: Option<ConnId>) -> Option<&Seat> {
        self.seats.iter().find(|seat| seat.id.get() == id)
    }

    pub fn open(&self, link: Link) -> Option<Connection<'_>> {
        let seat = self.seat(None)?;
        let id = self.call(|server, now| server.handle_open(now, link)).ok()?;
        seat.id.set(Some(id));
        seat.is_evicted.reset();
        seat.has_output.signal(());
        Some(Connection { hub: self, id, seat })
    }

    pub async fn stopped(&self) {
        self.is_stopped.wait().await;
    }

    /// Calls the core at its deadlines. With none, it sleeps for good.
    pub async fn keep_time(&self) -> ! {
        loop {
            self.deadline_moved.reset();
            match self.deadline.get() {
                None => self.deadline_moved.wait().await,
                Some(due) if due <= now() => {
                    self.call(|server, now| server.handle_timeout(now));
                    // Long work is due again at once, and sockets get their turn in between.
                    yield_now().await;
                }
                Some(due) => {
                    let timer = Timer::at(embassy_time::Instant::from_micros(due.0));
                    select(timer, self.deadline_moved.wait()).await;
                }
            }
        }
    }
}

/// One of the core's connections. Dropping it closes it.
pub struct Connection<'a> {
    hub: &'a Hub,
    id: ConnId,
    pub seat: &'a Seat,
}

impl Connection<'_> {
    /// Returns how many bytes the core took.
    #[inline(never)]
    pub fn offer(&self, bytes: &[u8]) -> usize {
        let had_output = self.seat.has_output.signaled();
        let taken = self.hub.call(|server, now| server.handle_input(now, self.id, bytes));
        // Or a refused offer and an empty transmit would wake each other for ever.
        if taken == 0 && !had_output {
            self.seat.has_output.reset();
        }
        taken
    }

    #[inline(never)]
    pub fn transmit(&self, room: &mut [u8]) -> Transmit {
        self.hub.call(|server, now| server.poll_transmit(now, self.id, room))
    }
}

impl Drop for Connection<'_> {
    fn drop(&mut self) {
        self.seat.id.set(None);
        self.hub.call(|server, now| server.handle_close(now, self.id));
    }
}
