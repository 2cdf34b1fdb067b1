//! One run: spells of play and of the owner's work, each followed by an audit, and some ended by a
//! power cut.

use std::ops::Range;
use std::time::Duration;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use tinore_core::world::{self, World, WorldMemory};
use tinore_core::{Instant, WorldOf};
use tinore_schemas::admin::{CloseReason, Harm};
use tinore_schemas::*;

use super::backup::Backup;
use super::events::{Event, Events};
use super::ledger::Ledger;
use super::owner::Chore;
use super::people::Person;
use super::scenery::Decoded;
use crate::sim::*;
use crate::support::flash::SimFlash;

/// How often each player moves or acts.
pub const TURN: Duration = Duration::from_millis(250);
pub const HOUR: Duration = Duration::from_secs(3600);
/// When 32 bits of milliseconds run out.
pub const MILLIS_WRAP: Duration = Duration::from_millis(1 << 32);
/// How much longer than was asked a run may take to meet every kind of event.
const OVERTIME: Duration = Duration::from_secs(4 * 3600);
const ONE_TOO_MANY: usize = tinore_core::most_players(Profile::Esp32c3) as usize + 1;
const GENERATORS: [&str; 3] = ["classic", "bareiron", "hills"];

pub struct Run {
    pub sim: Sim,
    pub random: TestRng,
    pub events: Events,
    pub ledger: Ledger,
    pub people: Vec<Person>,
    /// How many should be online.
    pub crowd: usize,
    /// The owner's chores come in shuffled rounds, so that none is left out for long.
    pub chores: Vec<Chore>,
    pub backup: Option<Backup>,
    pub decoded: Decoded,
    pub spawn: BlockPos,
    /// Idle days that are leapt over do not count.
    pub elapsed: Duration,
    pub populated: Duration,
    pub played: Duration,
    pub written_at_start: u64,
    is_cut_coming: bool,
    seed: u64,
}

/// A server on a new world that is already `age` old.
pub fn aged(generator: &str, seed: u64, age: Ticks) -> Sim {
    let mut flash = SimFlash::board();
    let generator = generator.try_into().unwrap();
    let spec = WorldSpec { seed: seed as i64, generator, options: Default::default() };
    world::create(&mut flash, &spec, Profile::Esp32c3).unwrap();
    let memory = WorldMemory::allocate(Profile::Esp32c3);
    let mut world: WorldOf<Simulated> = World::open(flash.clone(), memory).unwrap();
    world.save_state(&WorldState { age, ..WorldState::default() }).unwrap();
    world.commit().unwrap();
    Sim::on(flash)
}

impl Run {
    pub fn new(seed: u64) -> Self {
        // Whatever keeps 16 or 32 bits of the age wraps in the tenth minute.
        let age = Ticks((1 << 32) - 600 * Ticks::PER_SECOND);
        let sim = aged(GENERATORS[seed as usize % GENERATORS.len()], seed, age);
        let mut run = Self {
            spawn: tinore_core::terrain::Generator::spawn(sim.server.world().generator()),
            written_at_start: sim.flash.traffic().bytes_written,
            sim,
            random: TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4)),
            events: Events::default(),
            ledger: Ledger::default(),
            people: Vec::new(),
            crowd: 3,
            chores: Vec::new(),
            backup: None,
            decoded: Decoded::default(),
            elapsed: Duration::ZERO,
            populated: Duration::ZERO,
            played: Duration::ZERO,
            is_cut_coming: false,
            seed,
        };
        run.ledger.settled.age = age;
        run.build_camps();
        run
    }

    /// Plays for at least that long, and until every kind of event has happened.
    pub fn last(&mut self, length: Duration) {
        while self.elapsed < length || !self.events.missing().is_empty() {
            assert!(self.elapsed < length + OVERTIME, "never seen: {:?}", self.events.missing());
            self.spell();
        }
        self.retake_every_place();
        self.audit();
    }

    pub fn spell(&mut self) {
        if self.is_time_for(Event::TurnedAway, 60) {
            self.crowd = ONE_TOO_MANY;
        } else if self.one_in(4) || self.crowd == ONE_TOO_MANY {
            self.crowd = self.pick(&[1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5]);
        }
        if self.one_in(10) {
            self.cut_within(30_000);
        }
        let end = self.elapsed + SECOND * self.random.random_range(30..150);
        while self.elapsed < end && !self.sim.flash.is_off() {
            // A board syncs at once, but a desktop with its profile can take seconds.
            self.sim.is_disk_stuck |= self.one_in(400);
            self.turn();
            if self.one_in(40) {
                self.do_chore();
            }
        }
        self.sim.is_disk_stuck = false;
        if self.sim.flash.is_off() {
            self.events.note(Event::CutInWrite);
            self.events.note_if(self.ledger.in_doubt.is_some(), Event::CutInRequest);
            self.restart();
        } else {
            self.sim.flash.resume();
            self.is_cut_coming = false;
            self.end_spell();
        }
        self.audit();
    }

    fn end_spell(&mut self) {
        if self.is_time_for(Event::Burnt, 10) {
            self.burn_something();
        }
        if self.is_time_for(Event::PlacesRetaken, 20) {
            self.retake_every_place();
        } else if self.is_time_for(Event::CutBetweenCalls, 20) {
            self.events.note(Event::CutBetweenCalls);
            self.restart();
        } else if self.is_time_for(Event::Stopped, 40) {
            self.sim.server.handle_shutdown(self.sim.now);
            self.sim.run(SECOND);
            assert!(self.sim.server.is_stopped());
            self.events.note(Event::Stopped);
            self.restart();
        }
    }

    /// The power fails in the middle of one of the next so many bytes that are written.
    pub fn cut_within(&mut self, bytes: u64) {
        if !std::mem::replace(&mut self.is_cut_coming, true) {
            self.sim.flash.cut_after(self.random.random_range(0..bytes));
        }
    }

    fn restart(&mut self) {
        self.sim.flash.resume();
        self.written_at_start = self.sim.flash.traffic().bytes_written;
        self.sim = Sim::on(self.sim.flash.clone());
        self.people.clear();
        self.is_cut_coming = false;
        if self.is_time_for(Event::ClockWrapped, 3) {
            let early = SECOND * self.random.random_range(5..60);
            self.sim.run(MILLIS_WRAP - early);
        }
    }

    pub fn turn(&mut self) {
        self.come_and_go();
        if self.sim.is_disk_stuck && self.one_in(8) {
            self.sim.is_disk_stuck = false;
            self.events.note(Event::SlowSync);
        }
        (0..self.people.len()).for_each(|person| self.take_turn(person));
        self.pass(TURN);
    }

    /// Lets time go by in which no player does anything new.
    pub fn pass(&mut self, time: Duration) {
        let (before, wrap) = (self.sim.now, Instant(0) + MILLIS_WRAP);
        self.sim.run(time);
        let online = self.people.iter().filter(|it| it.is_in_game(&self.sim)).count() as u32;
        self.elapsed += time;
        self.populated += time * online.min(1);
        self.played += time * online;
        let has_wrapped = (before..self.sim.now).contains(&wrap);
        self.events.note_if(has_wrapped && online > 0, Event::ClockWrapped);
        self.events.note_if(!self.sim.view_messages.is_empty(), Event::Followed);
        self.sim.view_messages.clear();
        for line in std::mem::take(&mut self.sim.log) {
            self.read_log(&line);
        }
    }

    fn read_log(&mut self, line: &str) {
        let is_trouble = line.contains("storage failed") || line.contains("damaged");
        assert!(!is_trouble || self.sim.flash.is_off(), "the log says: {line}");
        let endings = [
            (Event::Joined, " joined".to_owned()),
            (Event::Quit, " left".to_owned()),
            (Event::TimedOut, format!("disconnected: {}", CloseReason::TimedOut)),
            (Event::Replaced, CloseReason::Replaced.to_string()),
            (Event::Kicked, CloseReason::Kicked.to_string()),
            (Event::TurnedAway, CloseReason::ServerFull.to_string()),
            (Event::Fell, Harm::Fall.to_string()),
        ];
        for (event, ending) in endings {
            self.events.note_if(line.ends_with(&ending), event);
        }
        self.events.note_if(line.starts_with('<'), Event::Chatted);
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    /// As [`Self::one_in`], but ten times as likely until `event` has happened, which keeps a
    /// short run short.
    pub fn is_time_for(&mut self, event: Event, chances: usize) -> bool {
        self.one_in(if self.events.lacks(event) { chances.div_ceil(10) } else { chances })
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.random.random_range(0..end)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn near(&mut self, centre: BlockPos, across: i32, heights: Range<i32>) -> BlockPos {
        let [dx, dz] = [(); 2].map(|()| self.random.random_range(-across..=across));
        centre.offset(dx, self.random.random_range(heights), dz)
    }

    pub fn block(&mut self, dimension: Dimension, pos: BlockPos) -> BlockState {
        self.sim.server.world_mut().block_at(dimension, pos)
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("with seed {}, after {:?}", self.seed, self.elapsed);
        }
    }
}
