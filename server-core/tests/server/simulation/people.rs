//! Players' connections, good and bad, and their walks.

use proptest::prelude::RngExt;
use tinore_core::terrain::Generator;
use tinore_core::wire::{Clientbound, Serverbound, VERSIONS};
use tinore_core::{Instant, Link};
use tinore_schemas::*;

use super::events::Event;
use super::owner::CAMP_RADIUS;
use super::run::Run;
use super::scenery::Scenery;
use crate::bot::{Bot, Stage};
use crate::sim::*;

pub const NAMES: [&str; 14] =
    ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lu", "Mo", "Ned"];
/// Blocks in one turn: about a sprint.
const STRIDE: f64 = 1.4;
/// From a camp's centre, within which nothing that is thrown can leave its floor.
pub const HOME_RADIUS: i32 = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    Good,
    /// Reads little or nothing until then, and goes on acting on what it last saw.
    StalledUntil(Instant),
    /// Gone without a word.
    Silent,
}

pub struct Person {
    pub name: &'static str,
    pub bot: BotId,
    pub line: Line,
    pub goal: Option<BlockPos>,
    /// A block, and when its digging is done.
    pub digging: Option<(BlockPos, Instant)>,
    dimension: Option<Dimension>,
}

impl Person {
    pub fn is_in_game(&self, sim: &Sim) -> bool {
        let bot = &sim[self.bot];
        bot.id.is_some() && bot.refusal.is_none() && bot.stage == Stage::Play
    }
}

pub fn dimension_of(bot: &Bot) -> Option<Dimension> {
    bot.scenery.as_ref()?.dimension
}

impl Run {
    pub fn arrive(&mut self, name: &'static str) {
        let bot = self.sim.connect(Link::Game { peer: LOOPBACK });
        let version = &VERSIONS[self.below(VERSIONS.len())];
        self.sim[bot].scenery = Some(Scenery::new(version));
        self.sim[bot].view_distance = if self.one_in(10) { 3 } else { 2 };
        self.sim[bot].log_in(version.protocol.into(), name);
        let (goal, digging, dimension) = Default::default();
        self.people.push(Person { name, bot, line: Line::Good, goal, digging, dimension });
    }

    pub fn come_and_go(&mut self) {
        self.people.retain(|person| self.sim[person.bot].id.is_some());
        if self.people.len() < self.crowd && self.one_in(8) {
            // The name may be online already, or on a line that has gone silent.
            let name = self.pick(&NAMES);
            self.arrive(name);
        }
        if self.people.is_empty() {
            return;
        }
        let person = self.below(self.people.len());
        let Person { name, bot, line, .. } = self.people[person];
        let patience = if self.people.len() > self.crowd { 60 } else { 2000 };
        if self.one_in(patience) {
            self.sim.hang_up(bot);
        } else if self.is_time_for(Event::TimedOut, 1500) {
            (self.people[person].line, self.sim[bot].appetite) = (Line::Silent, 0);
            if self.one_in(2) {
                self.arrive(name);
            }
        } else if line == Line::Good && self.one_in(300) {
            let end = self.sim.now + SECOND * self.random.random_range(1..25);
            self.people[person].line = Line::StalledUntil(end);
            self.sim[bot].appetite = self.pick(&[0, 0, 3, 40]);
        }
    }

    pub fn take_turn(&mut self, person: usize) {
        let Person { bot, line, .. } = self.people[person];
        match line {
            Line::Silent => return,
            Line::StalledUntil(end) if end <= self.sim.now => {
                self.events.note_if(self.sim[bot].is_behind, Event::Stalled);
                (self.people[person].line, self.sim[bot].appetite) = (Line::Good, usize::MAX);
            }
            _ => {}
        }
        let is_ready =
            self.people[person].is_in_game(&self.sim) && !self.sim[bot].inventory.is_empty();
        let Some(dimension) = dimension_of(&self.sim[bot]).filter(|_| is_ready) else { return };
        self.look_around(person, dimension);
        if self.sim[bot].health == 0 {
            if self.one_in(8) {
                self.sim[bot].send(Serverbound::ClientCommand, &[&[0]]);
            }
        } else if let Some((pos, end)) = self.people[person].digging {
            if end <= self.sim.now {
                self.finish_digging(person, dimension, pos);
            }
        } else if self.one_in(5) {
            self.act(person, dimension);
        } else {
            self.walk(person, dimension);
        }
    }

    fn look_around(&mut self, person: usize, dimension: Dimension) {
        let person = &mut self.people[person];
        if person.dimension.replace(dimension).is_some_and(|before| before != dimension) {
            self.events.note(Event::ChangedDimension);
            person.goal = None;
        }
        let bot = &mut self.sim[person.bot];
        for message in bot.messages.drain(..) {
            self.events.note_if(message.contains("whispers to you"), Event::Whispered);
        }
        let has_died = bot.packets.contains(&Clientbound::UpdateHealth);
        self.events.note_if(has_died && bot.health == 0, Event::Died);
        self.events.note_if(bot.packets.contains(&Clientbound::Collect), Event::PickedUp);
        bot.packets.clear();
    }

    fn walk(&mut self, person: usize, dimension: Dimension) {
        let (bot, camp) = (self.people[person].bot, self.camp(dimension));
        let Some(goal) = self.people[person].goal else {
            if self.one_in(8) && self.sim[bot].window.is_none() {
                self.people[person].goal = Some(self.choose_goal(bot, dimension));
            }
            return;
        };
        let [x, _, z] = self.sim[bot].pos;
        let [dx, dz] = [f64::from(goal.x) + 0.5 - x, f64::from(goal.z) + 0.5 - z];
        let part = (STRIDE / (dx * dx + dz * dz).sqrt()).min(1.0);
        let [x, z] = [x + dx * part, z + dz * part];
        let column = BlockPos::new(x.floor() as i32, camp.y, z.floor() as i32);
        let terrain = self.sim.server.world().generator();
        let y = match column.is_within(CAMP_RADIUS, camp) || dimension != Dimension::Overworld {
            true => camp.y,
            false => {
                let ground = terrain.surface_height(dimension, column.x, column.z);
                ground.max(terrain.sea_level(dimension)) + 1
            }
        };
        self.sim[bot].go([x, y.into(), z]);
        if part == 1.0 {
            self.people[person].goal = None;
        }
    }

    /// Outside the overworld nobody leaves the camp: lava and the void would take goods unseen.
    fn choose_goal(&mut self, bot: BotId, dimension: Dimension) -> BlockPos {
        let (camp, feet) = (self.camp(dimension), self.sim[bot].feet());
        let is_outdoors = dimension == Dimension::Overworld;
        let litter = self.ledger.settled.on_ground.iter().filter(|item| {
            let is_safe = is_outdoors || item.pos.is_within(HOME_RADIUS + 3, camp);
            item.dimension == dimension && item.pos.is_within(40, feet) && is_safe
        });
        let litter: Vec<_> = litter.map(|item| item.pos).collect();
        if is_outdoors && self.is_time_for(Event::WalkedFar, 60) {
            return self.near(feet, 200, 0..1);
        }
        match self.below(60) {
            _ if is_outdoors && !feet.is_within(300, camp) => self.near(feet, 12, 0..1),
            0..5 if is_outdoors => self.near(feet, 30, 0..1),
            5..30 if !litter.is_empty() => self.pick(&litter),
            _ => self.near(camp, HOME_RADIUS, 0..1),
        }
    }
}
