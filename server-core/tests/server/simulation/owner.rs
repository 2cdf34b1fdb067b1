//! What the owner does over the admin link, while play goes on.

use std::collections::BTreeMap;

use proptest::prelude::RngExt;
use tinore_core::Link;
use tinore_core::data::{Kind, State, blocks, items, stack_size};
use tinore_core::terrain::Generator;
use tinore_schemas::admin::*;
use tinore_schemas::*;

use super::backup::{Backup, Batches};
use super::events::Event;
use super::ledger::{Census, FORMS, Worth};
use super::people::{HOME_RADIUS, Line, NAMES};
use super::run::{Run, TURN};
use crate::sim::*;
use crate::yard::name;

/// Of the floor of bedrock that each dimension has for play.
pub const CAMP_RADIUS: i32 = 14;
const STATIONS: [BlockState; 3] = [blocks::CHEST, blocks::FURNACE, blocks::CRAFTING_TABLE];
/// Where feet go, on a pillar in a basin that nobody reaches on foot.
const FORGE: BlockPos = BlockPos::new(-5000, 250, -5000);
/// The corner of the glass that fills the store.
const BALLAST: BlockPos = BlockPos::new(100_000, 240, 100_000);
#[rustfmt::skip]
const SUPPLIES: [Item; 11] = [
    items::COAL, items::COAL, items::BREAD, items::SAND, items::CHEST, items::TORCH,
    items::OAK_DOOR, items::WATER_BUCKET, items::STONE_SWORD, items::LEATHER_BOOTS, items::BUCKET,
];
#[rustfmt::skip]
const MATERIALS: [BlockState; 8] = [
    blocks::AIR, blocks::AIR, blocks::AIR, blocks::DIRT, blocks::SAND, blocks::WATER,
    blocks::SLIME_BLOCK, blocks::WET_SPONGE,
];

pub type Chore = fn(&mut Run) -> Option<()>;

/// Each chore, and how often it comes in a round.
const ROUND: [(Chore, usize); 12] = [
    (Run::give, 14),
    (Run::set_stations, 8),
    (Run::fill_part_of_a_camp, 3),
    (Run::load, 2),
    (Run::teleport, 3),
    (Run::kick_or_kill, 1),
    (Run::summon, 2),
    (Run::back_up, 1),
    (Run::restore, 1),
    (Run::shift_ballast, 1),
    (Run::follow, 1),
    (Run::visit_and_vanish, 1),
];

impl Run {
    pub fn camp(&self, dimension: Dimension) -> BlockPos {
        let y = if dimension == Dimension::Overworld { self.spawn.y } else { 200 };
        BlockPos { y, ..self.spawn }
    }

    pub fn station(&self, dimension: Dimension, kind: BlockState) -> BlockPos {
        let place = STATIONS.iter().position(|&station| station == kind).unwrap();
        self.camp(dimension).offset(place as i32 - 1, 0, 1)
    }

    pub fn build_camps(&mut self) {
        let camps = Dimension::ALL.map(|it| (it, self.camp(it), CAMP_RADIUS));
        let forge = (Dimension::Overworld, FORGE.offset(0, -2, 0), 4);
        for (dimension, centre, radius) in camps.into_iter().chain([forge]) {
            for (radius, low, high, state) in
                [(radius + 1, -1, 0, blocks::BEDROCK), (radius, 0, 3, blocks::AIR)]
            {
                let corners =
                    (centre.offset(-radius, low, -radius), centre.offset(radius, high, radius));
                let area = BlockBox::between(corners.0, corners.1);
                self.sim.ask(Request::Fill { dimension, area, state }, |_| ()).unwrap();
            }
        }
        self.sim.fill(FORGE.offset(0, -2, 0), FORGE.offset(0, -1, 0), blocks::BEDROCK);
    }

    pub fn do_chore(&mut self) {
        if self.chores.is_empty() {
            self.chores = ROUND.iter().flat_map(|&(chore, times)| vec![chore; times]).collect();
        }
        let next = self.below(self.chores.len());
        self.chores.swap_remove(next)(self);
    }

    /// Play goes on until the reply comes. `None` for a refusal, or if the power fails first.
    fn ask<T>(&mut self, request: Request<'_>, read: impl FnOnce(Reply<'_>) -> T) -> Option<T> {
        if self.sim.flash.is_off() {
            return None;
        }
        let deadline = self.sim.now + SECOND * 60;
        self.sim.request(request.clone());
        while !self.sim.has_reply() && !self.sim.flash.is_off() {
            assert!(self.sim.now < deadline, "no reply to {request:?}");
            self.turn();
        }
        let reply = self.sim.has_reply().then(|| self.sim.reply(read))??;
        let is_fault = matches!(reply, Err(Refusal::Storage | Refusal::Malformed));
        assert!(!is_fault || self.sim.flash.is_off(), "{:?} for {request:?}", reply.err());
        reply.ok()
    }

    fn command(&mut self, command: Command<'_>) -> Option<()> {
        self.ask(Request::Command(command), |_| ())
    }

    /// For a request after which the ledger is `after`, or as it was if it is refused.
    fn transact(&mut self, request: Request<'_>, after: Census) -> Option<()> {
        if self.sim.flash.is_off() {
            return None;
        } else if self.is_time_for(Event::CutInRequest, 80) {
            let bytes = self.pick(&[100, 400, 3000]);
            self.cut_within(bytes);
        }
        let done = self.ask(request, |_| ());
        match done {
            Some(()) => self.ledger.settled = after,
            None if self.sim.flash.is_off() => self.ledger.in_doubt = Some(after),
            None => {}
        }
        done
    }

    /// Of blocks and what they contain. Play cannot change that once a job holds their chunks.
    fn worth_at(&mut self, dimension: Dimension, places: impl Iterator<Item = BlockPos>) -> Worth {
        self.flush();
        let world = self.sim.server.world_mut();
        places.fold(Worth::default(), |worth, pos| {
            let contents = world.container(dimension, pos).ok().flatten();
            let stacks = contents.into_iter().flat_map(|container| container.slots);
            worth + Worth::of_stacks(stacks) + Worth::of_blocks(world.change_at(dimension, pos))
        })
    }

    fn fill(&mut self, dimension: Dimension, area: BlockBox, state: BlockState) -> Option<()> {
        let BlockBox { min, max } = area;
        let columns = (min.x..=max.x).flat_map(|x| (min.z..=max.z).map(move |z| (x, z)));
        let places =
            columns.flat_map(|(x, z)| (min.y..=max.y).map(move |y| BlockPos::new(x, y, z)));
        let made = Worth::of_blocks(places.clone().map(|_| state));
        let gain = made - self.worth_at(dimension, places);
        self.transact(Request::Fill { dimension, area, state }, self.ledger.settled.plus(gain))
    }

    /// Mostly somebody who is online.
    fn somebody(&mut self) -> PlayerName {
        let online: Vec<_> = self.people.iter().map(|person| person.name).collect();
        name(if online.is_empty() || self.one_in(8) {
            self.pick(&NAMES)
        } else {
            self.pick(&online)
        })
    }

    fn some_dimension(&mut self) -> Dimension {
        if self.one_in(2) { self.pick(&Dimension::ALL) } else { Dimension::Overworld }
    }

    fn some_of(&mut self, item: Item) -> ItemStack {
        ItemStack::new(item, self.random.random_range(1..=stack_size(item).min(24)))
    }

    fn give(&mut self) -> Option<()> {
        for item in [self.pick(&FORMS).0, self.pick(&SUPPLIES)] {
            let (name, stack) = (self.somebody(), self.some_of(item));
            let give = Command::Give { name, item, count: stack.count.into() };
            let after = self.ledger.settled.plus(Worth::of_stacks([stack]));
            self.transact(Request::Command(give), after)?;
            self.events.note(Event::Gave);
        }
        Some(())
    }

    fn set_stations(&mut self) -> Option<()> {
        let dimension = self.some_dimension();
        for station in STATIONS {
            let pos = self.station(dimension, station);
            if self.block(dimension, pos).block() != station.block() {
                self.fill(dimension, BlockBox::between(pos, pos), station)?;
                self.events.note(Event::Set);
            }
        }
        Some(())
    }

    fn fill_part_of_a_camp(&mut self) -> Option<()> {
        let (dimension, state) = (self.some_dimension(), self.pick(&MATERIALS));
        let a = self.near(self.camp(dimension), HOME_RADIUS, 0..1);
        let b = self.near(a, if state == blocks::AIR { 8 } else { 2 }, 0..3);
        self.fill(dimension, BlockBox::between(a, b), state)?;
        self.events.note(Event::Filled);
        Some(())
    }

    fn stage(&mut self, kind: BulkKind, batches: Batches) -> Option<()> {
        self.ask(Request::Begin(kind), |_| ())?;
        for (sent, batch) in batches.0.iter().enumerate() {
            self.ask(Request::Stage(WorldParts(batch)), |_| ())?;
            if sent % 8 == 0 {
                self.turn();
            }
        }
        Some(())
    }

    /// Scattered blocks, and a chest with goods in it.
    fn load(&mut self) -> Option<()> {
        let dimension = self.some_dimension();
        let (mut edits, chest) = (BTreeMap::new(), self.station(dimension, blocks::CHEST));
        for _ in 0..self.below(90) {
            let pos = self.near(self.camp(dimension), CAMP_RADIUS, 0..2);
            edits.insert((pos.chunk(), pos.local().unwrap()), self.pick(&MATERIALS));
        }
        edits.insert((chest.chunk(), chest.local().unwrap()), blocks::CHEST);
        let mut container = ContainerRecord::empty(dimension, chest);
        for _ in 0..4 {
            let item = self.pick(&FORMS).0;
            container.slots[self.below(CONTAINER_SLOTS)] = self.some_of(item);
        }
        let made = Worth::of_blocks(edits.values().copied()) + Worth::of_stacks(container.slots);
        let mut batches = Batches::default();
        for (&(chunk, at), &state) in &edits {
            batches.push(&WorldPart::Edit { dimension, pos: chunk.block(at), change: Some(state) });
        }
        batches.push(&WorldPart::Container(container));
        self.stage(BulkKind::Load, batches)?;
        let replaced = self.worth_at(dimension, edits.keys().map(|&(chunk, at)| chunk.block(at)));
        self.transact(Request::Apply, self.ledger.settled.plus(made - replaced))?;
        self.events.note(Event::Loaded);
        Some(())
    }

    fn send_to(&mut self, name: PlayerName, dimension: Dimension, feet: BlockPos) -> Option<()> {
        let (pos, rotation) = (EntityPos::standing_in(feet), Some(Rotation::default()));
        self.command(Command::Teleport { name: name.clone(), dimension, pos, rotation })?;
        let people = self.people.iter_mut().filter(|person| person.name == name.as_str());
        people.for_each(|person| (person.goal, person.digging) = (None, None));
        self.events.note(Event::Teleported);
        Some(())
    }

    fn teleport(&mut self) -> Option<()> {
        let (name, dimension) = (self.somebody(), self.some_dimension());
        let mut feet = self.near(self.camp(dimension), HOME_RADIUS, 0..1);
        if dimension == Dimension::Overworld && self.one_in(10) {
            feet = self.near(feet, WORLD_BORDER - 10_000, 0..1);
            feet.y =
                self.sim.server.world().generator().surface_height(dimension, feet.x, feet.z) + 1;
        }
        self.send_to(name, dimension, feet)
    }

    fn kick_or_kill(&mut self) -> Option<()> {
        let (name, kicks) = (self.somebody(), self.one_in(2));
        self.command(if kicks { Command::Kick(name, Reason::new()) } else { Command::Kill(name) })
    }

    fn summon(&mut self) -> Option<()> {
        let (dimension, kind) = (self.some_dimension(), self.pick(&MobKind::ALL));
        let pos = EntityPos::standing_in(self.near(self.camp(dimension), HOME_RADIUS, 0..1));
        self.command(Command::Summon { kind, dimension, pos })
    }

    /// With `is_live`, the players take turns between pages.
    pub fn read_world(&mut self, is_live: bool) -> Option<Backup> {
        let (mut world, mut cursor) = (Backup::default(), None);
        for page in 0.. {
            cursor = self.ask(Request::Read { scope: ReadScope::Snapshot, cursor }, |reply| {
                let Reply::Page(page) = reply else { panic!("{reply:?}") };
                page.parts.iter().for_each(|part| world.add(part.unwrap()));
                page.next
            })?;
            if cursor.is_none() {
                break;
            } else if is_live && (page < 40 || page % 8 == 0) {
                self.turn();
            }
        }
        Some(world)
    }

    fn back_up(&mut self) -> Option<()> {
        let backup = self.read_world(true)?;
        self.ledger.check(&Census::of(&backup));
        self.backup = Some(backup);
        self.events.note(Event::BackedUp);
        Some(())
    }

    fn restore(&mut self) -> Option<()> {
        let backup = self.backup.take().filter(|_| self.is_time_for(Event::Restored, 3))?;
        self.stage(BulkKind::Restore, backup.batches())?;
        self.transact(Request::Apply, Census::of(&backup))?;
        self.events.note(Event::Restored);
        Some(())
    }

    /// Now and then takes nearly all the room that the store has left, and later frees it.
    fn shift_ballast(&mut self) -> Option<()> {
        let dimension = Dimension::Overworld;
        let is_laden = self.block(dimension, BALLAST) == blocks::GLASS;
        if !self.is_time_for(Event::StoreFilled, if is_laden { 2 } else { 10 }) {
            return None;
        }
        let usage = self.sim.server.world().usage();
        let room = usage.capacity - usage.used;
        let (rows, state) = if is_laden { (800, blocks::AIR) } else { (room / 256, blocks::GLASS) };
        let area = BlockBox::between(BALLAST, BALLAST.offset(15, 15, rows as i32 - 1));
        self.transact(Request::Fill { dimension, area, state }, self.ledger.settled.clone())?;
        self.events.note_if(!is_laden, Event::StoreFilled);
        Some(())
    }

    pub fn view_of(&mut self, name: PlayerName) -> Request<'static> {
        let mode = self.pick(&[ViewMode::Above, ViewMode::Sight]);
        Request::Follow(Some(ViewRequest { name, mode, width: 15, height: 11 }))
    }

    fn follow(&mut self) -> Option<()> {
        let name = self.somebody();
        let request = self.view_of(name);
        self.ask(request, |_| ())?;
        (0..20).for_each(|_| self.turn());
        self.ask(Request::Follow(None), |_| ())
    }

    /// A second admin takes the view, begins a restore, and goes away.
    fn visit_and_vanish(&mut self) -> Option<()> {
        let (admin, name) = (self.sim.connect(Link::AdminTrusted), self.somebody());
        let requests = [self.view_of(name), Request::Begin(BulkKind::Restore)];
        let requests = (1..).zip(requests).map(|(id, request)| ToServer::Request { id, request });
        for sent in [ToServer::Hello(Hello::new(1024, 0))].into_iter().chain(requests) {
            self.sim[admin].outgoing.extend(frame(&message(&sent)));
            self.turn();
        }
        self.events.note_if(!self.sim[admin].incoming.is_empty(), Event::AdminVanished);
        self.sim.hang_up(admin);
        Some(())
    }

    /// A player sets lava flowing and throws goods into it. Nobody else acts meanwhile, and the
    /// power holds, so that the ledger knows just what burnt.
    pub fn burn_something(&mut self) -> Option<()> {
        let person =
            self.people.iter().find(|it| it.line == Line::Good && it.is_in_game(&self.sim))?;
        let (bot, name, dimension) = (person.bot, name(person.name), Dimension::Overworld);
        let (source, torch) = (FORGE.offset(0, -2, 2), FORGE.offset(1, -2, 2));
        let basin = BlockBox::between(FORGE.offset(-4, -2, 1), FORGE.offset(4, -2, 4));
        for (area, state) in [(basin.min, basin.max), (source, source), (torch, torch)]
            .map(|(a, b)| BlockBox::between(a, b))
            .into_iter()
            .zip([blocks::AIR, blocks::LAVA, blocks::TORCH])
        {
            self.sim.ask(Request::Fill { dimension, area, state }, |_| ()).ok()?;
        }
        self.send_to(name.clone(), dimension, FORGE)?;
        self.pass(TURN);
        self.sim[bot].close_window();
        self.sim[bot].dig_step(0, torch);
        self.pass(TURN);
        if FORMS.iter().any(|form| self.hold(bot, form.0)) {
            let before = Worth::of_stacks(self.sim[bot].inventory[1..].to_vec());
            let has_thrown = self.throw(bot);
            let after = Worth::of_stacks(self.sim[bot].inventory[1..].to_vec());
            self.ledger.settled = self.ledger.settled.plus(after - before);
            self.events.note_if(has_thrown, Event::Burnt);
        }
        self.pass(SECOND * 3);
        let has_flowed = self.block(dimension, torch).kind() == Kind::Lava;
        self.events.note_if(has_flowed, Event::LavaFlowed);
        self.send_to(name, dimension, self.spawn)
    }
}
