//! Owns the link to one target: takes its readings, does the pages' work on it, and connects again
//! whenever it drops.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tinore_link::{Client, Event, LinkError, Mode, Target};
use tinore_schemas::admin::{Status, Topics};

use crate::Message;
use crate::page::{Job, Outcome, Poll};
use crate::watch::Update;

const TOPICS: Topics = Topics { status_ms: 1000, mobs: true, logs: true };
/// Three missed readings.
pub const SILENCE: Duration = Duration::from_secs(3);
const RETRY: Duration = Duration::from_secs(1);
/// For faults that need the owner, such as a wrong key, which the server logs each time.
const SLOW_RETRY: Duration = Duration::from_secs(10);
/// The thread waits for orders, so that they start at once, and looks at the link this often.
const LOOK_EVERY: Duration = Duration::from_millis(100);
/// Events taken at one look, so that a flood of them cannot keep orders waiting.
const EVENTS_AT_ONCE: usize = 256;

pub enum Order {
    Run(Job),
    Poll(Poll),
    StopPolls,
    Pause(bool),
}

/// The feed ends when the returned sender is dropped.
pub fn start(target: Target, index: usize, sender: SyncSender<Message>) -> Sender<Order> {
    let (orderer, orders) = mpsc::channel();
    let (reporter, polls, waiting) = (Reporter { index, sender }, Vec::new(), VecDeque::new());
    let feed = Feed { target, reporter, orders, polls, is_paused: false, waiting, long_job: None };
    thread::spawn(|| feed.follow());
    orderer
}

struct Feed {
    target: Target,
    reporter: Reporter,
    orders: Receiver<Order>,
    /// Each with the time at which it is next due.
    polls: Vec<(Poll, Instant)>,
    is_paused: bool,
    /// Long jobs take turns, so that a dashboard never has more than two of a board's few places.
    waiting: VecDeque<Job>,
    /// The one that runs on the second link.
    long_job: Option<JoinHandle<()>>,
}

/// Tells the dashboard what one target does.
#[derive(Clone)]
struct Reporter {
    index: usize,
    sender: SyncSender<Message>,
}

/// Why a link is given up.
enum End {
    Quit,
    /// A stopped world is no longer as it was copied.
    Outdated,
    Fault(LinkError),
}

impl From<LinkError> for End {
    fn from(error: LinkError) -> Self {
        Self::Fault(error)
    }
}

impl Feed {
    fn follow(mut self) {
        loop {
            let Err(end) = self.relay();
            let error = match end {
                End::Quit => return,
                End::Outdated => continue,
                End::Fault(error) => error,
            };
            let (reason, is_passing) = (error.to_string(), error.is_passing());
            self.reporter.update(Update::Lost { reason: reason.clone(), is_passing });
            let retry = Instant::now() + if is_passing { RETRY } else { SLOW_RETRY };
            while Instant::now() < retry {
                let Ok(job) = self.next_job(retry) else { return };
                for job in self.waiting.drain(..).chain(job) {
                    self.reporter.perform(job, Err(format!("not connected: {reason}").into()));
                }
            }
        }
    }

    fn relay(&mut self) -> Result<!, End> {
        let client = &mut self.target.watch()?;
        let (mode, status) = (client.mode(), client.status()?);
        self.reporter.update(Update::Connected(mode));
        self.reporter.update(reading(client, status)?);
        self.reporter.update(Update::Event(Event::Mobs(client.mobs()?)));
        client.subscribe(TOPICS)?;
        let mut heard = Instant::now();
        loop {
            let polls = self.polls.iter().filter(|_| !self.is_paused);
            let wake = polls.map(|&(_, due)| due).fold(Instant::now() + LOOK_EVERY, Instant::min);
            match self.next_job(wake)? {
                Some(job) if job.label.is_some() => self.waiting.push_back(job),
                Some(job) => self.run(job, client)?,
                None => {}
            }
            while self.long_job.as_ref().is_none_or(JoinHandle::is_finished)
                && let Some(job) = self.waiting.pop_front()
            {
                self.run(job, client)?;
            }
            match self.take_readings(client, &mut heard) {
                Err(LinkError::Closed) if mode == Mode::Stopped => return Err(End::Outdated),
                result => result?,
            }
        }
    }

    /// Waits for an order, and carries out all that have come, up to the first job. A poll that
    /// has already been stopped again then costs nothing.
    fn next_job(&mut self, mut until: Instant) -> Result<Option<Job>, End> {
        loop {
            match self.orders.recv_timeout(until - Instant::now()) {
                Ok(Order::Run(job)) => return Ok(Some(job)),
                Ok(Order::Poll(poll)) => self.polls.push((poll, Instant::now())),
                Ok(Order::StopPolls) => self.polls.clear(),
                Ok(Order::Pause(is_paused)) => self.is_paused = is_paused,
                Err(RecvTimeoutError::Timeout) => return Ok(None),
                Err(RecvTimeoutError::Disconnected) => return Err(End::Quit),
            }
            until = Instant::now();
        }
    }

    fn run(&mut self, job: Job, client: &mut Client) -> Result<(), End> {
        let wants_second = job.label.is_some() && client.mode() == Mode::Live;
        if wants_second
            && !client.is_on_cable()
            && let Ok(mut second) = self.target.connect()
        {
            let reporter = self.reporter.clone();
            self.long_job = Some(thread::spawn(move || reporter.perform(job, Ok(&mut second))));
            return Ok(());
        }
        match client.mode() {
            Mode::Backup if job.writes => {
                self.reporter.perform(job, Err(LinkError::ReadOnly.into()))
            }
            // What is watched is a copy. The world itself is held for this job alone.
            Mode::Stopped if job.writes => {
                match self.target.connect() {
                    Ok(mut held) => self.reporter.perform(job, Ok(&mut held)),
                    Err(error) => self.reporter.perform(job, Err(error.into())),
                }
                return Err(End::Outdated);
            }
            _ => self.reporter.perform(job, Ok(client)),
        }
        Ok(())
    }

    fn take_readings(&mut self, client: &mut Client, heard: &mut Instant) -> Result<(), LinkError> {
        for (poll, due) in &mut self.polls {
            if !self.is_paused && *due <= Instant::now() {
                *due = Instant::now() + poll.every;
                (poll.run)(client)?;
            }
        }
        for _ in 0..EVENTS_AT_ONCE {
            self.reporter.update(match client.next_event(Duration::ZERO)? {
                Some(Event::Status(status)) => reading(client, status)?,
                Some(event) => Update::Event(event),
                None => break,
            });
            *heard = Instant::now();
        }
        if heard.elapsed() > SILENCE {
            // A board that loses power closes no socket; only asking shows that it is gone.
            let status = client.status()?;
            self.reporter.update(reading(client, status)?);
            *heard = Instant::now();
        }
        Ok(())
    }
}

impl Reporter {
    /// Sending fails only once the dashboard has closed, which the end of the orders tells too.
    fn update(&self, update: Update) {
        self.sender.send(Message::Update(self.index, update)).ok();
    }

    fn perform(&self, job: Job, client: Outcome<&mut Client>) {
        let is_long = job.label.is_some();
        match client {
            Ok(client) if is_long => {
                let Self { index, sender } = self.clone();
                client.on_progress(move |it| drop(sender.try_send(Message::Progress(index, it))));
                (job.run)(Ok(client));
                client.on_progress(|_| {});
            }
            client => (job.run)(client),
        }
        if is_long {
            self.sender.send(Message::Finished(self.index)).ok();
        }
    }
}

/// A restore can replace the world under an open link, so its description is read each time too.
fn reading(client: &mut Client, status: Status) -> Result<Update, LinkError> {
    let players = if status.players.online > 0 { client.players()? } else { Vec::new() };
    Ok(Update::Reading { info: client.info()?, status, players })
}
