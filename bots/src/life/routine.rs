//! A bot's day: it goes to its own part of the world, and there strolls, builds, eats and talks.

use std::convert::Infallible;
use std::f64::consts::TAU;

use fastrand::Rng;
use tinore_core::data::item;
use tinore_schemas::Ticks;
use tinore_schemas::admin::MobKind;

use super::builds::Build;
use super::hands::is_soil;
use super::{Pace, Spot};
use crate::Client;
use crate::client::Sighting;
use crate::error::Result;
use crate::ground::Footing;

/// Square blocks for each bot of a large crowd: 21 share the 13 x 13 chunks of view distance 6.
const ROOM: f64 = 208.0 * 208.0 / 21.0;
/// A smaller crowd has less room each, so that it fits on one map.
const LARGE_CROWD: f64 = 50.0;
/// Turning by this much for each home spreads any number of them evenly.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
/// Nothing is built this near the spawn point, and no home is.
const SPAWN_CLEARING: f64 = 10.0;
/// A home farther off is reached in one leap, or a short load test would be over before the
/// crowd had spread.
const LONGEST_WALK: f64 = 64.0;
/// A small crowd looks this far from the spawn point for dry land, at so many places a stroll.
const LAND_RANGE: f64 = 40.0;
const LAND_GUESSES: usize = 12;
const SHORTEST_STROLL: f64 = 8.0;
/// After this many, a bot takes down and puts up the same ones, so it never fills a world.
const MOST_BUILDS: usize = 3;
/// However large a crowd is, it talks about as much as this many bots.
const TALKERS: f64 = 5.0;
const HUNGRY: u8 = 14;
const HUNTING_RANGE: f64 = 64.0;
const MOST_BLOWS: u32 = 30;
const BETWEEN_BLOWS: Ticks = Ticks(11);

const GREETINGS: [&str; 4] = ["hello!", "hi all", "morning", "what did I miss?"];
const REMARKS: [&str; 6] = [
    "nice view from here",
    "has anyone seen a sheep?",
    "I could live here",
    "going for a walk",
    "I think I have been here before",
    "mind the zombies tonight",
];

pub(crate) struct Routine {
    spawn: Spot,
    home: Spot,
    /// How far from home it strolls.
    range: f64,
    talkativeness: f64,
    /// A large crowd is a load, whose spread must not depend on the terrain.
    shuns_water: bool,
    may_build: bool,
    builds: Vec<Build>,
    rng: Rng,
}

impl Routine {
    /// For bot `index` of `count`, which has just joined.
    pub fn new(client: &mut Client, index: u16, count: u16, may_build: bool) -> Self {
        client.keeps = match may_build {
            true => |held| is_soil(held) || item::food(held).is_some(),
            false => |_| false,
        };
        let room = ROOM * (f64::from(count) / LARGE_CROWD).min(1.0);
        let radius = (2.0 * room * f64::from(index) / TAU + SPAWN_CLEARING.powi(2)).sqrt();
        let spawn = Spot::of(client.spawn.unwrap_or(client.pos.block()));
        Self {
            spawn,
            home: spawn.towards(GOLDEN_ANGLE * f64::from(index), radius),
            range: (room.sqrt() / 2.0).max(SHORTEST_STROLL),
            talkativeness: TALKERS / f64::from(count),
            shuns_water: f64::from(count) < LARGE_CROWD,
            may_build,
            builds: Vec::new(),
            rng: Rng::with_seed(index.into()),
        }
    }

    /// Ends only with the connection.
    pub async fn live(&mut self, client: &mut Client) -> Result<Infallible> {
        let greeting = GREETINGS[self.rng.usize(..GREETINGS.len())];
        self.remark(client, 1.0, greeting);
        // Once a server has refused a leap, the bot walks.
        let mut may_leap = true;
        loop {
            client.find_feet().await?;
            if self.shuns_water && is_dry(client, self.home) == Some(false) {
                self.home = self.land_near(client, self.spawn, LAND_RANGE).unwrap_or(self.home);
            }
            let from_home = Spot::of(client.pos.block()).distance(self.home);
            if from_home > LONGEST_WALK + self.range && may_leap {
                may_leap = client.teleport(self.home).await?;
            }
            let pace = if from_home > 2.0 * self.range { Pace::Sprint } else { Pace::Walk };
            let land = self.shuns_water.then(|| self.land_near(client, self.home, self.range));
            let goal = land.flatten().unwrap_or_else(|| self.near(self.home, self.range));
            if !client.walk_to(goal, pace).await? {
                // Something is in the way, and from another place there may be a way round it.
                let aside = self.near(Spot::of(client.pos.block()), SHORTEST_STROLL);
                client.walk_to(aside, Pace::Walk).await?;
            }
            if client.is_by_items(client.pos.block()) {
                client.tick().await?;
                continue;
            }
            if self.may_build {
                self.feed(client).await?;
                self.build(client).await?;
            }
            let remark = REMARKS[self.rng.usize(..REMARKS.len())];
            self.remark(client, 0.08, remark);
            client.rest(Ticks(self.rng.u64(1..Ticks::PER_SECOND))).await?;
        }
    }

    fn near(&mut self, centre: Spot, blocks: f64) -> Spot {
        centre.towards(TAU * self.rng.f64(), blocks * self.rng.f64().sqrt())
    }

    fn land_near(&mut self, client: &Client, centre: Spot, blocks: f64) -> Option<Spot> {
        let mut guesses = (0..LAND_GUESSES).map(|_| self.near(centre, blocks));
        guesses.find(|&spot| is_dry(client, spot) == Some(true))
    }

    fn remark(&mut self, client: &mut Client, chance: f64, text: &str) {
        if self.rng.f64() < chance * self.talkativeness.min(1.0) {
            client.say(text);
        }
    }

    async fn build(&mut self, client: &mut Client) -> Result {
        // In creative mode, digging gives nothing to build with.
        if client.is_creative || Spot::of(client.pos.block()).distance(self.spawn) < SPAWN_CLEARING
        {
            return Ok(());
        }
        let mut build = match self.builds.len() {
            // The more it has built, the more it strolls.
            built if self.rng.usize(..=built) > 0 => return Ok(()),
            MOST_BUILDS => self.builds.remove(0),
            _ => match Build::plan(client, &mut self.rng) {
                Some(build) => build,
                None => return Ok(()),
            },
        };
        if build.work(client).await? && build.is_standing {
            let Spot { x, z } = Spot::of(client.pos.block());
            self.remark(client, 0.7, &format!("I built {} at {x}, {z}", build.name));
        }
        self.builds.push(build);
        Ok(())
    }

    /// Eats when hungry, after hunting a pig if need be: no other animal leaves nothing but food.
    async fn feed(&mut self, client: &mut Client) -> Result {
        if client.food > HUNGRY || client.eat().await? {
            return Ok(());
        }
        let here = Spot::of(client.pos.block());
        let away = |mob: &Sighting| Spot::of(mob.pos.block()).distance(here);
        let animals = client.entities.mobs().filter(|mob| mob.kind == MobKind::Pig);
        let prey =
            animals.filter(|mob| away(mob) < HUNTING_RANGE).min_by_key(|mob| away(mob) as u32);
        for _ in 0..MOST_BLOWS {
            let Some(prey) = prey.and_then(|prey| client.entities.mob(prey.id)) else { break };
            client.walk_to(Spot::of(prey.pos.block()), Pace::Sprint).await?;
            if let Some(prey) = client.entities.mob(prey.id) {
                client.strike(prey);
            }
            client.rest(BETWEEN_BLOWS).await?;
        }
        client.eat().await.map(drop)
    }
}

/// `None` where the client has not been sent the ground.
fn is_dry(client: &Client, Spot { x, z }: Spot) -> Option<bool> {
    client.ground.surface(x, z).map(|feet| client.ground.footing(feet) != Footing::Water)
}
