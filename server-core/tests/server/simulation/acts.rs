//! What players do besides walking. They look at the server's blocks to choose, and at their own
//! client's slots, which a stall leaves out of date.

use std::time::Duration;

use proptest::prelude::RngExt;
use tinore_core::data::{Block, Kind, Mining, State, blocks, items};
use tinore_core::wire::{Clientbound, Serverbound};
use tinore_schemas::*;

use super::events::Event;
use super::people::NAMES;
use super::run::Run;
use crate::sim::*;

/// In the player's own window.
const FIRST_KEY: usize = 36;
const BACKPACK: usize = 9;
const CURSOR: usize = 46;
const OUTSIDE: i16 = -999;
#[rustfmt::skip]
const BUILDING: [Item; 9] = [
    items::SLIME_BLOCK, items::SLIME_BLOCK, items::SPONGE, items::WET_SPONGE, items::SAND,
    items::DIRT, items::CHEST, items::TORCH, items::OAK_DOOR,
];

impl Run {
    pub fn act(&mut self, person: usize, dimension: Dimension) {
        let bot = self.people[person].bot;
        if self.sim[bot].window.is_some() {
            return match self.one_in(6) {
                true => self.sim[bot].close_window(),
                false => self.click_about(bot),
            };
        }
        match self.below(40) {
            0..10 => self.start_digging(person, dimension),
            10..16 => self.place(bot, dimension),
            16..20 => self.click_about(bot),
            20..24 => _ = self.open(person, dimension, blocks::CHEST),
            24 | 25 => self.craft(person, dimension),
            26 | 27 => self.smelt(person, dimension),
            28 => _ = self.throw(bot),
            29 | 30 => self.use_bucket(bot, dimension),
            31..35 => self.fight(bot),
            35 | 36 => self.speak(bot),
            37 if self.is_time_for(Event::Fell, 6) => self.leap(bot),
            37 => self.sim[bot].dig_step(6, BlockPos::default()),
            _ if self.hold(bot, items::BREAD) => self.use_item(bot, 0.0),
            _ => {}
        }
    }

    pub fn flush(&mut self) {
        self.sim.run(Duration::ZERO);
    }

    /// The slot of the open window, or else of the player's own, that has some of `item`.
    fn find(&self, bot: BotId, item: Item) -> Option<i16> {
        let bot = &self.sim[bot];
        let place = bot.inventory[BACKPACK..CURSOR - 1].iter().position(|it| it.item == item)?;
        Some((place + bot.window.as_ref().map_or(BACKPACK, |open| open.1.len())) as i16)
    }

    pub fn hold(&mut self, bot: BotId, item: Item) -> bool {
        let Some(slot) = self.find(bot, item) else { return false };
        self.sim[bot].select(0);
        self.sim.clicks(bot, &[(slot, 0, 2)]);
        true
    }

    fn start_digging(&mut self, person: usize, dimension: Dimension) {
        let bot = self.people[person].bot;
        let (feet, held) = (self.sim[bot].feet(), self.sim[bot].inventory[FIRST_KEY].item);
        for _ in 0..8 {
            let pos = self.near(feet, 3, -1..2);
            let block = Block::of(self.block(dimension, pos));
            let ticks = Mining::of(block, held).ticks;
            if !block.is_replaceable() && !block.is_unbreakable() && ticks < 160 {
                self.people[person].digging = Some((pos, self.sim.now + TICK * ticks));
                self.sim[bot].dig_step(0, pos);
                self.flush();
                return self.sim[bot].packets.clear();
            }
        }
    }

    pub fn finish_digging(&mut self, person: usize, dimension: Dimension, pos: BlockPos) {
        let (bot, before) = (self.people[person].bot, self.block(dimension, pos));
        self.people[person].digging = None;
        self.sim[bot].dig_step(2, pos);
        self.flush();
        let has_changed = self.block(dimension, pos) != before;
        self.events.note_if(has_changed, Event::Dug);
        // What a dig yields is not picked up from the ground.
        self.sim[bot].packets.clear();
    }

    fn place(&mut self, bot: BotId, dimension: Dimension) {
        let (item, feet) = (self.pick(&BUILDING), self.sim[bot].feet());
        let pos = self.near(feet, 3, 0..2);
        let before = self.block(dimension, pos);
        if self.hold(bot, item) {
            self.sim[bot].place_on(pos);
            self.flush();
            let has_changed = self.block(dimension, pos) != before;
            self.events.note_if(has_changed, Event::Placed);
        }
    }

    /// From the first place on the hotbar.
    pub fn throw(&mut self, bot: BotId) -> bool {
        let (before, status) = (self.sim[bot].inventory[FIRST_KEY], self.pick(&[3, 4, 4]));
        self.sim[bot].dig_step(status, BlockPos::default());
        self.flush();
        let has_thrown = self.sim[bot].inventory[FIRST_KEY].count < before.count;
        self.events.note_if(has_thrown, Event::Threw);
        has_thrown
    }

    fn use_item(&mut self, bot: BotId, pitch: f32) {
        let angles = [0.0, pitch].map(f32::to_be_bytes);
        self.sim[bot].send(Serverbound::UseItem, &[&[0, 1], angles.as_flattened()]);
        self.flush();
    }

    /// Pours water at the player's feet, or takes it back.
    fn use_bucket(&mut self, bot: BotId, dimension: Dimension) {
        let feet = self.sim[bot].feet();
        let before = self.block(dimension, feet);
        let is_flowing = before.kind() == Kind::Water && before != blocks::WATER;
        self.events.note_if(is_flowing, Event::WaterFlowed);
        let bucket = if before == blocks::WATER { items::BUCKET } else { items::WATER_BUCKET };
        if self.hold(bot, bucket) {
            self.use_item(bot, 90.0);
            let is_poured = before != blocks::WATER && self.block(dimension, feet) == blocks::WATER;
            self.events.note_if(is_poured, Event::Poured);
        }
    }

    fn slots(&self, bot: BotId) -> Vec<ItemStack> {
        let upper = self.sim[bot].window.iter().flat_map(|open| &open.1);
        upper.chain(&self.sim[bot].inventory).copied().collect()
    }

    /// Any kind of click, mostly on slots that hold something. The cursor and the grid are left
    /// as they fall, for a disconnect or a power cut to find.
    fn click_about(&mut self, bot: BotId) {
        let client = &self.sim[bot];
        let shown = match &client.window {
            Some((_, upper)) => [upper, &client.inventory[BACKPACK..CURSOR - 1]].concat(),
            None => client.inventory[..CURSOR].to_vec(),
        };
        let any = [(); 6].map(|()| self.below(shown.len()) as i16);
        let slot = any.into_iter().find(|&it| !shown[it as usize].is_empty()).unwrap_or(any[0]);
        let (button, key) = (self.below(2) as u8, self.pick(&[0, 1, 4, 8, 40]));
        let (event, clicks) = match self.below(24) {
            0..7 => (Event::Click, vec![(slot, button, 0)]),
            7..14 => (Event::ShiftClick, vec![(slot, button, 1)]),
            14..17 => (Event::KeyClick, vec![(slot, key, 2), (slot, 2, 3)]),
            17 => (Event::DropClick, vec![(slot, button, 4)]),
            18 => (Event::OutsideClick, vec![(OUTSIDE, button, 0)]),
            19..22 => {
                let over = any[3..].iter().map(|&slot| (slot, 4 * button + 1, 5));
                let start = [(OUTSIDE, 4 * button, 5)].into_iter();
                (Event::Drag, start.chain(over).chain([(OUTSIDE, 4 * button + 2, 5)]).collect())
            }
            _ => (Event::DoubleClick, vec![(slot, 0, 6)]),
        };
        let others = |run: &Self| -> Vec<_> {
            let others = run.people.iter().filter(|person| person.bot != bot);
            others.map(|person| run.sim[person.bot].window.clone()).collect()
        };
        let before = (self.slots(bot), others(self));
        self.sim.clicks(bot, &clicks);
        let is_current = !self.sim[bot].is_behind;
        self.events.note_if(is_current && self.slots(bot) != before.0, event);
        if self.sim[bot].window.as_ref().is_some_and(|open| open.1.len() == CONTAINER_SLOTS) {
            // The others are told at the next tick.
            self.pass(TICK);
            let pairs = before.1.into_iter().zip(others(self));
            let mut pairs = pairs.filter_map(|(before, after)| before.zip(after));
            let is_shared = pairs.any(|(before, after)| before.0 == after.0 && before != after);
            self.events.note_if(is_shared, Event::SharedChest);
        }
    }

    fn open(&mut self, person: usize, dimension: Dimension, station: BlockState) -> bool {
        let (bot, pos) = (self.people[person].bot, self.station(dimension, station));
        let feet = self.sim[bot].feet();
        if feet.is_within(4, pos) && self.block(dimension, pos).block() == station.block() {
            self.people[person].goal = None;
            self.sim[bot].place_on(pos);
            self.flush();
        }
        self.sim[bot].window.is_some()
    }

    fn craft(&mut self, person: usize, dimension: Dimension) {
        let bot = self.people[person].bot;
        let packs = self.one_in(2) && self.open(person, dimension, blocks::CRAFTING_TABLE);
        let (from, to, cells) = match packs {
            true => (items::SLIME_BALL, items::SLIME_BLOCK, 9),
            false => (items::SLIME_BLOCK, items::SLIME_BALL, 1),
        };
        let Some(slot) = self.find(bot, from) else { return };
        let before = self.sim[bot].count(to);
        let mut clicks = vec![(slot, 0, 0)];
        clicks.extend((1..=cells).map(|cell| (cell, 1, 0)));
        clicks.extend([(slot, 0, 0), (0, 0, self.pick(&[0, 1, 1, 2]))]);
        self.sim.clicks(bot, &clicks);
        self.events.note_if(self.sim[bot].count(to) > before, Event::Crafted);
    }

    fn smelt(&mut self, person: usize, dimension: Dimension) {
        let bot = self.people[person].bot;
        if self.open(person, dimension, blocks::FURNACE) {
            let before = self.sim[bot].count(items::SPONGE);
            let inputs = [items::WET_SPONGE, items::COAL].map(|item| self.find(bot, item));
            let clicks: Vec<_> =
                inputs.into_iter().flatten().chain([2]).map(|it| (it, 0, 1)).collect();
            self.sim.clicks(bot, &clicks);
            self.events.note_if(self.sim[bot].count(items::SPONGE) > before, Event::Smelted);
        }
    }

    fn fight(&mut self, bot: BotId) {
        let client = &self.sim[bot];
        let is_near = |at: &[f64; 3]| (0..3).all(|axis| (at[axis] - client.pos[axis]).abs() < 4.0);
        let mut near: Vec<_> =
            client.entities.iter().filter(|it| is_near(it.1)).map(|it| *it.0).collect();
        // A hash map's order differs from run to run.
        near.sort_unstable();
        near.truncate(3);
        if !near.is_empty() {
            let target = self.pick(&near);
            self.hold(bot, items::STONE_SWORD);
            self.sim[bot].packets.clear();
            self.sim[bot].attack(target);
            self.flush();
            // Entity ids count the connections from 1, and then the mobs.
            let is_player = target as usize <= tinore_core::BoardServerMemory::GAME_CONNECTIONS;
            let is_hit = self.sim[bot].packets.contains(&Clientbound::DamageEvent);
            self.events.note_if(is_hit, if is_player { Event::HitPlayer } else { Event::HitMob });
            self.sim[bot].packets.clear();
        }
    }

    fn speak(&mut self, bot: BotId) {
        let text = "\u{e9}h ".repeat(self.random.random_range(1..60));
        if self.one_in(2) {
            self.sim[bot].chat(&text);
        } else {
            let command = format!("msg {} {text}", self.pick(&NAMES));
            self.sim[bot].command(&command);
        }
    }

    fn leap(&mut self, bot: BotId) {
        let ([x, y, z], height) = (self.sim[bot].pos, self.pick(&[6.0, 12.0, 40.0]));
        self.sim[bot].go([x, y + height, z]);
        self.sim[bot].go([x, y, z]);
    }
}
