//! The real server, driven in memory and in simulated time, with the checks that targets share.

mod flash;
#[path = "../../../server-core/tests/support/packets.rs"]
pub mod packets;
pub mod player;
mod toolkit;
pub mod yard;

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use tinore_core::terrain::Builtin;
use tinore_core::wire::{VERSIONS, Version};
use tinore_core::world::{self, OpenError, Sizes, World, WorldMemory};
use tinore_core::{ConnId, Instant, Link, Options, Platform, Server, ServerMemory, Transmit};
use tinore_desktop::storage::Heap;
use tinore_link::{Snapshot, backup};
use tinore_schemas::admin::AdminKey;
use tinore_schemas::{ItemStack, Profile};

pub use self::flash::{ERASED, Flash};
use self::player::{Phase, Player};
pub use self::toolkit::{Cable, Shared, frame};

pub const KEY: AdminKey = AdminKey([7; 32]);
pub const TICK: Duration = Duration::from_millis(50);
pub const PATIENCE: Duration = Duration::from_secs(20);
const LOCAL_PLAYER: Link = Link::Game { peer: IpAddr::V4(Ipv4Addr::LOCALHOST) };
/// Far more calls than any input gives cause for, so a server that takes them never comes to rest.
const MOST_CALLS: u32 = 500_000;

pub struct InMemory;

impl Platform for InMemory {
    type Memory = Heap;
    type Flash = Flash;
    type Generator = Builtin;

    fn entropy(&mut self) -> [u8; 32] {
        [9; 32]
    }

    fn micros(&self) -> u32 {
        0
    }
}

/// A server that takes players also prepares chunks for them, which is most of an input's cost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guests {
    Admins,
    Players,
}

#[derive(Default)]
pub struct Peer {
    /// `None` once the connection has ended.
    id: Option<ConnId>,
    pub outgoing: Vec<u8>,
    pub incoming: Vec<u8>,
    /// Takes what comes in, and answers it.
    pub player: Option<Player>,
}

impl Peer {
    pub fn is_open(&self) -> bool {
        self.id.is_some()
    }
}

pub struct Rig {
    pub server: Box<Server<InMemory>>,
    pub peers: Vec<Peer>,
    now: Instant,
    calls: u32,
}

impl Rig {
    /// With a board's tables and buffers, which are the tightest, whatever the world's profile.
    pub fn open(mut flash: Flash, guests: Guests) -> Result<Self, OpenError> {
        let profile = world::profile_of(&mut flash)?;
        let memory = WorldMemory::with_sizes(profile, Sizes::guess(profile, flash.sectors));
        let world = World::open(flash, memory)?;
        let memory = match guests {
            Guests::Admins => ServerMemory::allocate_for_admin(Profile::Esp32c3),
            Guests::Players => ServerMemory::allocate(Profile::Esp32c3),
        };
        let (options, now) = (Options { admin_key: Some(KEY), ..Options::default() }, Instant(0));
        let server = Box::new(Server::new(InMemory, world, memory, options, now));
        Ok(Self { server, peers: Vec::new(), now, calls: 0 })
    }

    pub fn flash(&self) -> &Flash {
        self.server.world().flash()
    }

    /// Returns the new peer's index.
    pub fn connect(&mut self, link: Link) -> usize {
        let id = self.server.handle_open(self.now, link).ok();
        self.peers.push(Peer { id, ..Peer::default() });
        self.peers.len() - 1
    }

    pub fn hang_up(&mut self, peer: usize) {
        if let Some(id) = self.peers[peer].id.take() {
            self.server.handle_close(self.now, id);
        }
    }

    /// Connects a well-behaved client, which goes as far as `goal` unless it is turned away.
    pub fn bring(&mut self, name: &str, version: &'static Version, goal: Phase) -> usize {
        let index = self.connect(LOCAL_PLAYER);
        let peer = &mut self.peers[index];
        peer.player = Some(Player::start(name, version, goal, &mut peer.outgoing));
        self.run(if goal == Phase::Play { TICK } else { Duration::ZERO });
        index
    }

    pub fn join(&mut self, name: &str) -> usize {
        self.bring(name, &VERSIONS[0], Phase::Play)
    }

    pub fn run(&mut self, duration: Duration) {
        self.run_until(duration, |_| false);
    }

    /// Returns false if `limit` came first.
    pub fn run_until(&mut self, limit: Duration, is_done: impl Fn(&Self) -> bool) -> bool {
        let end = self.now + limit;
        loop {
            self.exchange();
            if is_done(self) {
                return true;
            }
            let Some(due) = self.server.poll_timeout().filter(|&due| due <= end) else {
                self.now = end;
                return false;
            };
            self.now = self.now.max(due);
            self.server.handle_timeout(self.now);
        }
    }

    /// Moves bytes until nothing more happens without time passing.
    fn exchange(&mut self) {
        loop {
            self.calls += 1;
            assert!(self.calls < MOST_CALLS, "the server never comes to rest");
            for peer in &mut self.peers {
                if let Some(id) = peer.id.filter(|_| !peer.outgoing.is_empty()) {
                    let taken = self.server.handle_input(self.now, id, &peer.outgoing);
                    peer.outgoing.drain(..taken);
                }
            }
            if let Some(sizes) = self.server.world().wanted_sizes() {
                self.server.world_mut().flash_mut().sectors = sizes.sectors;
                self.server.world_mut().grow(sizes);
            }
            while let Some(id) = self.server.poll_evicted() {
                self.peers.iter_mut().for_each(|peer| _ = peer.id.take_if(|own| *own == id));
            }
            if let Some(barrier) = self.server.poll_barrier() {
                self.server.handle_barrier(self.now, barrier);
            } else if let Some(id) = self.server.poll_ready() {
                self.serve(id);
            } else {
                return;
            }
        }
    }

    fn serve(&mut self, id: ConnId) {
        let Some(index) = self.peers.iter().position(|peer| peer.id == Some(id)) else { return };
        let mut out = [0; 1460];
        for _ in 0..MOST_CALLS {
            let Peer { incoming, outgoing, player, .. } = &mut self.peers[index];
            match self.server.poll_transmit(self.now, id, &mut out) {
                Transmit::Bytes(len) => incoming.extend(&out[..len]),
                Transmit::Idle => return,
                Transmit::Close => return self.hang_up(index),
            }
            player.iter_mut().for_each(|player| player.hear(incoming, outgoing));
        }
        panic!("the server never stops talking");
    }

    #[track_caller]
    pub fn assert_answers_the_server_list(&mut self) {
        let peer = self.bring("", &VERSIONS[0], Phase::Status);
        self.peers[peer].outgoing.extend(packets::prefixed(&[0]));
        let has_answer =
            |rig: &Self| rig.peers[peer].player.as_ref().is_some_and(|it| it.is_served);
        assert!(self.run_until(TICK, has_answer), "the server no longer answers");
        self.hang_up(peer);
    }

    /// Stops the server, and returns what it leaves.
    pub fn stop(&mut self) -> Flash {
        self.server.handle_shutdown(self.now);
        assert!(self.run_until(PATIENCE, |rig| rig.server.is_stopped()), "the server cannot stop");
        self.flash().clone()
    }

    /// The world must be saved, open again with no damage, and fit a backup.
    pub fn assert_survives_a_restart(&mut self) -> Snapshot {
        let flash = self.stop();
        assert!(!self.server.world().has_failed(), "the store has failed");
        let mut toolkit = Shared::new(Self::open(flash, Guests::Admins).unwrap()).toolkit();
        let world = toolkit.snapshot().unwrap();
        assert_eq!(toolkit.status().unwrap().changes.damaged, 0, "damaged records");
        assert_fits_a_backup(&world);
        world
    }
}

#[track_caller]
pub fn assert_fits_a_backup(world: &Snapshot) {
    let read = backup::decode(&backup::encode(world).unwrap());
    assert_eq!(read.expect("its own backup is refused"), tidied(world));
}

/// A stack of no items may still name one, which is not kept.
pub fn tidied(world: &Snapshot) -> Snapshot {
    let mut world = world.clone();
    let carried = world.players.values_mut().flat_map(|player| &mut player.inventory);
    let stacks = carried.chain(world.containers.values_mut().flat_map(|it| &mut it.slots));
    stacks.filter(|stack| stack.is_empty()).for_each(|stack| *stack = ItemStack::EMPTY);
    world
}
