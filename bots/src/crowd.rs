//! Many bots on one thread: their names, their joining and leaving, and the report on it all.

use std::cell::{Cell, RefCell};
use std::future::pending;
use std::io;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tinore_schemas::PlayerName;
use tokio::sync::{Semaphore, watch};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::life::Routine;
use crate::{Atlas, BotError, Client, Tally};

const NAMES: [&str; 16] = [
    "Alder", "Birch", "Cedar", "Daisy", "Elm", "Fern", "Gorse", "Hazel", "Ivy", "Jade", "Kelp",
    "Larch", "Moss", "Nettle", "Oak", "Poppy",
];
/// A board has few connections to spare, so bots join one at a time until this many are in, then
/// two at a time, and so on up to a limit.
const JOINED_PER_LANE: usize = 16;
const MOST_LANES: usize = 8;
const STOP_CHECK: Duration = Duration::from_millis(50);
/// For a bot to empty its hands.
const FAREWELL: Duration = Duration::from_secs(5);

#[derive(Clone, Debug)]
pub struct Crowd {
    pub address: SocketAddr,
    pub count: u16,
    /// Begins every name. The same names serve every run, so a world remembers few of them.
    pub prefix: PlayerName,
    /// From when the last has joined; `None` is until they are stopped.
    pub duration: Option<Duration>,
    /// Without it they change no block, harm no mob and keep no item.
    pub may_build: bool,
}

/// Has a crowd leave, when another thread or a signal sets it.
pub type Stop = Arc<AtomicBool>;

#[derive(Debug, Default)]
pub struct Report {
    pub elapsed: Duration,
    /// Of all the bots together.
    pub tally: Tally,
    /// One for each bot that joined.
    pub join_times: Vec<Duration>,
    /// One of each for every bot that stayed, taken as the run ended.
    pub round_trips: Vec<Duration>,
    pub players_in_sight: Vec<usize>,
    pub mishaps: Vec<Mishap>,
}

#[derive(Debug)]
pub struct Mishap {
    pub name: PlayerName,
    /// Whether it was dropped, rather than refused.
    pub had_joined: bool,
    /// May hold any character that the server sent.
    pub reason: String,
}

struct Run {
    crowd: Crowd,
    is_over: watch::Sender<bool>,
    atlas: Atlas,
    lanes: Semaphore,
    /// Bots that have yet to get in or be refused.
    waiting: Cell<u16>,
    /// Why there is no point in the others trying.
    hopeless: RefCell<Option<String>>,
    report: RefCell<Report>,
}

impl Crowd {
    /// The longest prefix that leaves room for the rest of every name.
    pub const PREFIX_LEN: usize = 6;
    pub const MOST: u16 = 10_000;

    /// `bot_Alder`, `bot_Birch`, and after sixteen of those `bot_Alder2`.
    pub fn name(&self, index: u16) -> PlayerName {
        let (round, name) = (usize::from(index) / NAMES.len(), usize::from(index) % NAMES.len());
        let number = if round == 0 { String::new() } else { (round + 1).to_string() };
        let name = format!("{}_{}{number}", self.prefix, NAMES[name]);
        PlayerName::new(&name).unwrap_or_else(|| self.prefix.clone())
    }

    /// Plays on this thread until the time is up, `stop` is used, or no bot is left.
    pub fn run(&self, stop: &Stop) -> io::Result<Report> {
        let run = Rc::new(Run {
            crowd: self.clone(),
            is_over: watch::Sender::new(false),
            atlas: Atlas::default(),
            lanes: Semaphore::new(1),
            waiting: Cell::new(self.count),
            hopeless: RefCell::default(),
            report: RefCell::default(),
        });
        let start = Instant::now();
        crate::block_on(async {
            let mut bots = JoinSet::new();
            for index in 0..self.count {
                bots.spawn_local(run.clone().bot(index));
            }
            tokio::select! {
                _ = bots.join_all() => {}
                () = run.keep_time(stop) => {}
            }
        })?;
        Ok(Report { elapsed: start.elapsed(), ..run.report.take() })
    }
}

impl Run {
    /// Ends the run when it is due, and itself never ends.
    async fn keep_time(&self, stop: &Stop) {
        let mut all_in = None;
        let mut is_time_up = || {
            let stayed = (self.waiting.get() == 0)
                .then(|| all_in.get_or_insert_with(Instant::now).elapsed());
            stayed.zip(self.crowd.duration).is_some_and(|(stayed, duration)| stayed >= duration)
        };
        while !stop.load(Ordering::Relaxed) && !is_time_up() {
            sleep(STOP_CHECK).await;
        }
        self.is_over.send_replace(true);
        pending().await
    }

    async fn end(&self) {
        self.is_over.subscribe().wait_for(|&is_over| is_over).await.ok();
    }

    async fn bot(self: Rc<Self>, index: u16) {
        let name = self.crowd.name(index);
        let joined = tokio::select! {
            joined = self.join(&name) => joined,
            () = self.end() => return,
        };
        self.waiting.update(|waiting| waiting - 1);
        let mut client = match joined {
            Ok(client) => client,
            Err(reason) => return self.note(Mishap { name, had_joined: false, reason }),
        };
        let mut routine = Routine::new(&mut client, index, self.crowd.count, self.crowd.may_build);
        let ending = tokio::select! {
            Err(error) = routine.live(&mut client) => Some(error),
            () = self.end() => None,
        };
        let ending = match ending {
            None => timeout(FAREWELL, self.leave(&mut client))
                .await
                .unwrap_or(Err(BotError::Silent))
                .err(),
            ending => ending,
        };
        self.report.borrow_mut().tally += client.tally();
        if let Some(error) = ending {
            self.note(Mishap { name, had_joined: true, reason: error.to_string() });
        }
    }

    async fn join(&self, name: &PlayerName) -> Result<Client, String> {
        let _lane = self.lanes.acquire().await;
        self.hopeless.borrow().clone().map_or(Ok(()), Err)?;
        let client =
            Client::join(self.crowd.address, name, &self.atlas).await.map_err(|error| {
                if matches!(error, BotError::Unreachable(_) | BotError::Silent) {
                    self.hopeless.replace(Some(error.to_string()));
                }
                error.to_string()
            })?;
        let join_times = &mut self.report.borrow_mut().join_times;
        join_times.push(client.join_time());
        let joined = join_times.len();
        if joined.is_multiple_of(JOINED_PER_LANE) && joined / JOINED_PER_LANE < MOST_LANES {
            self.lanes.add_permits(1);
        }
        Ok(client)
    }

    async fn leave(&self, client: &mut Client) -> Result<(), BotError> {
        self.report.borrow_mut().players_in_sight.push(client.players_in_sight());
        let round_trip = client.round_trip().await?;
        self.report.borrow_mut().round_trips.push(round_trip);
        client.empty_hands(self.crowd.may_build).await
    }

    fn note(&self, mishap: Mishap) {
        self.report.borrow_mut().mishaps.push(mishap);
    }
}
