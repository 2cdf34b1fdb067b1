//! Counts the instructions of the real firmware under QEMU, network stack included and waiting
//! left out, while players sprint apart and build among 64 mobs and 200,000 changes.
//!
//! A worst tick is the most that the board ran in any 50 ms of its clock, whatever the work was
//! and wherever the ticks fell.

pub mod machine;
mod meter;
mod owner;
mod runners;
mod world;

use std::path::Path;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use xtask::figures::Figure;

use self::meter::{Meter, Millis};
use self::owner::{MOBS, Owner};
use self::runners::{Course, Run, TICK};
use self::world::World;

const SPRINT: Millis = 25_000;
/// For the players to hear of the start.
const COUNTDOWN: Millis = 300;
/// Play alone writes about a sector a second.
const COMPACTED_SECTORS: usize = 100;
/// A player places a block for each that they dig, and digs none over water, stone or leaves.
const STRIDES_A_BLOCK: usize = 60;

const PER_SECOND_TARGET: u64 = 24_000_000;
const TICK_TARGET: u64 = 4_000_000;

/// Who plays, and what their figures' names begin with.
#[derive(Clone, Copy)]
pub enum Load {
    EightPlayers,
    /// As many as the board takes.
    FullBoard,
}

impl Load {
    pub fn measure(self, tinore: &Path) -> Result<Vec<Figure>> {
        let counts = play(&World::create(tinore)?, self)?;
        Ok(counts.into_iter().map(|(what, count)| (self.name(what), count)).collect())
    }

    pub fn targets(self) -> Vec<Figure> {
        let ticks = ["worst_tick", "worst_tick_joining", "worst_tick_with_backup"];
        let mut targets = Vec::from(ticks.map(|what| (self.name(what), TICK_TARGET)));
        if matches!(self, Self::EightPlayers) {
            targets.push((self.name("per_second"), PER_SECOND_TARGET));
        }
        targets
    }

    fn name(self, what: &str) -> String {
        match self {
            Self::EightPlayers => format!("rv32_instructions.eight_players_{what}"),
            Self::FullBoard => format!("rv32_instructions.full_board_{what}"),
        }
    }
}

type Counts = Vec<(&'static str, u64)>;

fn play(world: &World, load: Load) -> Result<Counts> {
    let (machine, meter) = Meter::start(&world.bench)?;
    let players = match load {
        Load::EightPlayers => 8,
        Load::FullBoard => machine.connect(&world.bench)?.status()?.players.max.into(),
    };
    let course = Course::new(machine, meter, players);
    let mut owner = Owner::connect(world, &course)?;
    // A stretch of work counts when it ends, and the owner's handshake is no part of the play.
    thread::sleep(Duration::from_millis(500));
    let opening = course.meter.now()?;
    let (counts, runs) = thread::scope(|scope| {
        let runners = scope.spawn(|| course.clone().run());
        let counts = direct(world, &course, &mut owner, opening, || runners.is_finished());
        course.is_over.store(true, Ordering::Relaxed);
        (counts, runners.join().unwrap_or_else(|_| Err(anyhow!("the players' thread panicked"))))
    });
    // Either's failure brings the other's about.
    let (counts, runs) = match (counts, runs) {
        (Err(owner), Err(players)) => return Err(anyhow!("{owner:#}; {players:#}")),
        (counts, runs) => (counts?, runs?),
    };
    check(&runs)?;
    Ok(counts)
}

/// The players join; then they sprint; then they sprint on while a second admin takes a backup.
fn direct(
    world: &World,
    course: &Course,
    owner: &mut Owner,
    opening: Millis,
    has_failed: impl Fn() -> bool,
) -> Result<Counts> {
    let meter = &course.meter;
    while course.ready.load(Ordering::Relaxed) < course.players {
        ensure!(!has_failed(), "the players did not all join");
        thread::sleep(Duration::from_millis(100));
    }
    let joined = meter.now()?;
    owner.prepare()?;

    let start = meter.now()? + COUNTDOWN;
    let end = *course.start.get_or_init(|| start) + SPRINT;
    owner.watch(MOBS - 2, |now| now > end)?;
    owner.check_distance(SPRINT)?;
    let rewritten = world.rewritten_sectors()?;
    ensure!(rewritten >= COMPACTED_SECTORS, "no compaction: {rewritten} sectors were written");

    let line = format!("backup backup.tinore -t {}", course.machine.tcp_target());
    thread::scope(|scope| {
        let backup = scope.spawn(|| world.run(&line));
        // The owner's summons now take turns with the backup's requests.
        owner.watch(MOBS - 8, |_| backup.is_finished())?;
        backup.join().map_err(|_| anyhow!("the backup's thread panicked"))?
    })?;
    let backed_up = meter.now()?;

    let sprint = meter.instructions(start..end)?;
    Ok(vec![
        ("per_second", sprint.iter().sum::<u64>() * 1000 / SPRINT as u64),
        ("worst_tick", worst_tick(&sprint)),
        ("worst_tick_joining", worst_tick(&meter.instructions(opening..joined)?)),
        ("worst_tick_with_backup", worst_tick(&meter.instructions(end..backed_up)?)),
    ])
}

fn worst_tick(by_millisecond: &[u64]) -> u64 {
    by_millisecond.windows(TICK).map(|tick| tick.iter().sum()).max().unwrap_or(0)
}

fn check(runs: &[Run]) -> Result<()> {
    let total = |count: fn(&Run) -> usize| runs.iter().map(count).sum::<usize>();
    let (strides, late) = (total(|run| run.strides), total(|run| run.late_strides));
    // Late strides share packets, which costs the board less.
    ensure!(
        late * 20 <= strides,
        "this machine is too busy: {late} of {strides} strides were late"
    );
    let placed = total(|run| run.blocks_placed as usize);
    ensure!(placed >= strides / STRIDES_A_BLOCK, "the players placed only {placed} blocks");
    Ok(())
}
