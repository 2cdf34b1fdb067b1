//! A driver with no sockets and no sleeps.

use std::cell::Cell;
use std::net::{IpAddr, Ipv4Addr};
use std::ops::{Index, IndexMut};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use proptest::test_runner::{RngAlgorithm, TestRng};
use tinore_core::terrain::Builtin;
use tinore_core::world::{self, Sizes, World, WorldMemory};
use tinore_core::{ConnId, Instant, Link, Options, Platform, Server, ServerMemory, Transmit};
use tinore_schemas::admin::*;
use tinore_schemas::*;

use crate::bot::Bot;
use crate::support::flash::SimFlash;
use crate::support::memory::Boxed;

pub const KEY: AdminKey = AdminKey([7; 32]);
pub const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
pub const TICK: Duration = Duration::from_millis(50);
pub const SECOND: Duration = Duration::from_secs(1);

/// Makes a request whose reply must be of one kind, and returns what that holds.
macro_rules! ask {
    ($sim:expr, $request:expr, $reply:path) => {
        $sim.ask($request, |reply| match reply {
            $reply(it) => it,
            other => panic!("{other:?}"),
        })
    };
}
pub(crate) use ask;

/// Its stopwatch runs only while the flash is written, and wraps soon after the start.
pub struct Simulated {
    flash: SimFlash,
    wraps_at: u64,
    is_paced: Rc<Cell<bool>>,
}

impl Platform for Simulated {
    type Memory = Boxed;
    type Flash = SimFlash;
    type Generator = Builtin;

    /// Never the same twice, even across restarts. It is used for handshakes alone.
    fn entropy(&mut self) -> [u8; 32] {
        static DRAWN: AtomicU64 = AtomicU64::new(0);
        let drawn = DRAWN.fetch_add(1, Ordering::Relaxed).to_be_bytes();
        std::array::from_fn(|at| drawn[at % 8])
    }

    fn micros(&self) -> u32 {
        self.flash.traffic().bytes_written.wrapping_sub(self.wraps_at) as u32
    }

    fn is_paced(&self) -> bool {
        self.is_paced.get()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct BotId(usize);

/// A server, with the board's capacities unless a test asks for others.
pub struct Sim {
    pub server: Server<Simulated>,
    pub now: Instant,
    /// While true, barriers are asked for but never reported done.
    pub is_disk_stuck: bool,
    /// As the firmware is. Without it, no test has to wait for its chunks.
    pub is_paced: Rc<Cell<bool>>,
    /// Every log entry so far, in words.
    pub log: Vec<String>,
    /// The follow view's events, as they were sent.
    pub view_messages: Vec<Vec<u8>>,
    pub flash: SimFlash,
    bots: Vec<Bot>,
    admin: ConnId,
    last_id: u32,
    replies: Vec<Vec<u8>>,
    from_server: Vec<u8>,
}

impl Index<BotId> for Sim {
    type Output = Bot;

    fn index(&self, id: BotId) -> &Bot {
        &self.bots[id.0]
    }
}

impl IndexMut<BotId> for Sim {
    fn index_mut(&mut self, id: BotId) -> &mut Bot {
        &mut self.bots[id.0]
    }
}

pub fn seeded(seed: u8) -> TestRng {
    TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32])
}

pub fn frame(payload: &[u8]) -> Vec<u8> {
    let mut out = vec![0; payload.len() + 64];
    let len = encode_frame(payload, &mut out).unwrap();
    out[..len].to_vec()
}

pub fn message(message: &ToServer<'_>) -> Vec<u8> {
    postcard::to_slice(message, &mut [0; 1024]).unwrap().to_vec()
}

impl Sim {
    pub fn new() -> Self {
        Self::of("bareiron")
    }

    pub fn of(generator: &str) -> Self {
        Self::under(Profile::Esp32c3, generator)
    }

    /// The flash is a board's in any case, and never grows.
    pub fn under(profile: Profile, generator: &str) -> Self {
        let mut flash = SimFlash::board();
        let generator = generator.try_into().unwrap();
        let spec = WorldSpec { seed: 0xA103_DE6C, generator, options: Default::default() };
        world::create(&mut flash, &spec, profile).unwrap();
        Self::on(flash)
    }

    pub fn on(flash: SimFlash) -> Self {
        Self::with_memory(flash, ServerMemory::allocate)
    }

    pub fn with_memory(mut flash: SimFlash, memory: fn(Profile) -> ServerMemory<Boxed>) -> Self {
        let profile = world::profile_of(&mut flash).unwrap();
        let sizes = Sizes::guess(profile, Sizes::initial(Profile::Esp32c3).sectors);
        let world = World::open(flash.clone(), WorldMemory::with_sizes(profile, sizes)).unwrap();
        let options = Options { admin_key: Some(KEY), ..Options::default() };
        let (memory, now) = (memory(profile), Instant(0));
        let wraps_at = flash.traffic().bytes_written + 5000;
        let is_paced = Rc::default();
        let platform = Simulated { flash: flash.clone(), wraps_at, is_paced: Rc::clone(&is_paced) };
        let mut server = Server::new(platform, world, memory, options, now);
        let admin = server.handle_open(now, Link::AdminTrusted).unwrap();
        let (log, bots, replies, from_server) = Default::default();
        let mut sim = Self {
            server,
            now,
            is_disk_stuck: false,
            is_paced,
            log,
            view_messages: Vec::new(),
            flash,
            bots,
            admin,
            last_id: 0,
            replies,
            from_server,
        };
        sim.tell(&ToServer::Hello(Hello::new(1 << 16, 0)));
        sim.ask(Request::Subscribe(Topics { logs: true, ..Topics::default() }), |_| ()).unwrap();
        sim
    }

    /// A new server on what the flash holds at this moment.
    pub fn after_power_cut(self) -> Self {
        Self::on(self.flash)
    }

    pub fn connect(&mut self, link: Link) -> BotId {
        let id = self.server.handle_open(self.now, link).ok();
        self.bots.push(Bot { id, appetite: usize::MAX, view_distance: 2, ..Bot::default() });
        self.exchange();
        BotId(self.bots.len() - 1)
    }

    pub fn try_to_join(&mut self, name: &str, peer: IpAddr) -> BotId {
        let bot = self.connect(Link::Game { peer });
        self[bot].log_in(772, name);
        self.run(TICK * 2);
        bot
    }

    pub fn join(&mut self, name: &str) -> BotId {
        let bot = self.try_to_join(name, LOOPBACK);
        assert_eq!((&self[bot].refusal, self[bot].chunks.len()), (&None, 25));
        bot
    }

    pub fn hang_up(&mut self, bot: BotId) {
        let id = self[bot].id.take().unwrap();
        self.server.handle_close(self.now, id);
    }

    pub fn run(&mut self, duration: Duration) {
        let end = self.now + duration;
        self.exchange();
        while let Some(due) = self.server.poll_timeout().filter(|&due| due <= end) {
            self.now = self.now.max(due);
            self.server.handle_timeout(self.now);
            self.exchange();
        }
        self.now = end;
    }

    /// Moves bytes until nothing more happens without time passing. Only connections that the
    /// server calls ready are polled, so a missed wake-up shows.
    fn exchange(&mut self) {
        let mut slow: Vec<_> =
            self.bots.iter().filter(|bot| bot.is_behind).filter_map(|bot| bot.id).collect();
        self.bots.iter_mut().for_each(|bot| bot.taken = 0);
        loop {
            for bot in &mut self.bots {
                if let Some(id) = bot.id.filter(|_| !bot.outgoing.is_empty()) {
                    let taken = self.server.handle_input(self.now, id, &bot.outgoing);
                    bot.outgoing.drain(..taken);
                }
            }
            if !self.is_disk_stuck
                && let Some(barrier) = self.server.poll_barrier()
            {
                self.server.handle_barrier(self.now, barrier);
            }
            while let Some(id) = self.server.poll_evicted() {
                self.bots.iter_mut().for_each(|bot| _ = bot.id.take_if(|own| *own == id));
            }
            match slow.pop().or_else(|| self.server.poll_ready()) {
                Some(id) if id == self.admin => self.serve_admin(),
                Some(id) => self.serve_bot(id),
                None => return,
            }
        }
    }

    fn serve_bot(&mut self, id: ConnId) {
        let Some(bot) = self.bots.iter_mut().find(|bot| bot.id == Some(id)) else { return };
        bot.is_behind = true;
        while bot.is_behind && bot.taken < bot.appetite {
            let out = &mut [0; 700][..(bot.appetite - bot.taken).min(700)];
            match self.server.poll_transmit(self.now, id, out) {
                Transmit::Bytes(len) => {
                    bot.taken += len;
                    bot.receive(&out[..len]);
                }
                Transmit::Idle => bot.is_behind = false,
                Transmit::Close => {
                    bot.id = None;
                    return self.server.handle_close(self.now, id);
                }
            }
        }
    }

    fn serve_admin(&mut self) {
        let mut out = [0; 300];
        while let Transmit::Bytes(len) = self.server.poll_transmit(self.now, self.admin, &mut out) {
            self.from_server.extend(&out[..len]);
        }
        let bytes = std::mem::take(&mut self.from_server);
        let (mut rest, mut buffer) = (&bytes[..], vec![0; bytes.len()]);
        while let Some(len) = FrameDecoder::new().decode(&mut rest, &mut buffer) {
            let payload = &buffer[..len.unwrap()];
            match postcard::from_bytes(payload).unwrap() {
                ToToolkit::Event(Event::Log(entry)) => self.log.push(entry.event.to_string()),
                ToToolkit::Event(Event::View(_) | Event::ViewEnded(_)) => {
                    self.view_messages.push(payload.to_vec())
                }
                ToToolkit::Reply { .. } => self.replies.push(payload.to_vec()),
                _ => {}
            }
        }
    }

    fn tell(&mut self, to_server: &ToServer<'_>) {
        let bytes = frame(&message(to_server));
        assert_eq!(self.server.handle_input(self.now, self.admin, &bytes), bytes.len());
        self.exchange();
    }

    pub fn request(&mut self, request: Request<'_>) {
        self.last_id += 1;
        self.repeat(request);
    }

    /// Sends a request under the last one's id.
    pub fn repeat(&mut self, request: Request<'_>) {
        self.tell(&ToServer::Request { id: self.last_id, request });
    }

    pub fn has_reply(&self) -> bool {
        !self.replies.is_empty()
    }

    /// The reply, if one comes within a simulated minute.
    pub fn reply<T>(&mut self, read: impl FnOnce(Reply<'_>) -> T) -> Option<Result<T, Refusal>> {
        for waited in 0..1200 {
            if let Some(payload) = self.replies.pop() {
                let Ok(ToToolkit::Reply { id, reply }) = postcard::from_bytes(&payload) else {
                    panic!()
                };
                assert_eq!(id, self.last_id);
                return Some(reply.map(read));
            }
            self.run(if waited == 0 { Duration::ZERO } else { TICK });
        }
        None
    }

    pub fn ask<T>(
        &mut self,
        request: Request<'_>,
        read: impl FnOnce(Reply<'_>) -> T,
    ) -> Result<T, Refusal> {
        self.request(request);
        self.reply(read).expect("a reply")
    }

    pub fn status(&mut self) -> Status {
        ask!(self, Request::Status, Reply::Status).unwrap()
    }

    /// Sets those that differ from their defaults.
    pub fn configure(&mut self, to: Settings) {
        self.ask(Request::Configure { from: Settings::default(), to }, |_| ()).unwrap();
    }

    pub fn fill(&mut self, a: BlockPos, b: BlockPos, state: BlockState) {
        self.ask(fill(a, b, state), |_| ()).unwrap();
    }

    /// Adds a part to the upload that is open.
    pub fn stage(&mut self, part: &WorldPart<'_>) {
        let mut buffer = [0; 500];
        let parts = WorldParts(postcard::to_slice(part, &mut buffer).unwrap());
        self.ask(Request::Stage(parts), |_| ()).unwrap();
    }

    pub fn dig_for(&mut self, bot: BotId, pos: BlockPos, ticks: u32) {
        self[bot].dig_step(0, pos);
        self.run(TICK * ticks);
        self[bot].dig_step(2, pos);
        self.run(TICK * 2);
    }

    pub fn block(&mut self, pos: BlockPos) -> BlockState {
        self.server.world_mut().block_at(Dimension::Overworld, pos)
    }

    /// Checks the bot's copy of a box against the server's.
    pub fn assert_sees(&mut self, bot: BotId, a: BlockPos, b: BlockPos) {
        let BlockBox { min, max } = BlockBox::between(a, b);
        for x in min.x..=max.x {
            for z in min.z..=max.z {
                for pos in (min.y..=max.y).map(|y| BlockPos::new(x, y, z)) {
                    assert_eq!(self[bot].block(pos), self.block(pos), "at {pos}");
                }
            }
        }
    }

    pub fn has_logged(&self, words: &str) -> bool {
        self.log.iter().any(|line| line.contains(words))
    }
}

pub fn fill(a: BlockPos, b: BlockPos, state: BlockState) -> Request<'static> {
    Request::Fill { dimension: Dimension::Overworld, area: BlockBox::between(a, b), state }
}
