//! One player's connection: what it knows, what it has counted, and the passing of its time.

mod acts;
mod connection;
mod entities;
mod greeting;
mod hearing;
mod text;

use std::net::SocketAddr;
use std::time::Duration;

use tinore_core::wire::{Serverbound, VERSIONS};
use tinore_schemas::{BlockPos, BlockState, EntityPos, Item, ItemStack, PlayerName, PlayerRecord};
use tinore_schemas::{ChunkPos, Rotation, Ticks};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval, timeout};

use self::connection::Connection;
pub(crate) use self::entities::{Entities, Sighting};
use self::greeting::Phase;
use self::hearing::Ears;
use crate::error::{BotError, Result};
use crate::ground::{Atlas, Ground};

const TICK: Duration = Duration::from_millis(1000 / Ticks::PER_SECOND);
/// As long as the game itself waits for a server.
const PATIENCE: Duration = Duration::from_secs(30);
/// The most that a server can be asked for, so that its own limit decides.
const VIEW_DISTANCE: u8 = 32;
/// The player's own window.
const SLOTS: usize = 46;

/// What a client has received and done.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub bytes_received: u64,
    pub chunks_received: u64,
    pub blocks_walked: u64,
    pub blocks_dug: u64,
    pub blocks_placed: u64,
    pub messages_said: u64,
    pub messages_heard: u64,
    pub deaths: u64,
    /// Times that the server put the player elsewhere after they had moved.
    pub corrections: u64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.bytes_received += other.bytes_received;
        self.chunks_received += other.chunks_received;
        self.blocks_walked += other.blocks_walked;
        self.blocks_dug += other.blocks_dug;
        self.blocks_placed += other.blocks_placed;
        self.messages_said += other.messages_said;
        self.messages_heard += other.messages_heard;
        self.deaths += other.deaths;
        self.corrections += other.corrections;
    }
}

/// One player. It hears from the server only while one of its `async` methods runs, and any of
/// those may be cancelled.
pub struct Client {
    connection: Connection,
    phase: Phase,
    ears: Ears,
    clock: Interval,
    last_heard: Instant,
    join_time: Duration,
    own_id: i32,
    /// The last block action that was sent, and the last that the server has answered.
    sequence: i32,
    acknowledged: i32,
    window_revision: i32,
    selected: usize,
    rotation: Rotation,
    is_sprinting: bool,
    /// Whether the server has said where the player is since they last spawned.
    is_placed: bool,
    has_moved: bool,
    has_loaded: bool,
    pub(crate) pos: EntityPos,
    pub(crate) spawn: Option<BlockPos>,
    /// Goes up whenever the server moves the player, which ends whatever they were doing.
    pub(crate) displacements: u32,
    pub(crate) ticks: u64,
    pub(crate) is_dead: bool,
    pub(crate) is_creative: bool,
    pub(crate) food: u8,
    pub(crate) inventory: [ItemStack; SLOTS],
    /// Whatever else the player picks up is thrown back.
    pub(crate) keeps: fn(Item) -> bool,
    pub(crate) ground: Ground,
    pub(crate) entities: Entities,
    pub(crate) tally: Tally,
}

impl Client {
    /// Returns once the player is in the world, and has the chunk that they stand in.
    pub async fn join(address: SocketAddr, name: &PlayerName, atlas: &Atlas) -> Result<Self> {
        let start = Instant::now();
        let joining = async {
            let mut client = Self::new(Connection::open(address, &VERSIONS[0]).await?, atlas);
            client.greet(address, name);
            client.wait_until(Self::is_in_world).await?;
            client.join_time = start.elapsed();
            // Some servers settle the player's place only after the first chunks.
            client.round_trip().await?;
            Ok(client)
        };
        timeout(PATIENCE, joining).await.unwrap_or(Err(BotError::Silent))
    }

    fn new(connection: Connection, atlas: &Atlas) -> Self {
        let mut clock = interval(TICK);
        clock.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self {
            ears: Ears::new(connection.version),
            ground: Ground::new(atlas.clone(), connection.version),
            connection,
            phase: Phase::Login,
            clock,
            last_heard: Instant::now(),
            join_time: Duration::ZERO,
            own_id: 0,
            sequence: 0,
            acknowledged: 0,
            window_revision: 0,
            selected: 0,
            rotation: Rotation::default(),
            is_sprinting: false,
            is_placed: false,
            has_moved: false,
            has_loaded: false,
            pos: EntityPos::default(),
            spawn: None,
            displacements: 0,
            ticks: 0,
            is_dead: false,
            is_creative: false,
            food: PlayerRecord::FULL_FOOD,
            inventory: [ItemStack::EMPTY; SLOTS],
            keeps: |_| true,
            entities: Entities::default(),
            tally: Tally::default(),
        }
    }

    /// From connecting to having the ground underfoot.
    pub fn join_time(&self) -> Duration {
        self.join_time
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    pub fn pos(&self) -> EntityPos {
        self.pos
    }

    /// `None` in a chunk that the client does not hold.
    pub fn block(&self, pos: BlockPos) -> Option<BlockState> {
        self.ground.block(pos)
    }

    pub fn holds(&self, chunk: ChunkPos) -> bool {
        self.ground.holds(chunk)
    }

    pub fn players_in_sight(&self) -> usize {
        self.entities.players()
    }

    /// Those that the client holds.
    pub fn chunks(&self) -> impl ExactSizeIterator<Item = ChunkPos> {
        self.ground.chunks()
    }

    /// The server's limit, in chunks.
    pub fn view_distance(&self) -> u32 {
        self.ground.view_distance
    }

    /// Alive, and with the ground underfoot.
    pub fn is_in_world(&self) -> bool {
        self.is_placed && !self.is_dead && self.ground.holds(self.pos.block().chunk())
    }

    /// Returns as soon as what the server has sent makes `condition` true, or fails after 30 s.
    pub async fn wait_until(&mut self, condition: impl Fn(&Self) -> bool) -> Result {
        let deadline = Instant::now() + PATIENCE;
        while !condition(self) {
            if self.listen().await? && Instant::now() > deadline {
                return Err(BotError::Silent);
            }
        }
        Ok(())
    }

    /// Waits for the next of the client's own ticks, twenty to a second.
    pub async fn tick(&mut self) -> Result {
        while !self.listen().await? {}
        Ok(())
    }

    pub async fn rest(&mut self, ticks: Ticks) -> Result {
        for _ in 0..ticks.0 {
            self.tick().await?;
        }
        Ok(())
    }

    /// How long the server takes to answer a block action that changes nothing.
    pub async fn round_trip(&mut self) -> Result<Duration> {
        let start = Instant::now();
        self.stop_digging(self.pos.block().offset(0, 1, 0));
        self.await_answer().await?;
        Ok(start.elapsed())
    }

    /// Waits until the server has dealt with every block action so far.
    pub(crate) async fn await_answer(&mut self) -> Result {
        self.wait_until(Self::is_answered).await
    }

    pub(crate) fn is_answered(&self) -> bool {
        self.acknowledged >= self.sequence
    }

    /// Sends what is waiting, and deals with one read or one tick. Returns whether it was a tick.
    async fn listen(&mut self) -> Result<bool> {
        self.connection.flush()?;
        tokio::select! {
            biased;
            now = self.clock.tick() => {
                if now.saturating_duration_since(self.last_heard) > PATIENCE {
                    return Err(BotError::Silent);
                }
                self.ticks += 1;
                self.react();
                Ok(true)
            }
            read = self.connection.read() => {
                self.tally.bytes_received += read? as u64;
                self.last_heard = Instant::now();
                self.hear_inbox().map(|()| false)
            }
        }
    }

    fn hear_inbox(&mut self) -> Result {
        let mut inbox = std::mem::take(&mut self.connection.inbox);
        let mut rest = &inbox[..];
        while let Some(packet) = self.connection.cut(&mut rest)? {
            self.hear(packet)?;
        }
        inbox.drain(..inbox.len() - rest.len());
        self.connection.inbox = inbox;
        if self.is_in_world() && !std::mem::replace(&mut self.has_loaded, true) {
            self.connection.send(Serverbound::PlayerLoaded, |w| w);
        }
        Ok(())
    }
}
