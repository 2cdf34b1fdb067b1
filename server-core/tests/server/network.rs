//! Clients behind one slow link, in steps of a millisecond.
//!
//! Both directions of all connections share one queue, which is never full and so loses nothing.
//! Segments and acknowledgements carry their headers through it. A byte takes room in its sender's
//! socket until it is acknowledged, and nothing else holds a sender back.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use tinore_core::wire::Version;
use tinore_core::{Instant, Transmit};

use crate::bot::Bot;
use crate::script::GAME;
use crate::sim::Sim;

/// 1 Mbit/s.
const BYTES_A_MS: usize = 125;
/// In each direction.
pub const DELAY_MS: u64 = 100;
const HEADER: usize = 40;
const SEGMENT: usize = 1460;
const UP: usize = 0;
const DOWN: usize = 1;

/// The sizes of the server's sockets: for receiving, and for sending.
pub type Sockets = [usize; 2];
pub const BOARD_SOCKETS: Sockets = [768, 2048];
pub const DESKTOP_SOCKETS: Sockets = [128 << 10, 4 << 20];

struct Segment {
    peer: usize,
    way: usize,
    bytes: Vec<u8>,
    /// Room that the other way has gained.
    frees: usize,
}

#[derive(Default)]
pub struct Peer {
    pub bot: Bot,
    /// For each way: the bytes that take up room, and those that are done with but not yet said so.
    taken: [usize; 2],
    to_free: [usize; 2],
    received: Vec<u8>,
    is_ready: bool,
    is_connected: bool,
}

pub struct Network {
    pub sim: Sim,
    pub peers: Vec<Peer>,
    pub now_ms: u64,
    /// While it lasts, nothing leaves the queue.
    pub stall: Range<u64>,
    /// Lower it only while nothing travels.
    pub delay_ms: u64,
    sockets: Sockets,
    queue: VecDeque<Segment>,
    credit: usize,
    travelling: VecDeque<(u64, Segment)>,
}

impl Network {
    pub fn new(sim: Sim, sockets: Sockets) -> Self {
        let (peers, queue, travelling) = Default::default();
        let now_ms = sim.now.0 / 1000;
        Self {
            sim,
            peers,
            now_ms,
            stall: 0..0,
            delay_ms: DELAY_MS,
            sockets,
            queue,
            credit: 0,
            travelling,
        }
    }

    /// Starts with TCP's own handshake.
    pub fn connect(&mut self, name: &str, version: &Version, lacks_core_pack: bool) {
        let mut bot = Bot { view_distance: 6, lacks_core_pack, ..Bot::default() };
        bot.log_in(version.protocol.into(), name);
        self.queue.push_back(Segment { peer: self.peers.len(), way: UP, bytes: vec![], frees: 0 });
        self.peers.push(Peer { bot, ..Peer::default() });
    }

    pub fn step(&mut self) {
        self.now_ms += 1;
        self.sim.now = self.sim.now.max(Instant(0) + Duration::from_millis(self.now_ms));
        self.carry();
        let (server, now) = (&mut self.sim.server, self.sim.now);
        while server.poll_timeout().is_some_and(|due| due <= now) {
            server.handle_timeout(now);
            server.poll_barrier().into_iter().for_each(|it| server.handle_barrier(now, it));
        }
        for peer in 0..self.peers.len() {
            self.serve(peer);
            let Peer { bot, taken, is_connected, .. } = &mut self.peers[peer];
            let room = if *is_connected { self.sockets[UP] - taken[UP] } else { 0 };
            let bytes: Vec<_> = bot.outgoing.drain(..room.min(bot.outgoing.len())).collect();
            self.send(peer, UP, &bytes);
        }
    }

    /// For after something else has collected the server's wake-ups.
    pub fn wake_all(&mut self) {
        self.peers.iter_mut().for_each(|peer| peer.is_ready = true);
    }

    fn carry(&mut self) {
        if !self.stall.contains(&self.now_ms) {
            self.credit = if self.queue.is_empty() { 0 } else { self.credit + BYTES_A_MS };
        }
        while let Some(segment) =
            self.queue.pop_front_if(|it| HEADER + it.bytes.len() <= self.credit)
        {
            self.credit -= HEADER + segment.bytes.len();
            self.travelling.push_back((self.now_ms + self.delay_ms, segment));
        }
        while let Some((_, segment)) = self.travelling.pop_front_if(|it| it.0 <= self.now_ms) {
            let peer = &mut self.peers[segment.peer];
            peer.taken[1 - segment.way] -= segment.frees;
            if segment.way == DOWN {
                peer.is_connected = true;
                peer.to_free[DOWN] += segment.bytes.len();
                peer.bot.receive(&segment.bytes);
            } else if peer.is_connected {
                let (server, now) = (&mut self.sim.server, self.sim.now);
                peer.bot.id.get_or_insert_with(|| server.handle_open(now, GAME).unwrap());
                peer.received.extend(segment.bytes);
            } else {
                self.queue.push_back(Segment { way: DOWN, ..segment });
            }
        }
    }

    fn serve(&mut self, index: usize) {
        let (server, now) = (&mut self.sim.server, self.sim.now);
        let peer = &mut self.peers[index];
        let Some(id) = peer.bot.id else { return };
        if !peer.received.is_empty() {
            let taken = server.handle_input(now, id, &peer.received);
            peer.to_free[UP] += peer.received.drain(..taken).len();
        }
        while let Some(ready) = server.poll_ready() {
            self.peers.iter_mut().for_each(|peer| peer.is_ready |= peer.bot.id == Some(ready));
        }
        let (peer, mut bytes) = (&mut self.peers[index], Vec::new());
        while peer.is_ready && peer.taken[DOWN] + bytes.len() < self.sockets[DOWN] {
            let room = self.sockets[DOWN] - peer.taken[DOWN] - bytes.len();
            let out = &mut [0; 2048][..room.min(2048)];
            match server.poll_transmit(now, id, out) {
                Transmit::Bytes(len) => bytes.extend(&out[..len]),
                Transmit::Idle => peer.is_ready = false,
                Transmit::Close => panic!("player {index} was dropped at {} ms", self.now_ms),
            }
        }
        self.send(index, DOWN, &bytes);
    }

    fn send(&mut self, peer: usize, way: usize, bytes: &[u8]) {
        self.peers[peer].taken[way] += bytes.len();
        let mut frees = std::mem::take(&mut self.peers[peer].to_free[1 - way]);
        let bare_acknowledgement = (bytes.is_empty() && frees > 0).then_some(bytes);
        for bytes in bytes.chunks(SEGMENT).chain(bare_acknowledgement) {
            let frees = std::mem::take(&mut frees);
            self.queue.push_back(Segment { peer, way, bytes: bytes.into(), frees });
        }
    }
}
