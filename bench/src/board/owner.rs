//! The board's owner, who keeps its table of mobs full and watches that the load is real.

use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use tinore_bots::{Spot, Sprint};
use tinore_link::Client;
use tinore_schemas::Ticks;
use tinore_schemas::admin::{MobKind, Refusal, Status};

use super::meter::Millis;
use super::runners::{self, Course, TICK, VIEW_DISTANCE};
use super::world::{CHANGES, World};

pub const MOBS: usize = 64;
const LOOK_EVERY: Duration = Duration::from_millis(250);
/// Mobs are put this many blocks ahead of a player, who passes them and leaves them to vanish.
const AHEAD: std::ops::Range<u32> = 32..64;
const ASIDE_RADIANS: f64 = 0.4;

pub struct Owner<'a> {
    link: Client,
    world: &'a World<'a>,
    course: &'a Course,
    random: fastrand::Rng,
    summoned: usize,
}

impl<'a> Owner<'a> {
    pub fn connect(world: &'a World<'a>, course: &'a Course) -> Result<Self> {
        let link = course.machine.connect(&world.bench)?;
        Ok(Self { link, world, course, random: fastrand::Rng::with_seed(1), summoned: 0 })
    }

    /// At night zombies hunt, and do not burn.
    pub fn prepare(&mut self) -> Result<()> {
        self.exec("time set night")?;
        self.exec("give @a dirt 64")?;
        self.summon_mobs().map(drop)
    }

    /// Until it `is_over`. Fails unless the whole load was there, at 20 ticks a second.
    pub fn watch(&mut self, least_mobs: usize, is_over: impl Fn(Millis) -> bool) -> Result<()> {
        let first = self.summon_mobs()?;
        let (mut last, mut alive) = (first.clone(), vec![usize::from(first.mobs.alive)]);
        while !is_over(self.course.meter.now()?) {
            thread::sleep(LOOK_EVERY);
            last = self.summon_mobs()?;
            alive.push(last.mobs.alive.into());
        }
        // Each reading is the low point between two summonings.
        let mean = alive.iter().sum::<usize>() as f64 / alive.len() as f64;
        ensure!(mean >= least_mobs as f64, "only {mean:.1} mobs were alive");
        let (ticks, millis) = (last.age.0 - first.age.0, last.uptime_ms - first.uptime_ms);
        // A slow erase may be holding up half a second of them.
        let due = (millis / TICK as u64).saturating_sub(Ticks::PER_SECOND / 2);
        ensure!(ticks >= due, "the board made {ticks} ticks in {millis} ms");
        Ok(())
    }

    /// Fails unless the server too has every player as far out as a sprint of that time goes.
    pub fn check_distance(&mut self, time: Millis) -> Result<()> {
        let whole = (time / TICK) as f64 * Sprint::BLOCKS_A_STRIDE;
        for player in self.link.players()? {
            let covered = runners::across(self.world.spawn, player.pos.block());
            ensure!(covered >= whole * 0.95, "{} is only {covered:.0} blocks out", player.name);
        }
        Ok(())
    }

    /// Fills the table, and returns the status from before.
    fn summon_mobs(&mut self) -> Result<Status> {
        let status = self.link.status()?;
        let Status { players, view_distance, changes, mobs, .. } = status;
        ensure!(usize::from(players.online) == self.course.players, "a player has left");
        ensure!(i32::from(view_distance) == VIEW_DISTANCE, "the view distance is {view_distance}");
        ensure!(changes.used >= CHANGES, "the board holds {} changes", changes.used);
        ensure!(usize::from(mobs.capacity) == MOBS, "the board holds {} mobs", mobs.capacity);
        let online = if mobs.alive < mobs.capacity { self.link.players()? } else { Vec::new() };
        for _ in mobs.alive..mobs.capacity {
            self.summoned += 1;
            let number = self.summoned % self.course.players;
            let player = online.iter().find(|player| player.name == runners::name(number));
            let from = player.map_or(self.world.spawn, |player| player.pos.block());
            let angle = self.course.angle(number) + (self.random.f64() * 2.0 - 1.0) * ASIDE_RADIANS;
            let Spot { x, z } = Spot::of(from).towards(angle, self.random.u32(AHEAD).into());
            let kind = MobKind::ALL[self.summoned % MobKind::ALL.len()].name();
            let summoned =
                self.exec(&format!("summon {kind} {x} {} {z}", self.world.surface(x, z).y));
            // A mob that spawned by itself may have taken the place.
            let no_place = Refusal::TooManyMobs { limit: mobs.capacity }.to_string();
            match summoned {
                Err(error) if error.to_string().contains(&no_place) => break,
                summoned => summoned?,
            }
        }
        Ok(status)
    }

    fn exec(&mut self, line: &str) -> Result<()> {
        Ok(self.link.execute(&line.parse()?).map(drop)?)
    }
}
